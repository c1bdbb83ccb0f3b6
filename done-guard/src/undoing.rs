//! Shell commands that only put things back: clearing away a stray file, or restoring what was tested.

use std::path::Path;
use std::time::Duration;

use changes::Changes;
use git::Git;
use project::files;

use crate::ledger::{Entry, Ledger};

const GIT_LIMIT: Duration = Duration::from_secs(2);

/// A digest of what the file holds now.
pub fn content_of(root: &Path, file: &str) -> Option<u32> {
    Some(project::digest(files::read_text(&root.join(file)).ok()??.as_bytes()) as u32)
}

/// Turns the entries that leave nothing new to check into [`Entry::Undone`].
pub fn mark(entries: &mut [(Option<usize>, Entry)], root: &Path, changes: &Changes, ledger: &Ledger) {
    let strays = strays(entries, root, changes, ledger);
    for (_, entry) in entries {
        let (Entry::Changed(file) | Entry::Deleted(file)) = &*entry else { continue };
        // A file of the same name in another worktree is another file.
        let is_here = || changes.files.iter().any(|change| change.path == root.join(file));
        let is_as_tested = |tested| is_here() && content_of(root, file) == Some(tested);
        if ledger.tested_content(file).is_some_and(is_as_tested) || strays.contains(file) {
            *entry = Entry::Undone(file.clone());
        }
    }
}

/// Deleted from the top of the project and unknown to git: a program's output, or a file that never was.
fn strays(
    entries: &[(Option<usize>, Entry)],
    root: &Path,
    changes: &Changes,
    ledger: &Ledger,
) -> Vec<String> {
    let deleted = entries.iter().filter_map(|(_, entry)| match entry {
        Entry::Deleted(file) if !file.contains(['/', '*', '?']) && !ledger.has_written(file) => {
            Some(file.as_str())
        }
        _ => None,
    });
    let deleted: Vec<_> = deleted.collect();
    // After `git rm`, the index no longer tells.
    let mut commands = changes.script.iter().flat_map(|script| &script.commands);
    let stages = |command: &shell::Command| command.git().is_some_and(|git| git.verb != "status");
    if deleted.is_empty() || commands.any(stages) {
        return Vec::new();
    }
    let arguments = [&["--literal-pathspecs", "ls-files", "-z", "--"], &deleted[..]].concat();
    let Ok(tracked) = Git::unattended(root, GIT_LIMIT).run(&arguments) else { return Vec::new() };
    let is_tracked = |file: &str| tracked.split('\0').any(|name| Path::new(name).starts_with(file));
    deleted.into_iter().filter(|file| !is_tracked(file)).map(String::from).collect()
}
