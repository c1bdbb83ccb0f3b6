//! `guardrails-hook`: the one program that a host starts. It links no guard.

mod due;
mod guards;
mod relay;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use hook::{Event, Moment, OnFailure, Registration, Report, Stage, Trigger, payload};
use project::State;

use crate::installation::not_run_nearer;
use crate::manifest::Manifest;
use guards::consult;

pub fn run() -> ExitCode {
    if std::env::args_os().len() > 1 || io::stdin().is_terminal() {
        eprintln!("guardrails-hook {}", env!("CARGO_PKG_VERSION"));
        eprintln!("Agent hosts start this program with a payload on stdin. You want `guardrails --help`.");
        return ExitCode::SUCCESS;
    }
    let registrations = || installed().map_or_else(|_| vec![stand_in()], |(_, manifest)| manifest.guards);
    payload::serve(io::stdin().lock(), registrations, |event| match &installed() {
        Ok((_, manifest)) if relay::fires_twice(event, manifest) => Report::default(),
        Ok((folder, manifest)) => {
            let guards = not_run_nearer(manifest, event);
            let mut report = consult(folder, &guards, event);
            relay::drop_repeated_advice(event, &mut report);
            crate::record::settle(folder, &guards, event, &mut report);
            keep_house(event, &mut report);
            relay::defer_advice(event, report)
        }
        Err(error) => stand_in().failed(event, &format!("{error:#}")),
    })
}

fn installed() -> Result<(PathBuf, Manifest)> {
    let program = std::env::current_exe().context("guardrails-hook cannot find its own folder")?;
    let folder = program.with_file_name("");
    Manifest::read(&folder).map(|manifest| (folder, manifest))
}

/// Without the manifest nobody knows which guards were installed, and one may have been a gate.
fn stand_in() -> Registration {
    let triggers = [Trigger::BEFORE_CHANGES, [Trigger::SessionStart, Trigger::Prompt]].concat();
    Registration::new("guardrails", OnFailure::Ask, triggers)
}

/// Work that no single guard owns, done where it is rare.
fn keep_house(event: &Event, report: &mut Report) {
    let host = event.host.facts();
    let is_first = || State::locate().and_then(|state| state.session(&event.session, "housekept").claim());
    let is_due = match event.moment {
        Moment::SessionStart => true,
        _ if host.can.notify && host.hears(Stage::Stop) => matches!(event.moment, Moment::Stop(_)),
        // Elsewhere nothing can be said at a stop.
        _ => matches!(event.moment, Moment::After(..)) && is_first().unwrap_or(false),
    };
    if is_due {
        State::locate().iter().for_each(State::prune);
        for notice in event.project().unknown_tables().unwrap_or_else(|error| vec![format!("{error:#}")]) {
            report.notify_once(&event.session, format!("[guardrails/config] {notice}"));
        }
    }
}
