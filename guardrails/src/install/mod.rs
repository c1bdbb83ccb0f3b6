//! `guardrails install`: copies binaries into `.claude/hooks`, wires the hosts to them, and ends with doctor.

mod binaries;
pub mod block;
mod change;
mod choice;
mod guidance;
mod ignore;
mod journal;
mod options;
mod parts;
mod plugin;
pub mod rewrite;
mod scrub_mod;
pub mod settings;
mod shell_hooks;
mod shell_prefix;
mod summary;
pub mod uninstall;

use std::process::ExitCode;

use anyhow::Result;
use hook::hosts::{self, Scope};
use project::Project;

use crate::cli::Subcommand;
use crate::doctor;
use crate::installation::Installation;
use change::Change;
use choice::Choice;
use journal::Journal;
use options::Options;
use shell_hooks::ShellHooks;

const COMMAND_NAME: &str = "guardrails";

const DEFAULT_GUARDS: [&str; 8] = [
    "memory-guard",
    "tdd-guard",
    "edit-guard",
    "typecheck-on-edit",
    "correction-hook",
    "done-guard",
    "write-guard",
    "prod-guard",
];

pub const COMMAND: Subcommand = Subcommand {
    name: "install",
    arguments: "[GUARD...] [--all] [--project DIR] [--host NAME]... [--shared | --user]",
    summary: "Install or upgrade guards, and wire an agent host to them",
    details: "\
With no guard named, a first install brings memory-guard, tdd-guard, edit-guard, typecheck-on-edit,
correction-hook, done-guard, write-guard and prod-guard. A later one adds to the guards and hosts
that are there, and upgrades them. Binaries come from beside this program, else from PATH.

Options:
  --all                  Every guard but session-sync, which pushes and so must be named
  --project DIR          The project (default: the one around the working directory)
  --host NAME            claude (the default), codex, gemini, copilot, vibe, cline, opencode,
                         cursor, windsurf, amp or warp
  --shared               Write wiring that a team commits
  --user                 Install for every project
  --no-rules             Leave out the rules for the agent
  --replace-shell-hooks  Replace the hook.sh scripts of the same names without asking
  --plugin DIR           Only fill this data folder of the Claude Code plugin",
    run,
};

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let options = Options::parse(parser)?;
    if let Some(data) = &options.plugin {
        return plugin::install(data, &options).map(|()| ExitCode::SUCCESS);
    }
    let root = options.root()?;
    let mut journal = Journal::open(&root)?;
    let old = change::installed(&root, &journal)?;
    let scope = options.scope.or(old.as_ref().map(|old| old.manifest.scope)).unwrap_or_default();
    let choice = Choice::new(&options, old.as_ref(), scope == Scope::User)?;
    let new = Installation::new(&root, choice.manifest().wired(scope, host_names(&options, old.as_ref())));

    let change = Change {
        old: old.as_ref(),
        new: Some(&new),
        programs: choice.programs()?,
        adds_rules: !options.no_rules,
        shell_hooks: ShellHooks::offer(&new, options.replace_shell_hooks)?,
    };
    let changed = change.apply(&mut journal)?;
    summary::print(&new, &choice.guards, changed);
    let project = (scope != Scope::User).then(|| Project::at(&root));
    let works = doctor::check(&new, project.as_ref())?;
    summary::print_next_step(&new, works);
    Ok(if works { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Those named and those wired already, else the default one.
fn host_names(options: &Options, old: Option<&Installation>) -> Vec<String> {
    let mut wanted = [options.hosts.clone(), old.map(Installation::hosts).unwrap_or_default()].concat();
    if wanted.is_empty() {
        wanted.push(hosts::DEFAULT);
    }
    let names = hosts::ALL.iter().map(|host| host.facts().name);
    names.filter(|name| wanted.iter().any(|host| host.facts().name == *name)).map(String::from).collect()
}
