//! Pushes committed work from a background process, and keeps what went wrong for the next event.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use git::{Git, Promotion};
use project::{Project, State, Store};

use crate::news;
use crate::repository::{Repository, in_one_line};

/// Long enough for a pre-push hook that runs tests.
const PUSH_LIMIT: Duration = Duration::from_secs(600);

/// Starts `session-sync push`. It holds none of the hook's streams, so the host does not wait for it.
pub fn start_in_background(project: &Project) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("push").current_dir(project.root());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .context("cannot start the push")?;
    Ok(())
}

/// Returns the failures, having kept the new ones for [`take_failures`].
pub fn push_all(project: &Project, repositories: &[Repository]) -> Result<Vec<String>> {
    let mut failures = Vec::new();
    for repository in repositories.iter().filter(|repository| repository.ensure_present().is_ok()) {
        // Holding this store's lock also keeps two stops from pushing at once.
        let failure = repository.store("last-push")?.update(|last: &mut Option<String>| {
            let failure = push(project, repository)
                .err()
                .map(|error| format!("{} was not pushed: {}.", repository.name, in_one_line(&error)));
            // An afternoon offline is worth one message, not one a turn.
            let is_new = std::mem::replace(last, failure.clone()) != failure;
            failure.map(|failure| (failure, is_new))
        })?;
        if let Some((failure, is_new)) = failure {
            if is_new {
                unreported(project)?.update(|kept: &mut Vec<String>| kept.push(failure.clone()))?;
            }
            failures.push(failure);
        }
    }
    Ok(failures)
}

pub fn take_failures(project: &Project) -> Result<Vec<String>> {
    let store = unreported(project)?;
    if !store.path().exists() {
        return Ok(Vec::new());
    }
    let _held = store.lock()?;
    Ok(store.take()?.unwrap_or_default())
}

fn unreported(project: &Project) -> Result<Store> {
    Ok(State::locate()?.project(project, "session-sync.failures"))
}

fn push(project: &Project, repository: &Repository) -> Result<()> {
    let Some(branch) = repository.branch()? else { return Ok(()) };
    news::mark_seen(repository, &branch.name, &branch.commit)?;
    let Some(upstream) = branch.upstream.filter(|upstream| upstream.takes_pushes) else { return Ok(()) };
    if repository.git().id_of(&upstream.tracking)?.is_none()
        || repository.count(&upstream.tracking, &branch.commit)? == 0
    {
        return Ok(());
    }
    for promotion in
        [Promotion::of(project)?, Promotion::of(&Project::at(&repository.path))?].iter().flatten()
    {
        ensure!(!promotion.is_target(&upstream.branch), "only promote-gate moves {}", upstream.name());
    }
    let git = Git::unattended(&repository.path, PUSH_LIMIT);
    // A push would bring back a branch that was deleted when its pull request was merged.
    let listed = git.run(&["ls-remote", "--", &upstream.remote, &upstream.branch])?;
    ensure!(!listed.is_empty(), "{} no longer exists", upstream.name());
    let refspec = format!("{}:{}", branch.commit, upstream.branch);
    git.run(&[
        "push",
        "--quiet",
        "--no-follow-tags",
        "--recurse-submodules=no",
        "--",
        &upstream.remote,
        &refspec,
    ])?;
    Ok(())
}
