//! Every guard in every host.

mod documented;
mod manual;
mod patches;
mod scenarios;
mod wiring;

use hook::Description;
use hook::hosts::{self, Host};
use real_hosts::{Agent, Project};

/// The guards that are hooks.
const GUARDS: [&str; 13] = [
    "memory-guard",
    "tdd-guard",
    "edit-guard",
    "typecheck-on-edit",
    "lint-on-edit",
    "done-guard",
    "correction-hook",
    "session-sync",
    "write-guard",
    "review-lockout",
    "ask-limit",
    "pii-scrub",
    "prod-guard",
];

const RULE: &str = "Evidence-based completion";
pub const TOO_LONG: &str = "[memory-guard/too-long]";
const APPEND: &str = "echo more >> MEMORY.md";

fn host(agent: Agent) -> &'static dyn Host {
    hosts::named(agent.name()).expect("a known host")
}

fn description(guard: &str) -> Description {
    let ran = std::process::Command::new(testkit::built(guard)).arg("--describe").output();
    serde_json::from_slice(&ran.expect("start the guard").stdout).expect("a description")
}

/// As long as it may get.
pub fn full_memory() -> String {
    (1..=150).map(|number| format!("note {number}\n")).collect()
}

/// A full memory file, and a source file with its test.
pub fn shop() -> Project {
    Project::new()
        .file("MEMORY.md", full_memory())
        .file("src/price.ts", "export const price: number = 1;\n")
        .file("src/price.test.ts", "import { price } from './price';\nexport const twice = price * 2;\n")
        .commit()
}
