//! What git could not give back, asked about the given paths alone.

use std::path::{Path, PathBuf};

use anyhow::Result;
use project::paths;

use crate::repository::{NO_MONITOR, git_in};

/// Kinds of work that is in no commit.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Work {
    /// In the index, and not in HEAD.
    pub staged: bool,
    /// In the work tree, and not in the index.
    pub unstaged: bool,
    pub untracked: bool,
    pub ignored: bool,
}

impl Work {
    pub const NONE: Self = Self { staged: false, unstaged: false, untracked: false, ignored: false };
    pub const TRACKED: Self = Self { staged: true, unstaged: true, ..Self::NONE };
    /// What is on the disk alone. The index can give a staged file back.
    pub const ON_DISK: Self = Self { staged: false, unstaged: true, untracked: true, ignored: true };

    pub fn less(self, saved: Self) -> Self {
        Self {
            staged: self.staged && !saved.staged,
            unstaged: self.unstaged && !saved.unstaged,
            untracked: self.untracked && !saved.untracked,
            ignored: self.ignored && !saved.ignored,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.less(other) != self
    }
}

pub struct Entry {
    /// A folder stands for everything in it.
    pub path: PathBuf,
    pub work: Work,
}

/// The entries under `pathspecs`, which are read from `folder`. Only the `wanted` kinds are searched for.
pub fn entries(folder: &Path, pathspecs: &[String], wanted: Work) -> Result<Vec<Entry>> {
    let Some(top) = paths::work_tree_top(folder).filter(|_| wanted != Work::NONE) else {
        return Ok(Vec::new());
    };
    let mut arguments = Vec::from(NO_MONITOR);
    arguments.extend(["status", "--porcelain", "-z", "--no-renames"]);
    arguments.extend(match wanted.untracked || wanted.ignored {
        true => ["--untracked-files=normal", "--ignored=matching", "--"],
        false => ["--untracked-files=no", "--ignore-submodules=all", "--"],
    });
    arguments.extend(pathspecs.iter().map(String::as_str));
    let listing = git_in(folder).run(&arguments)?;
    let entries = listing.split('\0').filter_map(|line| {
        let (states, name) = line.split_at_checked(3)?;
        let work = match states.as_bytes() {
            b"?? " => Work { untracked: true, ..Work::NONE },
            b"!! " => Work { ignored: true, ..Work::NONE },
            // Undoing a deletion loses nothing.
            [index, tree, _] => {
                Work { staged: !b" D".contains(index), unstaged: !b" D".contains(tree), ..Work::NONE }
            }
            _ => return None,
        };
        Some(Entry { path: top.join(name.trim_end_matches('/')), work })
    });
    Ok(entries.collect())
}

/// Whether a repository holds a commit or a stash that no remote has.
pub fn has_unpushed_history(top: &Path) -> Result<bool> {
    let arguments = ["rev-list", "-1", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"];
    Ok(!git_in(top).run(&arguments)?.is_empty())
}

pub fn literal(path: &Path) -> String {
    format!(":(literal){}", path.display())
}
