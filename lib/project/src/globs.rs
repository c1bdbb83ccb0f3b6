//! Lists of globs as users write them in `guardrails.toml`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Project, paths};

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
        self.iter().find(|glob| {
            let below_home = || Some((glob.strip_prefix("~/")?, path.strip_prefix(project.home()?).ok()?));
            (!glob.contains('/') && same(glob, paths::file_name(path)))
                || (glob.starts_with('/') && covers(glob, path))
                || below_home().is_some_and(|(glob, path)| covers(glob, path))
                || relative
                    .is_some_and(|path| covers(glob.trim_start_matches("./").trim_start_matches('/'), path))
        })
    }
}

fn covers(glob: &str, path: &Path) -> bool {
    let (glob, path) = (glob.trim_end_matches('/'), paths::slashed(path));
    // `src/*` means the files directly in `src`, so only a folder named outright covers its content.
    same(glob, &path) || (!glob.ends_with('*') && same(&format!("{glob}/**"), &path))
}

fn same(glob: &str, text: &str) -> bool {
    if paths::FOLDS_CASE {
        fast_glob::glob_match(glob.to_lowercase(), text.to_lowercase())
    } else {
        fast_glob::glob_match(glob, text)
    }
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
}
