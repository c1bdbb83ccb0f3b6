//! Recursive deletion: `rm -r`, `Remove-Item -Recurse`, `shutil.rmtree` and the like. Also `shred`.

use std::path::Path;

use anyhow::Result;
use project::lists;
use shell::{Effect, Word};

use super::find::Search;
use crate::danger::Danger;
use crate::line::Step;
use crate::loss;
use crate::words::Words;

pub const CODE: &str = "delete";
const SAFER: &str = "Move it aside with `mv` instead, or name only what should go.";

pub fn judge(step: Step) -> Result<Option<Danger>> {
    let (command, program) = (step.command, step.command.program());
    let removes = |effect: &Effect| matches!(effect, Effect::Remove { .. });
    // git and rsync have rules of their own, and rmdir takes only empty folders.
    if !command.effects.iter().any(removes) || lists("git rsync rmdir", program) {
        return Ok(None);
    }
    if Words(command.arguments()).has("--help --version") || is_in_throwaway_container(step) {
        return Ok(None);
    }
    let what = if program.is_empty() { command.wrappers.last().map_or("", String::as_str) } else { program };
    let danger = |loses: String| Danger::new(CODE, what, &loses, SAFER);
    let mut targets = Vec::new();
    for effect in &command.effects {
        let Effect::Remove { target, recursive } = effect else { continue };
        match Search::behind(step, target) {
            Some(search) => {
                if let Some(loses) = search.loss(*recursive && program != "find")? {
                    return Ok(Some(danger(loses)));
                }
            }
            None if *recursive || program == "shred" => targets.push(where_it_lands(step, target)),
            None => {}
        }
    }
    Ok(loss::of_deleting(step, &targets, &|_| true)?.map(danger))
}

/// In `cd gone; rm -r *` the `cd` fails, and the deletion lands where the shell already was.
fn where_it_lands(step: Step, target: &Word) -> Word {
    let command = step.command;
    let may_make_it =
        |earlier: &shell::Command| !earlier.effects.is_empty() || lists("git mktemp", earlier.program());
    let cd_fails = || {
        let is_on_disk = command.remote.is_none() && step.context.project.root().is_dir();
        is_on_disk
            && command.cwd.known().is_some_and(|cwd| !Path::new(cwd).is_dir())
            && !step.earlier.iter().any(may_make_it)
    };
    let instead = command.cwd_if_cd_fails.as_ref().filter(|_| cd_fails());
    let operand = command.arguments().iter().find(|word| command.path(word) == *target);
    instead.zip(operand).map_or_else(|| target.clone(), |(folder, operand)| folder.join(operand))
}

/// A fresh container with nothing mounted holds only what its image can give back.
fn is_in_throwaway_container(step: Step) -> bool {
    let starter = step.earlier.iter().rev().find(|command| command.remote.is_none());
    step.command.wrappers.iter().any(|wrapper| wrapper == "docker run")
        && starter.is_some_and(|docker| !Words(docker.arguments()).has("-v --volume --mount --volumes-from"))
}
