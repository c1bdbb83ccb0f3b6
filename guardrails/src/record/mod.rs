//! What the dispatcher leaves for `doctor`, `log` and `allow` to read.
//!
//! A silent call costs one changed timestamp. Canaries and replays have a throwaway state folder,
//! so nothing that they do is recorded as a real call.

pub mod called;
pub mod findings;
pub mod permit;

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use hook::{Event, Level, Registration, Report, Trigger};
use project::{State, paths};

use crate::{manifest, screen};

/// Notes that the `guards` in `folder` were called, applies the user's permit, and logs the findings.
pub fn settle(folder: &Path, guards: &[Registration], event: &Event, report: &mut Report) {
    let Ok(state) = State::locate() else { return };
    let trigger = Trigger::of(&event.moment);
    let subscribers = guards.iter().filter(|guard| guard.triggers.contains(&trigger));
    // A full disk must not change a verdict. Doctor finds out whether the state can be written.
    let _ = called::mark(&state, folder, event.host, subscribers.map(|guard| guard.name.as_str()));

    let self_service = permit::refuse_self_service(&state, event);
    if report.is_silent() && self_service.is_none() {
        return;
    }
    let id = permit::id(event, report).filter(|_| self_service.is_none());
    let allowed = id.as_ref().is_some_and(|id| permit::spend(&state, event, id));
    report.merge(self_service.unwrap_or_default());
    let _ = findings::add(&state, event, report, id.as_deref(), allowed);
    if allowed {
        report.findings.retain(|(level, _)| *level < Level::Ask);
    } else if let Some(id) = id.filter(|_| report.level() == Level::Deny || !event.can_ask) {
        let program = manifest::binary(folder, "guardrails");
        let program = program.strip_prefix(event.project().root()).unwrap_or(&program);
        let program = screen::quoted(&paths::slashed(program));
        report
            .notices
            .push(format!("To let this call through once, run in a terminal: {program} allow {id}"));
    }
}

/// Seconds since 1970.
pub fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

pub fn now() -> u64 {
    seconds(SystemTime::now())
}
