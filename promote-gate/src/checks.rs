//! The five checks. None of them moves a ref, here or on the remote.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use git::{Git, Promotion};

use crate::remote::{self, Remote, branch_ref};

const LINES_LISTED: usize = 50;

pub fn inside_repository(git: &Git) -> Result<()> {
    let top = git.run(&["rev-parse", "--show-toplevel"]);
    top.map(drop).context("[promote-gate/no-repository] Run this inside the project's work tree")
}

/// Returns the commit to test and promote.
pub fn on_clean_source(git: &Git, promotion: &Promotion) -> Result<String> {
    let source = &promotion.source;
    let head = git.head()?;
    if head != Some(branch_ref(source)) {
        let here = head.as_deref().map_or("a detached HEAD", |name| name.trim_start_matches("refs/heads/"));
        bail!("[promote-gate/wrong-branch] You are on {here}. Switch to {source} first.");
    }
    // Untracked files count: the harness could pass because of a file that production never gets.
    let changes =
        git.run(&["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"])?;
    ensure!(
        changes.is_empty(),
        "[promote-gate/dirty-tree] Commit or stash these first:\n{}",
        listed(&changes)
    );
    git.id_of("HEAD")?.with_context(|| format!("[promote-gate/not-pushed] {source} has no commits yet."))
}

pub fn source_is_pushed(git: &Git, promotion: &Promotion, commit: &str) -> Result<()> {
    let Promotion { source, remote, .. } = promotion;
    let Some(pushed) = read_remote(git, promotion)?.source else {
        bail!("[promote-gate/not-pushed] {remote} has no branch {source}. Push it first.");
    };
    if pushed == commit {
        return Ok(());
    }
    remote::fetch_objects(git, promotion, source)?;
    let unpushed = git.commits(Some(&pushed), commit)?;
    ensure!(
        unpushed.is_empty(),
        "[promote-gate/not-pushed] Push these to {remote} first:\n{}",
        listed(&unpushed)
    );
    let unpulled = git.commits(Some(commit), &pushed)?;
    bail!("[promote-gate/behind] {remote}/{source} has moved on. Pull these first:\n{}", listed(&unpulled))
}

pub fn harness_passes(git: &Git, promotion: &Promotion, root: &Path, commit: &str) -> Result<()> {
    let harness = promotion.harness.as_deref().filter(|line| !line.trim().is_empty()).context(
        "[promote-gate/no-harness] No harness is set. Name one in guardrails.toml:\n\
         [promote-gate]\nharness = \"make test\"",
    )?;
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let status = Command::new(shell).args([flag, harness]).current_dir(root).status();
    let status = status.with_context(|| format!("[promote-gate/harness-failed] Cannot start {shell}"))?;
    ensure!(status.success(), "[promote-gate/harness-failed] `{harness}` ended with {status}.");

    let moved = git.run(&["rev-parse", "HEAD"])? != commit;
    let edits = git.run(&["status", "--porcelain", "--untracked-files=no"])?;
    ensure!(
        !moved && edits.is_empty(),
        "[promote-gate/changed-under-test] HEAD or tracked files changed while the harness ran, \
         so its result is not about the commit to promote.\n{}",
        listed(&edits)
    );
    Ok(())
}

/// Returns the remote as it was judged.
pub fn target_can_fast_forward(git: &Git, promotion: &Promotion, commit: &str) -> Result<Remote> {
    let Promotion { source, target, remote, .. } = promotion;
    let held = read_remote(git, promotion)?;
    if let Some(live) = &held.target {
        remote::fetch_objects(git, promotion, target)?;
        let hot_fixes = git.commits(Some(commit), live)?;
        ensure!(
            hot_fixes.is_empty(),
            "[promote-gate/diverged] {remote}/{target} has commits that {source} lacks; someone may have \
             hot-fixed production:\n{}\nRead them, merge them into {source}, push, and promote again.",
            listed(&hot_fixes)
        );
    }
    Ok(held)
}

pub fn listed(lines: &str) -> String {
    let mut shown: Vec<_> = lines.lines().take(LINES_LISTED).map(|line| format!("  {line}")).collect();
    if let more @ 1.. = lines.lines().count() - shown.len() {
        shown.push(format!("  and {more} more"));
    }
    shown.join("\n")
}

fn read_remote(git: &Git, promotion: &Promotion) -> Result<Remote> {
    Remote::read(git, promotion)
        .with_context(|| format!("[promote-gate/no-remote] Cannot read {}", promotion.remote))
}
