//! The `guardrails` subcommands that look at an installation: doctor, backtest, explain, test, log and the rest.
#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod allow;
mod backtest;
mod doctor;
mod explain;
mod log;
mod policy;
mod setup;

use std::process::Output;

use hook::{Moment, Tool};
use real_hosts::Project;
use serde_json::Value;
use testkit::{Answer, Sandbox};

/// Made up, and in two parts so that no scanner takes it for a leak.
const TOKEN: &str = concat!("ghp_", "Zx81kQw7Lm2Vb9Nc4Rt6Yh3Jd5Fg0Sa1Pe7U");

/// What a command printed, and how it ended.
struct Printed {
    text: String,
    succeeded: bool,
}

impl Printed {
    /// Also holds every command to plain text within 100 columns. Only a path may stick out.
    #[track_caller]
    fn of(ran: Output) -> Self {
        let text = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        assert!(!text.contains('\x1b'), "colour in a pipe: {text}");
        for line in text.lines().filter(|line| !line.contains(&*std::env::temp_dir().to_string_lossy())) {
            assert!(line.chars().count() <= 100, "too wide: {line}");
        }
        Self { text, succeeded: ran.status.success() }
    }

    #[track_caller]
    fn succeeds(self) -> Self {
        assert!(self.succeeded, "{}", self.text);
        self
    }

    #[track_caller]
    fn fails(self) -> Self {
        assert!(!self.succeeded, "{}", self.text);
        self
    }

    /// However it is wrapped or lined up.
    #[track_caller]
    fn saying(self, words: &str) -> Self {
        assert!(self.holds(words), "{words:?} is missing from:\n{}", self.text);
        self
    }

    #[track_caller]
    fn not_saying(self, words: &str) -> Self {
        assert!(!self.holds(words), "{words:?} is in:\n{}", self.text);
        self
    }

    fn holds(&self, words: &str) -> bool {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }
}

#[track_caller]
fn guardrails(project: &Project, arguments: &[&str]) -> Printed {
    Printed::of(project.run(arguments))
}

#[track_caller]
fn json(project: &Project, arguments: &[&str]) -> Value {
    let ran = project.run(&[arguments, &["--json"]].concat());
    serde_json::from_slice(&ran.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&ran.stderr)))
}

/// A project whose memory index is full, so that [`APPEND`] is refused.
fn with_full_memory() -> Project {
    Project::new().file("MEMORY.md", "note\n".repeat(150)).install(&["memory-guard"])
}

const APPEND: &str = "echo more >> MEMORY.md";

/// Sends `moment` to the installed dispatcher, as Claude Code would.
fn dispatch(project: &Project, moment: Moment) -> Answer {
    let event = project.event(moment);
    let mut hook = project.command(project.path(".claude/hooks/guardrails-hook"));
    let payload = event.payload().unwrap().to_string();
    Sandbox::send_to(hook.env("CLAUDE_PROJECT_DIR", project.root()), payload.as_bytes())
}

fn before_bash(project: &Project, command: &str) -> Answer {
    dispatch(project, Moment::before(Tool::bash(command)))
}

#[test]
fn every_command_has_help_with_an_example_and_names_a_wrong_option() {
    let project = Project::new();
    for command in ["doctor", "backtest", "explain", "test", "log", "allow", "list", "init"] {
        guardrails(&project, &[command, "--help"]).succeeds().saying("Example").saying("--json");
        guardrails(&project, &[command, "--jsno"]).fails().saying("--jsno");
    }
}
