//! How the steps before a command, in the same line, change what it would lose.

use std::path::{Path, PathBuf};

use project::paths;
use shell::{Effect, Word};

use super::disposable::is_disposable;
use super::status::Work;
use crate::git_call::{GitCall, top_of};
use crate::line::Step;
use crate::words::lists;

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
            let Some(git) = GitCall::of(command).filter(|git| lists("stash add commit", git.verb)) else {
                continue;
            };
            let Some(folder) = git.folder_on_disk().filter(|folder| top_of(folder) == Some(top)) else {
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

/// Whether the line first moves somebody's work to, or into, `target`.
pub fn moves_work_into(step: Step, target: &Path) -> bool {
    let place =
        |word: &Word| word.known().map(PathBuf::from).or_else(|| word.within()).map(|it| paths::resolve(&it));
    step.earlier.iter().flat_map(|command| &command.effects).any(|effect| {
        let (from, to) = match effect {
            Effect::Move { from, to, .. } => (from, to),
            // Deleting through a new link reaches what it points at.
            Effect::Link { at, .. } => {
                return place(at).is_some_and(|at| target.starts_with(&at) && target != at);
            }
            _ => return false,
        };
        let Some(to) = place(to) else { return false };
        let lands = if to.is_dir() { to.join(paths::file_name(Path::new(from.text()))) } else { to.clone() };
        let reaches = lands.starts_with(target)
            || target.starts_with(if from.known().is_some() { &lands } else { &to });
        reaches && !place(from).is_some_and(|from| is_disposable(&step.context.project, &from))
    })
}
