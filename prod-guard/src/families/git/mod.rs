//! Git commands that throw work away.

mod history;
pub mod push;
mod tree;

use anyhow::Result;

use crate::danger::Danger;
use crate::line::Step;
use crate::repository::git_call;

pub fn judge(step: Step) -> Result<Option<Danger>> {
    let Some(git) = git_call(step.command) else { return Ok(None) };
    match git.verb {
        "reset" => tree::reset(step, &git),
        "checkout" | "switch" | "restore" => tree::overwrite(step, &git),
        "read-tree" | "checkout-index" => tree::overwrite_by_plumbing(step, &git),
        "clean" => tree::clean(step, &git),
        "rm" => tree::remove(step, &git),
        "worktree" => tree::remove_worktree(step, &git),
        "push" => Ok(push::judge(step, &git)),
        "stash" | "branch" | "reflog" => history::judge(step, &git),
        _ => Ok(None),
    }
}
