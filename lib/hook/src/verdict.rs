//! What a guard decides, and the merged report that a host is answered from.

use std::fmt;

use serde::{Deserialize, Serialize};

/// There is no "allow": that would skip the user's own permission prompt.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Pass,
    /// Adds context for the model.
    Advise(Finding),
    /// Hands the decision to the person.
    Ask(Finding),
    /// Refuses a call or a stop.
    Deny(Finding),
    /// Replaces [`Outcome::output`](crate::Outcome), string for string.
    Redact(Finding, Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// Lasting, such as `memory-guard/too-long`.
    pub code: String,
    /// A fact and a way forward, in about 400 characters at most.
    pub message: String,
}

impl Finding {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    pub fn guard(&self) -> &str {
        self.code.split('/').next().unwrap_or_default()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{}] {}", self.code, self.message)
    }
}

/// From the mildest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Pass,
    Advise,
    Redact,
    Ask,
    Deny,
}

/// All that one or more guards said about an event.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub findings: Vec<(Level, Finding)>,
    /// The tool's output after redaction.
    pub output: Option<Vec<String>>,
    /// For the user, not the model.
    pub notices: Vec<String>,
    /// Why a guard left something alone.
    pub exemptions: Vec<String>,
}

impl From<Verdict> for Report {
    fn from(verdict: Verdict) -> Self {
        let (finding, output) = match verdict {
            Verdict::Pass => return Self::default(),
            Verdict::Advise(finding) => ((Level::Advise, finding), None),
            Verdict::Ask(finding) => ((Level::Ask, finding), None),
            Verdict::Deny(finding) => ((Level::Deny, finding), None),
            Verdict::Redact(finding, output) => ((Level::Redact, finding), Some(output)),
        };
        Self { findings: vec![finding], output, ..Self::default() }
    }
}

impl Report {
    pub fn merge(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.output = self.output.take().or(other.output);
        self.notices.extend(other.notices);
        self.exemptions.extend(other.exemptions);
    }

    /// The strictest verdict.
    pub fn level(&self) -> Level {
        self.findings.iter().map(|(level, _)| *level).max().unwrap_or(Level::Pass)
    }

    /// Every finding, the strictest first.
    pub fn text(&self) -> String {
        let at = |wanted| self.findings.iter().filter(move |(level, _)| *level == wanted);
        let findings = [Level::Deny, Level::Ask, Level::Redact, Level::Advise].into_iter().flat_map(at);
        findings.map(|(_, finding)| finding.to_string()).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn notices_only(&self) -> Self {
        Self { notices: self.notices.clone(), ..Self::default() }
    }

    pub fn is_silent(&self) -> bool {
        self.findings.is_empty() && self.notices.is_empty()
    }
}

/// `a, b, c and 4 more`, so that a message stays short.
pub fn list_of(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(3).map(|name| shorten(name.as_ref(), 90)).collect();
    let last = match names.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// At most `most` characters of `text`, with the middle left out.
pub fn shorten(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    let half = most.saturating_sub(3) / 2;
    text.chars().take(half).chain("...".chars()).chain(text.chars().skip(length - half)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strictest_verdict_wins_and_every_message_is_kept() {
        let mut report = Report::from(Verdict::Advise(Finding::new("a/one", "Mild.")));
        report.merge(Verdict::Deny(Finding::new("b/two", "Strict.")).into());
        assert_eq!((report.level(), report.text().as_str()), (Level::Deny, "[b/two] Strict.\n[a/one] Mild."));
    }

    #[test]
    fn lists_and_long_names_are_cut_short() {
        assert_eq!(list_of(["a"]), "a");
        assert_eq!(list_of(["a", "b", "c"]), "a, b and c");
        assert_eq!(list_of(["a", "b", "c", "d", "e"]), "a, b, c and 2 more");
        assert_eq!(shorten("ääääääääää", 7), "ää...ää");
    }
}
