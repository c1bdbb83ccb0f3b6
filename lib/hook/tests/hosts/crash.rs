//! A guard that panics still answers. This test binary starts itself to play that guard.

use std::io::Write;
use std::process::{Command, Stdio};

use agent_guardrails_hook::{
    Context, Description, Event, Guard, Moment, NoConfig, OnFailure, Tool, Trigger, Verdict, answer, hosts,
};

const PLAYS_GUARD: &str = "PLAYS_CRASHING_GUARD";

struct Crashing;

impl Guard for Crashing {
    const NAME: &str = "crashing";
    type Config = NoConfig;

    fn description() -> Description {
        Description::new(Self::NAME, "Panics.", OnFailure::Ask, Trigger::BEFORE_CHANGES.into())
    }

    fn judge(_: &Context) -> anyhow::Result<Verdict> {
        let _ = std::thread::spawn(|| panic!("in a helper thread")).join();
        Ok(Verdict::Pass)
    }
}

#[test]
fn a_gate_that_panics_asks_the_user() {
    if std::env::var_os(PLAYS_GUARD).is_some() {
        answer::<Crashing>(std::io::stdin());
        return;
    }
    let mut guard = Command::new(std::env::current_exe().unwrap());
    guard.arg("a_gate_that_panics").env(PLAYS_GUARD, "1").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut guard = guard.spawn().unwrap();
    let event = Event::new(hosts::DEFAULT, "one", "/shop".into(), Moment::before(Tool::bash("rm a")));
    write!(guard.stdin.take().unwrap(), "{}", event.payload().unwrap()).unwrap();

    let ran = guard.wait_with_output().unwrap();
    let reply = String::from_utf8(ran.stdout).unwrap();
    assert!(ran.status.success() && reply.contains(r#""permissionDecision":"ask""#), "{reply}");
    assert!(
        reply.contains("[crashing/failed] This call could not be checked: the guard crashed."),
        "{reply}"
    );
}
