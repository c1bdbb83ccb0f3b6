//! Which files a check could say anything about.

use std::path::Path;

use changes::Changes;
use project::{Class, Project, lists, paths};

use crate::ledger::Entry;
use crate::names::name_parts;

const NOT_SOURCE: &str = "md mdx markdown rst adoc txt org pdf docx log out err tmp bak orig patch diff pid csv \
    png jpg jpeg gif webp ico svg zip gz tgz example sample db sqlite sqlite3 sqlite-shm sqlite-wal exe o a so";
const SETTINGS_OF_TOOLS: &str = ".git .gitignore .gitattributes .gitkeep .editorconfig .mailmap .vscode .idea \
    .claude .codex .gemini .cursor .agents .clinerules .vibe .opencode .windsurf guardrails.toml";
/// The first word in the name of a file or folder, at the top of the project, that is made to try something.
const SCRATCH: &str = "tmp temp scratch repro reproduce reproduction";

/// The name of a resolved path, if it is code or configuration of the project.
pub fn name_of(project: &Project, path: &Path) -> Option<String> {
    if is_prose(path) {
        return None;
    }
    let relative = project.relative(path)?;
    let is_aside = paths::names(relative).any(|name| lists(SETTINGS_OF_TOOLS, name))
        || paths::names(relative).flat_map(name_parts).next().is_none_or(|word| lists(SCRATCH, &word));
    (!is_aside && project.class(path) == Class::Ordinary).then(|| paths::slashed(relative))
}

fn is_prose(path: &Path) -> bool {
    let name = paths::file_name(path);
    let is_build_input = name == "CMakeLists.txt" || name.starts_with("requirements");
    let is_notice = lists("README LICENSE LICENCE NOTICE CHANGELOG AUTHORS CODEOWNERS COPYING TODO", name);
    is_notice || (lists(NOT_SOURCE, &paths::extension(path).to_ascii_lowercase()) && !is_build_input)
}

/// Each with the last command that touches it. Formatting changes no behaviour, so it is left out.
pub fn changed_by(project: &Project, changes: &Changes) -> Vec<(Option<usize>, Entry)> {
    let named =
        changes.files.iter().map(|file| (file.commands.last().copied(), file.kind, file.path.as_path()));
    let patterns = changes.unresolved.iter().filter(|files| files.within.is_some());
    let patterns = patterns.map(|files| (files.command, files.kind, Path::new(files.target.text())));
    let entries = named.chain(patterns).filter_map(|(at, kind, path)| match kind {
        changes::Kind::Write => Some((at, Entry::Changed(name_of(project, path)?))),
        // A lone name without an extension is most often a binary or a folder made to try something.
        changes::Kind::Remove => {
            Some((at, Entry::Deleted(name_of(project, path).filter(|name| name.contains(['.', '/']))?)))
        }
        changes::Kind::Format | changes::Kind::Touch => None,
    });
    entries.collect()
}
