//! `guardrails backtest`: what the guards would have said in past agent sessions.

mod history;
mod report;
mod tally;
mod workers;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use lexopt::prelude::*;
use project::Project;
use walkdir::WalkDir;

use crate::catalog;
use crate::cli::Subcommand;
use crate::guard::Guard;
use crate::installation::Installation;
use crate::{arguments, terminal};
use tally::{OfGuard, Tally};

pub const COMMAND: Subcommand = Subcommand {
    name: "backtest",
    arguments: "[PATH...] [--since WHEN] [--guard NAME]... [--examples COUNT] [--json]",
    summary: "Replay your agent history to see what the guards would have said",
    details: "\
Reads the transcripts of Claude Code, Codex, Gemini CLI and Copilot CLI: all of yours, or the files
and folders given. It runs no command from them and changes nothing. The guards need not be
installed. Exits 1 if there is no history, or some could not be read.

Options:
  --since WHEN       A span such as 30d, or a date such as 2026-03-01
  --guard NAME       Only this guard, even if it needs the disk as it was
  --examples COUNT   Examples of each finding, 0 to 3 (default 2); they are scrubbed
  --json             Print JSON

Example:
  guardrails backtest --since 30d --guard edit-guard",
    run,
};

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut places, mut names, mut since) = (Vec::new(), Vec::new(), None);
    let (mut examples, mut json) = (2, false);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Long("since") => since = Some(arguments::since(parser.value()?)?),
            Long("guard") => names.push(arguments::guard(parser.value()?)?),
            Long("examples") => examples = parser.value()?.parse()?,
            Value(place) => places.push(PathBuf::from(place)),
            other => return Err(other.unexpected().into()),
        }
    }
    for place in &places {
        ensure!(place.exists(), "there is no file or folder {}", place.display());
    }
    if places.is_empty() {
        places = history::default_places();
    }
    let mut tally = Tally::default();
    let guards = choose_guards(&mut names, &mut tally)?;
    let files = files_in(&places, since, &mut tally);
    let tally = workers::replay(&files, &guards, since, tally)?;
    if tally.transcripts.is_empty() && tally.unreadable.is_empty() {
        let places: Vec<_> = places.iter().map(|place| format!("\n  {}", place.display())).collect();
        let recent = if since.is_some() { " that recent" } else { "" };
        bail!("found no agent history{recent} in:{}", places.concat());
    }

    if json {
        terminal::json(&tally)?;
    } else {
        report::print(&tally, examples);
        for guard in guards.iter().filter(|guard| guard.description.needs_disk) {
            let caveat = "needs the disk as it was, so its counts are only a rough guide.";
            terminal::paragraph(format!("{} {caveat}", guard.name()), 0);
        }
    }
    Ok(if tally.unreadable.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The guards with these names, else all that can judge from history alone.
fn choose_guards(names: &mut Vec<&str>, tally: &mut Tally) -> Result<Vec<Guard>> {
    let installation = Installation::serving(&Project::here()?)?;
    names.sort_unstable();
    names.dedup();
    let named = |name: &&str| {
        let guard = catalog::find(installation.as_ref(), name)?;
        ensure!(guard.is_hook(), "{name} is a command, so no session would have called it");
        Ok(guard)
    };
    let mut guards = names.iter().map(named).collect::<Result<Vec<_>>>()?;
    if names.is_empty() {
        let hooks = catalog::available(installation.as_ref()).into_iter().filter(Guard::is_hook);
        let need_disk: Vec<_>;
        (need_disk, guards) = hooks.partition(|guard| guard.description.needs_disk);
        tally.not_judged = need_disk.iter().map(|guard| guard.name().into()).collect();
    }
    ensure!(!guards.is_empty(), "found no guard that can judge from history alone; name one with --guard");
    tally.guards = guards.iter().map(|guard| (guard.name().into(), OfGuard::default())).collect();
    Ok(guards)
}

/// Paths and sizes, the largest first so that the workers finish together.
fn files_in(places: &[PathBuf], since: Option<Timestamp>, tally: &mut Tally) -> Vec<(PathBuf, u64)> {
    let mut files = Vec::new();
    for entry in
        places.iter().filter(|place| place.exists()).flat_map(|place| WalkDir::new(place).follow_links(true))
    {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Ok((file, entry))
                if file.is_file() && (entry.depth() == 0 || history::may_be_transcript(entry.path())) =>
            {
                let is_old = since
                    .zip(file.modified().ok())
                    .is_some_and(|(since, time)| time < SystemTime::from(since));
                let path = std::fs::canonicalize(entry.path()).unwrap_or_else(|_| entry.into_path());
                files.extend((!is_old).then_some((path, file.len())));
            }
            // A dangling link or a loop of links hides no history.
            Err(error)
                if error.io_error().is_some_and(|cause| cause.kind() != std::io::ErrorKind::NotFound) =>
            {
                tally.unreadable.push(error.to_string());
            }
            _ => {}
        }
    }
    files.sort_by(|one, other| (other.1, &one.0).cmp(&(one.1, &other.0)));
    files.dedup();
    files
}
