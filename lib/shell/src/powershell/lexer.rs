//! PowerShell text → words and the operators between them.

use super::{REPLACE, literal, statements, substitution, unknown};
use crate::lists;
use crate::syntax::{Expands, Part, Parts};

/// Each level of parentheses is read again by the one inside it.
const MOST_LEVELS: usize = 8;
const STRING_METHODS: &str = "replace trim trimend trimstart tolower toupper contains split tostring";

pub enum Token {
    Word(Parts),
    Redirect { append: bool, is_stdout: bool },
    Pipe,
    End,
}

#[derive(Clone, Copy)]
pub struct Lexer<'t> {
    rest: &'t str,
    depth: usize,
    pub understood: bool,
    /// The text can throw, and so is taken to check its own replacements.
    pub may_throw: bool,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, depth: 0, understood: true, may_throw: text.contains("throw") }
    }

    /// Takes `{ $_ -replace ... }` if that is next, and is all that the block does.
    pub fn eat_replacing_block(&mut self) -> bool {
        let block = self.rest.trim_start();
        let Some(body) = block.strip_prefix('{').and_then(|body| body.trim_start().strip_prefix("$_")) else {
            return false;
        };
        let start = body.trim_start().get(..REPLACE.len()).unwrap_or_default().to_lowercase();
        let end = unquoted(body).find(|(_, character)| "{};|>".contains(*character));
        match end {
            Some((at, '}')) if start == REPLACE || start == ".replace" => self.rest = &body[at + 1..],
            _ => return false,
        }
        true
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, end: impl Fn(char) -> bool) -> &str {
        let (taken, rest) = self.rest.split_at(self.rest.find(end).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn token(&mut self) -> Option<Token> {
        while ["`\n", "`\r\n", " ", "\t", "\r", "2>&1", "*>&1"].iter().any(|blank| self.eat(blank)) {}
        if self.eat("#") {
            self.take_until(|character| character == '\n');
        }
        if let Some(operator) =
            [">>", ">", "2>>", "2>", "*>>", "*>", "1>"].into_iter().find(|operator| self.eat(operator))
        {
            return Some(Token::Redirect {
                append: operator.ends_with(">>"),
                is_stdout: !operator.starts_with('2'),
            });
        }
        if ["\n", ";", "&&", "||"].iter().any(|end| self.eat(end)) {
            return Some(Token::End);
        }
        // The statements of a block are still listed, though nothing says when they run.
        if self.eat("{") || self.eat("}") {
            self.understood = false;
            return Some(Token::End);
        }
        match self.rest.chars().next()? {
            _ if self.eat("|") => Some(Token::Pipe),
            _ if self.eat(",") => Some(Token::Word(vec![Part::Bare(",".into())])),
            _ if self.eat("=") => Some(Token::Word(vec![Part::Bare("=".into())])),
            _ => Some(Token::Word(self.word())),
        }
    }

    fn word(&mut self) -> Parts {
        let mut parts = Parts::new();
        for (opener, closer) in [("@'", "\n'@"), ("@\"", "\n\"@")] {
            if self.eat(opener) {
                let (body, rest) = self.rest.split_once(closer).unwrap_or((self.rest, ""));
                let body = body.split_once('\n').map_or("", |split| split.1).trim_end_matches('\r');
                self.rest = rest;
                return if opener == "@\"" && body.contains(['$', '`']) {
                    vec![unknown(body)]
                } else {
                    literal(body)
                };
            }
        }
        while let Some(next) = self.rest.chars().next().filter(|next| !" \t\r\n;|>,{}".contains(*next)) {
            match next {
                '=' if matches!(parts[..], [Part::Expansion(_)]) => break,
                '\'' => {
                    // A doubled quote stands for itself.
                    let doubled = matches!(parts.last(), Some(Part::Quoted(_))).then_some("'");
                    self.eat("'");
                    parts.push(Part::Quoted(
                        doubled.unwrap_or_default().to_string() + self.take_until(|end| end == '\''),
                    ));
                    self.understood &= self.eat("'");
                }
                '"' => {
                    self.eat("\"");
                    parts.push(Part::Quoted(String::new()));
                    while !self.rest.is_empty() && !self.eat("\"") {
                        let text = self.take_until(|special| "\"$`".contains(special)).into();
                        parts.push(Part::Quoted(text));
                        parts.extend(self.special());
                    }
                }
                '$' | '`' => parts.extend(self.special()),
                '(' => parts.push(match parts.last() {
                    Some(Part::Bare(callee)) => self.arguments_of(callee),
                    _ => self.group(),
                }),
                _ => {
                    let text = self.take_until(|special| " \t\r\n;|>,{}'\"$`(".contains(special)).to_string();
                    self.understood &= !text.contains("]::");
                    parts.push(Part::Bare(text));
                }
            }
        }
        parts
    }

    /// An escape or a variable, if one is next.
    fn special(&mut self) -> Option<Part> {
        if self.eat("`") {
            let escaped = self.rest.chars().next()?;
            self.rest = &self.rest[escaped.len_utf8()..];
            let plain = [('n', '\n'), ('r', '\r'), ('t', '\t')].into_iter().find(|pair| pair.0 == escaped);
            return Some(Part::Quoted(plain.map_or(escaped, |pair| pair.1).into()));
        }
        if !self.eat("$") {
            return None;
        }
        if self.rest.starts_with('(') {
            return Some(self.group());
        }
        let name = self.take_until(|end| !end.is_alphanumeric() && !"_:".contains(end)).to_uppercase();
        let name = match name.trim_start_matches("ENV:") {
            "NULL" => return Some(Part::Quoted("/dev/null".into())),
            "USERPROFILE" => "HOME",
            "TEMP" | "TMP" => "TMPDIR",
            other => other,
        };
        let kind = Expands::Parameter { name: name.into(), index: None, operand: Parts::new() };
        Some(Part::expansion(&format!("${name}"), true, kind))
    }

    fn take_parenthesised(&mut self) -> &'t str {
        let mut open = 0;
        let close = unquoted(self.rest).find(|(_, character)| {
            open += i32::from(*character == '(') - i32::from(*character == ')');
            open == 0
        });
        let (source, rest) = self.rest.split_at(close.map_or(self.rest.len(), |(at, _)| at + 1));
        self.rest = rest;
        source
    }

    /// Any method but a string's may write.
    fn arguments_of(&mut self, callee: &str) -> Part {
        let method = callee.rsplit('.').next().unwrap_or_default().to_lowercase();
        self.understood &= lists(STRING_METHODS, &method);
        unknown(self.take_parenthesised())
    }

    /// What the command or the replacement in parentheses gives. Any other expression is not followed.
    fn group(&mut self) -> Part {
        let source = self.take_parenthesised();
        let inside = source[1..].strip_suffix(')').unwrap_or_default().trim_start();
        let is_followed =
            inside.starts_with(char::is_alphabetic) || inside.to_lowercase().contains("replace");
        let mut inner = Lexer { rest: inside, depth: self.depth + 1, ..*self };
        let list = (is_followed && self.depth < MOST_LEVELS).then(|| statements(&mut inner).ok()).flatten();
        self.understood &= list.is_some() && inner.understood;
        list.map_or_else(|| unknown(source), |list| substitution(source, list))
    }
}

/// The characters outside quotes, with their offsets.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    text.char_indices().filter(move |(_, character)| {
        let was_outside = quote.is_none();
        if matches!(character, '\'' | '"') && quote.is_none_or(|open| open == *character) {
            quote = was_outside.then_some(*character);
        }
        was_outside
    })
}
