//! When a host last called each guard.
//!
//! A call touches one empty file named `HOST+GUARD+GUARD...`: nothing is written or locked, and
//! there are only as many files as there are kinds of call.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use hook::hosts::Host;
use project::State;

pub(super) fn mark<'g>(
    state: &State,
    folder: &Path,
    host: &dyn Host,
    guards: impl Iterator<Item = &'g str>,
) -> Result<()> {
    let name = guards.fold(host.facts().name.to_string(), |name, guard| name + "+" + guard);
    let store = state.shared(&format!("{}/{name}", marks_of(folder)));
    store.in_folder(|| {
        File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(store.path())?
            .set_modified(SystemTime::now())
    })
}

/// When `host` last called the `guard` that is installed in `folder`, in seconds since 1970.
pub fn last(state: &State, folder: &Path, host: &dyn Host, guard: &str) -> Option<u64> {
    let marks = fs::read_dir(state.shared(&marks_of(&project::paths::resolve(folder))).path()).ok()?;
    let of_guard = marks.flatten().filter(|mark| {
        let name = mark.file_name().to_string_lossy().into_owned();
        let mut parts = name.split('+');
        parts.next() == Some(host.facts().name) && parts.any(|part| part == guard)
    });
    of_guard.filter_map(|mark| mark.metadata().ok()?.modified().ok()).max().map(super::seconds)
}

fn marks_of(folder: &Path) -> String {
    let spelling = folder.components().as_path().as_os_str();
    format!("called/{:016x}", project::digest(spelling.as_encoded_bytes()))
}
