//! The `[lint-on-edit]` table, applied to files.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use project::{Class, Project, files};
use serde::Deserialize;

use crate::rule::{Rule, Violation};

/// As much as git looks at to tell a binary file.
const SNIFFED_BYTES: u64 = 8000;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(default, rename = "rule")]
    pub rules: Vec<Rule>,
}

impl Config {
    fn rules_for(&self, project: &Project, path: &Path) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| rule.covers(project, path))
    }

    /// Changes with the rules.
    pub fn digest(&self) -> u64 {
        project::digest(format!("{:?}", self.rules).as_bytes())
    }

    pub fn covers(&self, project: &Project, path: &Path) -> bool {
        self.rules_for(project, path).next().is_some()
    }

    /// The covered files in a folder, less those that are ignored, built, vendored or another checkout's.
    pub fn files_in(&self, project: &Project, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let root = project.root_of(folder).unwrap_or(folder).to_owned();
        let is_own = move |folder: &Path| {
            let class = Class::below_root(folder.strip_prefix(&root).unwrap_or(folder));
            !matches!(class, Class::BuildOutput | Class::Vendored)
                && !folder.ends_with(".git")
                && !folder.join(".git").exists()
        };
        let mut walk = WalkBuilder::new(folder);
        walk.hidden(false).require_git(false).sort_by_file_name(Ord::cmp);
        walk.filter_entry(move |entry| {
            !entry.file_type().is_some_and(|kind| kind.is_dir()) || is_own(entry.path())
        });
        let files =
            walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files.map(ignore::DirEntry::into_path).filter(move |path| self.covers(project, path))
    }

    /// A file that is binary, or not there, has none.
    pub fn violations(&self, project: &Project, path: &Path) -> Result<Vec<Violation>> {
        let mut start = Vec::new();
        let _ = files::open(path).and_then(|file| file.take(SNIFFED_BYTES).read_to_end(&mut start));
        if path.is_dir() || encoding_rs::UTF_8.decode(&start).0.contains('\0') {
            return Ok(Vec::new());
        }
        let bytes = files::read(path).with_context(|| format!("cannot read {}", project.show(path)))?;
        bytes.map_or(Ok(Vec::new()), |bytes| self.violations_in(project, path, &bytes))
    }

    pub fn violations_in(&self, project: &Project, path: &Path, bytes: &[u8]) -> Result<Vec<Violation>> {
        let (text, mut found) = (encoding_rs::UTF_8.decode(bytes).0, Vec::new());
        for rule in self.rules_for(project, path) {
            found.append(&mut rule.violations(&text)?);
        }
        found.sort();
        found.dedup();
        Ok(found)
    }
}
