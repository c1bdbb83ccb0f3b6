//! Puts one event to the guards that subscribe to it, side by side.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hook::{Event, Registration, Report};
use project::child::{self, Running};

use super::due;
use crate::manifest;

/// Shorter than the timeout in every host's wiring, so that a hung gate still ends in a question.
const PATIENCE: Duration = Duration::from_secs(20);

/// The merged report of the `guards` whose binaries are in `folder`.
pub fn consult(folder: &Path, guards: &[Registration], event: &Event) -> Report {
    let (due, deadline) = (due::among(guards, event), Instant::now() + PATIENCE);
    if due.is_empty() {
        return Report::default();
    }
    let line = serde_json::to_vec(event).map(Arc::new);
    let start = |guard: &Registration| {
        let line = line.as_ref().ok().context("a path of this call is not valid Unicode")?;
        let program = manifest::binary(folder, &guard.name);
        let started = child::start(Command::new(&program).arg("--batch"), line.clone());
        started.with_context(|| format!("{} cannot be started", program.display()))
    };
    let start_all = |guards: &[&Registration]| guards.iter().map(|guard| start(guard)).collect::<Vec<_>>();
    // Starting a program holds up the thread that does it, so from a few on a second thread pays for itself.
    let (first, second) = due.split_at(if due.len() < 4 { due.len() } else { due.len().div_ceil(2) });
    let running = thread::scope(|scope| {
        let helper =
            (!second.is_empty()).then(|| thread::Builder::new().spawn_scoped(scope, || start_all(second)));
        let mut running = start_all(first);
        running
            .extend(helper.and_then(|helper| helper.ok()?.join().ok()).unwrap_or_else(|| start_all(second)));
        running
    });

    let mut merged = Report::default();
    for (guard, started) in due.into_iter().zip(running) {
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
