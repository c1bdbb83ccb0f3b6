//! What the installer remembers of one place. It is private, since a settings file may hold secrets.
//!
//! Without it everything still works, except that a file may not get its exact spacing back.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use project::{State, Store, digest};
use serde::{Deserialize, Serialize};

use crate::manifest::Manifest;

/// Holding it keeps other installers out of that place.
pub struct Journal {
    pub notes: Notes,
    store: Store,
    _lock: File,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Notes {
    /// For putting the same guards back after the hooks folder was deleted.
    pub manifest: Option<Manifest>,
    files: BTreeMap<PathBuf, Written>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    digest: u64,
    /// The file as it would be without us. `None`: it would not exist.
    bare: Option<String>,
}

impl Journal {
    pub fn open(root: &Path) -> Result<Self> {
        let name = format!("installs/{:016x}.json", digest(root.as_os_str().as_encoded_bytes()));
        let store = State::locate()?.shared(&name);
        Ok(Self { _lock: store.lock()?, notes: store.read().ok().flatten().unwrap_or_default(), store })
    }

    /// What `file` was before we wrote `text` there, if nobody has changed it since.
    pub fn bare(&self, file: &Path, text: &str) -> Option<Option<String>> {
        let written =
            self.notes.files.get(file).filter(|written| written.digest == digest(text.as_bytes()))?;
        Some(written.bare.clone())
    }

    pub fn note(&mut self, file: &Path, text: &str, bare: Option<String>) {
        self.notes.files.insert(file.into(), Written { digest: digest(text.as_bytes()), bare });
    }

    pub fn forget(&mut self, file: &Path) {
        self.notes.files.remove(file);
    }

    pub fn save(&self) -> Result<()> {
        match self.notes.manifest {
            Some(_) => self.store.write(&self.notes),
            None => self.store.remove().map(drop),
        }
    }
}
