//! PowerShell's common writers, as the bash commands that do the same. It is never parsed as bash.
//!
//! Native programs and scripts pass through as they are. Whatever else could write is "not understood".

mod cmdlets;
mod lexer;

use std::mem::take;

use crate::syntax::{self, Assignment, Chain, Expands, Kind, List, Part, Parts, Redirect, Statement};
use crate::{Limit, MOST_COMMANDS, lists};
use cmdlets::Parameters;
use lexer::{Lexer, Token};

/// The operator, which stands in the translation as a filter of that name.
pub const REPLACE: &str = "-replace";

const READING_VERBS: &str =
    "get select where sort format measure test resolve split join compare group convertto convertfrom";
const READERS: &str =
    "write-host write-error write-warning out-null out-string start-sleep pwd sls select where sort";
const KEYWORDS: &str = "if else elseif foreach for while do switch try catch finally function param iex % ?";
/// The statements of `text`, and whether all of it was understood.
pub fn translate(text: &str) -> Result<(List, bool), Limit> {
    let mut lexer = Lexer::new(text);
    Ok((statements(&mut lexer)?, lexer.understood))
}

fn statements(lexer: &mut Lexer) -> Result<List, Limit> {
    let (mut list, mut stages, mut words, mut redirects) = (List::new(), Vec::new(), Vec::new(), Vec::new());
    for _ in 0..=MOST_COMMANDS * 4 {
        let token = lexer.token();
        match token {
            Some(Token::Word(word)) => {
                let is_for_each = words.is_empty() && is_one_of("foreach-object foreach %", &word);
                words.push(if is_for_each && lexer.eat_replacing_block() { replacer(lexer) } else { word });
            }
            Some(Token::Redirect { append, is_stdout }) => {
                if let Some(Token::Word(target)) = lexer.token() {
                    redirects.push(Redirect::Output { target, append, is_stdout });
                }
            }
            Some(Token::Pipe | Token::End) | None => {
                if !words.is_empty() {
                    let mut statement = statement(take(&mut words), !stages.is_empty(), lexer);
                    statement.redirects.append(&mut redirects);
                    stages.push(statement);
                }
                if !matches!(token, Some(Token::Pipe)) && !stages.is_empty() {
                    list.push(Chain::of(take(&mut stages)));
                }
                if token.is_none() {
                    return Ok(list);
                }
            }
        }
    }
    Err(Limit::Commands)
}

fn statement(mut words: Vec<Parts>, is_piped_into: bool, lexer: &mut Lexer) -> Statement {
    let Some(name) = assigned_by(&words) else { return command(words, is_piped_into, lexer) };
    let value = words.split_off(2);
    let is_plain = matches!(&value[..], [only] if bare(only).is_none() && !calls_replace(only));
    let values = match is_plain {
        true => value,
        false => {
            let list = vec![Chain::of(vec![command(value, false, lexer)])];
            vec![vec![substitution(&format!("${name}"), list)]]
        }
    };
    let assignments = vec![Assignment { name, append: false, is_array: false, values }];
    Kind::Simple { assignments, words: Vec::new() }.into()
}

/// The variable of `$name = ...`.
fn assigned_by(words: &[Parts]) -> Option<String> {
    let [variable, operator, ..] = words else { return None };
    let [Part::Expansion(variable)] = &variable[..] else { return None };
    let Expands::Parameter { name, .. } = &variable.kind else { return None };
    is_one_of("=", operator).then(|| name.clone())
}

fn command(mut words: Vec<Parts>, is_piped_into: bool, lexer: &mut Lexer) -> Statement {
    let is_called = words.first().is_some_and(|first| is_one_of("& .", first));
    words.drain(..usize::from(is_called));
    let Some(name) = words.first().and_then(bare) else {
        return if is_called { simple(words) } else { expression(words, lexer) };
    };
    if let Some(translate) = cmdlets::translation(&name) {
        return translate(&mut Parameters::of(words.split_off(1), is_piped_into));
    }
    let is_cmdlet = name.split_once('-').is_some_and(|(verb, _)| {
        verb.len() > 2 && !name.contains(['.', '/']) && !lists("docker redis", verb)
    });
    let only_reads =
        lists(READERS, &name) || name.split_once('-').is_some_and(|it| lists(READING_VERBS, it.0));
    lexer.understood &= only_reads || !(is_cmdlet || lists(KEYWORDS, &name));
    simple(words)
}

/// A value is printed. One that is replaced in goes through a filter first.
fn expression(mut words: Vec<Parts>, lexer: &Lexer) -> Statement {
    let has_operator = words.get(1).is_some_and(|word| is_one_of("-replace -creplace -ireplace", word));
    if has_operator || words.first().is_some_and(calls_replace) {
        let mut value = words.swap_remove(0);
        value.truncate(1);
        let stages = vec![simple(vec![literal("echo"), value]), simple(vec![replacer(lexer)])];
        return Kind::Group(vec![Chain::of(stages)]).into();
    }
    // What other operators make of their operands is unknown.
    let unknown_result = (words.len() > 1).then(|| vec![unknown("(computed)")]);
    simple([literal("echo")].into_iter().chain(unknown_result).chain(words).collect())
}

/// `$text.Replace(...)`.
fn calls_replace(word: &Parts) -> bool {
    matches!(&word[..], [Part::Expansion(_), Part::Bare(method), ..] if method.eq_ignore_ascii_case(".replace"))
}

/// The filter that stands for a replacement: one that can miss, or one that cannot.
fn replacer(lexer: &Lexer) -> Parts {
    vec![Part::Bare(if lexer.may_throw { "tr" } else { REPLACE }.into())]
}

fn literal(text: &str) -> Parts {
    vec![Part::Quoted(text.into())]
}

fn unknown(source: &str) -> Part {
    Part::expansion(source, true, Expands::Opaque(Parts::new()))
}

fn substitution(source: &str, list: List) -> Part {
    Part::expansion(source, true, Expands::Command(list))
}

/// An unquoted word in lower case, since PowerShell ignores it.
fn bare(word: &Parts) -> Option<String> {
    syntax::bare(word).map(str::to_lowercase)
}

fn is_one_of(names: &str, word: &Parts) -> bool {
    bare(word).is_some_and(|text| lists(names, &text))
}

fn simple(words: Vec<Parts>) -> Statement {
    Kind::Simple { assignments: Vec::new(), words }.into()
}
