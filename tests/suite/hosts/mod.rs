//! Every guard in every host.

mod documented;
mod manual;
mod patches;
mod scenarios;
mod wiring;

use hook::Description;
use hook::hosts::{self, Host};
use project::config::GUARDS;
use real_hosts::{Agent, Project};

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

/// The guards that are hooks, not commands.
fn hooks() -> impl Iterator<Item = &'static str> {
    GUARDS.into_iter().filter(|guard| !description(guard).registration.triggers.is_empty())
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
