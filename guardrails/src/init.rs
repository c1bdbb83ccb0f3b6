//! `guardrails init`: a commented `guardrails.toml` for the installed guards.

use std::fs::File;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use project::config::FILE_NAME;
use project::{Project, files};
use serde_json::json;

use crate::catalog::{self, Guard};
use crate::cli::Subcommand;
use crate::screen;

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

fn run(arguments: &mut lexopt::Parser) -> Result<ExitCode> {
    let json = screen::only_json_option(arguments)?;
    let project = Project::here()?;
    let guards = catalog::installed(&catalog::installation(&project)?)?;
    project.configured_guards().context("the settings that exist must be mended first")?;
    // A worktree without a file of its own uses the main checkout's, which a new one would hide.
    let mut places = [project.root(), project.main_root()].map(|root| root.join(FILE_NAME)).into_iter();
    let path = places.find(|path| path.exists()).unwrap_or_else(|| project.root().join(FILE_NAME));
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
        let text = if existing.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
        let written = File::options().create(true).append(true).open(&path);
        written
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .context("cannot write guardrails.toml")?;
    }

    let names: Vec<_> = added.iter().map(|guard| guard.name()).collect();
    if json {
        screen::json(&json!({ "file": path, "added": names }))?;
    } else if names.is_empty() {
        screen::paragraph(format!("No installed guard has settings to add to {FILE_NAME}."), 0);
    } else {
        screen::paragraph(format!("Added the settings of {} to {FILE_NAME}.", names.join(", ")), 0);
        screen::paragraph("Uncomment those that you want to change, then run `guardrails doctor`.", 0);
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
    let sample = guard.description.sample_config.trim().lines();
    let sample = sample.map(|line| if line.is_empty() { "#\n".into() } else { format!("# {line}\n") });
    format!("\n{summary}\n{}", sample.collect::<String>())
}
