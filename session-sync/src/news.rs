//! What happened on a branch since the last agent session on it.

use std::collections::BTreeMap;

use anyhow::Result;
use hook::shorten;

use crate::repository::Repository;

const COMMITS_SHOWN: usize = 10;
const NOTE_LINES_SHOWN: usize = 30;
const LINE_LENGTH: usize = 160;

/// Records that the agent knows `branch` up to `commit`, and returns how far it knew it before.
pub fn mark_seen(repository: &Repository, branch: &str, commit: &str) -> Result<Option<String>> {
    let store = repository.store("seen")?;
    store.update(|seen: &mut BTreeMap<String, String>| seen.insert(branch.into(), commit.into()))
}

pub fn between(repository: &Repository, seen: &str, now: &str, notes: &[String]) -> Result<Option<String>> {
    let log = repository.git().commits(Some(seen), now)?;
    if log.is_empty() {
        return Ok(None);
    }
    let mut news = format!("{} has new commits since your last session here:", repository.name);
    news += &excerpt(log.lines(), COMMITS_SHOWN);
    let changes = note_changes(repository, seen, now, notes)?;
    if !changes.is_empty() {
        news += "\nChanges to the handoff notes, as others wrote them:";
        news += &excerpt(changes.iter().map(String::as_str), NOTE_LINES_SHOWN);
    }
    Ok(Some(news))
}

/// Each changed note's name, then its added and removed lines.
fn note_changes(repository: &Repository, seen: &str, now: &str, notes: &[String]) -> Result<Vec<String>> {
    let anywhere = |glob: &str| if glob.contains('/') { "" } else { "**/" };
    let pathspecs: Vec<_> = notes.iter().map(|glob| format!(":(glob){}{glob}", anywhere(glob))).collect();
    let mut arguments = vec!["-c", "core.quotePath=false", "diff-tree", "-r", "-U0", "--no-prefix"];
    arguments.extend(["--output-indicator-new=>", "--output-indicator-old=<", seen, now, "--"]);
    arguments.extend(pathspecs.iter().map(String::as_str));
    let diff = repository.git().run(&arguments)?;
    let lines = diff.lines().filter_map(|line| match line.split_at_checked(1)? {
        (_, text) if text.trim().is_empty() => None,
        (">", added) => Some(format!("  + {added}")),
        ("<", removed) => Some(format!("  - {removed}")),
        // The header names the file twice.
        _ => {
            line.strip_prefix("diff --git ").and_then(|names| names.get(..names.len() / 2)).map(String::from)
        }
    });
    Ok(lines.collect())
}

fn excerpt<'a>(mut lines: impl Iterator<Item = &'a str>, most: usize) -> String {
    let mut text: String =
        lines.by_ref().take(most).map(|line| format!("\n  {}", shorten(line, LINE_LENGTH))).collect();
    if let more @ 1.. = lines.count() {
        text += &format!("\n  and {more} more");
    }
    text
}
