//! `guardrails init`: a commented `guardrails.toml` for the installed guards.

use std::fs::File;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use project::config::FILE_NAME;
use project::{Project, files};
use serde_json::json;
use toml::de::DeTable;

use crate::catalog;
use crate::cli::Subcommand;
use crate::guard::Guard;
use crate::install::block;
use crate::{arguments, screen, terminal};

pub const COMMAND: Subcommand = Subcommand {
    name: "init",
    arguments: "[--json]",
    summary: "Write a commented guardrails.toml for the installed guards",
    details: "\
Every setting is commented out, so the guards behave as before. A file that exists keeps its
content, and gains the tables that it lacks.

Example:
  guardrails init",
    run,
};

const OPENING: &str = "\
# Settings for guardrails. Each guard works without any.
# To change one, uncomment it and its [table], then run `guardrails doctor`.
";

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let json = arguments::only_json(parser)?;
    let project = Project::here()?;
    let guards = catalog::installed(&catalog::installation(&project)?)?;
    project.configured_guards().context("the settings that exist must be mended first")?;
    let path = project.config_path();
    let existing = files::read_text(&path)?.unwrap_or_default();

    let lacking =
        |guard: &&Guard| !guard.description.sample_config.is_empty() && !has_table(&existing, guard.name());
    let added: Vec<_> = guards.iter().filter(lacking).collect();
    if !added.is_empty() {
        let opening = match existing.chars().last() {
            None => OPENING,
            Some('\n') => "",
            Some(_) => "\n",
        };
        let text = added.iter().fold(opening.to_string(), |text, guard| text + &commented_table(guard));
        let text = text.replace('\n', block::line_break(&existing));
        let written = File::options().create(true).append(true).open(&path);
        written
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .context("cannot write guardrails.toml")?;
    }

    let names: Vec<_> = added.iter().map(|guard| guard.name()).collect();
    if json {
        terminal::json(&json!({ "file": path, "added": names }))?;
    } else if names.is_empty() {
        terminal::paragraph(format!("No installed guard has settings to add to {FILE_NAME}."), 0);
    } else {
        terminal::paragraph(format!("Added the settings of {} to {FILE_NAME}.", names.join(", ")), 0);
        terminal::paragraph("Uncomment those that you want to change, then run `guardrails doctor`.", 0);
    }
    Ok(ExitCode::SUCCESS)
}

/// Commented out or not.
fn has_table(text: &str, guard: &str) -> bool {
    let starts = text.lines().map(|line| line.trim_start_matches(['\u{feff}', '#', ' ', '\t', '[']));
    starts.filter_map(|line| line.strip_prefix(guard)).any(|rest| rest.starts_with([']', '.']))
}

/// The header is commented out too: for some guards, having a table changes what they do.
fn commented_table(guard: &Guard) -> String {
    let summary = textwrap::indent(&screen::wrap(&guard.description.summary, 3), "## ");
    format!(
        "\n{summary}\n{}",
        guard.description.sample_config.trim().lines().map(commented).collect::<String>()
    )
}

/// One `#` before a setting, whether or not the sample has it switched on, and two before an explanation.
fn commented(line: &str) -> String {
    match line.strip_prefix("# ") {
        _ if line.is_empty() => "#\n".into(),
        Some(rest) if DeTable::parse(rest).is_ok() => format!("{line}\n"),
        Some(explanation) => format!("## {explanation}\n"),
        None => format!("# {line}\n"),
    }
}
