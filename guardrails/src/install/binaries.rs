//! Puts programs into the hooks folder without a moment in which a running host would miss one.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use project::{child, paths};

/// Matches the names that [`beside`] gives, in a `.gitignore`.
pub const LEFTOVERS: &str = ".*.guardrails-*";

/// A complete copy that waits beside its destination. Dropping it leaves things as they were.
pub struct Staged {
    copy: PathBuf,
    pub destination: PathBuf,
}

impl Staged {
    /// `None` if the destination holds these bytes already.
    pub fn copy(source: &Path, destination: PathBuf) -> Result<Option<Self>> {
        let bytes = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
        if is_executable(&destination) && fs::read(&destination).is_ok_and(|there| there == bytes) {
            return Ok(None);
        }
        let staged = Self { copy: beside(&destination, "new"), destination };
        write(&staged.copy, &bytes)
            .with_context(|| format!("cannot write {}", staged.destination.display()))?;
        Ok(Some(staged))
    }

    pub fn swap_in(self) -> Result<()> {
        // Windows lets a running program be renamed, but not replaced.
        let swapped = fs::rename(&self.copy, &self.destination).or_else(|error| {
            if cfg!(windows) { set_aside(&self.destination) } else { Err(error) }?;
            fs::rename(&self.copy, &self.destination)
        });
        swapped.with_context(|| format!("cannot replace {}", self.destination.display()))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.copy);
    }
}

pub fn remove(program: &Path) -> Result<()> {
    for leftover in ["new", "old"] {
        let _ = fs::remove_file(beside(program, leftover));
    }
    match fs::remove_file(program) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(_) if cfg!(windows) => set_aside(program),
        removed => removed,
    }
    .with_context(|| format!("cannot remove {}", program.display()))
}

/// Has a guard end what it keeps running. One that cannot is replaced or removed all the same.
pub fn retire(guard: &Path, root: &Path) {
    let _ = child::run(Command::new(guard).arg("--retire").current_dir(root), Duration::from_secs(10));
}

fn beside(program: &Path, role: &str) -> PathBuf {
    program.with_file_name(format!(".{}.guardrails-{role}", paths::file_name(program)))
}

fn set_aside(program: &Path) -> io::Result<()> {
    fs::rename(program, beside(program, "old"))
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // What an interrupted install left.
    let _ = fs::remove_file(path);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    io::Write::write_all(&mut options.write(true).create_new(true).open(path)?, bytes)
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}
