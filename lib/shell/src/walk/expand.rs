//! A word as written → the words that a program gets: braces, `~`, parameters, substitutions, splitting.

use super::braces::{MOST_ALTERNATIVES, alternatives};
use super::streams::Split;
use super::{Frame, Walker};
use crate::syntax::{Expands, Expansion, Part, Parts};
use crate::{Certainty, Limit, Piece, Word};

impl Walker {
    pub(super) fn fields(&mut self, words: &[Parts], frame: &Frame) -> Result<Vec<Word>, Limit> {
        let mut fields = Vec::with_capacity(words.len());
        for parts in words {
            // Each field is a run of segments, and every way of reading the braces has its own fields.
            let mut readings: Vec<Vec<Vec<Word>>> = vec![vec![Vec::new()]];
            for (index, part) in parts.iter().enumerate() {
                let values = match part {
                    Part::Bare(text) => self.bare(
                        text,
                        index == 0,
                        index + 1 < parts.len(),
                        MOST_ALTERNATIVES / readings.len(),
                    ),
                    Part::Quoted(text) => vec![Word::exact(text)],
                    Part::Expansion(expansion) => self.expand(expansion, !expansion.quoted, frame)?,
                };
                self.count_words(&values, readings.len())?;
                if matches!(part, Part::Bare(_)) && values.len() > 1 {
                    // Each new reading starts as a copy of all the parts so far.
                    self.count_words(&values, readings.len() * index)?;
                    readings = readings.into_iter().flat_map(|reading| with_each(reading, &values)).collect();
                } else {
                    readings.iter_mut().for_each(|reading| continue_with(reading, &values));
                }
            }
            fields.extend(
                readings.iter().flatten().filter(|segments| !segments.is_empty()).map(|it| joined(it, parts)),
            );
        }
        Ok(fields)
    }

    /// A value that is neither split nor matched against files: an assignment's, or a heredoc's.
    pub(super) fn scalar(&mut self, parts: &[Part], frame: &Frame) -> Result<Vec<Word>, Limit> {
        if let [Part::Expansion(only)] = parts {
            return self.expand(only, false, frame);
        }
        let mut segments = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Bare(text) if index == 0 => segments.push(self.with_home(text, Word::exact)),
                Part::Bare(text) | Part::Quoted(text) => segments.push(Word::exact(text)),
                Part::Expansion(expansion) => {
                    segments.push(Word::spaced(&self.expand(expansion, false, frame)?))
                }
            }
        }
        self.count_words(&segments, 1)?;
        Ok(vec![joined(&segments, parts)])
    }

    fn bare(&mut self, text: &str, opens_word: bool, word_goes_on: bool, most: usize) -> Vec<Word> {
        let open = text.rfind('{').filter(|open| word_goes_on && !text[*open..].contains('}'));
        match alternatives(text, most).filter(|_| open.is_none()) {
            Some(texts) if opens_word => texts.iter().map(|text| self.with_home(text, Word::bare)).collect(),
            Some(texts) => texts.iter().map(|text| Word::bare(text)).collect(),
            None => vec![Word::new(text, Certainty::Unknown { known: text.find('{').unwrap_or_default() })],
        }
    }

    fn with_home(&self, text: &str, word: fn(&str) -> Word) -> Word {
        match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                Word::concat(&[self.scope.word("HOME"), word(rest)])
            }
            Some(rest) if rest.starts_with(|first: char| first.is_ascii_alphabetic() || first == '+') => {
                Word::unknown(text)
            }
            _ => word(text),
        }
    }

    fn expand(&mut self, expansion: &Expansion, splits: bool, frame: &Frame) -> Result<Vec<Word>, Limit> {
        let frame = &frame.unchecked();
        let values = match &expansion.kind {
            Expands::Parameter { name, index, operand } => {
                let operand = self.nested(|walker| walker.scalar(operand, frame))?;
                let operand = Word::spaced(&operand);
                if operand.text().starts_with('/') {
                    let value = Piece::Text(self.scope.word(name));
                    self.capture(&expansion.source, &[value], true);
                }
                self.parameter(name, index.as_deref(), &operand)
            }
            Expands::Command(list) => {
                let printed = self.nested(|walker| walker.subshell(|walker| walker.list(list, frame)))?;
                self.capture(&expansion.source, &printed, false);
                self.known_items(&printed, Split::Whole)
            }
            Expands::Process(list) => {
                let printed = self.nested(|walker| walker.subshell(|walker| walker.list(list, frame)))?;
                let pipe = format!("/dev/fd/{}", self.steps);
                self.written.insert(pipe.clone(), printed);
                Some(vec![Word::exact(&pipe)])
            }
            Expands::Opaque(parts) => self.nested(|walker| walker.scalar(parts, frame)).map(|_| None)?,
        };
        // A word costs far more memory than its text.
        let cost = |word: &Word| word.text().len() * if splits { 32 } else { 1 } + 32;
        Ok(match values.filter(|values| self.afford(values.iter().map(cost).sum())) {
            Some(values) if splits => values.iter().flat_map(split).collect(),
            Some(values) => values,
            None => vec![Word::unknown(&expansion.source)],
        })
    }

    fn parameter(&self, name: &str, index: Option<&str>, operand: &Word) -> Option<Vec<Word>> {
        let values = match (self.scope.get(name), index) {
            (values, None | Some("@" | "*")) => values,
            (values, Some(index)) => Some(vec![values?.get(index.parse::<usize>().ok()?)?.clone()]),
        };
        let operation = operand.text();
        if operation.is_empty() {
            return values;
        }
        if let Some(operator) =
            [":-", ":=", "-", "=", ":?", "?"].into_iter().find(|it| operation.starts_with(it))
        {
            let default = vec![operand.after(operator.len())];
            return match values {
                // The caller's environment is out of sight, but `TMPDIR` was passed in if it is set.
                None => (name == "TMPDIR").then_some(default),
                Some(values) if values.iter().any(|value| !value.text().is_empty()) => Some(values),
                Some(_) => matches!(operator, ":-" | ":=").then_some(default),
            };
        }
        values?.iter().map(|value| edited(value, operand.known()?)).collect()
    }
}

/// `${f%.js}`, `${f##*/}` and `${f/a/b}`, where the pattern is plain text with at most an outer `*`.
fn edited(value: &Word, operation: &str) -> Option<Word> {
    let operator =
        ["%%", "##", "//", "%", "#", "/"].into_iter().find(|operator| operation.starts_with(operator))?;
    let pattern = &operation[operator.len()..];
    let (text, is_plain) =
        (value.text(), |pattern: &str| !pattern.contains(['*', '?', '[']) && !pattern.is_empty());
    if let (true, Some(stem)) = (operator.starts_with('%') && is_plain(pattern), text.strip_suffix(pattern)) {
        return Some(value.before(stem.len()));
    }
    value.known()?;
    let kept = match (operator, pattern.strip_suffix('*'), pattern.strip_prefix('*')) {
        ("%", Some(end), _) if is_plain(end) => text.rsplit_once(end).map_or(text, |split| split.0),
        ("%%", Some(end), _) if is_plain(end) => text.split_once(end).map_or(text, |split| split.0),
        ("#", _, Some(start)) if is_plain(start) => text.split_once(start).map_or(text, |split| split.1),
        ("##", _, Some(start)) if is_plain(start) => text.rsplit_once(start).map_or(text, |split| split.1),
        _ if !is_plain(pattern) => return None,
        ("%" | "%%", ..) => text,
        ("#" | "##", ..) => text.strip_prefix(pattern).unwrap_or(text),
        _ => {
            let (old, new) = pattern.split_once('/').unwrap_or((pattern, ""));
            let is_simple = is_plain(old)
                && !old.starts_with(['#', '%'])
                && !new.contains('/')
                && text.len() * new.len() < 1 << 20;
            return is_simple.then(|| {
                Word::exact(&text.replacen(old, new, if operator == "/" { 1 } else { usize::MAX }))
            });
        }
    };
    Some(Word::exact(kept))
}

/// A name built on a variable that stands for many files, such as `"$f.bak"`, may be of files yet to come.
fn joined(segments: &[Word], parts: &[Part]) -> Word {
    let word = Word::concat(segments);
    let has_own_wildcard =
        parts.iter().any(|part| matches!(part, Part::Bare(text) if Word::bare(text).is_pattern()));
    if word.is_pattern() && segments.len() > 1 && !has_own_wildcard { word.some() } else { word }
}

fn split(value: &Word) -> Vec<Word> {
    match value.known() {
        Some(text) => text.split_ascii_whitespace().map(Word::bare).collect(),
        None => vec![value.clone()],
    }
}

/// The first value carries on the open field, and each further one starts its own.
fn continue_with(fields: &mut Vec<Vec<Word>>, values: &[Word]) {
    if let (Some(open), Some((first, rest))) = (fields.last_mut(), values.split_first()) {
        open.push(first.clone());
        fields.extend(rest.iter().map(|value| vec![value.clone()]));
    }
}

fn with_each(reading: Vec<Vec<Word>>, choices: &[Word]) -> impl Iterator<Item = Vec<Vec<Word>>> {
    std::iter::repeat_n(reading, choices.len()).zip(choices).map(|(mut reading, choice)| {
        continue_with(&mut reading, std::slice::from_ref(choice));
        reading
    })
}
