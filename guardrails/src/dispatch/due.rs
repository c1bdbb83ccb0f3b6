//! Which guards are worth starting for an event. Starting one costs more than all that is done here.

use std::cell::LazyCell;

use hook::{Context, Event, Moment, Registration, Tool, Trigger};
use shell::Script;

/// A longer command seldom leaves a guard idle, and the guards would wait while it is read here first.
const MOST_SCREENED_BYTES: usize = 1024;

pub fn among<'g>(guards: &'g [Registration], event: &Event) -> Vec<&'g Registration> {
    let (trigger, script) = (Trigger::of(&event.moment), LazyCell::new(|| short_script(event)));
    let would_idle = |guard: &Registration| match &event.moment {
        Moment::Before(_) if !guard.signs.is_empty() => {
            script.as_ref().is_some_and(|script| !guard.signs.iter().any(|sign| changes::shows(script, sign)))
        }
        Moment::After(call, _) if guard.follows_up_only => {
            !Context::new(&guard.name, event).call_store(call).is_ok_and(|note| note.path().exists())
        }
        _ => false,
    };
    guards.iter().filter(|guard| guard.triggers.contains(&trigger) && !would_idle(guard)).collect()
}

fn short_script(event: &Event) -> Option<Script> {
    let Tool::Shell { command, .. } = &event.moment.call()?.tool else { return None };
    (command.len() <= MOST_SCREENED_BYTES).then(|| changes::script_of(event, &event.project()).ok()?)?
}
