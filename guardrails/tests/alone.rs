//! The two programs with no guard beside them. The rest is tested in the workspace's `tests/`, which finds them
//! built only because this package has a test of its own.

use testkit::Sandbox;

#[test]
fn without_its_manifest_the_dispatcher_asks_rather_than_looking_wired() {
    let project = Sandbox::new(env!("CARGO_BIN_EXE_guardrails-hook"));
    project.before_bash("rm -r src").asks("guardrails/failed").saying("guardrails.json");
}

#[test]
fn doctor_fails_where_nothing_is_installed() {
    let ran = Sandbox::new(env!("CARGO_BIN_EXE_guardrails")).run(&["doctor"]);
    assert_eq!(ran.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ran.stdout).contains("No guards are installed"));
}
