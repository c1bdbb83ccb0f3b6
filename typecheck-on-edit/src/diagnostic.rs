//! A checker's errors, and which of them are new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use project::digest;
use serde::{Deserialize, Serialize};

const MOST_MESSAGE_CHARS: usize = 300;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic {
    pub file: PathBuf,
    /// Counted from 1, like `column`.
    pub line: usize,
    pub column: usize,
    pub code: String,
    /// What is wrong, then on further lines the chain of reasons.
    pub message: String,
}

impl Diagnostic {
    /// The first line, and the innermost reason if there is one.
    pub fn summary(&self) -> String {
        let shorten = |line: &str| match line.trim().char_indices().nth(MOST_MESSAGE_CHARS) {
            Some((end, _)) => format!("{}...", &line.trim()[..end]),
            None => line.trim().to_owned(),
        };
        let mut lines = self.message.lines();
        let first = shorten(lines.next().unwrap_or_default());
        match lines.rfind(|line| line.starts_with(char::is_whitespace) && !line.trim().is_empty()) {
            Some(reason) => format!("{first} ({})", shorten(reason)),
            None => first,
        }
    }

    pub fn is_missing_import(&self) -> bool {
        const CODES: [&str; 6] = [
            "TS2307",
            "TS2882",
            "import-not-found",
            "unresolved-import",
            "reportMissingImports",
            "reportAttributeAccessIssue",
        ];
        CODES.contains(&self.code.as_str())
    }

    /// An import of a component that only its framework's own checker can read.
    pub fn needs_plugin(&self) -> bool {
        self.code == "TS2307"
            && [".vue'", ".svelte'", ".astro'"].iter().any(|ending| self.message.contains(ending))
    }

    /// What stays the same when an error moves. TypeScript orders a union's members, and words its
    /// reasons, by what it happened to check first; mypy quotes line numbers.
    pub fn identity(&self) -> u64 {
        let first = self.message.lines().next().unwrap_or_default();
        let mut words: Vec<_> = first.split([' ', '\'', '<', '>', '(', ')', ';', ',', '[', ']']).collect();
        for at in 1..words.len() {
            if words[at - 1] == "line" {
                words[at] = words[at].trim_start_matches(|c: char| c.is_ascii_digit());
            }
        }
        if first.contains(" more ... | ") {
            words.clear();
        } else if first.contains(" | ") {
            words.sort_unstable();
        }
        digest(format!("{} {}", self.code, words.join(" ")).as_bytes())
    }
}

pub fn by_file(errors: impl IntoIterator<Item = Diagnostic>) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for error in errors {
        files.entry(error.file.clone()).or_default().push(error);
    }
    files
}

/// One file's errors, with enough of its text to recognise them after an edit.
#[derive(Debug, Clone, Default)]
pub struct FileErrors {
    pub errors: Vec<Diagnostic>,
    /// A digest of each line, less its indentation.
    lines: Vec<u64>,
}

pub type Errors = BTreeMap<PathBuf, FileErrors>;

impl FileErrors {
    pub fn new(errors: Vec<Diagnostic>, text: &str) -> Self {
        Self { errors, lines: text.lines().map(|line| digest(line.trim().as_bytes())).collect() }
    }

    fn line(&self, number: usize) -> u64 {
        number.checked_sub(1).and_then(|index| self.lines.get(index)).copied().unwrap_or_default()
    }

    fn unique_lines(&self) -> HashSet<u64> {
        let mut counts = HashMap::new();
        for line in &self.lines {
            *counts.entry(*line).or_insert(0) += 1;
        }
        counts.into_iter().filter(|(_, count)| *count == 1).map(|(line, _)| line).collect()
    }
}

/// Where an error is, in terms that survive an edit.
struct Placed<'e> {
    error: &'e Diagnostic,
    identity: u64,
    line: u64,
    /// The nearest lines that occur once in both versions of the file.
    above: Option<u64>,
    below: Option<u64>,
}

fn place<'e>(errors: &'e Errors, other: &Errors) -> Vec<Placed<'e>> {
    let mut placed = Vec::new();
    for (path, file) in errors.iter().filter(|(_, file)| !file.errors.is_empty()) {
        let landmarks =
            &file.unique_lines() & &other.get(path).map(FileErrors::unique_lines).unwrap_or_default();
        let is_landmark = |line: &u64| landmarks.contains(line);
        placed.extend(file.errors.iter().map(|error| Placed {
            error,
            identity: error.identity(),
            line: file.line(error.line),
            above: file.lines.iter().take(error.line.saturating_sub(1)).copied().rfind(is_landmark),
            below: file.lines.iter().skip(error.line).copied().find(is_landmark),
        }));
    }
    placed
}

/// The errors in `after` that were not in `before`.
pub fn introduced(before: &Errors, after: &Errors) -> Vec<Diagnostic> {
    type Likeness = for<'e> fn(&Placed<'e>) -> (Option<&'e PathBuf>, [Option<u64>; 3]);
    // The surest matches go first, so that of two equal errors the right one is left over.
    const SAME_ERROR: [Likeness; 6] = [
        |at| (Some(&at.error.file), [Some(at.line), at.above, Some(at.error.column as u64)]),
        |at| (Some(&at.error.file), [Some(at.line), at.below, None]),
        |at| (Some(&at.error.file), [Some(at.line), None, None]),
        // Its line was edited or reformatted.
        |at| (Some(&at.error.file), [None, at.above, None]),
        |at| (Some(&at.error.file), [None, at.below, None]),
        // Its line moved to another file, or the file was renamed.
        |at| (None, [Some(at.line), None, None]),
    ];
    let (mut old, mut new) = (place(before, after), place(after, before));
    for likeness in SAME_ERROR {
        let mut unmatched = HashMap::<_, Vec<_>>::new();
        for error in old {
            unmatched.entry((error.identity, likeness(&error))).or_default().push(error);
        }
        new.retain(|error| {
            unmatched.get_mut(&(error.identity, likeness(error))).and_then(Vec::pop).is_none()
        });
        old = unmatched.into_values().flatten().collect();
    }
    new.into_iter().map(|placed| placed.error.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(file: &str, line: usize, message: &str) -> Diagnostic {
        Diagnostic { file: file.into(), line, column: 1, code: "E1".into(), message: message.into() }
    }

    /// Each word of `text` is a line, and each line that starts with `!` has the same error.
    fn errors(file: &str, text: &str) -> Errors {
        let wrong = text.split(' ').zip(1..).filter(|(line, _)| line.starts_with('!'));
        let errors = wrong.map(|(_, number)| error(file, number, "wrong")).collect();
        Errors::from([(file.into(), FileErrors::new(errors, &text.replace(' ', "\n")))])
    }

    #[test]
    fn only_new_errors_are_left() {
        for (before, after, new_lines) in [
            ("a !x b", "c d a !x b", &[][..]),
            ("a !x b", "a b !x", &[]),
            ("a !x b", "a !y b", &[]),
            ("a !x b", "A !X B", &[]),
            ("a !x b", "!y a !x b", &[1]),
            ("a !x b", "!x a !x b", &[1]),
            ("a !x b", "a !x b !x", &[4]),
            ("a !x b c d", "a x b c !y d", &[5]),
            ("a b", "a !x b", &[2]),
        ] {
            let new = introduced(&errors("f", before), &errors("f", after));
            assert_eq!(
                new.iter().map(|error| error.line).collect::<Vec<_>>(),
                new_lines,
                "{before} -> {after}"
            );
        }
    }

    #[test]
    fn an_error_follows_its_line_to_another_file() {
        assert_eq!(
            introduced(&errors("old", "a !x"), &errors("new", "b c !x !y")),
            [error("new", 4, "wrong")]
        );
    }

    #[test]
    fn wording_that_varies_between_runs_is_the_same_error() {
        let identity = |message| error("f", 1, message).identity();
        assert_eq!(identity("Type 'A | B' is wrong.\n  Why."), identity("Type 'B | A' is wrong."));
        assert_eq!(identity("Name already defined on line 3"), identity("Name already defined on line 14"));
        assert_ne!(identity("Type 'A' is not 'B'."), identity("Type 'B' is not 'A'."));
    }
}
