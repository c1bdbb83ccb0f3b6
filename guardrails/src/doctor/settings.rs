//! A host's JSON settings file, as that host reads it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hook::hosts::Host;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use project::files;
use serde_json::Value;

use crate::install::settings::{BOM, SYNTAX};
use crate::installation::names_program;

/// One program that the host starts on an event.
#[derive(PartialEq)]
pub struct Handler<'s> {
    pub event: &'s str,
    /// Null for every tool.
    pub matcher: &'s Value,
    pub entry: &'s Value,
}

/// Null if there is no such file. It is as strict as the host: most drop a file over one comment.
pub fn read(path: &Path, host: &dyn Host) -> Result<Value> {
    let (text, host) = (files::read_text(path)?.unwrap_or_default(), host.facts().name);
    ensure!(
        !matches!(host, "codex" | "gemini") || !text.starts_with(BOM),
        "it starts with a byte-order mark"
    );
    let settings: Value = match text.trim_start_matches(BOM) {
        text if text.trim().is_empty() => return Ok(Value::Null),
        text if host == "gemini" => {
            let with_comments = ParseOptions { allow_trailing_commas: false, ..SYNTAX };
            CstRootNode::parse(text, &with_comments)?.to_serde_value().unwrap_or_default()
        }
        text => serde_json::from_str(text).context("it is not plain JSON")?,
    };
    ensure!(settings.is_object(), "it does not hold a JSON object");
    Ok(settings)
}

/// The handlers in a `hooks` object, be they in groups or flat.
pub fn handlers(hooks: &Value) -> Vec<Handler<'_>> {
    let mut found = Vec::new();
    for (event, entries) in hooks.as_object().into_iter().flatten() {
        for group in entries.as_array().into_iter().flatten() {
            let matcher = Some(&group["matcher"]).filter(|matcher| *matcher != "" && *matcher != "*");
            let entries = group["hooks"].as_array().map_or(std::slice::from_ref(group), Vec::as_slice);
            found.extend(entries.iter().map(|entry| Handler {
                event,
                matcher: matcher.unwrap_or(&Value::Null),
                entry,
            }));
        }
    }
    found
}

impl Handler<'_> {
    pub fn command(&self) -> &str {
        self.entry["command"].as_str().unwrap_or_default()
    }

    /// Whether the command names a file called `program`.
    pub fn starts(&self, program: &str) -> bool {
        names_program(self.command(), program)
    }
}
