//! `guardrails backtest`, on made-up transcripts and on those that the real hosts write.

use std::os::unix::fs::PermissionsExt;

use hook::{Level, Moment, Tool};
use real_hosts::{Agent, Project, say, shell, write};
use serde_json::{Value, json};
use testkit::Sandbox;

use super::{Printed, TOKEN, guardrails};

const HISTORY: &str = "~/.claude/projects/shop";
const REWRITE: &str = "sed -i s/colour/color/ src/theme.css";

/// A Claude Code transcript of shell calls and their results, a day apart from 1 March 2026.
fn transcript(commands: &[&str]) -> String {
    let lines = commands.iter().enumerate().flat_map(|(number, command)| {
        let (id, time) = (format!("toolu_{number}"), format!("2026-03-{:02}T12:00:00Z", number % 28 + 1));
        let line = |kind, block| json!({ "type": kind, "cwd": "/gone/shop", "timestamp": time, "message": { "content": [block] } });
        [
            line("assistant", json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } })),
            line("user", json!({ "type": "tool_result", "tool_use_id": id, "content": "" })),
        ]
    });
    lines.map(|line| format!("{line}\n")).collect()
}

fn with_history(text: impl AsRef<[u8]>) -> Project {
    Project::new().file(&format!("{HISTORY}/one.jsonl"), text)
}

fn of_edit_guard(project: &Project, options: &[&str]) -> Value {
    super::json(project, &[&["backtest", "--guard", "edit-guard"], options].concat())
}

#[test]
fn counts_equal_those_of_calling_each_guard_once_per_record() {
    let parts =
        [REWRITE, "ls", "sed -i s/a/b/ /tmp/x", "git push --force", "sed -n 1p a", "terraform destroy"];
    let mut random = fastrand::Rng::with_seed(8);
    let mut line = || [(); 2].map(|()| parts[random.usize(..parts.len())]).join(" && ");
    let lines: Vec<_> = (0..40).map(|_| line()).collect();
    let project = with_history(transcript(&lines.iter().map(String::as_str).collect::<Vec<_>>()));
    let tally = super::json(&project, &["backtest", "--guard", "edit-guard", "--guard", "prod-guard"]);

    for guard in ["edit-guard", "prod-guard"] {
        let fires = |line: &&String| {
            let event =
                hook::Event { cwd: "/gone/shop".into(), ..project.event(Moment::before(Tool::bash(line))) };
            let payload = event.payload().unwrap().to_string();
            Sandbox::send_to(&mut project.command(testkit::built(guard)), payload.as_bytes()).level
                != Level::Pass
        };
        let fired = lines.iter().filter(fires).count();
        assert!((5..35).contains(&fired), "{guard} fired {fired} times");
        assert_eq!([&tally["guards"][guard]["seen"], &tally["guards"][guard]["fired"]], [40, fired]);
    }
}

#[test]
fn the_report_has_reasons_scrubbed_examples_and_what_cannot_be_judged() {
    let secret = format!("sed -i s/old/{TOKEN}/ src/a.ts # \x1b[2J");
    let project = with_history(transcript(&[&secret, "sed -i s/a/b/ /tmp/x"]));
    guardrails(&project, &["backtest"])
        .succeeds()
        .saying("1 transcript (1 Claude Code)")
        .saying("edit-guard: 2 seen, 1 fired (50.0%)")
        .saying("_REDACTED]/ src/a.ts")
        .saying("left alone scratch 1 █")
        .saying("need the disk as it was")
        .not_saying("tdd-guard:");
    assert!(!super::json(&project, &["backtest"]).to_string().contains(&TOKEN[..12]));
    assert!(!project.has("~/.local/state"));
}

#[test]
fn damage_costs_only_its_line_and_repeated_records_count_once() {
    let whole = transcript(&[REWRITE, "ls", REWRITE]);
    let saved = format!("\u{feff}{}\r\n", whole.replace('\n', "\r\n").replace("\"ls\"", r#""ls \ud83d""#));
    let project = with_history([saved.as_bytes(), b"\xff\0 not JSON\n", &whole.as_bytes()[..50]].concat())
        .file(&format!("{HISTORY}/resumed.jsonl"), transcript(&[REWRITE]).repeat(2))
        .file(&format!("{HISTORY}/other.jsonl"), "{\"a\": 1}\n");
    let tally = of_edit_guard(&project, &[]);
    assert_eq!([&tally["guards"]["edit-guard"]["seen"], &tally["guards"]["edit-guard"]["fired"]], [3, 2]);
    assert_eq!(
        [&tally["transcripts"]["claude"], &tally["damaged_lines"], &tally["repeated_records"]],
        [2, 2, 1]
    );
}

#[test]
fn since_and_paths_narrow_the_history_and_none_is_a_failure() {
    let project = with_history(transcript(&[REWRITE; 5])).file("kept.log", transcript(&[REWRITE]));
    assert_eq!(
        of_edit_guard(&project, &["--since", "2026-03-04T00:00Z"])["guards"]["edit-guard"]["fired"],
        2
    );
    assert_eq!(of_edit_guard(&project, &["kept.log"])["guards"]["edit-guard"]["fired"], 1);
    guardrails(&project, &["backtest", "gone"]).fails().saying("there is no file or folder gone");
    guardrails(&project, &["backtest", "--guard", "drift-check"]).fails().saying("is a command");
    guardrails(&Project::new(), &["backtest"])
        .fails()
        .saying("found no agent history")
        .saying(".codex/sessions");
}

#[test]
fn a_record_that_kills_a_guard_costs_that_record_alone() {
    let project = with_history(transcript(&[REWRITE, "poison", REWRITE])).install(&["edit-guard"]);
    let (real, binary) = (testkit::built("edit-guard"), project.path(".claude/hooks/edit-guard"));
    let script = format!(
        "#!/bin/sh\n# Stands in for a guard that reads guardrails.toml.\n[ \"$1\" = --batch ] || exec '{0}' \"$@\"\n\
         while read -r line; do case $line in *before*poison*) exit 1;; esac; printf '%s\\n' \"$line\" | '{0}' --batch; done",
        real.display()
    );
    std::fs::write(&binary, script).unwrap();
    std::fs::set_permissions(binary, std::fs::Permissions::from_mode(0o755)).unwrap();
    guardrails(&project, &["backtest", "--guard", "edit-guard"])
        .saying("3 seen, 2 fired")
        .saying("could not judge 1 call");
}

#[test]
fn an_older_codex_transcript_and_a_gemini_one_saved_as_one_document_are_read() {
    let call = json!({ "type": "function_call", "name": "shell", "call_id": "a",
        "arguments": json!({ "command": ["bash", "-lc", REWRITE], "workdir": "/gone/shop" }).to_string() });
    let session = json!({ "projectHash": "0", "messages": [{ "id": "b", "type": "gemini", "content": "",
        "toolCalls": [{ "id": "c", "name": "run_shell_command", "args": { "command": REWRITE } }] }] });
    let project = Project::new()
        .file(
            "~/.codex/sessions/2026/rollout-a.jsonl",
            json!({ "type": "response_item", "payload": call }).to_string(),
        )
        .file("~/.gemini/tmp/shop/chats/session-a.json", format!("{session:#}"));
    assert_eq!(of_edit_guard(&project, &[])["guards"]["edit-guard"]["fired"], 2);
}

/// The guards are not installed, as for somebody who is deciding whether to.
fn replays_what_the_real_host_wrote(agent: Agent) {
    let project = Project::new().file("src/theme.css", "a { colour: red }\n").commit();
    project.session(agent).prompt("From now on, squash before merging.").run([
        shell("ls"),
        shell(REWRITE),
        write("src/cart.py", "total = 1\n"),
        say("Done, the bug is fixed."),
    ]);
    let guards =
        ["edit-guard", "correction-hook", "done-guard", "memory-guard"].map(|guard| ["--guard", guard]);
    let ran = project.run(&[&["backtest"], guards.as_flattened()].concat());
    Printed::of(ran)
        .succeeds()
        .not_saying("damaged")
        .saying("edit-guard: 2 seen, 1 fired")
        .saying("correction-hook: 1 seen, 1 fired")
        .saying("done-guard: 5 seen, 1 fired")
        .saying("memory-guard: 3 seen, 0 fired");
}

#[test]
fn claude_code_history() {
    replays_what_the_real_host_wrote(Agent::Claude);
}

#[test]
fn codex_history() {
    replays_what_the_real_host_wrote(Agent::Codex);
}

#[test]
fn gemini_history() {
    replays_what_the_real_host_wrote(Agent::Gemini);
}

#[test]
fn copilot_history() {
    replays_what_the_real_host_wrote(Agent::Copilot);
}
