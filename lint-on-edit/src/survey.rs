//! The violations that files had before a call, and those that it added.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use hook::Context;
use project::{Project, paths};
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::rule::{Mark, Violation};

/// The coarsest clock of a file system: a file this young can change again and keep its time.
const CLOCK_TICK: Duration = Duration::from_secs(2);

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    files: BTreeMap<PathBuf, Seen>,
    /// The checkout, if all its covered files are here.
    whole: Option<PathBuf>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Seen {
    /// Size and time, if they are old enough to prove a file unchanged.
    stamp: Option<(u64, SystemTime)>,
    marks: Vec<Mark>,
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    let written = metadata.modified().ok()?;
    (written.elapsed().ok()? > CLOCK_TICK).then_some((metadata.len(), written))
}

/// JSON cannot hold a name that is not UTF-8.
fn storable_files(project: &Project, config: &Config, root: &Path) -> impl Iterator<Item = PathBuf> {
    config.files_in(project, root).filter(|path| path.to_str().is_some())
}

impl Seen {
    fn unstamped(violations: &[Violation]) -> Self {
        Self { stamp: None, marks: violations.iter().map(|found| found.mark).collect() }
    }

    fn is_current(&self, path: &Path) -> bool {
        self.stamp.is_some() && self.stamp == stamp(path)
    }
}

impl Survey {
    /// Of the `named` files, and for a call that may write anything, of the whole checkout.
    pub fn take(context: &Context, config: &Config, named: BTreeSet<PathBuf>, is_open: bool) -> Result<Self> {
        let (project, mut survey) = (&context.project, Self::default());
        let look = |path: &Path| -> Result<Seen> {
            let stamp = stamp(path);
            Ok(Seen { stamp, ..Seen::unstamped(&config.violations(project, path)?) })
        };
        if is_open {
            let cwd = paths::resolve(&context.event.cwd);
            let root = project.root_of(&cwd).unwrap_or(project.root());
            // The last such survey spares reading the files that have not changed.
            let store = context.session_store(&format!("survey-{:016x}", config.digest()))?;
            let last: Self = store.read().ok().flatten().unwrap_or_default();
            for path in storable_files(project, config, root) {
                let seen = last.files.get(&path).filter(|seen| seen.is_current(&path)).cloned();
                let seen = seen.map_or_else(|| look(&path), Ok)?;
                survey.files.insert(path, seen);
            }
            survey.whole = Some(root.into());
            if survey != last {
                store.write(&survey)?;
            }
        }
        for path in named {
            let violations = config.violations(project, &path)?;
            survey.add(path, &violations);
        }
        Ok(survey)
    }

    pub fn knows(&self, path: &Path) -> bool {
        self.whole.is_some() || self.files.contains_key(path)
    }

    pub fn add(&mut self, path: PathBuf, violations: &[Violation]) {
        self.files.insert(path, Seen::unstamped(violations));
    }

    /// The violations on the disk now that were not there. A line may have moved, even to another file.
    pub fn added_since(
        mut self,
        project: &Project,
        config: &Config,
    ) -> Result<Vec<(PathBuf, Vec<Violation>)>> {
        for path in self.whole.iter().flat_map(|root| storable_files(project, config, root)) {
            self.files.entry(path).or_insert(Seen::unstamped(&[]));
        }
        let (mut added, mut lost) = (Vec::new(), Vec::new());
        for (path, mut seen) in self.files.into_iter().filter(|(path, seen)| !seen.is_current(path)) {
            let mut violations = config.violations(project, &path)?;
            cancel(&mut violations, &mut seen.marks, |mark| (mark.identity, mark.neighbours));
            cancel(&mut violations, &mut seen.marks, |mark| (mark.identity, 0));
            lost.append(&mut seen.marks);
            added.push((path, violations));
        }
        for (_, violations) in added.iter_mut().filter(|(_, violations)| !violations.is_empty()) {
            cancel(violations, &mut lost, |mark| (mark.identity, 0));
        }
        Ok(added)
    }
}

/// Takes out of both lists the pairs that have the same `key`.
fn cancel(new: &mut Vec<Violation>, old: &mut Vec<Mark>, key: fn(&Mark) -> (u64, u64)) {
    let mut unmatched = HashMap::<_, Vec<_>>::new();
    for mark in old.drain(..) {
        unmatched.entry(key(&mark)).or_default().push(mark);
    }
    new.retain(|violation| unmatched.get_mut(&key(&violation.mark)).and_then(Vec::pop).is_none());
    old.extend(unmatched.into_values().flatten());
}
