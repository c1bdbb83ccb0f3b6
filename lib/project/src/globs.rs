//! Lists of globs as users write them in `guardrails.toml`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Class, Project, files, paths};

/// Globs are relative to the project root, unless they start with `/` or `~/`. One without a slash
/// matches that file name anywhere, and one that names a folder covers what is in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Globs(Vec<String>);

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(globs: Vec<String>) -> Result<Self, String> {
        for glob in &globs {
            if glob.starts_with('!') {
                return Err(format!("`{glob}`: a glob cannot be negated"));
            }
            fast_glob::validate(glob).map_err(|error| format!("`{glob}` is not a glob: {error}"))?;
        }
        Ok(Self(globs))
    }
}

impl Globs {
    /// For built-in globs, which need no check.
    pub fn of(globs: &[&str]) -> Self {
        Self(globs.iter().map(|&glob| glob.into()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn matches(&self, project: &Project, path: &Path) -> bool {
        self.find(project, path).is_some()
    }

    /// The first glob that matches a resolved path.
    pub fn find(&self, project: &Project, path: &Path) -> Option<&str> {
        if self.is_empty() {
            return None;
        }
        let relative = project.relative(path);
        let same = |glob: &str, text: &str| same(project, glob, text);
        let covers = |glob: &str, path: &Path| {
            let (glob, path) = (glob.trim_end_matches('/'), paths::slashed(path));
            // `src/*` means the files directly in `src`, so only a folder named outright covers its content.
            same(glob, &path) || (!glob.ends_with('*') && same(&format!("{glob}/**"), &path))
        };
        self.iter().find(|glob| {
            let below_home = || Some((glob.strip_prefix("~/")?, path.strip_prefix(project.home()?).ok()?));
            (!glob.contains('/') && same(glob, paths::file_name(path)))
                || (glob.starts_with('/') && covers(glob, path))
                || below_home().is_some_and(|(glob, path)| covers(glob, path))
                || relative.is_some_and(|path| covers(unanchored(glob), path))
        })
    }

    /// The first glob that matches whatever is in `folder`.
    pub fn find_for_all_in(&self, project: &Project, folder: &Path) -> Option<&str> {
        // Only a wildcard matches these names.
        self.find(project, &folder.join("\u{1}/\u{1}"))
    }

    /// Whether a glob could match something in `folder`, going by the names before its first wildcard.
    /// One that opens with a wildcard is not followed into build output or vendored trees.
    pub fn reach_into(&self, project: &Project, folder: &Path) -> bool {
        let relative = project.relative(folder);
        let agrees = |glob: &str, path: &Path| {
            let fixed =
                glob.split('/').filter(|name| !name.is_empty()).take_while(|name| !name.contains(['*', '{']));
            fixed
                .zip(paths::names(path).filter(|name| *name != "/"))
                .all(|(glob, name)| same(project, glob, name))
        };
        self.iter().any(|glob| match (glob.strip_prefix("~/"), project.home()) {
            (Some(glob), Some(home)) => {
                folder.strip_prefix(home).map_or(home.starts_with(folder), |it| agrees(glob, it))
            }
            _ if glob.starts_with('/') && agrees(glob, folder) => true,
            _ => relative.map_or(project.root().starts_with(folder), |path| {
                let is_anywhere = !glob.contains('/') || glob.starts_with('*');
                (is_anywhere && project.class(folder) == Class::Ordinary)
                    || (!glob.starts_with('*') && agrees(unanchored(glob), path))
            }),
        })
    }

    /// A file in `folder` that a glob matches, were the folder to hold what `like` holds now.
    pub fn file_in(&self, project: &Project, folder: &Path, like: &Path) -> Option<PathBuf> {
        let enters = |folder: &Path| !folder.ends_with(".git") && self.reach_into(project, folder);
        files::first_in(folder, like, &enters, &|file| self.matches(project, file))
    }
}

impl Project {
    /// The globs that match no file of the project, for doctor. It walks the tree, so it is not for hooks.
    /// Globs for places outside the project are not judged, nor is any in a tree too large to walk.
    pub fn unmatched<'g>(&self, globs: &'g Globs) -> Vec<&'g str> {
        const MOST_ENTRIES: usize = 200_000;
        let inside = globs.iter().filter(|glob| !glob.starts_with(['/', '~']));
        let mut left: Vec<_> = inside.map(|glob| (glob, Globs::of(&[glob]))).collect();
        let (mut folders, mut entries) = (VecDeque::from([self.root().to_path_buf()]), 0);
        while let Some(folder) = folders.pop_front().filter(|_| !left.is_empty()) {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = entry.path();
                left.retain(|(_, glob)| !glob.matches(self, &path));
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) && entry.file_name() != ".git" {
                    folders.push_back(path);
                }
                entries += 1;
            }
            if entries > MOST_ENTRIES {
                return Vec::new();
            }
        }
        left.into_iter().map(|(glob, _)| glob).collect()
    }
}

fn unanchored(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_start_matches('/')
}

fn same(project: &Project, glob: &str, text: &str) -> bool {
    // Linux can ignore case too, as on a Windows drive. The disk is asked only when case decides.
    let folds_case =
        || paths::FOLDS_CASE || [".GIT", "GUARDRAILS.TOML"].iter().any(|it| project.root().join(it).exists());
    fast_glob::glob_match(glob, text)
        || (fast_glob::glob_match(glob.to_lowercase(), text.to_lowercase()) && folds_case())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn globs_match_as_documented() {
        let project = Project::at(Path::new("/srv/shop"));
        for (glob, path, matches) in [
            ("MEMORY.md", "/elsewhere/memory/MEMORY.md", true),
            ("src/**", "/srv/shop/src/a/b.ts", true),
            ("src/**", "/srv/other/src/b.ts", false),
            ("src/*", "/srv/shop/src/a/b.ts", false),
            ("./db/migrations/", "/srv/shop/db/migrations/1.sql", true),
            ("db", "/srv/shop/db-old/1.sql", false),
            ("**/*.ps1", "/srv/shop/Copy.ps1", true),
            ("/opt/data/**", "/opt/data/a", true),
        ] {
            assert_eq!(Globs::of(&[glob]).matches(&project, Path::new(path)), matches, "{glob} {path}");
        }
        assert!(Globs::try_from(vec!["src/{a,b".to_string()]).is_err());
    }

    #[test]
    fn globs_that_match_no_file_are_listed() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("src/deep")).unwrap();
        std::fs::write(folder.path().join("src/deep/a.ts"), "").unwrap();
        let globs = Globs::of(&["src/**/*.ts", "scr/**", "a.ts", "*.py", "~/notes/**"]);
        assert_eq!(Project::at(folder.path()).unmatched(&globs), ["scr/**", "*.py"]);
    }
}
