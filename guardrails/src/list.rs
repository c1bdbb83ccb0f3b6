//! `guardrails list`: the guards that exist, and those that are installed.

use std::process::ExitCode;

use anyhow::Result;
use project::Project;
use project::config::GUARDS;
use serde::Serialize;

use crate::cli::Subcommand;
use crate::installation::Installation;
use crate::terminal::{self, say};
use crate::{arguments, catalog, screen};

pub const COMMAND: Subcommand = Subcommand {
    name: "list",
    arguments: "[--json]",
    summary: "Show the guards of the pack, and which are installed",
    details: "\
Example:
  guardrails list --json",
    run,
};

const NAME_COLUMNS: usize = 19;

#[derive(Serialize)]
struct Row {
    name: &'static str,
    installed: bool,
    /// Unknown without the guard's binary.
    summary: Option<String>,
}

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let json = arguments::only_json(parser)?;
    let project = Project::here()?;
    let installation = Installation::serving(&project)?;
    let rows = GUARDS.map(|name| Row {
        name,
        installed: installation.as_ref().is_some_and(|installation| installation.has_guard(name)),
        summary: catalog::find(installation.as_ref(), name).ok().map(|guard| guard.description.summary),
    });
    if json {
        terminal::json(&rows)?;
        return Ok(ExitCode::SUCCESS);
    }

    let (installed, rest): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.installed);
    let (at_hand, elsewhere): (Vec<_>, Vec<_>) = rest.into_iter().partition(|row| row.summary.is_some());
    match &installation {
        Some(found) => {
            let hosts: Vec<_> = found.hosts().iter().map(|host| host.facts().title).collect();
            section(
                &format!("Installed in {}, for {}", project.show(&found.folder), hosts.join(", ")),
                &installed,
            );
        }
        None => say("No guards are installed here.\n"),
    }
    section("Not installed; `guardrails install NAME` adds one", &at_hand);
    if !elsewhere.is_empty() {
        terminal::heading("Also in the pack; its `install.sh NAME` adds one");
        terminal::paragraph(elsewhere.iter().map(|row| row.name).collect::<Vec<_>>().join(", ") + "\n", 2);
    }
    say("`guardrails explain NAME` describes a guard's findings and settings.");
    Ok(ExitCode::SUCCESS)
}

fn section(title: &str, rows: &[&Row]) {
    if rows.is_empty() {
        return;
    }
    terminal::heading(screen::wrap(title, 0));
    for row in rows {
        let summary = row.summary.as_deref().unwrap_or("Its binary is missing; run `guardrails doctor`.");
        say(format!("  {:NAME_COLUMNS$}{}", row.name, screen::hanging(summary, NAME_COLUMNS + 2)));
    }
    say("");
}
