//! Gets each finding to the model once, on hosts that drop early advice or announce a call twice.

use anyhow::Result;
use hook::{Event, Finding, Level, Moment, Report};
use project::{State, Store};

use crate::manifest::Manifest;

/// Whether this firing came by Claude Code's wiring, in a host whose own wiring fires as well.
pub fn fires_twice(event: &Event, manifest: &Manifest) -> bool {
    let host = event.host.facts();
    host.came_by_claude_wiring() && manifest.hosts.iter().any(|name| name == host.name)
}

/// Drops advice that the shell call around this one has already drawn. A refusal stands.
pub fn drop_repeated_advice(event: &Event, report: &mut Report) {
    if event.announced {
        report.findings.retain(|(level, _)| *level > Level::Advise);
    }
}

/// Where advice before a call would be dropped, keeps it and gives it after the call.
pub fn defer_advice(event: &Event, report: Report) -> Report {
    let host = event.host.facts();
    let Some(call) = event.moment.call().filter(|_| !host.can.advise_before) else { return report };
    let mut report = host.adapt(event.moment.stage(), report);
    let store = || -> Result<Store> {
        Ok(State::locate()?.session(&event.session, &format!("advice-{}", call.key())))
    };
    // Advice that cannot be kept is lost, and the call goes on.
    if matches!(event.moment, Moment::After(..)) {
        let kept: Option<Vec<(Level, Finding)>> = store().and_then(|store| store.take()).unwrap_or_default();
        report.findings.splice(..0, kept.unwrap_or_default());
    } else if report.level() == Level::Advise {
        let _ = store().and_then(|store| store.write(&std::mem::take(&mut report.findings)));
    }
    report
}
