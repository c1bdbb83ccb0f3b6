//! The log of findings: scrubbed messages, and nothing of the calls that raised them.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use hook::{Event, Level, Report, shorten};
use project::{State, Store};
use serde::{Deserialize, Serialize};

/// There are two files, so the log holds between one and two times this much.
const FILE_BYTES: u64 = 1 << 20;
const MESSAGE_CHARACTERS: usize = 600;

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Seconds since 1970.
    pub time: u64,
    pub host: String,
    pub project: PathBuf,
    pub level: Level,
    pub code: String,
    pub message: String,
    /// What `guardrails allow` takes, for a refused call.
    pub id: Option<String>,
    /// The user had let this call through.
    pub allowed: bool,
}

impl Entry {
    pub fn guard(&self) -> &str {
        self.code.split('/').next().unwrap_or_default()
    }
}

pub(super) fn add(
    state: &State,
    event: &Event,
    report: &Report,
    id: Option<&str>,
    allowed: bool,
) -> Result<()> {
    let [older, newer] = files(state);
    let project = event.project();
    for (level, finding) in &report.findings {
        let refuses = *level >= Level::Ask;
        newer.append(&Entry {
            time: super::now(),
            host: event.host.facts().name.into(),
            project: project.main_root().into(),
            level: *level,
            code: finding.code.clone(),
            // In this order, or the cut could leave half a secret that no longer looks like one.
            message: shorten(&scrub::text(&finding.message), MESSAGE_CHARACTERS),
            id: id.filter(|_| refuses).map(String::from),
            allowed: allowed && refuses,
        })?;
    }
    let is_full = || fs::metadata(newer.path()).is_ok_and(|file| file.len() > FILE_BYTES);
    if is_full() {
        let _held = newer.lock()?;
        if is_full() {
            fs::rename(newer.path(), older.path())?;
        }
    }
    Ok(())
}

/// Of every project, the oldest first.
pub fn all(state: &State) -> Result<Vec<Entry>> {
    let [older, newer] = files(state);
    Ok(older.lines()?.into_iter().chain(newer.lines()?).collect())
}

fn files(state: &State) -> [Store; 2] {
    ["findings.old.jsonl", "findings.jsonl"].map(|name| state.shared(name))
}
