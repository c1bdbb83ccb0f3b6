//! Which guards are worth starting for an event. Starting one costs more than all that is done here.

use std::cell::LazyCell;

use hook::{Context, Event, Footprint, Moment, Registration, Tool, Trigger};

/// A longer command is seldom a read, and the guards would wait while it is read here first.
const MOST_SCREENED_BYTES: usize = 1024;

pub fn among<'g>(guards: &'g [Registration], event: &Event) -> Vec<&'g Registration> {
    let (trigger, footprint) = (Trigger::of(&event.moment), LazyCell::new(|| footprint(event)));
    let would_idle = |guard: &Registration| match &event.moment {
        Moment::Before(_) => guard.ignores.is_some_and(|ignored| *footprint <= ignored),
        Moment::After(call, _) if guard.follows_up_only => {
            !Context::new(&guard.name, event).call_store(call).is_ok_and(|note| note.path().exists())
        }
        _ => false,
    };
    guards.iter().filter(|guard| guard.triggers.contains(&trigger) && !would_idle(guard)).collect()
}

fn footprint(event: &Event) -> Footprint {
    let tool = event.moment.call().map(|call| &call.tool);
    let is_short = matches!(tool, Some(Tool::Shell { command, .. }) if command.len() <= MOST_SCREENED_BYTES);
    let script = is_short.then(|| changes::script_of(event, &event.project()).ok()?).flatten();
    script.map_or(Footprint::Changes, |script| changes::footprint(&script))
}
