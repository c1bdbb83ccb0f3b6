//! Git commands that discard uncommitted work.

use std::path::{Path, PathBuf};

use anyhow::Result;
use project::paths;
use shell::{GitCall, Word};

use crate::danger::Danger;
use crate::line::Step;
use crate::loss::{self, Entry, Work};
use crate::repository::{folder_on_disk, git_in};

const CODE: &str = "git-discard";
const STASH: &str = "Run `git stash` first: it can be undone.";

pub fn reset(step: Step, git: &GitCall) -> Result<Option<Danger>> {
    let args = git.args("");
    let (what, discarded) = if args.has_flag("", "hard") {
        ("git reset --hard", Work::TRACKED)
    } else if args.has_flag("", "merge") && !is_undoing_a_conflict(git) {
        ("git reset --merge", Work { staged: true, ..Work::NONE })
    } else {
        return Ok(None);
    };
    Ok(danger(what, STASH, loss::of_discarding(step, git, &[], discarded, &|_| true)?))
}

/// `checkout`, `switch` and `restore`. Reverting files by name is routine; a whole folder is not.
pub fn overwrite(step: Step, git: &GitCall) -> Result<Option<Danger>> {
    let args = git.args(if git.verb == "restore" { "s source" } else { "b B c C orphan" });
    let only_unstages = args.has("S staged") && !args.has("W worktree");
    if args.has("p patch ours theirs") || only_unstages {
        return Ok(None);
    }
    let is_named = |word: &&Word| git.path(word).known().is_some_and(|path| Path::new(path).exists());
    let paths = match (git.verb, git.after_dashes(), &args.operands[..]) {
        ("switch", ..) => &[],
        (_, Some(paths), _) | ("restore", _, paths) => paths,
        (_, _, all @ [first, ..]) if is_named(&first) || is_sweeping(git, first) => all,
        (_, _, [_, paths @ ..] | paths @ []) => paths,
    };
    let is_forced = args.has_flag("f", "force") || args.has_flag("", "discard-changes");
    let folders: Vec<_> = paths.iter().filter(|path| is_sweeping(git, path)).cloned().collect();
    if folders.is_empty() && !(is_forced && paths.is_empty()) {
        return Ok(None);
    }
    // From the index, what is staged survives; from a commit it does not.
    let staged = paths.is_empty() || args.operands.len() > paths.len() || args.has("S staged");
    let discarded = Work { staged, unstaged: true, ..Work::NONE };
    let safer = "Run `git stash` first, or name only the files to revert.";
    Ok(danger(
        &format!("git {}", git.verb),
        safer,
        loss::of_discarding(step, git, &folders, discarded, &|_| true)?,
    ))
}

/// `read-tree -u --reset` is a hard reset, and `checkout-index -a -f` a checkout of every file.
pub fn overwrite_by_plumbing(step: Step, git: &GitCall) -> Result<Option<Danger>> {
    let args = git.args("");
    let discarded = match git.verb {
        _ if args.has("n dry-run prefix temp") => return Ok(None),
        "read-tree" if args.has("u") && args.has("reset") => Work::TRACKED,
        "checkout-index" if args.has("a all") && args.has("f force") => Work { unstaged: true, ..Work::NONE },
        _ => return Ok(None),
    };
    let loses = loss::of_discarding(step, git, &[], discarded, &|_| true)?;
    Ok(danger(&format!("git {}", git.verb), STASH, loses))
}

pub fn clean(step: Step, git: &GitCall) -> Result<Option<Danger>> {
    let args = git.args("e exclude");
    if args.has_flag("n", "dry-run") || args.has_flag("i", "interactive") {
        return Ok(step.spared("a preview"));
    }
    let takes_folders = args.has("d") || !args.operands.is_empty();
    let picks = |entry: &Entry| {
        let name = paths::file_name(&entry.path);
        let is_kept = |pattern: &Word| fast_glob::glob_match(pattern.literal().trim_matches('/'), name);
        // With -X, an exclude pattern adds to what goes.
        (takes_folders || !entry.path.is_dir()) && (args.has("X") || !args.values("e exclude").any(is_kept))
    };
    let discarded = Work { untracked: !args.has("X"), ignored: args.has("x X"), ..Work::NONE };
    let here = [Word::exact(".")];
    let pathspecs = if args.operands.is_empty() { &here[..] } else { &args.operands };
    let safer = match discarded.ignored {
        true => "Preview it with -n, and keep what matters with -e.",
        false => "Preview it with -n, or run `git stash -u`, which can be undone.",
    };
    Ok(danger("git clean", safer, loss::of_discarding(step, git, pathspecs, discarded, &picks)?))
}

/// Unforced, git itself refuses to remove a changed file.
pub fn remove(step: Step, git: &GitCall) -> Result<Option<Danger>> {
    let args = git.args("");
    if !args.has("r") || !args.has_flag("f", "force") || args.has("n dry-run cached") {
        return Ok(None);
    }
    Ok(danger("git rm -rf", STASH, loss::of_discarding(step, git, &args.operands, Work::TRACKED, &|_| true)?))
}

pub fn remove_worktree(step: Step, git: &GitCall) -> Result<Option<Danger>> {
    let args = git.args("");
    let Some(path) =
        args.operands.get(1).filter(|_| git.is("worktree", "remove") && args.has_flag("f", "force"))
    else {
        return Ok(None);
    };
    let inside = GitCall { folder: git.path(path), ..*git };
    let discarded = Work { untracked: true, ..Work::TRACKED };
    let safer = "Commit there first; without --force it removes only a clean worktree.";
    Ok(danger(
        "git worktree remove --force",
        safer,
        loss::of_discarding(step, &inside, &[], discarded, &|_| true)?,
    ))
}

fn is_sweeping(git: &GitCall, pathspec: &Word) -> bool {
    let text = pathspec.text();
    let is_folder = || git.path(pathspec).known().is_some_and(|path| Path::new(path).is_dir());
    let is_magic = text.starts_with(':') && !text.starts_with(":(literal)");
    text == "." || text == ".." || text.ends_with('/') || text.contains('*') || is_magic || is_folder()
}

/// `git reset --merge` is also how a conflicted merge or stash is backed out of.
fn is_undoing_a_conflict(git: &GitCall) -> bool {
    let conflicts = |folder: PathBuf| git_in(&folder).run(&["ls-files", "--unmerged", ":/"]).ok();
    folder_on_disk(git).and_then(conflicts).is_some_and(|listing| !listing.is_empty())
}

fn danger(what: &str, safer: &'static str, loses: Option<String>) -> Option<Danger> {
    Some(Danger::new(CODE, what, &loses?, safer))
}
