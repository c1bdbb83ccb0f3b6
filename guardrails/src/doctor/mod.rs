//! `guardrails doctor`: proves that each host reaches each guard, and says what stands in the way.

mod binaries;
mod canary;
mod claude;
mod of_project;
mod report;
mod settings;
mod switches;
mod wiring;

use std::process::ExitCode;

use anyhow::Result;
use hook::Problem;
use hook::hosts::{self, Host};
use lexopt::prelude::*;
use project::{Project, State};

use crate::cli::Subcommand;
use crate::guard::{self, Guard};
use crate::installation::Installation;
use crate::record::called;
use crate::scratch::Scratch;
use crate::{arguments, terminal};
use canary::Trial;
use report::{Check, Report, Section};

pub const COMMAND: Subcommand = Subcommand {
    name: "doctor",
    arguments: "[--project DIR] [--host NAME]... [--json]",
    summary: "Prove that every installed guard fires, and find what is in its way",
    details: "\
For each host, sends every guard calls that must fire and calls that must not, through the command
as it is registered. Also checks the binaries, the hosts' settings and guardrails.toml, and shows
when a real host last called each guard. Exits 1 if something keeps a guard from working.

Options:
  --project DIR   The project (default: the one around the working directory)
  --host NAME     Only this host
  --json          Print JSON

Example:
  guardrails doctor --host claude",
    run,
};

const REINSTALL: &str = "Run install.sh for this project again.";
const REWIRE: &str = "Run `guardrails install`.";

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut project, mut hosts, mut json) = (Project::here()?, Vec::new(), false);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            Long("host") => hosts.extend(arguments::hosts(parser.value()?)?),
            Long("project") => project = Project::at(&arguments::folder(parser.value()?)?),
            other => return Err(other.unexpected().into()),
        }
    }
    let report = match Installation::serving(&project).map(|found| found.or_else(of_plugin)) {
        Ok(Some(installation)) => examine(&installation, Some(&project), &hosts)?,
        Ok(None) => {
            let fact = format!("No guards are installed for {}.", project.root().display());
            let remedy = "Run install.sh, or `guardrails install`, for this project. To check a guard that you \
                          wired by hand, run it with `--examine`.";
            Report::of(Problem::fatal(fact, remedy))
        }
        Err(error) => Report::of(Problem::fatal(format!("{error:#}"), format!("Delete it. {REINSTALL}"))),
    };
    if json {
        terminal::json(&report)?;
    } else {
        report.print();
    }
    Ok(if report.works { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What installing ends with. Prints a short report, and returns whether every guard works.
pub fn check(installation: &Installation, project: Option<&Project>) -> Result<bool> {
    let report = examine(installation, project, &[])?;
    report.print_briefly();
    Ok(report.works)
}

/// The Claude Code plugin keeps its binaries, this one among them, in a folder that only it knows.
fn of_plugin() -> Option<Installation> {
    let found = Installation::at(guard::own_folder()?.ancestors().nth(2)?).ok()??;
    found.is_plugin().then_some(found)
}

/// With no `hosts` given, all that are wired.
fn examine(
    installation: &Installation,
    project: Option<&Project>,
    hosts: &[&'static dyn Host],
) -> Result<Report> {
    let place = project.cloned().unwrap_or_else(|| Project::at(&installation.root));
    let (guards, of_binaries) = binaries::examine(installation, &place);
    let mut sections = vec![of_binaries];
    let wired = installation.hosts();
    let hosts =
        [hosts, &wired, &[hosts::DEFAULT]].into_iter().find(|hosts| !hosts.is_empty()).unwrap_or_default();
    // Guards that are commands need no wiring.
    for &host in hosts.iter().filter(|_| !installation.triggers().is_empty()) {
        sections.push(examine_host(host, installation, &place, &guards)?);
    }
    sections.extend(project.map(|project| of_project::examine(project, installation, &guards)));
    Ok(Report::new(sections))
}

fn examine_host(
    host: &'static dyn Host,
    installation: &Installation,
    project: &Project,
    guards: &[Guard],
) -> Result<Section> {
    let mut section = Section::new(host.facts().title);
    let wiring = wiring::examine(host, installation, project, guards);
    let is_broken = wiring.problems.iter().any(|problem| problem.fatal);
    section.extend(wiring.problems);
    // Canaries would pass where the host itself never gets as far as the command.
    if is_broken || !binaries::dispatcher_works(installation) {
        return Ok(section);
    }
    let (scratch, state) = (Scratch::sealed()?, State::locate().ok());
    let trial = Trial { host, commands: &wiring.commands, root: project.root(), scratch: &scratch };
    for guard in guards.iter().filter(|guard| guard.is_hook()) {
        let check = match host.facts().lacks(&guard.description) {
            Some(reason) => Check::note(format!("cannot work here: {reason}")),
            None => Check {
                last_called: state
                    .as_ref()
                    .and_then(|state| called::last(state, &installation.folder, host, guard.name())),
                ..trial.of(guard)?
            },
        };
        section.checks.push(check.about(guard.name()));
        if guard.description.shell_prefix && host.facts().name == "claude" && cfg!(unix) {
            let problem = claude::examine_shell_prefix(project, &scratch)?;
            section.checks.extend(problem.map(|problem| Check::from(problem).about(guard.name())));
        }
    }
    Ok(section)
}
