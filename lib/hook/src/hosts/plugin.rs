//! OpenCode and Amp run JavaScript modules, not commands. Ours passes each event on to the dispatcher.

use serde_json::json;

use super::wiring::TIMEOUT_SECONDS;
use super::{Host, Installable, Scope, Setup, Wiring, wiring};
use crate::Stage;

/// The module: the shared `ask` function, then the host's own `handlers`.
pub(super) fn wiring(host: &dyn Installable, setup: &Setup, file: &str, handlers: &str) -> Vec<Wiring> {
    let commands: serde_json::Map<_, _> = setup
        .events(host.facts())
        .map(|(name, stage)| (name.into(), json!(host.command(setup, stage))))
        .collect();
    let ask = include_str!("plugin.js")
        .replace("TIMEOUT_SECONDS", &TIMEOUT_SECONDS.to_string())
        .replace("COMMANDS_BY_EVENT", &format!("{:#}", json!(commands)));
    vec![Wiring::Whole { file: file.into(), text: format!("{ask}\n{handlers}"), executable: false }]
}

/// A module can start the program itself, and see for itself when it is gone.
pub(super) fn command(host: &dyn Host, setup: &Setup, stage: Stage) -> Vec<String> {
    match setup.scope {
        Scope::Shared => wiring::in_shell(setup.line(host, stage)),
        _ => vec![setup.dispatcher.to_string_lossy().into()],
    }
}
