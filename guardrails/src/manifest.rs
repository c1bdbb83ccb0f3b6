//! `guardrails.json`, beside the binaries: the guards that are installed there.
//!
//! It repeats each guard's own registration, so that the dispatcher need not start them all to ask.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hook::Registration;
use hook::hosts::Scope;
use serde::{Deserialize, Serialize};

pub const FILE_NAME: &str = "guardrails.json";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    #[serde(default)]
    pub scope: Scope,
    /// The hosts that are wired to the dispatcher.
    #[serde(default)]
    pub hosts: Vec<String>,
    pub guards: Vec<Registration>,
}

impl Manifest {
    pub fn new(guards: Vec<Registration>) -> Self {
        Self { format: FORMAT, scope: Scope::default(), hosts: Vec::new(), guards }
    }

    pub fn wired(self, scope: Scope, hosts: Vec<String>) -> Self {
        Self { scope, hosts, ..self }
    }

    pub fn text(&self) -> Result<String> {
        Ok(serde_json::to_string(self)? + "\n")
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
