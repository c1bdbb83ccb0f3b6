//! How the steps before a command, in the same line, change what it would lose.

use std::path::{Path, PathBuf};

use project::{lists, paths};
use shell::{Effect, Word};

use super::disposable::is_disposable;
use super::status::Work;
use crate::line::Step;
use crate::repository::{folder_on_disk, git_call};

/// What the line has done to one repository so far.
#[derive(Default)]
pub struct Preparation {
    /// Put in a stash or a commit.
    pub saved: Work,
    /// `git add` has put untracked files within reach of a hard reset.
    pub added: bool,
    /// A stash has been taken out, so the tree is not what git shows now.
    pub unstashed: bool,
}

impl Preparation {
    pub fn of(step: Step, top: &Path) -> Self {
        let (mut done, mut added_all) = (Self::default(), false);
        for command in step.earlier.iter().filter(|command| command.remote.is_none()) {
            let Some(git) = git_call(command).filter(|git| lists("stash add commit", git.verb)) else {
                continue;
            };
            let Some(folder) =
                folder_on_disk(&git).filter(|folder| paths::work_tree_top(folder) == Some(top))
            else {
                continue;
            };
            let args = git.args("m message F file");
            let (action, paths) =
                args.operands.split_first().map_or(("push", &[][..]), |(it, rest)| (it.text(), rest));
            let is_partial = args.has("p patch S staged k keep-index pathspec-from-file dry-run");
            match git.verb {
                "stash" if action == "pop" => done = Self { unstashed: true, ..Self::default() },
                "stash" if !is_partial && (action == "save" || (action == "push" && paths.is_empty())) => {
                    let ignored = args.has("a all");
                    let untracked = ignored || added_all || args.has("u include-untracked");
                    done = Self { saved: Work { untracked, ignored, ..Work::TRACKED }, ..Self::default() };
                }
                "add" => {
                    done.added = true;
                    added_all |= if args.operands.is_empty() {
                        args.has("A all")
                    } else {
                        action == "." && folder == top
                    };
                }
                // A hook may refuse the commit, so it counts only where its failure stops the line.
                "commit" if command.decides_status && !is_partial && args.operands.is_empty() => {
                    let unstaged = added_all || args.has("a all");
                    let saved = Work { staged: true, unstaged, untracked: added_all, ignored: false };
                    done = Self { saved, ..Self::default() };
                }
                _ => {}
            }
        }
        done
    }
}

/// What the line first moves to or into `target`, and does not take out again. Scratch does not count.
pub fn moved_into<'a>(step: Step<'a>, target: &Path) -> Vec<&'a Word> {
    let mut moved = Vec::new();
    for effect in step.earlier.iter().flat_map(|command| &command.effects) {
        match effect {
            Effect::Move { from, to, .. } => {
                let source = place(from);
                let Some(to) = place(to) else { continue };
                let name = paths::file_name(Path::new(from.text()));
                let lands = if to.is_dir() && from.known().is_some() { to.join(name) } else { to };
                let arrives = lands.starts_with(target) || target.starts_with(&lands);
                if arrives && !source.as_ref().is_some_and(|it| is_disposable(&step.context.project, it)) {
                    moved.push(from);
                } else if !arrives && source.is_some_and(|source| source.starts_with(target)) {
                    moved.pop();
                }
            }
            // Deleting through a new link reaches what it points at.
            Effect::Link { source, at, .. }
                if place(at).is_some_and(|at| target.starts_with(&at) && target != at) =>
            {
                moved.push(source);
            }
            _ => {}
        }
    }
    moved
}

/// Whether the line is sure to have moved `file` away first, as in `mv old/* new/ && rm -r old`.
pub fn is_moved_away(step: Step, file: &Path) -> bool {
    let certain = step.earlier.iter().filter(|command| command.decides_status && command.program() == "mv");
    certain.flat_map(|command| &command.effects).any(|effect| {
        let Effect::Move { from, .. } = effect else { return false };
        let Some(below) = place(from).and_then(|from| file.strip_prefix(from).ok()) else { return false };
        let is_visible = paths::names(below).next().is_some_and(|name| !name.starts_with('.'));
        let takes_all = from.within().is_some_and(|folder| folder.join("*") == Path::new(from.text()));
        from.known().is_some() || (takes_all && is_visible)
    })
}

fn place(word: &Word) -> Option<PathBuf> {
    word.known().map(PathBuf::from).or_else(|| word.within()).map(|path| paths::resolve_parent(&path))
}
