//! The files in which hosts look for rules.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Rule;
use crate::install::rewrite::{self, Rewrite};

const FILES: [&str; 3] = ["CLAUDE.md", "AGENTS.md", "GEMINI.md"];

pub struct RulesFile {
    pub name: String,
    pub path: PathBuf,
    pub text: String,
    /// It is in a folder where a host reads one rule a file, as the installer writes them.
    pub is_one_rule: bool,
}

impl RulesFile {
    /// Every file that may hold `rule`, whether it exists or not.
    pub fn all_for(rule: Rule, root: &Path, chosen: Option<&Path>) -> Result<Vec<Self>> {
        if let Some(name) = chosen {
            return Ok(vec![Self::read(root, name, false)?]);
        }
        let folders = hook::hosts::ALL.iter().filter_map(|host| host.facts().rules_folder);
        let own = folders.map(|folder| Self::read(root, format!("{folder}/{}.md", rule.name).as_ref(), true));
        FILES.iter().map(|name| Self::read(root, name.as_ref(), false)).chain(own).collect()
    }

    fn read(root: &Path, name: &Path, is_one_rule: bool) -> Result<Self> {
        let (path, name) = (root.join(name), name.display().to_string());
        let text = rewrite::read(&path).with_context(|| format!("cannot read {name}"))?.unwrap_or_default();
        Ok(Self { name, path, text, is_one_rule })
    }

    /// An emptied file goes, unless a link may lead to it: `CLAUDE.md` is often a link to `AGENTS.md`.
    pub fn save(&self, text: String) -> Result<()> {
        let is_linked = FILES.iter().any(|name| self.path.with_file_name(name).is_symlink());
        let rewrite = Rewrite::new(&self.path, (is_linked || !text.is_empty()).then_some(text))?;
        rewrite.stage()?.commit(self.path.parent().unwrap_or(&self.path))
    }
}
