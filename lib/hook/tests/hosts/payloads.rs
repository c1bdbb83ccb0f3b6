use std::path::Path;

use agent_guardrails_hook::{Call, Dialect, Event, Moment, Outcome, Stage, Status, Tool, hosts};
use serde_json::{Value, json};

use crate::{host, samples};

const FILES: [&str; 10] =
    ["claude", "codex", "gemini", "copilot", "vscode", "vibe", "cline", "opencode", "cursor", "windsurf"];

fn event(payload: &Value) -> Option<Event> {
    hosts::recognise(payload).event(payload).expect("a readable payload")
}

fn tool(payload: &Value) -> Tool {
    event(payload).and_then(|event| Some(event.moment.call()?.tool.clone())).expect("a call")
}

#[test]
fn every_sample_is_recognised_as_its_host_and_understood() {
    for file in FILES {
        for (name, payload) in samples(file) {
            let expected = if file == "vscode" { "copilot" } else { file };
            assert_eq!(hosts::recognise(&payload).facts().name, expected, "{file} {name}");
            assert!(host(expected).event(&payload).is_ok(), "{file} {name}");
        }
    }
}

#[test]
fn the_same_call_means_the_same_in_every_host() {
    for file in &FILES[1..] {
        for (name, payload) in samples(file) {
            let name = name.trim_start_matches("pascal-").trim_start_matches("camel-");
            let Some((stage @ ("pre" | "post"), action)) = name.split_once('-') else { continue };
            let moment = event(&payload).expect("an event").moment;
            let is_right = match (action, &moment.call().expect("a call").tool) {
                ("shell", Tool::Shell { command, dialect: Dialect::Bash }) => command == "echo hello",
                ("write", Tool::Write { path, content }) => {
                    path.ends_with("a.txt") && content == "one\ntwo\n"
                }
                ("edit", Tool::Edit { path, replacements }) => {
                    path.ends_with("a.txt") && replacements[0].new == "three"
                }
                (_, Tool::Patch { text }) => {
                    action.starts_with("patch") && text.starts_with("*** Begin Patch")
                }
                (_, Tool::Shell { .. }) => action.starts_with("shell-"),
                _ => false,
            };
            assert!(
                is_right && (stage == "pre") == (moment.stage() == Stage::Before),
                "{file} {name}: {moment:?}"
            );
            if let Moment::After(call, outcome) = moment {
                let expected = match action {
                    _ if call.is_shell() && ["codex", "vscode", "windsurf"].contains(file) => Status::Unknown,
                    "shell-failed" => Status::Failed,
                    _ => Status::Succeeded,
                };
                assert_eq!(outcome.status, expected, "{file} {name}");
            }
        }
    }
}

#[test]
fn a_made_up_payload_is_read_back_as_the_event_that_it_was_made_from() {
    let failed = Outcome::new(Status::Failed, vec!["oops".into()]);
    let moments = [
        Moment::SessionStart,
        Moment::Prompt("Do it.".into()),
        Moment::before(Tool::bash("ls")),
        Moment::before(Tool::write("a.txt", "one\n")),
        Moment::before(Tool::edit("a.txt", "one", "two")),
        Moment::After(Call { id: None, tool: Tool::bash("ls") }, failed),
    ];
    for (&host, moment) in hosts::ALL.iter().flat_map(|host| moments.iter().map(move |moment| (host, moment)))
    {
        let payload = Event::new(host, "one", "/shop".into(), moment.clone()).payload();
        assert_eq!(payload.is_some(), host.facts().hears(moment.stage()), "{host:?} {moment:?}");
        let Some(read) = payload.map(|payload| event(&payload).expect("an event")) else { continue };
        let gist = |moment: &Moment| (moment.stage(), moment.call().map(|call| call.tool.kind()));
        assert_eq!((read.host.facts().name, gist(&read.moment)), (host.facts().name, gist(moment)));
        assert_eq!((read.session.as_str(), read.cwd.as_path()), ("one", Path::new("/shop")), "{host:?}");
        assert!(!matches!(&read.moment, Moment::After(_, it) if it.status == Status::Succeeded), "{host:?}");
    }
}

#[test]
fn a_payload_that_is_cut_short_is_still_answered_in_its_hosts_form() {
    for file in ["codex", "gemini", "vibe", "cline", "cursor", "windsurf"] {
        let whole = samples(file)["pre-shell"].to_string();
        let (guessed, stage) = hosts::guess(&whole.as_bytes()[..whole.len() - 1]);
        assert_eq!((guessed.facts().name, stage), (file, Some(Stage::Before)));
    }
}

#[test]
fn a_commands_own_folder_is_its_cwd_but_not_its_project() {
    let mut payload = samples("gemini")["pre-shell"].clone();
    payload["tool_input"]["dir_path"] = "/tmp".into();
    let event = event(&payload).unwrap();
    assert_eq!((event.cwd, event.root), ("/tmp".into(), Some("/home/user/project".into())));
}

#[test]
fn a_shell_call_from_windows_is_powershell_but_for_claudes_bash() {
    for (file, name, expected) in [
        ("codex", "pre-shell", Dialect::PowerShell),
        ("gemini", "pre-shell", Dialect::PowerShell),
        ("copilot", "pascal-pre-shell", Dialect::PowerShell),
        ("cursor", "pre-shell", Dialect::PowerShell),
        ("claude", "PreToolUse.Bash", Dialect::Bash),
    ] {
        let mut payload = samples(file)[name].clone();
        payload["cwd"] = r"C:\work\shop".into();
        assert!(matches!(tool(&payload), Tool::Shell { dialect, .. } if dialect == expected), "{file}");
    }
}

#[test]
fn a_refused_stop_that_comes_back_is_no_prompt() {
    for (file, name) in [("gemini", "prompt"), ("copilot", "pascal-prompt")] {
        let mut payload = samples(file)[name].clone();
        assert!(matches!(event(&payload).unwrap().moment, Moment::Prompt(text) if text == "Do the task."));
        payload["prompt"] = "[done-guard/unchecked] Run the tests.".into();
        assert!(event(&payload).is_none());
        payload["prompt"] = "[api/orders] fails, fix it".into();
        assert!(event(&payload).is_some());
    }
}

#[test]
fn a_command_that_prints_an_exit_code_has_not_failed() {
    let printed = json!({ "llmContent": "Output: Exit Code: 1\nExit Code: 2", "returnDisplay": "Exit Code: 1\nExit Code: 2" });
    assert_eq!(hosts::gemini::outcome(&printed).status, Status::Succeeded);
    let printed = "<shellId: 0 completed with exit code 1>\n<shellId: 0 completed with exit code 0>";
    assert_eq!(hosts::copilot::shell_outcome(printed).status, Status::Succeeded);
}

#[test]
fn clines_commands_are_read_in_every_spelling() {
    for (input, expected) in [
        (json!({ "commands": "ls" }), "ls"),
        (json!({ "command": "ls" }), "ls"),
        (json!(["ls"]), "ls"),
        (json!({ "commands": [{ "command": "rm", "args": ["a b"] }] }), "rm 'a b'"),
        (json!({ "commands": ["cd a", "ls # here"] }), "(\ncd a\n) && (\nls # here\n)"),
    ] {
        let tool = host("cline").tool("run_commands", &input).unwrap();
        assert!(matches!(&tool, Tool::Shell { command, .. } if command == expected), "{tool:?}");
    }
}
