//! The shell prefix: `pii-scrub-shell LINE`.
//!
//! Claude Code lets no hook replace the output of a call that failed. But it starts its shell commands,
//! shell-form hooks and local MCP servers through the program in `CLAUDE_CODE_SHELL_PREFIX`, with the
//! whole line as one argument. That program can take no flags, so it is this binary under another name.

mod relay;
mod sieve;

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};
use hook::Guard;
use project::{Project, State, files, paths};

use crate::PiiScrub;
use crate::skip::prints_only_skipped;
use relay::{Relayed, relay};
use sieve::{McpErrors, Withheld};

const PROGRAM: &str = "pii-scrub-shell";
const PREFIX: &str = "CLAUDE_CODE_SHELL_PREFIX";

/// Where the installer keeps the prefix that was set before ours.
const NEXT_PREFIX: &str = "GUARDRAILS_NEXT_SHELL_PREFIX";

pub fn is_prefix(program: &OsStr) -> bool {
    Path::new(program).ends_with(PROGRAM)
}

/// Puts the installer's copy back if the state folder was lost, as when a container is rebuilt around a project.
pub fn restore() -> Result<()> {
    let is_lost = |prefix: &PathBuf| is_prefix(prefix.as_os_str()) && !prefix.exists();
    let Some(prefix) = paths::from_env(PREFIX).filter(is_lost) else { return Ok(()) };
    let copy = || -> Result<()> {
        let is_in_state = paths::normalize(&prefix).starts_with(State::locate()?.top());
        let folder = prefix.parent().filter(|_| is_in_state).context("it is not in the state folder")?;
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        files::replace(&prefix, &fs::read(env::current_exe()?)?)?;
        Ok(fs::set_permissions(&prefix, Permissions::from_mode(0o755))?)
    };
    copy().with_context(|| {
        format!("Every shell command fails, since {} is gone and cannot be put back", prefix.display())
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    ShellTool,
    Hook,
    McpServer,
}

impl Job {
    fn of(line: &str) -> Self {
        // The shell tool's line ends by recording its directory. Whatever is not recognised counts as
        // one of these, so that a change in the host masks too much rather than too little.
        if line.contains("&& pwd -P >| ") || env::var_os("CLAUDE_PROJECT_DIR").is_none() {
            Self::ShellTool
        } else if env::var_os("CLAUDE_PID").is_some() {
            Self::Hook
        } else {
            Self::McpServer
        }
    }
}

pub fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let [line] = arguments else { bail!("{PROGRAM} takes one argument, a shell line") };
    let text = line.to_string_lossy();
    let job = Job::of(&text);
    let mut command = command_for(line, job);
    // A hook's output is a reply to the host, and may hold a tool's input that must stay as it is.
    if job == Job::Hook {
        return Err(command.exec()).context("cannot start the hook");
    }
    let cwd = env::current_dir().unwrap_or_default();
    let project = Project::new(paths::from_env("CLAUDE_PROJECT_DIR"), &cwd);
    match (job, PiiScrub::config(&project)) {
        (Job::McpServer, config) => {
            let config = config.unwrap_or_default();
            relay(command, Relayed::Stdout, || McpErrors::new(&config))
        }
        (_, Ok(config))
            if agents_command(&text).is_some_and(|it| prints_only_skipped(it, &cwd, &project, &config)) =>
        {
            Err(command.exec()).context("cannot start the shell")
        }
        (_, Ok(config)) => relay(command, Relayed::Both, || scrub::Stream::new(&config)),
        (_, Err(error)) => {
            eprintln!("[pii-scrub/failed] The output is withheld because it cannot be scanned: {error:#}");
            relay(command, Relayed::Both, || Withheld)
        }
    }
}

/// What the host would have started without us.
fn command_for(line: &OsStr, job: Job) -> Command {
    // For its shell tool, the host sets SHELL to the shell that it chose.
    let shell = env::var_os("SHELL").filter(|_| job == Job::ShellTool).unwrap_or_else(|| "/bin/sh".into());
    let next = env::var(NEXT_PREFIX).ok().filter(|next| !next.is_empty() && !is_prefix(next.as_ref()));
    let mut command = Command::new(shell);
    command.arg("-c");
    if let Some(next) = next {
        // The host takes all after the last " -" for flags, except before an MCP server.
        let flags_start = next.rfind(" -").filter(|_| job != Job::McpServer).unwrap_or(next.len());
        let (program, flags) = next.split_at(flags_start);
        command.arg(format!(r#"exec "$0"{flags} "$1""#)).arg(program);
    }
    command.arg(line);
    command
}

/// The agent's own command within the host's line, if it holds no quote.
fn agents_command(line: &str) -> Option<&str> {
    let (command, rest) = line.split_once(" && eval '")?.1.split_once('\'')?;
    rest.trim_start_matches(" < /dev/null").starts_with(" && pwd -P").then_some(command)
}
