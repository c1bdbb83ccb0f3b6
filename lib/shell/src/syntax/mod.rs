//! Bash text → a syntax tree, in one pass without backtracking.
//!
//! It never gives up on a line: what it cannot read is skipped and reported, and the rest is still
//! judged. `docs/architecture.md` says why this is not tree-sitter-bash.

mod heredoc;
mod statements;
mod words;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::{Limit, MOST_LEVELS};
pub use words::unescape_c;

pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub struct Chain {
    pub pipelines: Vec<Pipeline>,
    pub background: bool,
}

#[derive(Debug)]
pub struct Pipeline {
    /// It follows `||`.
    pub is_fallback: bool,
    pub negated: bool,
    pub stages: Vec<Statement>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub enum Kind {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Parts>,
    },
    Group(List),
    Subshell(List),
    /// `if` and `case`: of the `branches`, any one may run after the `tests`.
    Choice {
        tests: List,
        branches: Vec<List>,
    },
    While {
        condition: List,
        body: List,
    },
    /// Without `items`, it runs over the arguments.
    For {
        variable: String,
        items: Option<Vec<Parts>>,
        body: List,
    },
    Function {
        name: String,
        body: Rc<Statement>,
    },
    /// `[[ ]]` and `(( ))`, in which only substitutions run.
    Test(Parts),
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub append: bool,
    pub is_array: bool,
    pub values: Vec<Parts>,
}

#[derive(Debug)]
pub enum Redirect {
    Input(Parts),
    /// A heredoc's body comes later in the text than its operator.
    Text(Rc<OnceCell<Parts>>),
    Output {
        target: Parts,
        append: bool,
        is_stdout: bool,
    },
    /// `>&2`: stdout no longer reaches the pipe.
    StdoutElsewhere,
}

/// One word as it was written.
pub type Parts = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    Bare(String),
    Quoted(String),
    Expansion(Box<Expansion>),
}

#[derive(Debug)]
pub struct Expansion {
    pub source: String,
    pub quoted: bool,
    pub kind: Expands,
}

#[derive(Debug)]
pub enum Expands {
    /// `${name[index]OPERAND}`, where the operand opens with its operator, as in `:-default`.
    Parameter {
        name: String,
        index: Option<String>,
        operand: Parts,
    },
    Command(List),
    /// `<( )` and `>( )`.
    Process(List),
    /// Arithmetic and extended globs: the value is unknown, and substitutions inside still run.
    Opaque(Parts),
}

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
