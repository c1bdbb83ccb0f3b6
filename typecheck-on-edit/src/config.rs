//! The `[typecheck-on-edit]` table, and which files it has checked.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use project::{Class, Globs, Project};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{checker, kind};

const SKIPPED: &[&str] = &[
    "*.{test,spec,config}.{ts,tsx,mts,cts,js,jsx,mjs,cjs}",
    "*.d.{ts,mts,cts}",
    "{test_*,*_test,conftest,setup,noxfile}.py",
    "*_test.go",
    "**/{__tests__,__mocks__,test,tests}/**",
];

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub max_lines: usize,
    #[serde(deserialize_with = "within_longest_wait")]
    deadline_ms: u64,
    idle_seconds: u64,
    skip: Globs,
    include: Globs,
    pub presets: Vec<Preset>,
    pub command: Vec<CustomCommand>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            max_lines: 15,
            deadline_ms: 4000,
            idle_seconds: 600,
            skip: Globs::default(),
            include: Globs::default(),
            presets: Vec::new(),
            command: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    #[serde(alias = "cargo-check", alias = "cargo check")]
    Cargo,
    #[serde(alias = "go", alias = "go vet")]
    GoVet,
    Mypy,
}

impl Preset {
    pub fn covers(self, file: &Path) -> bool {
        let extension = project::paths::extension(file);
        matches!((self, extension), (Self::Cargo, "rs") | (Self::GoVet, "go") | (Self::Mypy, "py" | "pyi"))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomCommand {
    pub files: Globs,
    /// A shell line, run in the project root.
    pub run: String,
}

/// The longest that any call waits, which has to fit in the time that hosts give the guard.
pub const LONGEST_WAIT: Duration = Duration::from_secs(12);

fn within_longest_wait<'de, D: Deserializer<'de>>(value: D) -> Result<u64, D::Error> {
    match u64::deserialize(value)? {
        milliseconds if Duration::from_millis(milliseconds) <= LONGEST_WAIT => Ok(milliseconds),
        _ => Err(D::Error::custom(format!("deadline-ms can be at most {}", LONGEST_WAIT.as_millis()))),
    }
}

impl Config {
    pub fn of(project: &Project) -> Result<Self> {
        Ok(project.config(crate::NAME)?.unwrap_or_default())
    }

    pub fn idle(&self) -> Duration {
        Duration::from_secs(self.idle_seconds)
    }

    pub fn deadline(&self) -> Duration {
        Duration::from_millis(self.deadline_ms)
    }

    pub fn has_commands(&self) -> bool {
        !(self.presets.is_empty() && self.command.is_empty())
    }

    pub fn has_command_for(&self, project: &Project, file: &Path) -> bool {
        self.presets.iter().any(|preset| preset.covers(file))
            || self.command.iter().any(|command| command.files.matches(project, file))
    }

    /// Whether a change to this file calls for a check.
    pub fn checks(&self, project: &Project, file: &Path) -> bool {
        let is_typed = || !kind::is_javascript(file) || checker::tsconfig_folder(file).is_some();
        (kind::is_code(file) && is_typed() || self.has_command_for(project, file))
            && project.relative(file).is_some()
            && !self.skip.matches(project, file)
            && (self.include.matches(project, file)
                || project.class(file) == Class::Ordinary && !Globs::of(SKIPPED).matches(project, file))
    }
}
