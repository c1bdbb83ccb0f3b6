//! `guardrails test`: a team's own policy, checked on made-up calls. No command of a case is ever run.

mod case;
mod play;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use lexopt::prelude::*;
use project::{Project, files};
use serde::Serialize;
use serde_json::json;

use crate::cli::Subcommand;
use crate::replay::Replay;
use crate::scratch::Scratch;
use crate::terminal::{self, say};
use crate::{catalog, screen};

pub const COMMAND: Subcommand = Subcommand {
    name: "test",
    arguments: "[FILE...] [--json]",
    summary: "Check your own policy against cases of made-up calls",
    details: r#"Each case is played to the installed guards in a throwaway project that has your guardrails.toml.
Nothing is run. FILE defaults to guardrails.test.toml in the project root. Exits 1 if a case
fails or there is none.

A case has a `name`, optional `files`, earlier `steps`, one call and what to `expect`:
  Calls:    run, write (content), edit (old, new), prompt, stop
  Expect:   pass, advise, redact, ask, deny; optionally with a finding's `code` and what it `says`

Example:
  [[case]]
  name = "the memory index cannot outgrow its limit"
  files = { "MEMORY.md" = { lines = 150 } }
  run = "echo more >> MEMORY.md"
  expect = "deny"
  code = "memory-guard/too-long""#,
    run,
};

const DEFAULT_FILE: &str = "guardrails.test.toml";

#[derive(Serialize)]
struct Tested {
    /// `FILE:LINE`.
    at: String,
    name: String,
    /// `None` if the case passed.
    failure: Option<String>,
}

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut paths, mut json) = (Vec::new(), false);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Value(path) => paths.push(PathBuf::from(path)),
            other => return Err(other.unexpected().into()),
        }
    }
    let project = Project::here()?;
    if paths.is_empty() {
        let path = project.root().join(DEFAULT_FILE);
        ensure!(path.exists(), "no cases: write {DEFAULT_FILE}, as `guardrails test --help` shows");
        paths.push(path);
    }
    let tested = test(&project, &paths)?;
    let failed = tested.iter().filter(|case| case.failure.is_some()).count();
    let passed = tested.len() - failed;
    if json {
        terminal::json(&json!({ "passed": passed, "failed": failed, "cases": tested }))?;
    } else {
        tested.iter().for_each(Tested::print);
        say(format!("\n{passed} passed, {failed} failed."));
        if failed > 0 {
            say("`guardrails explain` shows how the guards read a call.");
        }
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn test(project: &Project, paths: &[PathBuf]) -> Result<Vec<Tested>> {
    let cases = paths.iter().map(|path| case::read(project, path)).collect::<Result<Vec<_>>>()?;
    let installation = catalog::installation(project)?;
    let guards = catalog::installed(&installation)?;
    let host = installation.hosts().first().copied().unwrap_or(hook::hosts::DEFAULT);
    let config =
        files::read_text(&project.config_path()).context("cannot read guardrails.toml")?.unwrap_or_default();

    let scratch = Scratch::sealed()?;
    let mut replay = Replay::new(&guards, &scratch);
    let played = cases.into_iter().flatten().map(|(at, case)| {
        let failure = play::play(&case, &config, host, &scratch, &mut replay).context(at.clone())?;
        Ok(Tested { at, name: case.name, failure })
    });
    played.collect()
}

impl Tested {
    fn print(&self) {
        use anstyle::AnsiColor::{Green, Red};
        let (label, colour) = if self.failure.is_none() { ("PASS", Green) } else { ("FAIL", Red) };
        let style = colour.on_default();
        say(format!("{style}{label}{style:#}  {}", screen::hanging(&self.name, 6)));
        if let Some(failure) = &self.failure {
            terminal::paragraph(format!("{}: {failure}", self.at), 6);
        }
    }
}
