//! Which guards an install is to leave in place, and where their binaries come from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use hook::Description;
use project::config::GUARDS;

use super::options::Options;
use super::sources::{self, Source};
use super::{COMMAND_NAME, DEFAULT_GUARDS};
use crate::installation::{DISPATCHER, Installation};
use crate::manifest;
use crate::screen::item;
use crate::terminal::Mark;

/// It pushes to a remote, which nobody should get without asking for it.
const ONLY_BY_NAME: &str = "session-sync";

pub struct Choice {
    pub sources: Vec<Source>,
}

impl Choice {
    /// Named guards are added to the `installed` ones, which are upgraded along with them.
    pub fn new(options: &Options, installed: Option<&Installation>, everywhere: bool) -> Result<Self> {
        let had = |name: &str| installed.filter(|installed| installed.guards().any(|guard| guard == name));
        let is_offered = |name: &str| match options.all {
            true => name != ONLY_BY_NAME,
            false => options.guards.is_empty() && installed.is_none() && DEFAULT_GUARDS.contains(&name),
        };
        let (mut sources, mut missing) = (Vec::new(), Vec::new());
        for name in GUARDS {
            let (is_named, had) = (options.guards.contains(&name), had(name));
            if !is_named && had.is_none() && !is_offered(name) {
                continue;
            }
            let in_place = || sources::in_folder(&had?.folder, name);
            if name == ONLY_BY_NAME && !is_named && in_place().is_none() {
                bail!(
                    "{name} is among this project's guards, and it pushes. To agree, install with its name"
                );
            }
            match sources::search(name).or_else(in_place) {
                Some(source) if everywhere && source.description.runs_project_programs => {
                    let reason =
                        format!("{name} runs a project's own programs, so install it in each project");
                    ensure!(!is_named, reason);
                    item(Mark::Note, format!("{reason}."));
                }
                Some(source) => sources.push(source),
                None if is_named || had.is_some() => bail!(not_found(name)),
                None => missing.push(name),
            }
        }
        ensure!(!sources.is_empty(), not_found("a guard"));
        if !missing.is_empty() {
            item(Mark::Warning, format!("Left out, as {}", not_found(&missing.join(", "))));
        }
        Ok(Self { sources })
    }

    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.sources.iter().map(|source| &source.description)
    }

    /// Each program's name and source, the guards first: the dispatcher is what reaches for them.
    pub fn programs(&self) -> Result<Vec<(String, PathBuf)>> {
        let folder = sources::own_folder().context("guardrails cannot find its own folder")?;
        let guards =
            self.sources.iter().map(|source| Ok((source.description.name().into(), source.path.clone())));
        guards.chain([DISPATCHER, COMMAND_NAME].map(|name| own_program(&folder, name))).collect()
    }
}

fn own_program(folder: &Path, name: &str) -> Result<(String, PathBuf)> {
    let program = manifest::binary(folder, name);
    ensure!(program.is_file(), "{name} is missing from {}", folder.display());
    Ok((name.into(), program))
}

fn not_found(what: &str) -> String {
    format!(
        "there is no binary of ours for {what} beside `guardrails` or on PATH.\n\
         Run install.sh, which brings every guard."
    )
}
