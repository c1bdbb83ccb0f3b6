//! Finds a binary that is missing, is no guard, or is out of date.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use hook::{Problem, Registration};
use project::{Project, State, child};

use super::report::{Check, Section};
use super::{REINSTALL, REWIRE};
use crate::guard::{self, Guard};
use crate::installation::{DISPATCHER, Installation};
use crate::{manifest, screen};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The guards that are fit to be tried out, and what is wrong with the rest.
pub fn examine(installation: &Installation, project: &Project) -> (Vec<Guard>, Section) {
    let mut section = Section::new(format!("Binaries in {}", project.show(&installation.folder)));
    let release = dispatcher_version(installation);
    if release.is_none() {
        let fact = format!(
            "{DISPATCHER} {}, so no guard runs.",
            fault(&installation.dispatcher(), "the dispatcher")
        );
        section.extend([Problem::fatal(fact, REINSTALL)]);
    }
    let release = release.as_deref().unwrap_or(VERSION);
    let mut guards = Vec::new();
    for registration in &installation.manifest.guards {
        match load(installation, registration, release) {
            Ok(guard) => guards.push(guard),
            Err(problem) => section.checks.push(Check::from(problem).about(&registration.name)),
        }
    }
    section.extend(outdated(installation, release, &guards));
    section.extend(unwritable_state());
    let summary =
        format!("{} and the dispatcher, release {release}", screen::count(guards.len() as u64, "guard"));
    (guards, section.or_ok(summary))
}

pub fn dispatcher_works(installation: &Installation) -> bool {
    dispatcher_version(installation).is_some()
}

fn dispatcher_version(installation: &Installation) -> Option<String> {
    Some(version(&installation.dispatcher()).ok()?.lines().next()?.strip_prefix(DISPATCHER)?.trim().into())
}

fn version(binary: &Path) -> std::io::Result<String> {
    let ran = child::run(Command::new(binary).arg("--version"), Duration::from_secs(10))?;
    Ok(String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned())
}

fn load(installation: &Installation, registration: &Registration, release: &str) -> Result<Guard, Problem> {
    let path = installation.binary(&registration.name);
    let Some(guard) = Guard::at(path.clone()).ok().filter(|guard| guard.name() == registration.name) else {
        return Err(Problem::fatal(format!("its binary {}.", fault(&path, "this guard")), REINSTALL));
    };
    let description = &guard.description;
    if description.version != release {
        let fact =
            format!("its binary is outdated or astray: release {}, beside {release}.", description.version);
        return Err(Problem::fatal(fact, REINSTALL));
    }
    if description.registration != *registration {
        return Err(Problem::fatal("guardrails.json sends it other calls than it asks for.", REWIRE));
    }
    Ok(guard)
}

fn fault(binary: &Path, role: &str) -> String {
    match version(binary) {
        _ if !binary.exists() => "is missing".into(),
        Err(error) => format!("cannot be run: {error}"),
        Ok(_) => format!("does not answer as {role} would"),
    }
}

/// Whether this program comes with other binaries than the installed ones.
fn outdated(installation: &Installation, release: &str, guards: &[Guard]) -> Option<Problem> {
    let remedy = "To take this program's binaries, run `guardrails install`.";
    if release != VERSION {
        return Some(Problem::warning(
            format!("They are release {release}, and this program is {VERSION}."),
            remedy,
        ));
    }
    let beside = guard::own_folder().filter(|folder| *folder != installation.folder)?;
    let differs = |guard: &&Guard| {
        let ours = fs::read(manifest::binary(&beside, guard.name()));
        ours.is_ok_and(|ours| fs::read(&guard.path).is_ok_and(|installed| installed != ours))
    };
    let names: Vec<_> = guards.iter().filter(differs).map(Guard::name).collect();
    let fact = format!("Outdated, or another build than the one beside this program: {}.", names.join(", "));
    (!names.is_empty()).then(|| Problem::warning(fact, remedy))
}

/// Canaries have a state folder of their own, so they would not notice.
fn unwritable_state() -> Option<Problem> {
    let probe = State::locate().map(|state| state.shared(&format!("doctor-{}", std::process::id())));
    let error = probe.and_then(|probe| probe.claim().and_then(|_| probe.remove())).err()?;
    Some(Problem::fatal(
        format!("Guards cannot remember anything: {error:#}."),
        "Make that folder writable, or point XDG_STATE_HOME at another.",
    ))
}
