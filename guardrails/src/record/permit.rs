//! The user's permit for one refused call.

use anyhow::Result;
use hook::{Call, Event, Finding, Level, Moment, Report, Tool, Verdict};
use project::{State, Store};

use super::findings;

pub const LIFE_MINUTES: u64 = 5;
pub const SELF_SERVICE: &str = "guardrails/allow-by-agent";

/// Names a refused call. It is the same when the call is repeated and refused for the same reasons.
pub(super) fn id(event: &Event, report: &Report) -> Option<String> {
    let Moment::Before(call) = &event.moment else { return None };
    let refusals = report.findings.iter().filter(|(level, _)| *level >= Level::Ask);
    let codes: Vec<_> = refusals.map(|(_, finding)| &finding.code).collect();
    if codes.is_empty() {
        return None;
    }
    let digest = project::digest(&serde_json::to_vec(&(&event.cwd, &call.tool, codes)).ok()?);
    Some(format!("{:08x}", (digest >> 32) as u32 ^ digest as u32))
}

pub fn grant(state: &State, id: &str) -> Result<()> {
    store(state, id).write(&(super::now() + LIFE_MINUTES * 60))
}

/// Whether there was a permit in date. Of parallel calls, only one gets it.
pub(super) fn spend(state: &State, event: &Event, id: &str) -> bool {
    // A host may announce a call a second time, in another form.
    let receipt =
        event.moment.call().map(|call| state.session(&event.session, &format!("allowed-{}", call.key())));
    if event.announced && receipt.as_ref().is_some_and(|receipt| receipt.remove().unwrap_or(false)) {
        return true;
    }
    let permit = store(state, id);
    let Ok(Some(expiry)) = permit.read::<u64>() else { return false };
    let spent = permit.remove().unwrap_or(false) && super::now() <= expiry;
    let _ = receipt.filter(|_| spent).map(|receipt| receipt.claim());
    spent
}

/// Refuses a shell command that holds the word `allow` and the id of a refused call.
///
/// The dispatcher parses no shell. Asking for a real id keeps this quiet on text about the command,
/// and catches it under any wrapper or name.
pub(super) fn refuse_self_service(state: &State, event: &Event) -> Option<Report> {
    let Moment::Before(Call { tool: Tool::Shell { command, .. }, .. }) = &event.moment else { return None };
    let words = || command.split(|letter: char| !letter.is_ascii_alphanumeric());
    let is_id = |word: &&str| word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !command.contains("allow") || !words().any(|word| word == "allow") {
        return None;
    }
    let ids: Vec<_> = words().filter(is_id).collect();
    ids.first()?;
    let mut refused = findings::all(state).ok()?.into_iter().filter_map(|entry| entry.id);
    refused.find(|refused| ids.iter().any(|id| id.eq_ignore_ascii_case(refused)))?;
    let message = "Only the user can let a refused call through. Tell them what you need and why.";
    Some(Verdict::Deny(Finding::new(SELF_SERVICE, message)).into())
}

fn store(state: &State, id: &str) -> Store {
    state.shared(&format!("permits/{id}"))
}
