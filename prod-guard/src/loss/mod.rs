//! What would really be lost. Each answer is the loss in words, or `None` if there is none.
//!
//! Agents delete tracked folders and reset clean trees all day, so the spelling of a command says
//! little. Paths are judged first, then the disk, and git is started only if both leave a doubt.

mod disposable;
mod earlier;
mod status;
mod tally;
pub mod throwaway;

use std::path::{Path, PathBuf};

use anyhow::Result;
use hook::shorten;
use project::{Class, paths};
use shell::{GitCall, Word};

use self::disposable::{has_disposable_name, is_disposable};
use self::earlier::{Preparation, moved_into};
pub use self::status::{Entry, Work};
use self::tally::Tally;
use crate::line::Step;

const UNSTASHED: &str = "whatever this line first takes out of the stash";

/// Deleting these absolute targets. Of the files in them, only those that the command `reaches` count.
pub fn of_deleting(step: Step, targets: &[Word], reaches: &dyn Fn(&Path) -> bool) -> Result<Option<String>> {
    let project = &step.context.project;
    let mut present = Vec::new();
    for target in targets {
        if is_disposable_target(step, target) && !receives_existing_work(step, target) {
            step.context.exempt("scratch or build output");
            continue;
        }
        let place = match locate(step, target) {
            Ok(place) => place,
            Err(doubt) => return Ok(Some(doubt)),
        };
        let matches = target.is_pattern().then(|| changes::Walk::new(project).matches(target)).flatten();
        let mut matches = matches.unwrap_or(vec![place]);
        if matches.is_empty() {
            // The shell passes on a pattern that matches nothing, which is how `app/[id]` works unquoted.
            matches.push(target.literal().as_ref().into());
        }
        // The walker drops the final slash that makes `rm -r link/` follow a link.
        let follow = if target.text().ends_with('/') { paths::resolve } else { paths::resolve_parent };
        let holds_data = |path: &PathBuf| path.symlink_metadata().is_ok_and(|it| !it.is_symlink());
        present.extend(matches.iter().map(|path| follow(path)).filter(holds_data));
    }
    if present.is_empty() {
        return Ok(None);
    }
    let mut tally = Tally::new(step, reaches);
    tally.delete(&present)?;
    Ok(tally.finish())
}

/// A git command that throws away the `discarded` kinds of work under `pathspecs`, where it `picks` them.
pub fn of_discarding(
    step: Step,
    git: &GitCall,
    pathspecs: &[Word],
    mut discarded: Work,
    picks: &dyn Fn(&Entry) -> bool,
) -> Result<Option<String>> {
    if is_in_scratch(step, git) {
        return Ok(step.spared("scratch or build output"));
    }
    let folder = match locate(step, &git.folder) {
        Ok(folder) => paths::resolve(&folder),
        Err(doubt) => return Ok(Some(format!("uncommitted work: {doubt}"))),
    };
    let Some(top) = paths::work_tree_top(&folder).filter(|_| folder.is_dir()) else { return Ok(None) };
    let preparation = Preparation::of(step, top);
    if preparation.unstashed {
        return Ok(Some(UNSTASHED.into()));
    }
    discarded.untracked |= preparation.added && discarded.staged;
    let discarded = discarded.less(preparation.saved);
    // Git's own `*` crosses folders, and its `**/` needs at least one.
    let pathspec =
        |word: &Word| if is_unknown(word) { ":/".into() } else { word.literal().replace("**/*", "*") };
    let mut entries =
        status::entries(&folder, &pathspecs.iter().map(pathspec).collect::<Vec<_>>(), discarded)?;
    entries.retain(|entry| !entry.work.overlaps(discarded) || picks(entry));
    let mut tally = Tally::new(step, &|_| true);
    tally.discard(&entries, discarded)?;
    Ok(tally.finish())
}

pub fn is_in_scratch(step: Step, git: &GitCall) -> bool {
    place_of(&git.folder).is_some_and(|folder| step.context.project.class(&folder) == Class::Scratch)
}

fn is_unknown(word: &Word) -> bool {
    word.known().is_none() && !word.is_pattern()
}

/// Whether the path alone shows that nothing of value is there.
pub fn is_disposable_target(step: Step, target: &Word) -> bool {
    let project = &step.context.project;
    let by_place = place_of(target)
        .is_some_and(|place| !project.root().starts_with(&place) && is_disposable(project, &place));
    let is_placed = target.known().is_some() && step.command.remote.is_none();
    changes::is_in_tmpdir(target) || by_place || (!is_placed && has_disposable_name(target.text()))
}

/// Even scratch is a loss once the line has moved into it something that is on the disk now.
fn receives_existing_work(step: Step, target: &Word) -> bool {
    let exists = |source: &&Word| source.known().is_some_and(|path| Path::new(path).exists());
    target.known().is_some()
        && place_of(target).is_some_and(|place| moved_into(step, &place).iter().any(exists))
}

/// The path itself, or the folder that a pattern or a partly known path is sure to be in.
fn place_of(target: &Word) -> Option<PathBuf> {
    match target.known() {
        Some(path) => Some(paths::resolve_parent(Path::new(path))),
        None if target.text().contains("/..") && is_unknown(target) => None,
        // The last name may be enough: `/tmp/build-*` is not all of `/tmp`.
        None => target.within().map(|folder| {
            let rest =
                target.text().get(folder.as_os_str().len()..).unwrap_or_default().trim_start_matches('/');
            let names_something = rest.starts_with(char::is_alphanumeric);
            let folder = paths::resolve(&folder);
            if names_something && folder.parent().is_some() { folder.join("*") } else { folder }
        }),
    }
}

/// Where the target is on this disk; or, as a loss in words, why there is no telling what it holds.
fn locate(step: Step, target: &Word) -> Result<PathBuf, String> {
    let project = &step.context.project;
    let written = target.literal();
    let shown = shorten(
        &if target.within().is_some() { project.show(Path::new(&*written)) } else { written.into() },
        90,
    );
    if let Some(machine) = &step.command.remote {
        return Err(format!("whatever is in {} on {machine}", shown.trim_start_matches("$PWD/")));
    }
    let place = match target.known() {
        Some(path) => paths::resolve_parent(Path::new(path)),
        None => target.within().filter(|_| target.is_pattern()).map(|it| paths::resolve(&it)).ok_or_else(
            || format!("whatever {shown} turns out to be, which cannot be told before it runs"),
        )?,
    };
    if !project.root().is_dir() {
        Err(format!("whatever is in {shown}, which is not on this disk to check"))
    } else if !moved_into(step, &place).is_empty() {
        Err(format!("whatever this line first moves into {shown}"))
    } else {
        Ok(place)
    }
}
