//! Holds a call against the locks of the agent that makes it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use changes::{Changes, FileChange, Kind, Unresolved};
use hook::{Context, Event, Finding, Moment, ToolKind, Verdict, shorten};
use project::{Class, Project, State, paths};
use shell::Command;

use crate::locks::{self, Lock};
use crate::{AGENT_VARIABLE, CANNOT_TELL, LOCKED, UNLOCK};

pub fn judge(context: &Context) -> Result<Verdict> {
    let (event, project) = (context.event, &context.project);
    let Moment::Before(call) = &event.moment else { return Ok(Verdict::Pass) };
    let names = names_of(event);
    if !matches!(call.tool.kind(), ToolKind::Shell | ToolKind::Edit) || names.is_empty() {
        return Ok(Verdict::Pass);
    }
    let is_own = |lock: &Lock| names.iter().any(|name| lock.is_against(name));
    let locks = locks::read(project).map(|locks| locks.into_iter().filter(is_own).collect::<Vec<_>>());
    if locks.as_ref().is_ok_and(Vec::is_empty) {
        return Ok(Verdict::Pass);
    }
    let changes = changes::of(event, project)?;
    // Reads stay possible while the locks cannot be read.
    if locks.is_err() && changes.files.is_empty() && changes.unresolved.is_empty() {
        return Ok(Verdict::Pass);
    }
    let locks = locks?;

    if changes.local_commands().any(is_unlock) || changes_store(&changes, project)? {
        let message = "You are locked out after a review, and may not lift or change locks. Leave that to the \
            reviewer or the user, and go on with other work.";
        return Ok(Verdict::Deny(Finding::new(UNLOCK, message)));
    }
    for lock in &locks {
        let named = changes.files.iter().find_map(|change| locked_file(lock, change, project));
        let matched = || changes.unresolved.iter().find_map(|change| locked_candidate(lock, change, project));
        if let Some(file) = named.or_else(matched) {
            return Ok(Verdict::Deny(refusal(lock, &project.show(&file))));
        }
    }
    let doubt = locks.iter().find_map(|lock| {
        let unresolved = changes.unresolved.iter().find(|change| may_reach(lock, change, project));
        let tree_wide = || changes.local_commands().find_map(|command| moves_work_tree(command, project));
        Some(doubt(lock, &unresolved.map(|change| change.target.to_string()).or_else(tree_wide)?))
    });
    Ok(doubt.map_or(Verdict::Pass, Verdict::Ask))
}

fn names_of(event: &Event) -> Vec<String> {
    let given: Vec<_> = [&event.agent.kind, &event.agent.id].into_iter().flatten().cloned().collect();
    if given.is_empty() { std::env::var(AGENT_VARIABLE).into_iter().collect() } else { given }
}

fn is_unlock(command: &Command) -> bool {
    let verb = command.arguments().first();
    command.program() == "review-lockout"
        && verb.is_some_and(|verb| verb.known().is_none_or(|verb| verb == "unlock"))
}

fn changes_store(changes: &Changes, project: &Project) -> Result<bool> {
    let (store, state) =
        (paths::resolve(locks::store(project)?.path()), paths::resolve(State::locate()?.top()));
    let holds_it =
        |path: &Path, kind| path.starts_with(&state) || (kind == Kind::Remove && store.starts_with(path));
    Ok(changes.files.iter().any(|change| holds_it(&change.path, change.kind))
        || changes
            .unresolved
            .iter()
            .any(|change| change.within.as_ref().is_some_and(|it| it.starts_with(&state))))
}

fn locked_file(lock: &Lock, change: &FileChange, project: &Project) -> Option<PathBuf> {
    if lock.covers(project, &change.path) {
        return Some(change.path.clone());
    }
    // Formatting the project, or setting a folder's mode, is no revision.
    let changes_content = change.is_folder && matches!(change.kind, Kind::Write | Kind::Remove);
    changes_content.then(|| {
        lock.globs().file_in(project, &change.path, change.source.as_ref().unwrap_or(&change.path))
    })?
}

fn locked_candidate(lock: &Lock, change: &Unresolved, project: &Project) -> Option<PathBuf> {
    change.candidates(project)?.into_iter().find(|file| lock.covers(project, file))
}

/// Whether a change that could not be listed at all may take in a locked file.
fn may_reach(lock: &Lock, change: &Unresolved, project: &Project) -> bool {
    let is_near = |folder: &PathBuf| {
        project.class(folder) != Class::Scratch && lock.globs().reach_into(project, folder)
    };
    change.kind != Kind::Format
        && change.within.as_ref().is_none_or(is_near)
        && change.candidates(project).is_none()
}

/// The git command, if it brings changes into the work tree, or undoes them, without naming the files.
fn moves_work_tree(command: &Command, project: &Project) -> Option<String> {
    let git = command.git()?;
    let moves = match git.verb {
        "cherry-pick" | "revert" | "am" => true,
        "reset" => git.args("").has_flag("", "hard"),
        "stash" => command.effects.is_empty() && !git.is("stash", "list show"),
        _ => false,
    };
    let is_here = || changes::folder_of(&git).is_none_or(|folder| project.relative(&folder).is_some());
    (moves && is_here()).then(|| format!("git {}", git.verb))
}

fn refusal(lock: &Lock, file: &str) -> Finding {
    let reason =
        lock.reason.as_deref().map(|reason| format!(": {}", shorten(reason.trim_end_matches('.'), 200)));
    let message = format!(
        "{file} is locked against {} after a review{}. Another agent must make the revision. Say so in your \
        reply, and go on with other files.",
        lock.agent,
        reason.unwrap_or_default()
    );
    Finding::new(LOCKED, message)
}

fn doubt(lock: &Lock, what: &str) -> Finding {
    let message = format!(
        "`{}` may change {}, which is locked against {} after a review. Name each file that you change.",
        shorten(what, 120),
        lock.path(),
        lock.agent
    );
    Finding::new(CANNOT_TELL, message)
}
