//! Throwaway projects and state, for calls that must leave no trace.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use project::{config, paths};
use tempfile::TempDir;

/// A folder for guards' state and for made-up projects, deleted when dropped.
pub struct Scratch {
    folder: TempDir,
    hides_user_config: bool,
}

impl Scratch {
    /// For judging the user's real projects, as they are configured.
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("guardrails-").tempdir();
        Ok(Self { folder: folder.context("cannot make a temporary folder")?, hides_user_config: false })
    }

    /// For verdicts that must be the same on every machine.
    pub fn sealed() -> Result<Self> {
        Ok(Self { hides_user_config: true, ..Self::new()? })
    }

    /// Makes the guards that `command` starts keep their state here.
    pub fn confine<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        if self.hides_user_config {
            command.env("XDG_CONFIG_HOME", self.folder.path().join("config"));
        }
        command.env("XDG_STATE_HOME", self.folder.path().join("state"))
    }

    /// A new project that holds `files`, given as relative paths and contents.
    pub fn project<'f>(&self, files: impl IntoIterator<Item = (&'f str, &'f str)>) -> Result<PathBuf> {
        let root = paths::resolve(&tempfile::tempdir_in(self.folder.path())?.keep().join("project"));
        // The file marks the root, whatever is above the temporary folder.
        for (path, text) in [(config::FILE_NAME, "")].into_iter().chain(files) {
            ensure!(stays_inside(Path::new(path)), "the file `{path}` is not inside the project");
            write(&root.join(path), text)?;
        }
        Ok(root)
    }
}

pub fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, text))
        .with_context(|| format!("cannot write {}", path.display()))
}
