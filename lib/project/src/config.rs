//! `guardrails.toml`: one table per guard, the user's own file beneath the project's.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::{Project, files, paths};

pub const FILE_NAME: &str = "guardrails.toml";

/// Every guard of the pack, which is also every table that the file may hold.
pub const GUARDS: [&str; 15] = [
    "memory-guard",
    "tdd-guard",
    "edit-guard",
    "typecheck-on-edit",
    "lint-on-edit",
    "done-guard",
    "correction-hook",
    "session-sync",
    "write-guard",
    "review-lockout",
    "ask-limit",
    "pii-scrub",
    "prod-guard",
    "promote-gate",
    "drift-check",
];

/// The user-level file, which need not exist.
pub fn user_file() -> Option<PathBuf> {
    let folder = paths::from_env("XDG_CONFIG_HOME").or_else(|| Some(paths::home()?.join(".config")))?;
    Some(folder.join("guardrails").join(FILE_NAME))
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let word = word.to_ascii_lowercase();
    candidates.into_iter().min_by_key(|candidate| strsim::osa_distance(&word, candidate))
}

impl Project {
    /// A guard's table, or `None` if no file has one. Give `T` `deny_unknown_fields`.
    pub fn config<T: DeserializeOwned>(&self, guard: &str) -> Result<Option<T>> {
        let files = self.config_files()?;
        let (mut merged, mut config) = (DeTable::new(), None);
        // Each layer is checked before the next is laid on it, so an error belongs to the latest file.
        for file in &files {
            let Some(table) = file.parse()?.remove(guard) else { continue };
            let span = table.span();
            let DeValue::Table(keys) = table.into_inner() else {
                return Err(anyhow!(
                    file.at(Some(span), &format!("`{guard}` must be a table, as in [{guard}]"))
                ));
            };
            merged.extend(keys);
            let layered = ValueDeserializer::from(Spanned::new(span, DeValue::Table(merged.clone())));
            config = Some(T::deserialize(layered).map_err(|error| file.fault(&error))?);
        }
        Ok(config)
    }

    /// The guards that have a table.
    pub fn configured_guards(&self) -> Result<Vec<&'static str>> {
        let files = self.config_files()?;
        let tables = files.iter().map(ConfigFile::parse).collect::<Result<Vec<_>>>()?;
        Ok(GUARDS.into_iter().filter(|guard| tables.iter().any(|table| table.contains_key(*guard))).collect())
    }

    /// A message for each table that no guard reads.
    pub fn unknown_tables(&self) -> Result<Vec<String>> {
        let mut messages = Vec::new();
        for file in self.config_files()? {
            for (name, value) in
                file.parse()?.iter().filter(|(name, _)| !GUARDS.contains(&name.get_ref().as_ref()))
            {
                let remedy = match value.get_ref() {
                    DeValue::Table(_) => {
                        format!("did you mean [{}]?", nearest(name.get_ref(), GUARDS).unwrap_or_default())
                    }
                    _ => "put it under its guard's [table] line, and uncomment that too".into(),
                };
                let problem = format!("no guard reads `{}`; {remedy}", name.get_ref());
                messages.push(file.at(Some(name.span()), &problem));
            }
        }
        Ok(messages)
    }

    /// The project's file, which need not exist. A worktree without one uses the main checkout's.
    pub fn config_path(&self) -> PathBuf {
        let own = self.root().join(FILE_NAME);
        let inherited =
            || Some(self.main_root().join(FILE_NAME)).filter(|main| *main != own && main.exists());
        if own.symlink_metadata().is_ok() { own } else { inherited().unwrap_or(own) }
    }

    /// The user's file, then the project's.
    fn config_files(&self) -> Result<Vec<ConfigFile>> {
        let of_user = user_file().map(|path| self.config_file(&path)).transpose()?.flatten();
        Ok(of_user.into_iter().chain(self.config_file(&self.config_path())?).collect())
    }

    fn config_file(&self, path: &Path) -> Result<Option<ConfigFile>> {
        let read = files::read_text(path).with_context(|| format!("cannot read {}", self.show(path)))?;
        Ok(read.map(|text| ConfigFile { name: self.show(path), text }))
    }
}

struct ConfigFile {
    name: String,
    text: String,
}

impl ConfigFile {
    fn parse(&self) -> Result<DeTable<'_>> {
        anyhow::ensure!(!self.text.contains('\0'), "{} is not UTF-8; save it as UTF-8", self.name);
        Ok(DeTable::parse(&self.text).map_err(|error| self.fault(&error))?.into_inner())
    }

    fn fault(&self, error: &toml::de::Error) -> anyhow::Error {
        // serde words it as: unknown field `a`, expected one of `b`, `c`
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        let problem = match quoted.next().filter(|_| error.message().starts_with("unknown field")) {
            Some(key) => match nearest(key, quoted) {
                Some(meant) => format!("unknown key `{key}`; did you mean `{meant}`?"),
                None => format!("unknown key `{key}`; this guard has no settings"),
            },
            None => error.message().trim_end().replace('\n', "; "),
        };
        anyhow!(self.at(error.span(), &problem))
    }

    fn at(&self, span: Option<Range<usize>>, problem: &str) -> String {
        let before = span.and_then(|span| self.text.get(..span.start)).unwrap_or_default();
        format!("{}:{}: {problem}", self.name, before.matches('\n').count() + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(rename_all = "kebab-case", deny_unknown_fields)]
    struct Limits {
        max_lines: u32,
    }

    fn with_config<R>(text: &str, ask: impl Fn(&Project) -> R) -> R {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
        ask(&Project::at(folder.path()))
    }

    #[test]
    fn a_guard_reads_only_its_own_table() {
        let text = "\u{feff}[tdd-guard]\r\nnonsense = 1\r\n[memory-guard]\r\nmax-lines = 9\r\n";
        let limits = with_config(text, |project| project.config("memory-guard").unwrap());
        assert_eq!(limits, Some(Limits { max_lines: 9 }));
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        let error = with_config("[memory-guard]\n\nmax_lines = 9\n", |p| p.config::<Limits>("memory-guard"));
        assert_eq!(
            error.unwrap_err().to_string(),
            "guardrails.toml:3: unknown key `max_lines`; did you mean `max-lines`?"
        );
        let unknown = with_config("\n[memory_gaurd]\n", |project| project.unknown_tables().unwrap());
        assert_eq!(
            unknown,
            ["guardrails.toml:2: no guard reads `memory_gaurd`; did you mean [memory-guard]?"]
        );
        let stray =
            with_config("# [tdd-guard]\nonly-new = true\n", |project| project.unknown_tables().unwrap());
        assert!(stray[0].starts_with("guardrails.toml:2: no guard reads `only-new`; put it under"));
    }
}
