//! Matches a shell pattern against the disk, within a budget.

use std::fs;
use std::path::{Path, PathBuf};

use project::{Class, Project, paths};
use shell::Word;

/// Looking at this many entries takes a few milliseconds. Past it, the answer is "cannot tell".
const MOST_ENTRIES: usize = 10_000;

pub struct Walk<'p> {
    project: &'p Project,
    entries_left: usize,
}

impl<'p> Walk<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self { project, entries_left: MOST_ENTRIES }
    }

    /// The paths that an absolute `pattern` matches, sorted. `None` if the budget ran out.
    pub fn matches(&mut self, pattern: &Word) -> Option<Vec<PathBuf>> {
        let (mut found, mut sees_hidden) = (vec![PathBuf::new()], false);
        for part in pattern.text().split_inclusive('/') {
            let (name, mut next) = (part.trim_end_matches('/'), Vec::new());
            for folder in &found {
                if name == "**" {
                    sees_hidden = true;
                    self.folders_below(folder, &mut next)?;
                } else if name.contains(['*', '?', '[', '\\']) {
                    let entries = self.entries(folder)?.into_iter().map(|(path, _)| path);
                    next.extend(entries.filter(|path| is_match(name, paths::file_name(path), sees_hidden)));
                } else {
                    next.push(folder.join(part));
                }
            }
            found = next;
        }
        let wants_folders = pattern.text().ends_with('/');
        found.retain(|path| if wants_folders { path.is_dir() } else { path.symlink_metadata().is_ok() });
        found.sort();
        Some(found)
    }

    /// `top` and the folders in it, less git's own and those that hold nobody's work.
    fn folders_below(&mut self, top: &Path, found: &mut Vec<PathBuf>) -> Option<()> {
        let resolved = paths::resolve(top);
        let start = self.project.relative(&resolved).unwrap_or(Path::new("src"));
        let is_derived = |path: &Path| {
            let class = path.strip_prefix(top).map(|below| Class::below_root(&start.join(below)));
            class != Ok(Class::below_root(start))
        };
        let mut pending = vec![top.to_path_buf()];
        while let Some(folder) = pending.pop() {
            let folders =
                self.entries(&folder)?.into_iter().filter_map(|(path, is_folder)| is_folder.then_some(path));
            pending.extend(folders.filter(|path| !path.ends_with(".git") && !is_derived(path)));
            found.push(folder);
        }
        Some(())
    }

    fn entries(&mut self, folder: &Path) -> Option<Vec<(PathBuf, bool)>> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(self.entries_left);
        let entries: Vec<_> =
            entries.map(|entry| (entry.path(), entry.file_type().is_ok_and(|it| it.is_dir()))).collect();
        self.entries_left = self.entries_left.saturating_sub(entries.len());
        (self.entries_left > 0).then_some(entries)
    }
}

/// A shell's wildcard skips names that open with a dot. `find`, which `**` stands for, does not.
fn is_match(pattern: &str, name: &str, sees_hidden: bool) -> bool {
    let is_visible = sees_hidden || pattern.starts_with('.') || !name.starts_with('.');
    // The library takes a leading `!` for negation.
    is_visible && fast_glob::glob_match(format!("/{pattern}"), format!("/{name}"))
}
