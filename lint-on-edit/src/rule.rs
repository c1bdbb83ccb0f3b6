//! A house rule as `guardrails.toml` states it, and what it finds in a text.

use std::cell::OnceCell;
use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow};
use project::{Globs, Project, digest};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::ascii;

#[derive(Debug, Deserialize)]
#[serde(try_from = "Stated")]
pub struct Rule(Stated);

/// A rule before it is known to have a test.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Stated {
    files: Globs,
    #[serde(default)]
    skip: Globs,
    #[serde(default)]
    ascii_only: bool,
    forbid: Option<Pattern>,
    require: Option<Pattern>,
    line_endings: Option<LineEnding>,
    message: Option<String>,
}

impl TryFrom<Stated> for Rule {
    type Error = &'static str;

    fn try_from(rule: Stated) -> Result<Self, Self::Error> {
        let has_test =
            rule.ascii_only || rule.forbid.is_some() || rule.require.is_some() || rule.line_endings.is_some();
        has_test
            .then_some(Self(rule))
            .ok_or("a rule needs `ascii-only = true`, `forbid`, `require` or `line-endings`")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LineEnding {
    #[serde(alias = "LF")]
    Lf,
    #[serde(alias = "CRLF")]
    Crlf,
}

/// Compiled only when a file needs it: that takes longer than the rest of a call.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Pattern {
    source: String,
    compiled: OnceCell<Result<Regex, regex::Error>>,
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { source, compiled: OnceCell::new() }
    }
}

/// The same before and after compiling, for the sake of the config's digest.
impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.source.fmt(formatter)
    }
}

impl Pattern {
    fn regex(&self) -> Result<&Regex> {
        let compiled =
            self.compiled.get_or_init(|| RegexBuilder::new(&self.source).multi_line(true).crlf(true).build());
        compiled.as_ref().map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
            anyhow!("the pattern '{}' in guardrails.toml is not valid: {cause}", self.source)
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Violation {
    pub line: usize,
    pub test: Test,
    pub message: String,
    pub mark: Mark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    Ascii,
    Forbid,
    Require,
    LineEndings,
}

/// What is kept of a violation, to know it again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Mark {
    /// The same for as long as this line fails this test, wherever it moves.
    pub identity: u64,
    /// The lines around it, which tell equal lines apart.
    pub neighbours: u64,
}

impl Rule {
    pub fn files(&self) -> &Globs {
        &self.0.files
    }

    pub fn covers(&self, project: &Project, path: &Path) -> bool {
        self.0.files.matches(project, path)
            && !self.0.skip.matches(project, path)
            && project.relative(path).is_some()
    }

    /// Fails if a pattern is not valid.
    pub fn verify(&self) -> Result<()> {
        self.0.forbid.iter().chain(&self.0.require).try_for_each(|pattern| pattern.regex().map(drop))
    }

    pub fn violations(&self, text: &str) -> Result<Vec<Violation>> {
        let (rule, mut found) = (&self.0, Vec::new());
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let mut add = |line: usize, test, cause: &[&str], message| {
            let around =
                [line.wrapping_sub(2), line].map(|index| lines.get(index).copied().unwrap_or_default());
            let (identity, neighbours) =
                (digest(format!("{test:?}{cause:?}").as_bytes()), digest(around.concat().as_bytes()));
            found.push(Violation { line, test, message, mark: Mark { identity, neighbours } });
        };
        let own_or = |fact: String| rule.message.clone().unwrap_or(fact);
        let with_own = |fact: String| rule.message.iter().fold(fact, |fact, own| format!("{fact} {own}"));
        let forbidden = rule.forbid.as_ref().map(Pattern::regex).transpose()?;
        for (whole, number) in lines.iter().zip(1..) {
            let line = whole.trim_end_matches(['\r', '\n']);
            if rule.ascii_only && !line.is_ascii() {
                add(number, Test::Ascii, &[line.trim_ascii()], with_own(ascii::advice(line)));
            }
            if let Some(pattern) = forbidden.filter(|pattern| pattern.is_match(line)) {
                let fact = format!("This line matches the forbidden pattern '{pattern}'.");
                add(number, Test::Forbid, &[pattern.as_str(), line.trim_ascii()], own_or(fact));
            }
            let fact = match (rule.line_endings, &whole[line.len()..]) {
                (Some(LineEnding::Lf), "\r\n") => "The line ends in CRLF; this file must use LF.",
                (Some(LineEnding::Crlf), "\n") => "The line ends in LF; this file must use CRLF.",
                _ => continue,
            };
            add(number, Test::LineEndings, &[line], with_own(fact.into()));
        }
        if let Some(pattern) = rule.require.as_ref().map(Pattern::regex).transpose()?
            && !pattern.is_match(text)
        {
            add(
                1,
                Test::Require,
                &[pattern.as_str()],
                own_or(format!("Nothing matches the required pattern '{pattern}'.")),
            );
        }
        Ok(found)
    }
}
