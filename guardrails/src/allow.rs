//! `guardrails allow`: the user lets one refused call through.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use lexopt::prelude::*;
use project::State;
use serde_json::json;

use crate::cli::Subcommand;
use crate::record::{findings, permit};
use crate::{screen, terminal};

pub const COMMAND: Subcommand = Subcommand {
    name: "allow",
    arguments: "ID [--json]",
    summary: "Let one refused call through, once",
    details: "\
The id is in the notice about the refusal and in `guardrails log`. After you confirm, the agent has
5 minutes to repeat the very same call. Run it yourself, in a terminal: it refuses an agent.

Example:
  guardrails allow 3fa94c1e",
    run,
};

/// Some hosts give the agent's commands a terminal. They mark them with one of these.
const AGENT_MARKS: [&str; 6] =
    ["CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID", "GEMINI_CLI", "COPILOT_CLI", "OPENCODE", "CURSOR_AGENT"];

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut id, mut json) = (None, false);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Value(word) if id.is_none() => id = Some(word.string()?.to_lowercase()),
            other => return Err(other.unexpected().into()),
        }
    }
    let id = id.context("which call? `guardrails log` shows the id of each refused one")?;
    let by_agent = AGENT_MARKS.iter().any(|name| std::env::var_os(name).is_some());
    if by_agent || !io::stdin().is_terminal() {
        bail!("only the user can allow a call, in a terminal outside the agent");
    }

    let state = State::locate()?;
    let mut refusals = findings::all(&state)?;
    refusals.retain(|entry| entry.id.as_ref() == Some(&id));
    let latest =
        refusals.last().with_context(|| format!("no refused call has the id {id}; see `guardrails log`"))?;
    let reasons: BTreeMap<_, _> = refusals.iter().map(|entry| (&entry.code, &entry.message)).collect();
    let mut question = format!("Refused {} in {}:\n", screen::ago(latest.time), latest.project.display());
    question.extend(reasons.iter().map(|(code, message)| format!("[{code}] {message}\n")));
    question += "Let this call through once?";
    ensure!(terminal::confirm(screen::wrap(&question, 0)), "nothing was allowed");

    permit::grant(&state, &id)?;
    if json {
        terminal::json(&json!({ "id": id, "minutes": permit::LIFE_MINUTES }))?;
    } else {
        terminal::say(format!(
            "Allowed. Tell the agent to repeat the call within {} minutes.",
            permit::LIFE_MINUTES
        ));
    }
    Ok(ExitCode::SUCCESS)
}
