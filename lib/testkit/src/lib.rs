//! Drives the built guards in a throwaway project, the way a host calls them.
#![allow(clippy::unwrap_used, reason = "a fixture that cannot be made should fail the test")]

mod answer;
mod remote;
mod sandbox;
pub mod tools;

use std::path::PathBuf;

pub use answer::Answer;
pub use sandbox::Sandbox;

/// Another package's binary. `cargo test --workspace` builds them all before it runs a test.
pub fn built(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let binary = test.ancestors().nth(2).unwrap().join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(binary.is_file(), "{name} is not built; run `cargo build --workspace` first");
    binary
}
