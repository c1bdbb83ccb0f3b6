//! What a call is said to change, held against the disk and against real bash.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod against_bash;
mod calls;

use agent_guardrails_changes::{self as changes, Changes};
use hook::Moment;
use testkit::Sandbox;

fn changes_of(sandbox: &Sandbox, moment: Moment) -> Changes {
    let event = sandbox.event(moment);
    changes::of(&event, &event.project()).unwrap()
}
