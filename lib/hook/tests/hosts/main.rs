//! Each host's payloads, replies and wiring, without the host. The top-level `tests` package runs the real
//! ones.

mod crash;
mod payloads;
mod replies;
#[cfg(unix)]
mod wiring;

use agent_guardrails_hook::hosts::{self, Host};
use serde_json::Value;

fn host(name: &str) -> &'static dyn Host {
    hosts::named(name).expect("a known host")
}

/// Payloads by name. Cursor's, Windsurf's and VS Code's were written from documentation; the rest were
/// captured.
fn samples(file: &str) -> serde_json::Map<String, Value> {
    let path = format!("{}/tests/hosts/payloads/{file}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).expect("a file of samples")).expect("a JSON object")
}
