//! Whether an edit landed: a digest of its files before the call, compared after it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use changes::Changes;
use project::{Project, files, lists};
use serde::{Deserialize, Serialize};
use shell::{Command, Effect};

use crate::is_rewrite;

/// Reading more than this, twice, would make the agent wait. Larger edits go unchecked.
const MOST_BYTES: u64 = 16 << 20;
/// An empty file takes about as long as this many bytes.
const COST_OF_OPENING: u64 = 4096;

/// The files that one edit is meant for. In a bulk edit it is normal that only some of them change.
#[derive(Serialize, Deserialize)]
pub struct Edit(Vec<(PathBuf, Option<u64>)>);

impl Edit {
    pub fn landed(&self) -> bool {
        self.0.iter().any(|(path, before)| digest_of(path) != *before)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().map(|(path, _)| path)
    }
}

fn digest_of(path: &Path) -> Option<u64> {
    files::read(path).ok().flatten().map(|bytes| project::digest(&bytes))
}

/// The edits among `changes` that should leave a file different.
pub fn expected(
    changes: &Changes,
    commands: &[Command],
    project: &Project,
    matters: &dyn Fn(&Path) -> bool,
) -> Vec<Edit> {
    let last_restore = commands.iter().rposition(restores_files);
    // An edit is `None` once some of its files cannot be listed, or may be restored afterwards.
    let mut edits = BTreeMap::<_, Option<Vec<PathBuf>>>::new();
    let mut add = |at: usize, paths: Option<Vec<PathBuf>>| {
        let known = edits.entry(identity(at, &commands[at])).or_insert(Some(Vec::new()));
        match (known.as_mut(), paths.filter(|_| last_restore.is_none_or(|restore| restore < at))) {
            (Some(known), Some(paths)) => known.extend(paths),
            _ => *known = None,
        }
    };
    for change in changes.files.iter().filter(|change| change.is_rewritten) {
        // Edit, run the tests, edit back: the file ends up as it was on purpose.
        let runs_between =
            |pair: &[usize]| commands[pair[0]..pair[1]].iter().any(|between| between.effects.is_empty());
        if !change.commands.windows(2).any(runs_between) {
            change.commands.iter().for_each(|at| add(*at, Some(vec![change.path.clone()])));
        }
    }
    for change in &changes.unresolved {
        if let Some(at) = change.command.filter(|at| commands[*at].effects.iter().any(is_rewrite)) {
            let candidates = change.candidates(project);
            add(at, candidates.map(|paths| paths.into_iter().filter(|path| matters(path)).collect()));
        }
    }

    note(edits.into_values().flatten())
}

/// Digests each edit's files, for as many edits as can be afforded.
fn note(edits: impl Iterator<Item = Vec<PathBuf>>) -> Vec<Edit> {
    let cost = |path: &PathBuf| path.metadata().map_or(0, |file| file.len().max(COST_OF_OPENING));
    let mut bytes = 0;
    let affordable = edits.filter(|paths| {
        bytes += paths.iter().map(cost).sum::<u64>();
        !paths.is_empty() && bytes <= MOST_BYTES
    });
    let mut edits: Vec<_> = affordable.collect();
    edits.dedup();
    let digested = |path: PathBuf| (path.clone(), digest_of(&path));
    edits.into_iter().map(|paths| Edit(paths.into_iter().map(digested).collect())).collect()
}

/// The rounds of a loop are one edit if they differ only in their file.
fn identity(at: usize, command: &Command) -> (Option<usize>, Vec<String>) {
    if !command.in_loop {
        return (Some(at), Vec::new());
    }
    let is_target = |word| {
        command.effects.iter().any(|effect| match effect {
            Effect::Rewrite { target, .. } | Effect::Remove { target, .. } => *target == command.path(word),
            _ => false,
        })
    };
    (None, command.words.iter().filter(|word| !is_target(word)).map(ToString::to_string).collect())
}

fn restores_files(command: &Command) -> bool {
    command.git().is_some_and(|git| lists("stash checkout restore reset switch", git.verb))
}
