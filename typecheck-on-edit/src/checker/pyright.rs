//! The files that pyright's configuration has it check. Its server checks whatever is opened.

use std::path::{Path, PathBuf};

use project::{files, paths};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scope {
    #[serde(skip)]
    root: PathBuf,
    include: Vec<String>,
    exclude: Vec<String>,
}

#[derive(Deserialize)]
struct Pyproject {
    tool: Tools,
}

#[derive(Deserialize)]
struct Tools {
    #[serde(alias = "basedpyright")]
    pyright: Scope,
}

impl Scope {
    /// Without a readable configuration, every file is in scope.
    pub fn of(root: &Path) -> Self {
        let read = |name| files::read_text(&root.join(name)).ok().flatten();
        let scope = match read("pyrightconfig.json") {
            Some(json) => jsonc_parser::parse_to_serde_value(&json, &Default::default()).ok(),
            None => read("pyproject.toml")
                .and_then(|text| Some(toml::from_str::<Pyproject>(&text).ok()?.tool.pyright)),
        };
        Self { root: root.into(), ..scope.unwrap_or_default() }
    }

    pub fn holds(&self, file: &Path) -> bool {
        let relative = paths::slashed(file.strip_prefix(&self.root).unwrap_or(file));
        let covers = |glob: &String| match glob.trim_start_matches("./").trim_end_matches('/') {
            "" | "." => true,
            glob => {
                fast_glob::glob_match(glob, &relative)
                    || fast_glob::glob_match(format!("{glob}/**"), &relative)
            }
        };
        (self.include.is_empty() || self.include.iter().any(covers)) && !self.exclude.iter().any(covers)
    }
}
