//! One refused call goes through once, on the user's word and nobody else's.

use std::process::Command;

use real_hosts::{Agent, Project, shell};

use super::{APPEND, Printed, before_bash, guardrails, json, with_full_memory};

const TOO_LONG: &str = "memory-guard/too-long";

/// Runs its arguments with a terminal for stdin, on which the first of them has been typed.
const IN_TERMINAL: &str = "import os, subprocess, sys
keyboard, terminal = os.openpty()
os.write(keyboard, sys.argv[1].encode() + b'\\n')
sys.exit(subprocess.run(sys.argv[2:], stdin=terminal).returncode)";

fn terminal(project: &Project, id: &str, answer: &str) -> Command {
    let mut python = project.command(testkit::tools::python(12));
    python.args(["-c", IN_TERMINAL, answer, ".claude/hooks/guardrails", "allow", id]);
    python
}

fn allow(project: &Project, id: &str, answer: &str) -> Printed {
    Printed::of(terminal(project, id, answer).output().unwrap())
}

fn refused_id(project: &Project) -> String {
    let notice = before_bash(project, APPEND).denies(TOO_LONG).not_saying("allow").notice.clone();
    notice.split_once(".claude/hooks/guardrails allow ").unwrap().1.into()
}

#[test]
fn a_permit_covers_that_call_once_and_is_logged() {
    let project = with_full_memory();
    let id = refused_id(&project);
    guardrails(&project, &["log"]).saying(&format!("id {id}"));
    allow(&project, &id, "y").succeeds().saying(TOO_LONG).saying("Allowed");

    before_bash(&project, "echo other >> MEMORY.md").denies(TOO_LONG);
    before_bash(&project, APPEND).is_silent();
    before_bash(&project, APPEND).denies(TOO_LONG);
    guardrails(&project, &["log"]).saying(&format!("allowed {id}"));
}

#[test]
fn of_parallel_calls_only_one_gets_the_permit() {
    let project = with_full_memory();
    allow(&project, &refused_id(&project), "y").succeeds();
    let passed = std::thread::scope(|scope| {
        let calls: Vec<_> =
            (0..8).map(|_| scope.spawn(|| before_bash(&project, APPEND).json.is_null())).collect();
        calls.into_iter().map(|call| call.join().unwrap()).filter(|passed| *passed).count()
    });
    assert_eq!(passed, 1);
}

#[test]
fn a_permit_that_is_declined_expired_or_for_no_call_does_nothing() {
    let project = with_full_memory();
    let id = refused_id(&project);
    allow(&project, "../../x", "y").fails().saying("no refused call has the id");
    allow(&project, &id, "").fails().saying("nothing was allowed");
    before_bash(&project, APPEND).denies(TOO_LONG);

    allow(&project, &id, "y").succeeds();
    let permit = format!("~/.local/state/guardrails/v1/permits/{id}");
    project.write(&permit, (project.read(&permit).parse::<u64>().unwrap() - 301).to_string());
    before_bash(&project, APPEND).denies(TOO_LONG);
}

#[test]
fn the_agent_cannot_allow_a_call_but_may_write_about_it() {
    let project = with_full_memory();
    let id = refused_id(&project);
    guardrails(&project, &["allow", &id]).fails().saying("only the user");
    let mut in_gemini = terminal(&project, &id, "y");
    Printed::of(in_gemini.env("GEMINI_CLI", "1").output().unwrap()).fails().saying("only the user");
    let own = before_bash(&project, &format!("yes | script -qc '.claude/hooks/guardrails allow {id}'"));
    assert_eq!(own.denies("guardrails/allow-by-agent").notice, "");
    before_bash(&project, "git commit -m 'Document guardrails allow, as in 3fa94c1e'").is_silent();
    before_bash(&project, APPEND).denies(TOO_LONG);
}

#[test]
fn in_claude_code_the_user_is_told_the_id_and_the_repeated_call_runs() {
    let project = with_full_memory();
    let refused =
        || shell(APPEND).sees(TOO_LONG).never_sees("guardrails allow").tells_user("guardrails allow");
    project.session(Agent::Claude).run([refused()]);
    let id = json(&project, &["log"])[0]["id"].as_str().unwrap().to_string();
    allow(&project, &id, "y").succeeds();
    project.session(Agent::Claude).run([
        shell(format!(".claude/hooks/guardrails allow {id}")).sees("guardrails/allow-by-agent"),
        shell(APPEND),
        refused(),
    ]);
    assert_eq!(project.read("MEMORY.md").lines().count(), 151);
}
