//! Runs the user's own git, so that their credentials, hooks and settings apply.

mod promotion;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use project::child::{self, Running};

pub use promotion::Promotion;

/// Closes every way in which git, a credential manager or ssh could ask a person.
const NO_PROMPTS: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

const CANNOT_RUN: &str = "cannot run git";

#[derive(Clone)]
pub struct Git {
    directory: PathBuf,
    limit: Option<Duration>,
}

impl Git {
    /// For a command that a person runs: git may prompt, and takes as long as it needs.
    pub fn at(directory: &Path) -> Self {
        Self { directory: directory.into(), limit: None }
    }

    /// For a hook: git never prompts, and each call is killed after `limit`.
    pub fn unattended(directory: &Path, limit: Duration) -> Self {
        Self { directory: directory.into(), limit: Some(limit) }
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// What git printed, less the final newline. A failure is an error in git's own words.
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        printed(self.output(arguments)?)
    }

    /// For commands that answer "no" by exiting 1.
    pub fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = self.output(arguments)?;
        if output.status.code() == Some(1) { Ok(None) } else { printed(output).map(Some) }
    }

    /// Runs a local command that reads all its input before it answers.
    pub fn feed(&self, arguments: &[&str], input: &str) -> Result<String> {
        let mut command = self.command(arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdin.take().context("git has no input")?.write_all(input.as_bytes())?;
        printed(child.wait_with_output()?)
    }

    /// The full name of the branch that is checked out; `None` on a detached HEAD.
    pub fn head(&self) -> Result<Option<String>> {
        self.ask(&["symbolic-ref", "--quiet", "HEAD"])
    }

    /// The id that `name` stands for, if there is such a thing.
    pub fn id_of(&self, name: &str) -> Result<Option<String>> {
        self.ask(&["rev-parse", "--quiet", "--verify", "--end-of-options", name])
    }

    /// A line for each commit that `to` has and `from` lacks: its id, subject and author.
    pub fn commits(&self, from: Option<&str>, to: &str) -> Result<String> {
        let range = from.map_or(to.to_owned(), |from| format!("{from}..{to}"));
        self.run(&["rev-list", "--no-commit-header", "--format=%h %s (%an)", &range, "--"])
    }

    /// How git ended and what it printed, byte for byte.
    pub fn output(&self, arguments: &[&str]) -> Result<Output> {
        match self.limit {
            Some(limit) => self.start(arguments, limit)?.output(),
            None => self.command(arguments).output().context(CANNOT_RUN),
        }
    }

    /// Starts a call without waiting for it. It never prompts, and has `limit` from now.
    pub fn start(&self, arguments: &[&str], limit: Duration) -> Result<Pending> {
        let running = child::launch(self.command(arguments).envs(NO_PROMPTS)).context(CANNOT_RUN)?;
        Ok(Pending { running, deadline: Instant::now() + limit })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // Looking must not rewrite the index, nor hold its lock against the agent's own git.
        command.arg("--no-optional-locks").arg("-C").arg(&self.directory).args(arguments);
        command
    }
}

pub struct Pending {
    running: Running,
    deadline: Instant,
}

impl Pending {
    /// Waits for the call, and answers as [`Git::run`] does.
    pub fn finish(self) -> Result<String> {
        printed(self.output()?)
    }

    fn output(self) -> Result<Output> {
        self.running.finish(self.deadline).context(CANNOT_RUN)
    }
}

fn printed(output: Output) -> Result<String> {
    if !output.status.success() {
        match String::from_utf8_lossy(&output.stderr).trim() {
            "" => bail!("git ended with {}", output.status),
            complaint => bail!("{complaint}"),
        }
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}
