//! Which guards an install is to leave in place, and where their binaries come from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use project::config::GUARDS;

use super::options::Options;
use super::{COMMAND_NAME, DEFAULT_GUARDS};
use crate::guard::{self, Guard};
use crate::installation::{DISPATCHER, Installation};
use crate::manifest::{self, Manifest};
use crate::terminal::{Mark, item};

/// It pushes to a remote, which nobody should get without asking for it.
const ONLY_BY_NAME: &str = "session-sync";

pub struct Choice {
    pub guards: Vec<Guard>,
}

impl Choice {
    /// Named guards are added to the `installed` ones, which are upgraded along with them.
    pub fn new(options: &Options, installed: Option<&Installation>, everywhere: bool) -> Result<Self> {
        let had = |name: &str| installed.filter(|installed| installed.has_guard(name));
        let is_offered = |name: &str| match options.all {
            true => name != ONLY_BY_NAME,
            false => options.guards.is_empty() && installed.is_none() && DEFAULT_GUARDS.contains(&name),
        };
        let (mut guards, mut missing) = (Vec::new(), Vec::new());
        for name in GUARDS {
            let (is_named, had) = (options.guards.contains(&name), had(name));
            if !is_named && had.is_none() && !is_offered(name) {
                continue;
            }
            let in_place = || Guard::in_folder(&had?.folder, name);
            if name == ONLY_BY_NAME && !is_named && in_place().is_none() {
                bail!(
                    "{name} is among this project's guards, and it pushes. To agree, install with its name"
                );
            }
            match Guard::search(name).or_else(in_place) {
                Some(guard) if everywhere && guard.description.runs_project_programs => {
                    let reason =
                        format!("{name} runs a project's own programs, so install it in each project");
                    ensure!(!is_named, reason);
                    item(Mark::Note, format!("{reason}."));
                }
                Some(guard) => guards.push(guard),
                None if is_named || had.is_some() => bail!(not_found(name)),
                None => missing.push(name),
            }
        }
        ensure!(!guards.is_empty(), not_found("a guard"));
        if !missing.is_empty() {
            item(Mark::Warning, format!("Left out, as {}", not_found(&missing.join(", "))));
        }
        Ok(Self { guards })
    }

    pub fn manifest(&self) -> Manifest {
        Manifest::new(self.guards.iter().map(|guard| guard.description.registration.clone()).collect())
    }

    /// Each program's name and source, the guards first: the dispatcher is what reaches for them.
    pub fn programs(&self) -> Result<Vec<(String, PathBuf)>> {
        let folder = guard::own_folder().context("guardrails cannot find its own folder")?;
        let guards = self.guards.iter().map(|guard| Ok((guard.name().into(), guard.path.clone())));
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
         The pack's install.sh has them all, and takes the same arguments."
    )
}
