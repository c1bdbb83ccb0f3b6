//! What the agent itself has just made, and may delete again without a question.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use hook::Context;
use project::paths;
use serde::{Deserialize, Serialize};
use shell::{Command, Effect};

pub const MOST_FILES: usize = 20;
const MOST_BYTES: u64 = 256 << 10;
const LIFE: Duration = Duration::from_secs(30 * 60);
/// File times come from a coarser clock than the one that we read.
const CLOCK_TICK: Duration = Duration::from_millis(20);
const STORE: &str = "made";

#[derive(Serialize, Deserialize)]
struct Made {
    path: PathBuf,
    at: SystemTime,
}

/// The paths that a line of shell would create or write.
pub fn targets_of(commands: &[Command]) -> impl Iterator<Item = PathBuf> {
    let effects =
        commands.iter().filter(|command| command.remote.is_none()).flat_map(|command| &command.effects);
    effects.filter_map(|effect| match effect {
        Effect::Write { target, .. }
        | Effect::Touch { target }
        | Effect::MakeFolder { target }
        | Effect::Copy { to: target, .. } => target.known().map(PathBuf::from),
        _ => None,
    })
}

/// Notes which of `targets` are new. Only before the call can `mkdir -p` be told from making a folder;
/// if the call is then refused, nothing is born there and the note excuses nothing.
pub fn remember(context: &Context, targets: impl Iterator<Item = PathBuf>) -> Result<()> {
    let mut noted = Vec::new();
    for target in targets.take(MOST_FILES * 5) {
        let outermost_new = target.ancestors().take_while(|path| path.symlink_metadata().is_err()).last();
        if let Some(path) = outermost_new.map(paths::resolve).filter(|path| !noted.contains(path)) {
            context.session_store(STORE)?.append(&Made { path: path.clone(), at: SystemTime::now() })?;
            noted.push(path);
        }
    }
    Ok(())
}

pub struct Throwaways(Vec<Made>);

impl Throwaways {
    /// Without its notes the guard asks more often, which is the safe way to fail.
    pub fn recall(context: &Context) -> Self {
        let mut made: Vec<Made> =
            context.session_store(STORE).and_then(|store| store.lines()).unwrap_or_default();
        made.retain(|made| made.at.elapsed().is_ok_and(|age| age < LIFE));
        Self(made)
    }

    /// Whether these are a few small files, all of the agent's making.
    pub fn are_all(&self, files: &[PathBuf]) -> bool {
        let bytes: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
        files.len() <= MOST_FILES && bytes <= MOST_BYTES && files.iter().all(|file| self.holds(file))
    }

    /// A file that was moved into the agent's folder is older than the folder.
    pub fn holds(&self, path: &Path) -> bool {
        let born = path.metadata().and_then(|it| it.created().or_else(|_| it.modified()));
        born.is_ok_and(|born| {
            self.0.iter().any(|made| path.starts_with(&made.path) && born + CLOCK_TICK >= made.at)
        })
    }
}
