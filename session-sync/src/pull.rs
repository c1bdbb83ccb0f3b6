//! Fast-forwards a branch to its upstream, or leaves it as it is.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use git::Pending;

use crate::repository::{Branch, Repository};

/// The session waits for this.
const FETCH_LIMIT: Duration = Duration::from_secs(4);

/// A branch whose upstream, if it has one, is being fetched.
pub struct Fetching {
    pub branch: Branch,
    pub fetch: Option<Pending>,
}

/// `None` before the branch's first commit.
pub fn start(repository: &Repository) -> Result<Option<Fetching>> {
    let Some(branch) = repository.branch()? else { return Ok(None) };
    let only_this =
        ["fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--"];
    let fetch = branch.upstream.as_ref().map(|upstream| {
        repository.git().start(&[&only_this[..], &[&upstream.remote, &upstream.branch]].concat(), FETCH_LIMIT)
    });
    Ok(Some(Fetching { fetch: fetch.transpose()?, branch }))
}

/// Returns the commit that the branch is at afterwards.
pub fn finish(repository: &Repository, branch: &Branch, fetch: Option<Pending>) -> Result<String> {
    let Some((upstream, fetch)) = branch.upstream.as_ref().zip(fetch) else {
        return Ok(branch.commit.clone());
    };
    fetch.finish().with_context(|| format!("cannot fetch {}", upstream.name()))?;

    let git = repository.git();
    let latest = git.run(&["rev-parse", "--verify", &upstream.tracking])?;
    let behind = repository.count(&branch.commit, &latest)?;
    if behind == 0 {
        return Ok(branch.commit.clone());
    }
    let ahead = repository.count(&latest, &branch.commit)?;
    ensure!(ahead == 0, "it has diverged from {} ({ahead} ahead, {behind} behind)", upstream.name());
    // The user's settings must not turn this into a stash or a squash; an ignored `.env` is not git's to replace.
    git.run(&[
        "merge",
        "--quiet",
        "--ff-only",
        "--no-autostash",
        "--no-squash",
        "--no-overwrite-ignore",
        &latest,
    ])?;
    Ok(latest)
}
