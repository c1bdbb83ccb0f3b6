//! What guards remember between calls: private to the user, outside the work tree, safe under parallel calls.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Project, files, paths};

/// The folder's name is the version of every format in it.
const VERSION: &str = "v1";
const DAY: Duration = Duration::from_hours(24);
const SESSION_LIFE: Duration = Duration::from_hours(14 * 24);

/// FNV-1a. It names files that outlast a release, which rules out the standard library's hasher.
pub fn digest(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[derive(Debug, Clone)]
pub struct State {
    top: PathBuf,
}

impl State {
    /// `$XDG_STATE_HOME/guardrails`. Nothing is created until something is written.
    pub fn locate() -> Result<Self> {
        let folder = paths::from_env("XDG_STATE_HOME").or_else(|| Some(paths::home()?.join(".local/state")));
        Ok(Self::under(&folder.context("neither XDG_STATE_HOME nor HOME is set")?))
    }

    /// The state of a process whose `XDG_STATE_HOME` is `folder`.
    pub fn under(folder: &Path) -> Self {
        Self { top: folder.join("guardrails") }
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// A file for all projects.
    pub fn shared(&self, name: &str) -> Store {
        Store { path: self.top.join(VERSION).join(name) }
    }

    /// A file for one project and its worktrees. Start `name` with the guard's.
    pub fn project(&self, project: &Project, name: &str) -> Store {
        self.shared(&format!("projects/{}/{name}", folder_for(&project.main_root().to_string_lossy())))
    }

    /// A file for one agent session, pruned with it. Start `name` with the guard's.
    pub fn session(&self, id: &str, name: &str) -> Store {
        self.shared(&format!("sessions/{}/{name}", folder_for(id)))
    }

    /// Deletes the agent sessions that nothing was written to for two weeks. It looks once a day.
    pub fn prune(&self) {
        let is_older = |path: &Path, limit| {
            let written = path.metadata().and_then(|metadata| metadata.modified());
            written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > limit))
        };
        let mark = self.shared("pruned").path;
        if (mark.exists() && !is_older(&mark, DAY)) || File::create(&mark).is_err() {
            return;
        }
        let entries =
            |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for session in entries(&self.shared("sessions").path) {
            if is_older(&session, SESSION_LIFE) && entries(&session).all(|file| is_older(&file, SESSION_LIFE))
            {
                // Whatever is left is tried again next time.
                let _ = fs::remove_dir_all(session);
            }
        }
    }
}

/// An id from a payload is text, not a path.
fn folder_for(id: &str) -> String {
    format!("{:016x}", digest(id.as_bytes()))
}

/// One file of state: either a JSON value (`read`, `write`, `update`) or JSON lines (`append`, `lines`).
#[derive(Debug, Clone)]
pub struct Store {
    path: PathBuf,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let bytes = files::read(&self.path).map_err(|error| self.fault(error))?;
        bytes.map(|bytes| serde_json::from_slice(&bytes).map_err(|error| self.fault(error))).transpose()
    }

    /// Reads the value and deletes it.
    pub fn take<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let value = self.read();
        if !matches!(value, Ok(None)) {
            self.remove()?;
        }
        value
    }

    /// Replaces the value in one step. Replacing an existing file costs about a millisecond on ext4.
    pub fn write<T: Serialize>(&self, value: &T) -> Result<()> {
        let bytes = serde_json::to_vec(value)?;
        self.in_folder(|| files::replace(&self.path, &bytes))
    }

    /// Changes the value while no other process can.
    pub fn update<T, R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        let _held = self.lock()?;
        let mut value = self.read()?.unwrap_or_default();
        let result = change(&mut value);
        self.write(&value)?;
        Ok(result)
    }

    /// Waits for this store's lock, which lasts until the file is dropped or the process dies.
    pub fn lock(&self) -> Result<File> {
        self.in_folder(|| {
            let file = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(self.path.with_added_extension("lock"))?;
            file.lock()?;
            Ok(file)
        })
    }

    /// Adds a line with one write, so that parallel calls do not mix.
    pub fn append<T: Serialize>(&self, record: &T) -> Result<()> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        self.in_folder(|| OpenOptions::new().create(true).append(true).open(&self.path)?.write_all(&line))
    }

    /// The appended records, less any that a full disk cut short.
    pub fn lines<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let bytes = files::read(&self.path).map_err(|error| self.fault(error))?.unwrap_or_default();
        Ok(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// Creates the file, empty. Of all the processes that try, one gets `true`.
    pub fn claim(&self) -> Result<bool> {
        self.in_folder(|| match File::create_new(&self.path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            created => created.map(|_| true),
        })
    }

    /// Whether there was a file to delete.
    pub fn remove(&self) -> Result<bool> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true).map_err(|error| self.fault(error)),
        }
    }

    /// Runs `write`, and once more after making the store's folder if that was missing.
    pub fn in_folder<R>(&self, write: impl Fn() -> io::Result<R>) -> Result<R> {
        let written = match (write(), self.path.parent()) {
            (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
                let mut builder = DirBuilder::new();
                #[cfg(unix)]
                std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
                builder.recursive(true).create(folder).and_then(|()| write())
            }
            (written, _) => written,
        };
        written.map_err(|error| self.fault(error))
    }

    fn fault(&self, error: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("cannot use the state file {}: {error}", self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parallel_updates_lose_nothing_and_an_id_is_no_path() {
        let folder = tempfile::tempdir().unwrap();
        let store = State::under(folder.path()).session("../../escape", "count");
        std::thread::scope(|scope| {
            for _ in 0..20 {
                scope.spawn(|| store.update(|count: &mut u32| *count += 1).unwrap());
            }
        });
        assert_eq!(store.read().unwrap(), Some(20));
        assert!(paths::normalize(store.path()).starts_with(folder.path().join("guardrails/v1/sessions")));
    }

    #[cfg(unix)]
    #[test]
    fn only_idle_sessions_are_pruned() {
        let folder = tempfile::tempdir().unwrap();
        let state = State::under(folder.path());
        let (idle, busy) = (state.session("idle", "a"), state.session("busy", "a"));
        idle.append(&1).unwrap();
        busy.append(&1).unwrap();
        for path in [idle.path(), idle.path().parent().unwrap(), busy.path().parent().unwrap()] {
            File::open(path).unwrap().set_modified(std::time::SystemTime::now() - SESSION_LIFE * 2).unwrap();
        }
        state.prune();
        assert_eq!((idle.path().exists(), busy.path().exists()), (false, true));
    }
}
