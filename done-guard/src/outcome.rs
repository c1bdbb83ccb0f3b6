//! How one check in a line of shell went, from the line's status and, where that is not its own, the output.

use std::cell::OnceCell;

use hook::Status;
use shell::{Command, Effect};

use crate::ledger::{Entry, Kind, Outcome};
use crate::summary::{Summary, Tests};

/// A line of shell that has run.
pub struct Line<'a> {
    commands: &'a [Command],
    text: &'a str,
    status: Status,
    output: &'a str,
    summary: OnceCell<Summary>,
}

impl<'a> Line<'a> {
    pub fn new(commands: &'a [Command], text: &'a str, status: Status, output: &'a str) -> Self {
        Self { commands, text, status, output, summary: OnceCell::new() }
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| Summary::of(self.output, self.text))
    }

    /// `None` if the check never started. `is_only_test`: any tally in the output is this check's.
    pub fn outcome(&self, at: usize, kind: Kind, is_only_test: bool) -> Option<Outcome> {
        let (command, summary) = (&self.commands[at], self.summary());
        let tests = summary.tests().filter(|_| kind == Kind::Test);
        let passed = self.passed(at);
        if passed != Some(true) && summary.never_started && summary.tests() != Some(Tests::CountedFailures) {
            return None;
        }
        Some(match (passed, tests) {
            (_, Some(Tests::NoneRan)) => Outcome::RanNoTests,
            (Some(true), Some(Tests::CountedFailures)) if is_only_test => Outcome::Failed,
            (Some(true), _) | (None, Some(Tests::Passed)) => Outcome::Passed,
            (Some(false), _) | (None, Some(_)) => Outcome::Failed,
            _ if command.background || self.status == Status::Background => Outcome::InBackground,
            _ if self.status == Status::Failed && command.decides_status => Outcome::Hidden,
            // Without a tally, silence says nothing of tests, unless the host never gives a status.
            _ if kind == Kind::Test && !command.decides_status => Outcome::Hidden,
            _ if summary.shows_errors() => Outcome::Failed,
            _ if self.is_discarded(at) => Outcome::Hidden,
            _ => Outcome::Passed,
        })
    }

    /// The command's own exit status, where it can be known.
    pub fn passed(&self, at: usize) -> Option<bool> {
        let is_last =
            self.commands[at + 1..].iter().all(|later| !later.decides_status || later.program() == "echo");
        match self.status {
            _ if !self.commands[at].decides_status && self.announced_success(at) => Some(true),
            _ if !self.commands[at].decides_status => self.echoed_status(at).map(|status| status == 0),
            Status::Succeeded => Some(true),
            Status::Failed if is_last => Some(false),
            _ => None,
        }
    }

    /// Whether `CHECK && echo OK || ...` printed its `OK`.
    fn announced_success(&self, at: usize) -> bool {
        let Some(echo) = self.commands.get(at + 1).filter(|next| next.program() == "echo") else {
            return false;
        };
        let said = echo.arguments().iter().map(|word| word.text()).collect::<Vec<_>>().join(" ");
        let (text, spelled) = (self.text.replace(['"', '\''], ""), format!("echo {said}"));
        let only_on_success =
            text.match_indices(&spelled).all(|(start, _)| text[..start].trim_end().ends_with("&&"));
        text.contains(&spelled) && only_on_success && self.output.lines().any(|line| line.trim_end() == said)
    }

    /// What `CHECK; echo "exit $?"` or `CHECK | tail; echo "${PIPESTATUS[0]}"` printed.
    fn echoed_status(&self, at: usize) -> Option<u8> {
        self.commands[at + 1..].iter().take(3).enumerate().find_map(|(distance, command)| {
            let words = command.arguments().iter().map(|word| word.text()).collect::<Vec<_>>().join(" ");
            let variable = if distance == 0 && words.contains("$?") { "$?" } else { "${PIPESTATUS[0]}" };
            let (before, after) = words.split_once(variable).filter(|_| command.program() == "echo")?;
            let mut lines = self.output.lines().rev();
            lines.find_map(|line| line.trim_end().strip_prefix(before)?.strip_suffix(after)?.parse().ok())
        })
    }

    /// Its output went nowhere, or to a file that the line does not go on to show.
    fn is_discarded(&self, at: usize) -> bool {
        let is_redirected =
            self.commands[at].effects.iter().any(|effect| matches!(effect, Effect::Write { .. }));
        let sends_to_sink = |(before, _): (&str, &str)| !before.trim_end().ends_with("2>");
        let is_dropped =
            self.text.split_once("/dev/null").is_some_and(sends_to_sink) && !self.commands[at].decides_status;
        is_dropped || (is_redirected && !self.commands[at + 1..].iter().any(shows_a_file))
    }
}

pub fn shows_a_file(command: &Command) -> bool {
    matches!(command.program(), "cat" | "tail" | "head" | "grep" | "rg" | "sed" | "tee")
}

/// The verdict of a test run whose log is being read.
pub fn late_result(summary: &Summary) -> Option<Entry> {
    Some(Entry::LateResult(match summary.tests()? {
        Tests::Passed => Outcome::Passed,
        Tests::Failed | Tests::CountedFailures => Outcome::Failed,
        Tests::NoneRan => Outcome::RanNoTests,
    }))
}
