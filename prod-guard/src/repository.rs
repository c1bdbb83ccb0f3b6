//! The repository that a git command acts on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use git::Git;
use shell::{Command, GitCall, Word};

const GIT_LIMIT: Duration = Duration::from_secs(5);

/// A repository's `fsmonitor` setting names a program, and judging must run none.
pub const NO_MONITOR: [&str; 2] = ["-c", "core.fsmonitor=false"];

/// Under `--git-dir` its folder counts as unknown: asked there, git would speak of another repository.
pub fn git_call(command: &Command) -> Option<GitCall<'_>> {
    let git = command.git()?;
    Some(if git.is_redirected { GitCall { folder: Word::unknown("$GIT_WORK_TREE"), ..git } } else { git })
}

/// Its folder, if that is known and on this disk.
pub fn folder_on_disk(git: &GitCall) -> Option<PathBuf> {
    changes::folder_of(git).filter(|folder| folder.is_dir())
}

pub fn git_in(folder: &Path) -> Git {
    Git::unattended(folder, GIT_LIMIT)
}
