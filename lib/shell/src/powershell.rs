//! PowerShell's common writers, as the bash commands that do the same. It is never parsed as bash.
//!
//! Native programs and scripts pass through as they are. Whatever else could write is "not understood".

use crate::syntax::{
    Assignment, Chain, Expands, Expansion, Kind, List, Part, Parts, Pipeline, Redirect, Statement,
};
use crate::{Limit, MOST_COMMANDS, lists};

const READING_VERBS: &str =
    "get select where sort format measure test resolve split join compare group convertto convertfrom";
const READERS: &str = "write-host write-error write-warning out-null out-string start-sleep ls dir gci pwd sls select where sort";
const KEYWORDS: &str = "if else elseif foreach for while do switch try catch finally function param iex % ?";
/// Parameters that take no value. Any other takes the next word.
const SWITCHES: &str = "recurse force whatif confirm append nonewline noclobber passthru verbose raw r rf fo";

enum Token {
    Word(Parts),
    Redirect { append: bool, is_stdout: bool },
    Pipe,
    End,
}

/// The statements of `text`, and whether all of it was understood.
pub fn translate(text: &str) -> Result<(List, bool), Limit> {
    let mut lexer = Lexer { rest: text, understood: true };
    let (mut list, mut stages, mut words, mut redirects) = (List::new(), Vec::new(), Vec::new(), Vec::new());
    for _ in 0..=MOST_COMMANDS * 4 {
        let token = lexer.token();
        match token {
            Some(Token::Word(word)) => words.push(word),
            Some(Token::Redirect { append, is_stdout }) => {
                if let Some(Token::Word(target)) = lexer.token() {
                    redirects.push(Redirect::Output { target, append, is_stdout });
                }
            }
            Some(Token::Pipe | Token::End) | None => {
                if !words.is_empty() {
                    let mut statement =
                        statement(std::mem::take(&mut words), !stages.is_empty(), &mut lexer.understood);
                    statement.redirects.append(&mut redirects);
                    stages.push(statement);
                }
                if !matches!(token, Some(Token::Pipe)) && !stages.is_empty() {
                    let pipeline =
                        Pipeline { is_fallback: false, negated: false, stages: std::mem::take(&mut stages) };
                    list.push(Chain { pipelines: vec![pipeline], background: false });
                }
                if token.is_none() {
                    return Ok((list, lexer.understood));
                }
            }
        }
    }
    Err(Limit::Commands)
}

fn literal(text: &str) -> Parts {
    vec![Part::Quoted(text.into())]
}

fn unknown(source: &str) -> Part {
    Part::Expansion(Box::new(Expansion {
        source: source.into(),
        quoted: true,
        kind: Expands::Opaque(Parts::new()),
    }))
}

fn bare(word: &Parts) -> Option<String> {
    if let [Part::Bare(text)] = &word[..] { Some(text.to_lowercase()) } else { None }
}

fn simple(words: Vec<Parts>) -> Statement {
    Statement { kind: Kind::Simple { assignments: Vec::new(), words }, redirects: Vec::new() }
}

fn statement(mut words: Vec<Parts>, is_piped_into: bool, understood: &mut bool) -> Statement {
    if let (Some([Part::Expansion(variable)]), Some("=")) =
        (words.first().map(Vec::as_slice), words.get(1).and_then(bare).as_deref())
        && let Expands::Parameter { name, .. } = &variable.kind
    {
        let (name, mut value) = (name.clone(), words.split_off(2));
        let values = match value.pop_if(|only| bare(only).is_none()).filter(|_| value.is_empty()) {
            Some(only) => vec![only],
            None => {
                *understood &= value.first().and_then(bare).is_none_or(|name| only_reads(&name));
                vec![vec![unknown(&format!("${name}"))]]
            }
        };
        let assignments = vec![Assignment { name, append: false, is_array: false, values }];
        return Statement { kind: Kind::Simple { assignments, words: Vec::new() }, redirects: Vec::new() };
    }
    let is_called = words.first().and_then(bare).is_some_and(|first| lists("& .", &first));
    words.drain(..usize::from(is_called));
    let Some(name) = words.first().and_then(bare) else {
        return simple((!is_called).then(|| literal("echo")).into_iter().chain(words).collect());
    };
    let is_cmdlet = name.split_once('-').is_some_and(|(verb, _)| {
        verb.len() > 2 && !name.contains(['.', '/']) && !lists("docker redis", verb)
    });
    match writer(&name) {
        Some(writer) => writer(&mut Parameters::of(words.split_off(1), is_piped_into)),
        None => {
            *understood &= only_reads(&name) || !(is_cmdlet || lists(KEYWORDS, &name));
            simple(words)
        }
    }
}

fn only_reads(name: &str) -> bool {
    lists(READERS, name) || name.split_once('-').is_some_and(|(verb, _)| lists(READING_VERBS, verb))
}

fn writer(name: &str) -> Option<fn(&mut Parameters) -> Statement> {
    Some(match name {
        "set-content" | "sc" => |it| it.write(false),
        "add-content" | "ac" => |it| it.write(true),
        "out-file" | "tee-object" | "export-csv" => |it| it.write(it.has("append")),
        "clear-content" | "clc" => |it| it.command(&["truncate", "-s0"], 1),
        "remove-item" | "rm" | "del" | "erase" | "ri" | "rd" | "rmdir" => {
            |it| it.command(if it.has("recurse") || it.has("rf") { &["rm", "-r"] } else { &["rm"] }, 1)
        }
        "copy-item" | "cp" | "copy" | "cpi" => |it| it.command(&["cp", "-r"], 2),
        "move-item" | "mv" | "move" | "mi" => |it| it.command(&["mv"], 2),
        "new-item" | "ni" => |it| match it.take("itemtype type").iter().find_map(bare) {
            Some(kind) if kind.starts_with("dir") => it.command(&["mkdir"], 1),
            _ if it.has("value") => it.write(false),
            _ => it.command(&["touch"], 1),
        },
        "set-location" | "cd" | "chdir" | "sl" => |it| it.command(&["cd"], 1),
        "push-location" => |it| it.command(&["pushd"], 1),
        "pop-location" => |it| it.command(&["popd"], 0),
        "get-content" | "gc" | "cat" | "type" => |it| it.command(&["cat"], 1),
        "write-output" | "echo" => {
            |it| simple([literal("echo")].into_iter().chain(it.positional.drain(..).flatten()).collect())
        }
        _ => return None,
    })
}

/// A cmdlet's arguments. Each is a list, as in `a.txt, b.txt`.
struct Parameters {
    named: Vec<(String, Vec<Parts>)>,
    positional: Vec<Vec<Parts>>,
    is_piped_into: bool,
}

impl Parameters {
    fn of(words: Vec<Parts>, is_piped_into: bool) -> Self {
        let mut parameters = Self { named: Vec::new(), positional: Vec::new(), is_piped_into };
        let mut words = words.into_iter().peekable();
        while words.peek().is_some() {
            let name = words.next_if(|word| bare(word).is_some_and(|text| text.starts_with('-')));
            let name = name
                .as_ref()
                .and_then(bare)
                .map(|name| name[1..].split(':').next().unwrap_or_default().to_string());
            let is_switch = name.as_ref().is_some_and(|name| {
                SWITCHES.split(' ').any(|switch| switch.starts_with(name.as_str()) && name != "p")
            });
            let mut values = Vec::from_iter(words.next_if(|_| !is_switch));
            while !is_switch && words.next_if(|word| bare(word).as_deref() == Some(",")).is_some() {
                values.extend(words.next());
            }
            match name {
                Some(name) => parameters.named.push((name, values)),
                None => parameters.positional.push(values),
            }
        }
        parameters
    }

    /// Names may be cut short.
    fn has(&self, name: &str) -> bool {
        self.named.iter().any(|(given, _)| !given.is_empty() && name.starts_with(given.as_str()))
    }

    fn take(&mut self, names: &str) -> Vec<Parts> {
        let at = self
            .named
            .iter()
            .position(|(given, _)| names.split(' ').any(|name| name.starts_with(given.as_str())));
        at.map(|at| self.named.remove(at).1).unwrap_or_default()
    }

    fn take_or_next(&mut self, names: &str) -> Vec<Parts> {
        let named = self.take(names);
        if named.is_empty() && !self.positional.is_empty() { self.positional.remove(0) } else { named }
    }

    fn paths(&mut self, names: &str) -> Vec<Parts> {
        let mut paths = self.take_or_next(names);
        for part in paths.iter_mut().flatten() {
            if let Part::Bare(text) | Part::Quoted(text) = part {
                // Cmdlets expand wildcards themselves, so quotes do not stop that.
                *part = Part::Bare(text.replace('\\', "/"));
            }
        }
        paths
    }

    fn command(&mut self, program: &[&str], paths: usize) -> Statement {
        if self.has("whatif") {
            return simple(vec![literal("true")]);
        }
        let mut operands: Vec<_> =
            ["path literalpath", "destination"][..paths].iter().flat_map(|names| self.paths(names)).collect();
        if operands.len() < paths && self.is_piped_into {
            operands.insert(0, vec![unknown("$_")]);
        }
        simple(program.iter().chain(&["--"]).map(|word| literal(word)).chain(operands).collect())
    }

    fn write(&mut self, append: bool) -> Statement {
        if self.has("whatif") {
            return simple(vec![literal("true")]);
        }
        let (targets, lines) =
            (self.paths("path literalpath filepath"), self.take_or_next("value inputobject"));
        let format = if self.has("nonewline") { "%s" } else { "%s\n" };
        let words = if lines.is_empty() {
            vec![literal("cat")]
        } else {
            [literal("printf"), literal(format)].into_iter().chain(lines).collect()
        };
        let redirects =
            targets.into_iter().map(|target| Redirect::Output { target, append, is_stdout: true }).collect();
        Statement { redirects, ..simple(words) }
    }
}

struct Lexer<'t> {
    rest: &'t str,
    understood: bool,
}

impl Lexer<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, end: impl Fn(char) -> bool) -> &str {
        let (taken, rest) = self.rest.split_at(self.rest.find(end).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn token(&mut self) -> Option<Token> {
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
                '(' => parts.push(self.parenthesised()),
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
            return Some(self.parenthesised());
        }
        let name = self.take_until(|end| !end.is_alphanumeric() && !"_:".contains(end)).to_uppercase();
        let name = match name.trim_start_matches("ENV:") {
            "NULL" => return Some(Part::Quoted("/dev/null".into())),
            "USERPROFILE" => "HOME",
            "TEMP" | "TMP" => "TMPDIR",
            other => other,
        };
        let kind = Expands::Parameter { name: name.into(), index: None, operand: Parts::new() };
        Some(Part::Expansion(Box::new(Expansion { source: format!("${name}"), quoted: true, kind })))
    }

    /// An expression, whose value is unknown. It is understood only if it opens with a cmdlet that reads.
    fn parenthesised(&mut self) -> Part {
        let mut open = 0;
        let closes = |character| {
            open += i32::from(character == '(') - i32::from(character == ')');
            open == 0
        };
        let (source, rest) =
            self.rest.split_at(self.rest.find(closes).map_or(self.rest.len(), |close| close + 1));
        self.rest = rest;
        let first = source.trim_start_matches('(').split([' ', ')']).next().unwrap_or_default();
        self.understood &= only_reads(&first.to_lowercase()) && !source.contains(['|', ';']);
        unknown(source)
    }
}
