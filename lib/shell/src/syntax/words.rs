//! Words: quotes, escapes, parameters and substitutions.

use super::{Expands, List, Parser, Part, Parts, ends_word, is_name_byte};
use crate::Limit;

/// What ends a run of parts, which also decides what is special inside it.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    EndOfWord,
    DoubleQuote,
    /// A heredoc's body.
    EndOfText,
    /// The operand in `${name...}`.
    Brace {
        quoted: bool,
    },
}

impl Until {
    fn is_quoted(self) -> bool {
        !matches!(self, Self::EndOfWord | Self::Brace { quoted: false })
    }

    fn stops_at(self, byte: u8) -> bool {
        match self {
            Self::EndOfWord => ends_word(byte),
            Self::DoubleQuote => byte == b'"',
            Self::EndOfText => false,
            Self::Brace { .. } => byte == b'}',
        }
    }

    fn is_special(self, byte: u8) -> bool {
        match byte {
            b'\\' | b'$' | b'`' => true,
            b'\'' => !self.is_quoted(),
            b'"' => self != Self::EndOfText,
            _ => self.stops_at(byte),
        }
    }
}

impl Parser<'_> {
    pub(super) fn at_process_substitution(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    pub(super) fn word(&mut self) -> Result<Parts, Limit> {
        let mut parts = Parts::new();
        loop {
            let start = self.at;
            let opens_pattern =
                matches!(parts.last(), Some(Part::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']));
            let kind = if self.at_process_substitution() {
                self.at += 2;
                Expands::Process(self.substitution()?)
            } else if let Some(length) = opens_pattern.then(|| bracketed(self.rest())).flatten() {
                self.at += length;
                Expands::Opaque(Parts::new())
            } else if self.peek().is_some_and(|byte| !ends_word(byte)) {
                parts.extend(self.parts(Until::EndOfWord)?);
                continue;
            } else {
                return Ok(parts);
            };
            parts.push(self.expansion(start, false, kind));
        }
    }

    pub(super) fn parts(&mut self, until: Until) -> Result<Parts, Limit> {
        let (mut parts, quoted) = (Parts::new(), until.is_quoted());
        while let Some(byte) = self.peek().filter(|byte| !until.stops_at(*byte)) {
            match byte {
                _ if !until.is_special(byte) => {
                    push_text(&mut parts, self.take_while(|byte| !until.is_special(byte)), quoted)
                }
                b'\\' if self.eat_continuation() => {}
                b'\\' => {
                    self.at += 1;
                    let escapes = |next| {
                        matches!(next, b'\\' | b'$' | b'`') || (next == b'"' && until != Until::EndOfText)
                    };
                    if quoted && !self.peek().is_some_and(escapes) {
                        push_text(&mut parts, "\\", true);
                    }
                    push_text(&mut parts, self.take_character(), true);
                }
                b'\'' => {
                    self.at += 1;
                    push_text(&mut parts, self.take_while(|byte| byte != b'\''), true);
                    self.expect("'");
                }
                b'"' => {
                    self.at += 1;
                    let inner = self.parts(Until::DoubleQuote)?;
                    parts.extend(
                        inner.is_empty().then(|| Part::Quoted(String::new())).into_iter().chain(inner),
                    );
                    self.expect("\"");
                }
                b'`' => parts.push(self.backticks(until)?),
                _ => self.dollar(&mut parts, quoted)?,
            }
        }
        Ok(parts)
    }

    fn dollar(&mut self, parts: &mut Parts, quoted: bool) -> Result<(), Limit> {
        let start = self.at;
        self.at += 1;
        let kind = if let Some(inner) = self.arithmetic()? {
            Expands::Opaque(inner)
        } else if self.eat("(") {
            Expands::Command(self.substitution()?)
        } else if self.eat("{") {
            self.nested(|parser| parser.braced_parameter(quoted))?
        } else if !quoted && self.eat("'") {
            push_text(parts, &unescape_c(&self.escaped_until(b'\'', "")), true);
            return Ok(());
        } else {
            let name = match self.peek() {
                Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => self.take_character(),
                _ => self.take_while(is_name_byte),
            };
            if name.is_empty() {
                // `$"text"` is an ordinary string, translated.
                push_text(parts, if !quoted && self.peek() == Some(b'"') { "" } else { "$" }, quoted);
                return Ok(());
            }
            Expands::Parameter { name: name.into(), index: None, operand: Parts::new() }
        };
        parts.push(self.expansion(start, quoted, kind));
        Ok(())
    }

    fn braced_parameter(&mut self, quoted: bool) -> Result<Expands, Limit> {
        let name = if self.eat("@") || self.eat("*") { "@" } else { self.take_while(is_name_byte) };
        let mut index = None;
        if self.eat("[") {
            index = Some(self.take_while(|byte| is_name_byte(byte) || matches!(byte, b'@' | b'*')).into());
            self.eat("]");
        }
        let operand = self.parts(Until::Brace { quoted })?;
        self.expect("}");
        Ok(Expands::Parameter { name: name.into(), index, operand })
    }

    /// The commands of `$(`, up to its `)`. Heredocs opened before it are read after it.
    fn substitution(&mut self) -> Result<List, Limit> {
        let outer = (std::mem::take(&mut self.heredocs), std::mem::replace(&mut self.in_substitution, true));
        let list = self.nested(Self::list)?;
        self.expect(")");
        let unread = std::mem::replace(&mut self.heredocs, outer.0);
        self.heredocs.extend(unread);
        self.in_substitution = outer.1;
        Ok(list)
    }

    fn backticks(&mut self, until: Until) -> Result<Part, Limit> {
        let start = self.at;
        self.at += 1;
        let text = self.escaped_until(b'`', if until == Until::DoubleQuote { "`$\\\"" } else { "`$\\" });
        let list = self.aside(&text, |parser| parser.program())?;
        Ok(self.expansion(start, until.is_quoted(), Expands::Command(list)))
    }

    /// The text up to an unescaped `closer`, less the backslashes before characters in `unescaped`.
    fn escaped_until(&mut self, closer: u8, unescaped: &str) -> String {
        let mut text = String::new();
        loop {
            text += self.take_while(|byte| byte != closer && byte != b'\\');
            if !self.eat("\\") {
                self.understood &= !self.take_character().is_empty();
                return text;
            }
            let escaped = self.take_character();
            text.extend([if unescaped.contains(escaped) { "" } else { "\\" }, escaped]);
        }
    }

    /// Takes `((...))` if that is next. `((a); b)` is two subshells instead.
    pub(super) fn arithmetic(&mut self) -> Result<Option<Parts>, Limit> {
        let inner = self.rest().strip_prefix('(').unwrap_or_default();
        let Some(length) = bracketed(inner).filter(|length| inner[*length..].starts_with(')')) else {
            return Ok(None);
        };
        self.at += length + 2;
        self.aside(&inner[..length], |parser| parser.parts(Until::EndOfText)).map(Some)
    }

    fn expansion(&self, start: usize, quoted: bool, kind: Expands) -> Part {
        Part::expansion(&self.text[start..self.at], quoted, kind)
    }
}

/// The length of the `(...)` that opens `text`. No real one is long, and looking further would be quadratic.
fn bracketed(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    let closes = |byte| {
        open = open + usize::from(byte == b'(') - usize::from(byte == b')');
        open == 0
    };
    text.starts_with('(').then(|| text.bytes().take(400).position(closes))?.map(|last| last + 1)
}

fn push_text(parts: &mut Parts, text: &str, quoted: bool) {
    match (parts.last_mut(), quoted) {
        (Some(Part::Quoted(last)), true) | (Some(Part::Bare(last)), false) => last.push_str(text),
        (_, true) => parts.push(Part::Quoted(text.into())),
        (_, false) => parts.push(Part::Bare(text.into())),
    }
}

/// Backslash escapes as `$'...'`, `printf`, Python and JavaScript share them.
pub fn unescape_c(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, escape)) = rest.split_once('\\') {
        plain += before;
        let number = |skip: usize, most: usize, radix| {
            let digits = escape[skip..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            let code = u32::from_str_radix(&escape[skip..skip + digits], radix).ok()?;
            Some((char::from_u32(code)?, skip + digits))
        };
        let (character, length) = match escape.chars().next() {
            Some('n') => Some(('\n', 1)),
            Some('t') => Some(('\t', 1)),
            Some('r') => Some(('\r', 1)),
            Some(same @ ('\\' | '\'' | '"')) => Some((same, 1)),
            Some('x') => number(1, 2, 16),
            Some('u') => number(1, 4, 16),
            Some('0'..='7') => number(0, 3, 8),
            _ => None,
        }
        .unwrap_or(('\\', 0));
        plain.push(character);
        rest = &escape[length..];
    }
    plain + rest
}
