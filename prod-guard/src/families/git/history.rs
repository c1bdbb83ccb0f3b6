//! Git commands that drop the last name of some commits.
//!
//! Dropping one stash or branch is routine, and git prints the id that brings it back. So those two
//! are asked about only where the repository shows that the work is nowhere else.

use anyhow::Result;
use git::Git;
use project::{lists, paths};
use shell::{Args, GitCall, Word};

use crate::danger::Danger;
use crate::line::Step;
use crate::loss::{self, Work};
use crate::repository::{NO_MONITOR, folder_on_disk, git_call, git_in};

const CODE: &str = "git-history";

pub fn judge(step: Step, git: &GitCall) -> Result<Option<Danger>> {
    let args = git.args("");
    let deletes_branch = git.verb == "branch"
        && (args.has("D") || (args.has_flag("d", "delete") && args.has_flag("f", "force")));
    if !deletes_branch && !git.is("stash", "clear drop") && !git.is("reflog", "expire") {
        return Ok(None);
    }
    if loss::is_in_scratch(step, git) {
        return Ok(step.spared("scratch or build output"));
    }
    if git.is("stash", "clear") {
        let safer = "Look at `git stash list`, and drop entries one at a time.";
        return Ok(Some(Danger::new(CODE, "git stash clear", "every stash, of every worktree", safer)));
    }
    if git.verb == "reflog" {
        return Ok(expire_reflog(&args));
    }
    let folder = folder_on_disk(git).filter(|_| step.command.remote.is_none());
    let Some(repository) = folder.as_deref().and_then(paths::work_tree_top).map(git_in) else {
        return Ok(None);
    };
    let entry = args.operands.get(1).map_or("0", Word::text);
    if let Some(push) = new_stash(step).filter(|_| !deletes_branch && lists("0 stash@{0}", entry)) {
        drop_new_stash(step, &push)
    } else if puts_work_elsewhere_first(step) {
        Ok(None)
    } else if deletes_branch {
        args.operands.iter().find_map(|branch| delete_branch(&repository, branch).transpose()).transpose()
    } else {
        drop_stash(&repository, entry)
    }
}

fn expire_reflog(args: &Args) -> Option<Danger> {
    let expires_all = args.values("expire expire-unreachable").any(|age| lists("now all", age.text()));
    let loses = "the only way back to commits that were reset or rebased away";
    let safer = "Leave them: git expires old entries itself.";
    (expires_all && !args.has("n dry-run")).then(|| Danger::new(CODE, "git reflog expire", loses, safer))
}

/// The command by which this line made the latest stash, if it did.
fn new_stash(step: Step<'_>) -> Option<GitCall<'_>> {
    let mut earlier = step.earlier.iter().filter_map(git_call);
    let latest = earlier.rfind(|git| git.verb == "stash" && !git.is("stash", "list show"));
    latest.filter(|git| !git.is("stash", "apply pop drop branch store create"))
}

fn puts_work_elsewhere_first(step: Step) -> bool {
    step.earlier.iter().filter_map(git_call).any(|git| {
        lists("merge cherry-pick rebase push tag", git.verb)
            || (git.verb == "stash" && !git.is("stash", "list show drop"))
    })
}

/// Stashing and dropping at once is a hard reset by another name.
fn drop_new_stash(step: Step, push: &GitCall) -> Result<Option<Danger>> {
    let args = push.args("m message");
    // Reverting files by name is routine.
    if args.operands.iter().any(|word| !lists("push save", word.text())) && !push.is("stash", "save") {
        return Ok(None);
    }
    let stashed = Work { untracked: args.has("u include-untracked a all"), ..Work::TRACKED };
    let loses = loss::of_discarding(Step { earlier: &[], ..step }, push, &[], stashed, &|_| true)?;
    Ok(loses.map(|loses| Danger::new(CODE, "git stash drop", &loses, "Keep the stash: it can be undone.")))
}

fn drop_stash(repository: &Git, entry: &str) -> Result<Option<Danger>> {
    let name = if entry.parse::<u32>().is_ok() { format!("stash@{{{entry}}}") } else { entry.to_owned() };
    let Ok(Some(stash)) = repository.id_of(&name) else { return Ok(None) };
    let listed = ["stash", "show", "--include-untracked", "--name-only", "--no-renames", "-z", &stash];
    let files = repository.run(&listed)?;
    let files: Vec<_> = files.split_terminator('\0').collect();
    let compare = ["--literal-pathspecs", "diff", "--quiet", "--no-ext-diff", &stash, "--"];
    let is_absent = |file: &&str| !repository.directory().join(file).exists();
    let untracked = repository.id_of(&format!("{stash}^3"))?.is_some() && files.iter().any(is_absent);
    let is_applied = !untracked && repository.ask(&[&NO_MONITOR[..], &compare, &files].concat())?.is_some();
    let loses = format!("stashed changes to {} that are not in the work tree", hook::list_of(files));
    Ok((!is_applied).then(|| Danger::new(CODE, "git stash drop", &loses, "Keep it, or use `git stash pop`.")))
}

/// A branch that was pushed and then squash-merged has commits of its own too, so an upstream excuses it.
fn delete_branch(repository: &Git, branch: &Word) -> Result<Option<Danger>> {
    let name = format!("refs/heads/{branch}");
    if branch.known().is_none() || repository.id_of(&name)?.is_none() {
        return Ok(None);
    }
    let upstream = repository.ask(&["config", &format!("branch.{branch}.merge")])?;
    let others = format!("--exclude={branch}");
    let elsewhere = ["--not", &others, "--branches", "--remotes", "--tags", "HEAD", "--"];
    let own = repository.run(&[&["rev-list", "--count", &name][..], &elsewhere].concat())?;
    let loses = format!("commits on {branch} that were never pushed or merged ({own})");
    let is_lost = own != "0" && upstream != Some(name);
    Ok(is_lost.then(|| Danger::new(CODE, "git branch -D", &loses, "Tag or push the branch first.")))
}
