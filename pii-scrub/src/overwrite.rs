//! Refuses to write a mask where the real value belongs. The agent has only ever seen the mask, so it
//! writes it back in good faith, and the value is lost.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use changes::{After, FileChange};
use hook::{Context, Finding, Guard, Tool, Verdict};
use project::paths;
use scrub::MASK_END;

use crate::config::Config;
use crate::{MASK_WRITTEN, PiiScrub};

/// No agent writes a larger draft by hand, and reading one on every `cp` would be slow.
const LARGEST_DRAFT: u64 = 1 << 20;

pub fn judge(context: &Context, tool: &Tool) -> Result<Verdict> {
    let has_mask = match tool {
        Tool::Shell { command: text, .. }
        | Tool::Write { content: text, .. }
        | Tool::Notebook { source: text, .. }
        | Tool::Patch { text } => text.contains(MASK_END),
        Tool::Edit { replacements, .. } => replacements.iter().any(|it| it.new.contains(MASK_END)),
        _ => false,
    };
    let may_move_draft =
        matches!(tool, Tool::Shell { command, .. } if command.contains("mv ") || command.contains("cp "));
    if !has_mask && !may_move_draft {
        return Ok(Verdict::Pass);
    }
    let changes = changes::of(context.event, &context.project)?;
    let is_small = |path: &Path| path.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_DRAFT);
    let is_draft =
        |change: &FileChange| change.source.as_deref().is_some_and(is_small) && is_small(&change.path);
    for change in changes.writes().filter(|change| has_mask || is_draft(change)) {
        // The built-in shapes still deserve protection while the config is broken.
        let config = PiiScrub::config(&context.project).unwrap_or_default();
        if config.skip.matches(&context.project, &change.path) {
            context.exempt("a skipped file");
        } else if let Some(harm) = harm(change, has_mask, &config)? {
            return Ok(Verdict::Deny(refusal(&context.project.show(&change.path), harm)));
        }
    }
    Ok(Verdict::Pass)
}

enum Harm {
    Replaces,
    /// A mask copied from elsewhere would become a setting's value.
    Copies,
}

fn harm(change: &FileChange, call_has_mask: bool, config: &Config) -> Result<Option<Harm>> {
    let before = change.on_disk()?.unwrap_or_default();
    let after = match change.after() {
        After::Text(after) => after,
        After::Unknown if call_has_mask && !values(&before, config).is_empty() => {
            return Ok(Some(Harm::Replaces));
        }
        _ => return Ok(None),
    };
    if after.matches(MASK_END).count() <= before.matches(MASK_END).count() {
        return Ok(None);
    }
    let (had, has) = (values(&before, config), values(&after, config));
    let kept: HashSet<_> = has.iter().collect();
    Ok(if has.len() < had.len() || had.iter().any(|value| !kept.contains(value)) {
        Some(Harm::Replaces)
    } else {
        (holds_settings(&change.path) && masked_settings(&after) > masked_settings(&before))
            .then_some(Harm::Copies)
    })
}

fn values<'t>(text: &'t str, config: &Config) -> Vec<&'t [u8]> {
    scrub::find(text.as_bytes(), config).into_iter().map(|finding| &text.as_bytes()[finding.span]).collect()
}

fn holds_settings(path: &Path) -> bool {
    let name = paths::file_name(path);
    let is_settings = name.starts_with(".env")
        || matches!(name, ".npmrc" | ".pypirc" | ".gitconfig" | "credentials")
        || ["env", "yml", "yaml", "toml", "json", "ini", "conf", "cfg", "properties", "tfvars"]
            .contains(&paths::extension(path));
    is_settings && ![".example", ".sample", ".template"].iter().any(|mark| name.contains(mark))
}

/// How many masks stand in a value, as in `KEY=MASK`, `"key": "MASK"` or `user:MASK@host`.
fn masked_settings(text: &str) -> usize {
    let is_value =
        |start: usize| text[..start].trim_end_matches([' ', '\t', '"', '\'']).ends_with([':', '=']);
    scrub::masks(text.as_bytes()).filter(|mask| is_value(mask.start)).count()
}

fn refusal(file: &str, harm: Harm) -> Finding {
    let message = match harm {
        Harm::Replaces => format!(
            "This would put a mask in {file} where the real value is, and the value would be lost. Masks exist \
            only in what you are shown. Make narrow edits whose old and new text both leave the masked value \
            out, rather than writing the whole file."
        ),
        Harm::Copies => format!(
            "This would set a value in {file} to a mask, which stands for a value that you were not shown. Copy \
            the real one with a shell command, as in `grep ^NAME= source >> target`, or ask the user to fill it in."
        ),
    };
    Finding::new(MASK_WRITTEN, message)
}
