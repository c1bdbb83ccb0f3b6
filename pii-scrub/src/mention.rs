//! `@file` in a prompt. The host attaches that file as it is, with no tool call whose output could be
//! masked, so the only way to keep it from the model is to stop the prompt.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use hook::{Context, Finding, Guard, Verdict, list_of};
use project::files;

use crate::skip::is_skipped;
use crate::{ATTACHED, PiiScrub};

pub fn judge(context: &Context, prompt: &str) -> Result<Verdict> {
    let project = &context.project;
    let locate = |name: &str| match (name.strip_prefix("~/"), project.home()) {
        (Some(below), Some(home)) => home.join(below),
        _ => context.event.cwd.join(name),
    };
    let attached: Vec<(PathBuf, Range<usize>)> = mentions(prompt)
        .map(|(name, lines)| (locate(name), lines))
        .filter(|(path, _)| path.is_file())
        .collect();
    if attached.is_empty() || std::env::var("CLAUDE_CODE_DISABLE_ATTACHMENTS").is_ok_and(|set| set == "1") {
        return Ok(Verdict::Pass);
    }
    let config = PiiScrub::config(project)?;
    let leaks = attached.iter().filter(|(path, lines)| {
        // What cannot be read, or is no text, is not attached as text either.
        let bytes = files::read(path).ok().flatten().filter(|bytes| !bytes.contains(&0)).unwrap_or_default();
        let shown: Vec<_> =
            bytes.split_inclusive(|&byte| byte == b'\n').take(lines.end).skip(lines.start).collect();
        !is_skipped(path, project, &config) && !scrub::find(&shown.concat(), &config).is_empty()
    });
    let names: Vec<_> = leaks.map(|(path, _)| project.show(path)).collect();
    if names.is_empty() {
        return Ok(Verdict::Pass);
    }
    let message = format!(
        "With @, the addresses or secrets in {} would reach the model unmasked. Send the prompt again without \
        the @: the agent then reads a masked copy.",
        list_of(names)
    );
    Ok(Verdict::Deny(Finding::new(ATTACHED, message)))
}

/// Each `@name`, `@"a name"` or `@name#L10-20`, with the lines that it asks for, counted from zero.
fn mentions(prompt: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    prompt.match_indices('@').filter_map(|(at, _)| {
        if prompt[..at].ends_with(|c: char| !c.is_whitespace()) {
            return None;
        }
        let rest = &prompt[at + 1..];
        let mention = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next()?,
            None => rest.split(char::is_whitespace).next()?.trim_end_matches(|c: char| !c.is_alphanumeric()),
        };
        let (name, anchor) = mention.split_once('#').unwrap_or((mention, ""));
        Some((name, lines(anchor).unwrap_or(0..usize::MAX)))
    })
}

fn lines(anchor: &str) -> Option<Range<usize>> {
    let (first, last) = anchor.strip_prefix('L')?.split_once('-')?;
    Some(first.parse::<usize>().ok()?.saturating_sub(1)..last.parse().ok()?)
}
