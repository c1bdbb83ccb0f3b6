//! `guardrails.json`, beside the binaries: the guards that are installed there.
//!
//! It repeats each guard's own registration, so that the dispatcher need not start them all to ask.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hook::Registration;
use serde::{Deserialize, Serialize};

pub const FILE_NAME: &str = "guardrails.json";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub guards: Vec<Registration>,
}

impl Manifest {
    pub fn new(guards: Vec<Registration>) -> Self {
        Self { format: FORMAT, guards }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let unreadable = || format!("cannot read {}", path.display());
        let bytes = std::fs::read(&path).with_context(unreadable)?;
        let manifest: Self = serde_json::from_slice(&bytes).with_context(unreadable)?;
        ensure!(manifest.format == FORMAT, "{} is from a newer release", path.display());
        Ok(manifest)
    }
}

pub fn binary(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{EXE_SUFFIX}"))
}
