//! The shell prefix, started as Claude Code starts it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use testkit::Sandbox;

use crate::{ADDRESS, BINARY, MASK, feed, text};

fn project() -> Sandbox {
    let project = Sandbox::new(BINARY).file("users.txt", format!("{ADDRESS}\n"));
    std::os::unix::fs::symlink(BINARY, project.path("~/pii-scrub-shell")).unwrap();
    project
}

fn prefixed(project: &Sandbox, line: &str) -> Command {
    let mut command = project.command(project.path("~/pii-scrub-shell"));
    command.env("SHELL", "/bin/bash").arg(line);
    command
}

#[test]
fn a_failing_command_is_masked_and_keeps_its_status_shell_and_input() {
    let ran = feed(
        &mut prefixed(&project(), "cat; [[ -n $BASH ]] && cat users.txt >&2; exit 7"),
        ADDRESS.as_bytes(),
    );
    assert_eq!((ran.status.code(), text(&ran.stdout)), (Some(7), MASK));
    assert_eq!(text(&ran.stderr), format!("{MASK}\n"));
}

#[test]
fn output_and_errors_that_share_a_file_stay_in_order() {
    let project = project();
    let log = File::create(project.path("log")).unwrap();
    let line = "for n in {1..2000}; do echo $n; echo -$n >&2; done";
    assert!(
        prefixed(&project, line).stdout(log.try_clone().unwrap()).stderr(log).status().unwrap().success()
    );
    assert!(project.read("log") == (1..=2000).map(|n| format!("{n}\n-{n}\n")).collect::<String>());
}

#[test]
fn death_by_a_signal_is_passed_on() {
    for signal in [9, 13, 15] {
        let ran = prefixed(&project(), &format!("printf last; kill -{signal} $$")).output().unwrap();
        assert_eq!((ran.status.signal(), text(&ran.stdout)), (Some(signal), "last"));
    }
}

#[test]
fn an_unfinished_line_shows_and_a_signal_reaches_the_command() {
    let line = "trap 'cat users.txt; exit 5' TERM; printf 'ready ...'; while :; do sleep 0.05; done";
    let project = project();
    let mut prefix = prefixed(&project, line).stdout(Stdio::piped()).spawn().unwrap();
    let mut ready = [0; 9];
    prefix.stdout.as_mut().unwrap().read_exact(&mut ready).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill {}", prefix.id())]).status().unwrap().success());
    let ran = prefix.wait_with_output().unwrap();
    assert_eq!((ran.status.code(), text(&ran.stdout)), (Some(5), format!("{MASK}\n").as_str()));
}

#[test]
fn a_background_job_is_not_waited_for_and_is_still_masked() {
    let project = project();
    let line = "exec 3<&0; { read -r <&3; cat users.txt; } & echo started";
    let mut prefix = prefixed(&project, line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (prefix.stdin.take().unwrap(), prefix.stdout.take().unwrap());
    assert!(prefix.wait().unwrap().success());
    input.write_all(b"go on\n").unwrap();
    assert_eq!(BufReader::new(output).lines().map(Result::unwrap).collect::<Vec<_>>(), ["started", MASK]);
}

#[test]
fn an_earlier_prefix_still_runs_with_its_flags() {
    let project = project();
    project.script("old tools/wrap", r#"echo "wrapped $1"; exec sh -c "$2""#);
    let earlier = format!("{} --quiet", project.path("old tools/wrap").display());
    let ran =
        prefixed(&project, "cat 'users.txt'").env("GUARDRAILS_NEXT_SHELL_PREFIX", earlier).output().unwrap();
    assert_eq!(text(&ran.stdout), format!("wrapped --quiet\n{MASK}\n"));
}

#[test]
fn another_hooks_reply_is_left_alone() {
    let project = project();
    let mut hook = prefixed(&project, "cat users.txt; exit 2");
    let ran = hook.env("CLAUDE_PROJECT_DIR", project.root()).env("CLAUDE_PID", "1").output().unwrap();
    assert_eq!((ran.status.code(), text(&ran.stdout).trim()), (Some(2), ADDRESS));
}

#[test]
fn only_the_errors_of_an_mcp_server_are_masked() {
    let messages = |failure: &str| {
        [
            json!({ "id": 1, "result": { "tools": [{ "default": ADDRESS, "error": "none" }] } }),
            json!({ "id": 2, "result": { "isError": true, "content": [{ "type": "text", "text": failure }] } }),
            json!({ "id": 3, "error": { "code": -32000, "message": failure } }),
        ]
    };
    let project = project();
    let sent = messages(ADDRESS).map(|message| format!("{message}\n")).concat();
    let ran = feed(prefixed(&project, "cat").env("CLAUDE_PROJECT_DIR", project.root()), sent.as_bytes());
    let received: Vec<Value> =
        text(&ran.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(received, messages(MASK));
}

#[test]
fn with_a_broken_config_the_command_runs_and_its_output_is_withheld() {
    let project = project().config("[pii-scrub]\nskp = []\n");
    let ran = prefixed(&project, "echo CUST-1 | tee made; exit 3").output().unwrap();
    assert_eq!(
        (ran.status.code(), text(&ran.stdout), project.read("made").as_str()),
        (Some(3), "", "CUST-1\n")
    );
    assert!(text(&ran.stderr).contains("did you mean `skip`"));
}
