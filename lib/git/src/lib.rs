//! Runs the user's own git, so that their credentials, hooks and settings apply.

mod promotion;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

pub use promotion::Promotion;

/// Closes every way in which git, a credential manager or ssh could ask a person.
const NO_PROMPTS: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];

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

    fn output(&self, arguments: &[&str]) -> Result<Output> {
        let mut command = self.command(arguments);
        let output = match self.limit {
            Some(limit) => project::child::run(command.envs(NO_PROMPTS), limit),
            None => command.output(),
        };
        output.context("cannot run git")
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // Looking must not rewrite the index, nor hold its lock against the agent's own git.
        command.arg("--no-optional-locks").arg("-C").arg(&self.directory).args(arguments);
        command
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
