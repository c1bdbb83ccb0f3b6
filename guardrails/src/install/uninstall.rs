//! `guardrails uninstall`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use hook::hosts::{self, Scope};
use hook::{OnFailure, Registration, Trigger};
use project::config::GUARDS;
use project::paths;

use super::change::{self, Change};
use super::journal::Journal;
use super::options::Options;
use super::shell_prefix;
use crate::cli::Subcommand;
use crate::installation::Installation;
use crate::manifest::{self, Manifest};
use crate::terminal::{Mark, item};

pub const COMMAND: Subcommand = Subcommand {
    name: "uninstall",
    arguments: "[GUARD...] [--project DIR] [--host NAME]... [--user]",
    summary: "Remove guards, a host's wiring, or everything",
    details: "\
With no guard and no host named, everything goes: binaries, wiring, skills and rules. Settings
files get their old content back. guardrails.toml and the log stay.

Options:
  --project DIR  The project (default: the one around the working directory)
  --host NAME    Remove only this host's wiring
  --user         Remove what was installed for every project",
    run,
};

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let options = Options::parse(parser)?;
    ensure!(options.plugin.is_none(), "`claude plugin uninstall` removes the plugin");
    let root = options.root()?;
    let mut journal = Journal::open(&root)?;
    let Some(old) = change::installed(&root, &journal)?.or_else(|| presumed(&root, options.scope)) else {
        item(Mark::Ok, format!("Nothing is installed in {}.", root.display()));
        if paths::home().is_some_and(|home| matches!(Installation::at(&home), Ok(Some(_)))) {
            item(Mark::Note, "To remove the guards that are installed for every project, add --user.");
        }
        return Ok(ExitCode::SUCCESS);
    };
    let new = remainder(&old, &options)?;
    Change { old: Some(&old), new: new.as_ref(), ..Change::default() }.apply(&mut journal)?;
    match &new {
        None => item(Mark::Ok, format!("Removed guardrails from {}.", root.display())),
        Some(new) => {
            let (guards, hosts) =
                (new.guards().collect::<Vec<_>>().join(", "), new.manifest.hosts.join(", "));
            let done = if new.manifest == old.manifest { "That was not installed" } else { "Removed" };
            item(Mark::Ok, format!("{done}. Still installed for {hosts}: {guards}."));
        }
    }
    if shell_prefix::is_wanted(&old) && !new.is_some_and(|new| shell_prefix::is_wanted(&new)) {
        item(
            Mark::Note,
            "Restart Claude Code if it is running: its shell commands went through a removed guard.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn remainder(old: &Installation, options: &Options) -> Result<Option<Installation>> {
    let hosts: Vec<_> = options.hosts.iter().map(|host| host.facts().name).collect();
    let mut manifest = old.manifest.clone();
    manifest.guards.retain(|guard| !options.guards.contains(&guard.name.as_str()));
    if options.guards.is_empty() {
        manifest.hosts.retain(|host| !hosts.is_empty() && !hosts.contains(&host.as_str()));
    } else {
        let is_only_these = old.manifest.hosts.iter().all(|host| hosts.contains(&host.as_str()));
        ensure!(
            hosts.is_empty() || is_only_these,
            "all hosts run the same guards; name guards or hosts, not both"
        );
    }
    let is_left = !options.all && !manifest.guards.is_empty() && !manifest.hosts.is_empty();
    Ok(is_left.then(|| Installation::new(&old.root, manifest)))
}

/// With no record left, the largest installation that the wiring found here could belong to.
fn presumed(root: &Path, scope: Option<Scope>) -> Option<Installation> {
    let others = [Trigger::SessionStart, Trigger::Prompt, Trigger::Stop];
    let triggers = [&Trigger::BEFORE_CHANGES[..], &Trigger::AFTER_CHANGES, &others].concat();
    let guard = |name: &str| Registration::new(name, OnFailure::Notify, triggers.clone());
    let manifest = Manifest::new(GUARDS.map(guard).into()).wired(scope.unwrap_or_default(), Vec::new());
    let mut installation = Installation::new(root, manifest);
    let wired = hosts::ALL.iter().filter(|host| installation.is_wired_in(**host));
    installation.manifest.hosts = wired.map(|host| host.facts().name.into()).collect();
    // Only the wiring is known to be ours: a program in the hooks folder may have been put there by hand.
    let folder = installation.folder.clone();
    installation.manifest.guards.retain(|guard| !manifest::binary(&folder, &guard.name).exists());
    (!installation.manifest.hosts.is_empty()).then_some(installation)
}
