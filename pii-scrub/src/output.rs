//! Masks what a tool returned.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use hook::{Context, Finding, Guard, Outcome, Status, Tool, Verdict};
use project::Project;

use crate::config::Config;
use crate::skip::{is_skipped, prints_only_skipped};
use crate::{MASKED, PiiScrub};

/// Set by the Claude Code mod that the installer adds, which masks an error after the hooks have seen it.
const ERRORS_MASKED: &str = "GUARDRAILS_ERRORS_MASKED";

pub fn judge(context: &Context, tool: &Tool, outcome: &Outcome) -> Result<Verdict> {
    let (project, cwd) = (&context.project, &context.event.cwd);
    let path = path_of(tool);
    let config = match PiiScrub::config(project) {
        // A broken config has to be read to be mended.
        Err(_) if path.is_some_and(|path| path.ends_with(project::config::FILE_NAME)) => Config::default(),
        read => read?,
    };
    let is_skipped = match tool {
        Tool::Shell { command, .. } => prints_only_skipped(command, cwd, project, &config),
        _ => path.is_some_and(|path| is_skipped(&cwd.join(path), project, &config)),
    };
    if is_skipped {
        context.exempt("a skipped file");
        return Ok(Verdict::Pass);
    }
    let is_search = || matches!(tool, Tool::Read { .. }) && path.is_none_or(|path| cwd.join(path).is_dir());
    let names_files = !config.skip.is_empty() && is_search();
    let scrubbed: Vec<Cow<str>> = (outcome.output.iter())
        .map(|text| match text {
            _ if was_written_by_agent(tool, text) => Cow::Borrowed(text.as_str()),
            _ if names_files => scrub_hits(text, cwd, project, &config).into(),
            _ => scrub::text_with(text, &config),
        })
        .collect();
    if scrubbed == outcome.output {
        return Ok(Verdict::Pass);
    }
    let can_mask_errors =
        || context.event.host.facts().can.replace_failed_output || std::env::var_os(ERRORS_MASKED).is_some();
    if outcome.status == Status::Failed && !can_mask_errors() {
        context.notify_once(
            "A failed call showed the model addresses or secrets: this host lets no hook mask that. In Claude Code, \
            `guardrails install pii-scrub` closes this path for a session that starts in a trusted project's root.",
        );
    }
    let note = "Addresses or secrets in this output are shown as masks. The real values are unchanged: \
        edit around them, and never write a mask back.";
    Ok(Verdict::Redact(Finding::new(MASKED, note), scrubbed.into_iter().map(Cow::into_owned).collect()))
}

fn path_of(tool: &Tool) -> Option<&Path> {
    match tool {
        Tool::Read { path } => path.as_deref(),
        Tool::Write { path, .. } | Tool::Edit { path, .. } | Tool::Notebook { path, .. } => Some(path),
        _ => None,
    }
}

/// Hosts echo an edit's input in its result.
fn was_written_by_agent(tool: &Tool, text: &str) -> bool {
    match tool {
        Tool::Write { content, .. } | Tool::Notebook { source: content, .. } => content == text,
        Tool::Edit { replacements, .. } => replacements.iter().any(|it| it.old == text || it.new == text),
        _ => false,
    }
}

/// Masks a search's `file:line:text` rows, less those from skipped files.
fn scrub_hits(text: &str, cwd: &Path, project: &Project, config: &Config) -> String {
    let from_skipped = |row: &str| {
        let file = row.split_once(':').map(|(file, _)| cwd.join(file));
        file.is_some_and(|file| file.is_file() && is_skipped(&file, project, config))
    };
    let rows: Vec<_> = text.split_inclusive('\n').map(|row| (from_skipped(row), row)).collect();
    let stretches = rows.chunk_by(|a, b| a.0 == b.0).map(|stretch| {
        let text: String = stretch.iter().map(|(_, row)| *row).collect();
        if stretch[0].0 { text } else { scrub::text_with(&text, config).into_owned() }
    });
    stretches.collect()
}
