//! A checker that is a command. It reads the disk, so its baseline has to be taken before the edit.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use project::{child, files, paths};

use super::{Checker, Invocation, Listener, Outcome, output};
use crate::diagnostic::{self, Diagnostic, Errors, FileErrors};
use crate::tree::Change;

const LONGEST_RUN: Duration = Duration::from_secs(9 * 60);

pub struct Batch {
    invocation: Invocation,
    /// The latest run whose errors are known to be old or have been told.
    baseline: Option<Errors>,
    /// The disk has changed since the latest run.
    is_stale: bool,
    /// A run made ahead of an edit, and when it ended. If the edit came sooner, it may have seen it.
    head_start: Option<(Errors, SystemTime)>,
    masked: Vec<Masked>,
}

/// One error can stop a compiler before it gets to others, which are no newer when they come back.
struct Masked {
    errors: Errors,
    by: HashSet<u64>,
}

impl Batch {
    pub fn new(invocation: Invocation) -> Self {
        Self { invocation, baseline: None, is_stale: true, head_start: None, masked: Vec::new() }
    }

    pub fn prepare(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            // A failure shows again, and is told, when there is an edit to check.
            self.head_start = self.run().ok().map(|errors| (errors, SystemTime::now()));
            self.is_stale = self.head_start.is_none();
        }
    }

    fn run(&self) -> Result<Errors> {
        let name = &self.invocation;
        let ran =
            child::run(&mut name.command(), LONGEST_RUN).with_context(|| format!("cannot run {name}"))?;
        let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].join(&b'\n')).into_owned();
        let errors = output::errors(&printed, &name.folder);
        let mut lines = printed.lines().map(str::trim).filter(|line| !line.is_empty());
        let cause = lines.clone().find(|line| line.contains("error")).or_else(|| lines.next_back());
        ensure!(
            ran.status.success() || ran.status.code().is_some() && !errors.is_empty(),
            "{name} failed ({}): {:.200}",
            ran.status,
            cause.unwrap_or("it printed nothing")
        );
        let with_lines = |(path, errors): (PathBuf, _)| {
            let text = files::read_text(&path).ok().flatten().unwrap_or_default();
            (path, FileErrors::new(errors, &text))
        };
        Ok(diagnostic::by_file(errors).into_iter().map(with_lines).collect())
    }

    fn compare(&mut self, changes: &[Change], now: Errors) -> Outcome {
        let mut outcome = Outcome::default();
        let mut is_sound = !self.is_stale;
        if let Some((errors, ended)) = self.head_start.take() {
            if changes.iter().all(|change| ended <= change.since) {
                self.baseline = Some(errors);
            } else {
                is_sound = false;
            }
        }
        let before = self.baseline.take().unwrap_or_else(|| {
            // With nothing to compare to, the edited files' errors are the likely ones.
            let mut others = now.clone();
            others.retain(|path, _| changes.iter().all(|change| change.path != *path));
            if !others.is_empty() {
                let name = &self.invocation;
                let reason =
                    format!("{name} had no run before the change, so its errors in other files are left out");
                outcome.unchecked.insert(reason);
            }
            is_sound = false;
            others
        });
        outcome.errors = diagnostic::introduced(&before, &now);
        for masked in &self.masked {
            let never_seen: BTreeSet<_> = diagnostic::introduced(&masked.errors, &now).into_iter().collect();
            outcome.errors.retain(|error| never_seen.contains(error));
        }
        if !diagnostic::introduced(&now, &before).is_empty() {
            let by = outcome.errors.iter().map(Diagnostic::identity).collect();
            self.masked.push(Masked { errors: before, by });
        }
        let present: HashSet<_> =
            now.values().flat_map(|file| &file.errors).map(Diagnostic::identity).collect();
        let latest = self.masked.iter().rposition(|masked| !masked.by.is_disjoint(&present));
        self.masked.truncate(latest.map_or(0, |at| at + 1));
        outcome.is_doubtful = !is_sound && !outcome.errors.is_empty();
        (self.baseline, self.is_stale) = (Some(now), false);
        outcome
    }
}

impl Checker for Batch {
    fn absorb(&mut self, changes: &[Change]) {
        let is_data = |change: &Change| paths::extension(&change.path) == "json" && !change.is_setup;
        self.is_stale |= changes.iter().any(|change| !change.is_touch() && !is_data(change));
    }

    fn judge(&mut self, changes: &[Change], listener: &mut dyn Listener) {
        let mut outcome = Outcome::default();
        if !self.invocation.is_installed() {
            outcome.notices.insert(format!("Edits are not checked: {} is not installed.", self.invocation));
            return listener.hear(outcome);
        }
        match self.run() {
            Ok(now) => {
                for path in self.baseline.iter().flat_map(Errors::keys) {
                    listener.settle(path, now.get(path).map_or(&[], |file| &file.errors));
                }
                outcome = self.compare(changes, now);
            }
            // The baseline stays, so the next run that works tells this change's errors too.
            Err(error) => {
                outcome.unchecked.insert(format!("{error:#}"));
            }
        }
        listener.hear(outcome);
    }
}
