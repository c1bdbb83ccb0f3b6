//! Bash text → a syntax tree, in one pass without backtracking.
//!
//! It never gives up on a line: what it cannot read is skipped and reported, and the rest is still
//! judged. `docs/architecture.md` says why this is not tree-sitter-bash.

mod heredoc;
mod statements;
mod tree;
mod words;

use crate::{Limit, MOST_LEVELS};
pub use tree::*;
pub use words::unescape_c;

/// The builtins whose arguments may be assignments.
pub const DECLARERS: &str = "export declare local readonly typeset";

/// Parses `text`, which is already `depth` levels down. The flag says whether all of it made sense.
pub fn parse(text: &str, depth: usize) -> Result<(List, bool), Limit> {
    let mut parser = Parser::new(text, depth);
    Ok((parser.program()?, parser.understood))
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    depth: usize,
    statements: usize,
    heredocs: Vec<heredoc::Pending>,
    in_substitution: bool,
    understood: bool,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, depth: usize) -> Self {
        Self {
            text,
            at: 0,
            depth,
            statements: 0,
            heredocs: Vec::new(),
            in_substitution: false,
            understood: true,
        }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn expect(&mut self, token: &str) {
        self.understood &= self.eat(token);
    }

    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'t str {
        let rest = self.rest();
        let length = rest.bytes().position(|byte| !keep(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn take_character(&mut self) -> &'t str {
        let rest = self.rest();
        let length = rest.chars().next().map_or(0, char::len_utf8);
        self.at += length;
        &rest[..length]
    }

    /// Skips spaces, continued lines and a comment, up to the end of the line.
    fn skip_blanks(&mut self) {
        while !self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).is_empty()
            || self.eat_continuation()
        {}
        if self.peek() == Some(b'#') {
            self.take_while(|byte| byte != b'\n');
        }
    }

    fn eat_continuation(&mut self) -> bool {
        self.eat("\\\n") || self.eat("\\\r\n")
    }

    fn skip_lines(&mut self) -> Result<(), Limit> {
        self.skip_blanks();
        while self.eat("\n") {
            self.heredoc_bodies()?;
            self.skip_blanks();
        }
        Ok(())
    }

    /// Runs `parse` one level further down.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        if self.depth >= MOST_LEVELS {
            return Err(Limit::Nesting);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Runs `parse` on other text that belongs here: a heredoc's body, or what backticks hold.
    fn aside<T>(
        &mut self,
        text: &str,
        parse: impl FnOnce(&mut Parser) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        let mut inner = Parser { statements: self.statements, ..Parser::new(text, self.depth) };
        let parsed = inner.nested(parse);
        (self.understood, self.statements) = (self.understood && inner.understood, inner.statements);
        parsed
    }
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
