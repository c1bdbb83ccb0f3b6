//! What to check: the command line, laid over the `[drift-check]` table.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hook::Guard;
use lexopt::prelude::*;
use project::Project;
use serde::Deserialize;

use crate::DriftCheck;

const DEFAULT_TOLERANCE_SECONDS: u64 = 120;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    pub mapping: Option<PathBuf>,
    pub source: Option<PathBuf>,
    require: Vec<String>,
    key: Option<String>,
    source_key: Option<String>,
    tolerance: Option<u64>,
}

pub struct Check {
    pub mapping: PathBuf,
    pub source: PathBuf,
    pub require: Vec<String>,
    pub key: Option<String>,
    pub source_key: Option<String>,
    pub tolerance: Duration,
    pub list_all: bool,
}

impl Check {
    pub fn from_arguments(arguments: &[OsString]) -> Result<Check> {
        let (mut given, mut list_all) = (Config::default(), false);
        let mut parser = lexopt::Parser::from_args(arguments);
        while let Some(argument) = parser.next()? {
            match argument {
                Long("source") => given.source = Some(parser.value()?.into()),
                Long("require") => {
                    for column in parser.values()? {
                        given.require.push(column.string()?);
                    }
                }
                Long("key") => given.key = Some(parser.value()?.string()?),
                Long("source-key") => given.source_key = Some(parser.value()?.string()?),
                Long("tolerance") => {
                    given.tolerance =
                        Some(parser.value()?.parse().ok().context("--tolerance takes whole seconds")?);
                }
                Long("all") => list_all = true,
                Value(path) if given.mapping.is_none() => given.mapping = Some(path.into()),
                other => return Err(other.unexpected().into()),
            }
        }
        // The table describes one mapping; its columns mean nothing for another.
        let saved = if given.mapping.is_some() { Config::default() } else { saved()? };
        let (key, source_key) = (given.key.or(saved.key), given.source_key.or(saved.source_key));
        ensure!(key.is_some() || source_key.is_none(), "--source-key needs --key");
        Ok(Check {
            mapping: given.mapping.or(saved.mapping).context(
                "no mapping: run `drift-check MAPPING --source FILE --require COLUMN...`, \
                 or set `mapping` under [drift-check] in guardrails.toml",
            )?,
            source: given.source.or(saved.source).context("no source: pass --source FILE")?,
            require: [saved.require, given.require].concat(),
            source_key: source_key.or_else(|| key.clone()),
            key,
            tolerance: Duration::from_secs(
                given.tolerance.or(saved.tolerance).unwrap_or(DEFAULT_TOLERANCE_SECONDS),
            ),
            list_all,
        })
    }
}

/// The table, with its paths made to work from the current directory.
fn saved() -> Result<Config> {
    let project = Project::here()?;
    let mut config = DriftCheck::config(&project)?;
    if project.root() != std::env::current_dir()? {
        for path in config.mapping.iter_mut().chain(&mut config.source) {
            *path = project.root().join(&path);
        }
    }
    Ok(config)
}
