//! Where git's own commands move the project's edge: a new worktree is inside it, and another repository is not.

use std::path::{Path, PathBuf};

use changes::{Changes, folder_of};
use project::{Project, lists, paths};
use shell::{Command, Effect};

use crate::commands;
use crate::outside::Place;

/// These change a work tree or its history. Looking and fetching change nobody's work.
const CHANGING_VERBS: &str =
    "am checkout cherry-pick clean commit merge pull rebase reset restore revert stash switch";

/// The worktrees of this project that the call adds. A folder that is there already may hold anything.
pub fn new_worktrees(changes: &Changes, project: &Project) -> Vec<PathBuf> {
    let adds_one = |command: &&Command| {
        let git = command.git().filter(|git| git.is("worktree", "add") && !git.is_redirected);
        git.and_then(|git| folder_of(&git)).is_some_and(|folder| project.relative(&folder).is_some())
    };
    let effects = changes.local_commands().filter(adds_one).flat_map(|command| &command.effects);
    let folders = effects.filter_map(|effect| match effect {
        Effect::MakeFolder { target } => Some(paths::resolve(Path::new(target.known()?))),
        _ => None,
    });
    folders.filter(|folder| !folder.exists()).collect()
}

/// What `command` changes beyond the project without naming a file: a repository, or the user's git settings.
pub fn changed_by(command: &Command, project: &Project) -> Option<Place> {
    let git = command.git()?;
    if commands::setting(&git).is_some() && git.args("").has("global") {
        return Some(Place { path: project.home()?.join(".gitconfig"), is_folder: false });
    }
    if !lists(CHANGING_VERBS, git.verb) || git.is("stash", "list show") {
        return None;
    }
    let folder = folder_of(&git).filter(|folder| project.relative(folder).is_none())?;
    let top = paths::work_tree_top(&folder).unwrap_or(&folder);
    let args = git.args("m message");
    let is_preview = args.has("dry-run") || (git.verb == "clean" && args.has("n"));
    // A package that is a project of its own still commits to the repository around it.
    (!is_preview && !project.root().starts_with(top)).then(|| Place { path: top.into(), is_folder: true })
}
