//! Patches: the `apply_patch` format, and unified diffs.

use std::path::{Path, PathBuf};

use hook::Replacement;

use crate::ledger::Ledger;
use crate::result::Recipe;

/// One file's part of a patch. With no `from` it is added, and with no `to` it is deleted.
#[derive(Debug, Default)]
struct FilePatch {
    from: Option<PathBuf>,
    to: Option<PathBuf>,
    hunks: Vec<Replacement>,
}

impl Ledger<'_> {
    /// Paths start from `folder`. A diff's lose their first `strip` names, or by default all but the last.
    pub fn patch(&mut self, text: &str, folder: &Path, strip: Option<usize>) {
        for FilePatch { from, to, hunks } in parse(text, strip) {
            match (from.map(|from| folder.join(from)), to.map(|to| folder.join(to))) {
                (Some(from), None) => self.remove(&from),
                (None, Some(to)) => self.write(&to, |_| {
                    Recipe::text(&hunks.into_iter().map(|hunk| hunk.new).collect::<String>())
                }),
                (Some(from), Some(to)) => {
                    if from != to {
                        self.transfer(&from, &to, true);
                    }
                    if !hunks.is_empty() || from == to {
                        self.write(&to, |old| old.edited(hunks));
                    }
                }
                (None, None) => {}
            }
        }
    }
}

fn parse(text: &str, strip: Option<usize>) -> Vec<FilePatch> {
    let is_diff = !text.lines().any(|line| line.trim_start().starts_with("*** Begin Patch"));
    let (mut files, mut lines) = (Vec::<FilePatch>::new(), text.lines().peekable());
    while let Some(line) = lines.next() {
        let header = |name: &str| {
            line.trim().strip_prefix("*** ")?.strip_prefix(name).map(|path| PathBuf::from(path.trim()))
        };
        let file = |from, to| FilePatch { from, to, hunks: Vec::new() };
        if let Some(path) = header("Add File:") {
            files.push(file(None, Some(path)));
        } else if let Some(path) = header("Delete File:") {
            files.push(file(Some(path), None));
        } else if let Some(path) = header("Update File:") {
            files.push(file(Some(path.clone()), Some(path)));
        } else if let (Some(path), Some(last)) = (header("Move to:"), files.last_mut()) {
            last.to = Some(path);
        } else if let Some(old) = line.strip_prefix("rename from ")
            && let Some(new) = lines.next_if(|next| next.starts_with("rename to "))
        {
            files.push(file(Some(old.into()), new.strip_prefix("rename to ").map(PathBuf::from)));
        } else if let Some(old) = line.strip_prefix("--- ").filter(|_| is_diff)
            && let Some(new) = lines.next_if(|next| next.starts_with("+++ "))
        {
            // Differing names here are `a.orig` and `a`. A real rename has its own lines above.
            let (old, new) = (diff_path(old, strip), diff_path(&new[4..], strip));
            files.push(file(old.map(|old| new.clone().unwrap_or(old)), new));
        } else if let Some(last) = files.last_mut() {
            add_line(&mut last.hunks, line);
        }
    }
    files
}

fn add_line(hunks: &mut Vec<Replacement>, line: &str) {
    let (mark, text) = line.split_at_checked(1).unwrap_or((if line.is_empty() { " " } else { "" }, ""));
    let is_content = matches!(mark, " " | "-" | "+");
    if line.starts_with("@@") || (is_content && hunks.is_empty()) {
        hunks.push(Replacement { old: String::new(), new: String::new(), all: false });
    }
    if let Some(hunk) = hunks.last_mut().filter(|_| is_content) {
        for (side, other_mark) in [(&mut hunk.old, "+"), (&mut hunk.new, "-")] {
            if mark != other_mark {
                side.extend([text, "\n"]);
            }
        }
    }
}

fn diff_path(header: &str, strip: Option<usize>) -> Option<PathBuf> {
    let path = header.split('\t').next()?.trim().trim_matches('"');
    let stripped = path.splitn(strip.map_or(usize::MAX, |count| count.saturating_add(1)), '/').last()?;
    (path != "/dev/null").then(|| stripped.into())
}
