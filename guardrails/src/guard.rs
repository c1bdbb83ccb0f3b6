//! A guard's binary: finding it, and asking it what it is.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hook::{Description, Trigger};
use project::{child, files, paths};

use crate::manifest;

/// Every program of ours holds this text. Another package's `tdd-guard` does not, and so is never started.
const MARK: &[u8] = project::config::FILE_NAME.as_bytes();
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Guard {
    pub path: PathBuf,
    pub description: Description,
}

impl Guard {
    pub fn at(path: PathBuf) -> Result<Self> {
        let failed = || format!("{} does not describe itself as a guard does", path.display());
        let ran = child::run(Command::new(&path).arg("--describe"), PATIENCE).with_context(failed)?;
        ensure!(ran.status.success(), "{} ({})", failed(), ran.status);
        let description = serde_json::from_slice(&ran.stdout).with_context(failed)?;
        Ok(Self { path, description })
    }

    /// The guard called `name`, if the file of that name in `folder` is one.
    pub fn in_folder(folder: &Path, name: &str) -> Option<Self> {
        let path = Some(manifest::binary(folder, name)).filter(|path| is_ours(path))?;
        Self::at(path).ok().filter(|guard| guard.name() == name)
    }

    /// From beside the running program, else from `PATH`.
    pub fn search(name: &str) -> Option<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let on_path = env::split_paths(&path).filter(|folder| folder.is_absolute());
        own_folder().into_iter().chain(on_path).find_map(|folder| Self::in_folder(&folder, name))
    }

    pub fn name(&self) -> &str {
        self.description.name()
    }

    /// Some guards are commands, which no host calls.
    pub fn is_hook(&self) -> bool {
        !self.description.registration.triggers.is_empty()
    }

    pub fn hears(&self, trigger: Trigger) -> bool {
        self.description.registration.triggers.contains(&trigger)
    }
}

/// The folder of the running program.
pub fn own_folder() -> Option<PathBuf> {
    Some(paths::resolve(&env::current_exe().ok()?).parent()?.into())
}

pub fn is_ours(program: &Path) -> bool {
    files::read(program).ok().flatten().is_some_and(|bytes| memchr::memmem::find(&bytes, MARK).is_some())
}
