//! Puts one event to the guards that subscribe to it, side by side.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hook::{Event, Registration, Report, Trigger};
use project::child::{self, Running};

use crate::manifest;

/// Shorter than the timeout in every host's wiring, so that a hung gate still ends in a question.
const PATIENCE: Duration = Duration::from_secs(20);

/// The merged report of the `guards` whose binaries are in `folder`.
pub fn consult(folder: &Path, guards: &[Registration], event: &Event) -> Report {
    let (trigger, deadline) = (Trigger::of(&event.moment), Instant::now() + PATIENCE);
    let line = serde_json::to_vec(event).map(Arc::new);
    let start = |guard: &Registration| {
        let line = line.as_ref().ok().context("a path of this call is not valid Unicode")?;
        let program = manifest::binary(folder, &guard.name);
        let started = child::start(Command::new(&program).arg("--batch"), line.clone());
        started.with_context(|| format!("{} cannot be started", program.display()))
    };
    let subscribers = guards.iter().filter(|guard| guard.triggers.contains(&trigger));
    let running: Vec<_> = subscribers.map(|guard| (guard, start(guard))).collect();

    let mut merged = Report::default();
    for (guard, started) in running {
        let report = started.and_then(|running| report_of(running, deadline));
        merged.merge(report.unwrap_or_else(|error| guard.failed(event, &format!("{error:#}"))));
    }
    merged
}

fn report_of(guard: Running, deadline: Instant) -> Result<Report> {
    let ran = guard.finish(deadline)?;
    ensure!(
        ran.status.success(),
        "the guard crashed ({}) {}",
        ran.status,
        String::from_utf8_lossy(&ran.stderr)
    );
    serde_json::from_slice(&ran.stdout).context("the guard gave no verdict")
}
