//! Hosts that cannot be run here. Their installed wiring is started as their documentation says they start
//! it.

use std::io::Write;
use std::process::{Output, Stdio};

use real_hosts::Project;
use serde_json::{Value, json};

use super::{APPEND, TOO_LONG, shop};

const SED: &str = "sed -i s/1/2/ src/price.ts";
const CLAIM: &str = "Done, and all tests pass.";

fn installed(hosts: &[&str]) -> Project {
    shop().install(&[&["memory-guard", "edit-guard", "done-guard"], hosts].concat())
}

fn wired_line(project: &Project, file: &str, event: &str) -> String {
    let wiring: Value = serde_json::from_str(&project.read(file)).expect("the wiring is JSON");
    wiring["hooks"][event][0]["command"].as_str().expect("the event is wired").into()
}

fn send(project: &Project, line: &str, payload: &Value) -> Output {
    let mut shell = project.command("sh");
    shell
        .args(["-c", line])
        .envs(payload["cursor_version"].as_str().map(|version| ("CURSOR_VERSION", version)));
    let mut hook =
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("start sh");
    write!(hook.stdin.take().expect("its stdin"), "{payload}").expect("send the payload");
    hook.wait_with_output().expect("the hook ends")
}

#[test]
fn cursor() {
    let project = installed(&["--host", "cursor", "--host", "claude"]);
    assert_eq!(serde_json::from_str::<Value>(&project.read(".cursor/hooks.json")).unwrap()["version"], 1);
    let fire_by = |line: &str, event: &str, mut payload: Value| {
        payload["hook_event_name"] = event.into();
        payload["conversation_id"] = "one".into();
        payload["cursor_version"] = "2.4.0".into();
        payload["workspace_roots"] = json!([project.root()]);
        serde_json::from_slice::<Value>(&send(&project, line, &payload).stdout).unwrap_or_default()
    };
    let fire = |event, payload| fire_by(&wired_line(&project, ".cursor/hooks.json", event), event, payload);
    let call = |command| json!({ "tool_name": "Shell", "tool_input": { "command": command }, "tool_use_id": command, "tool_output": "{\"exitCode\":0}" });

    let refusal = fire("preToolUse", call(APPEND));
    assert!(
        refusal["permission"] == "deny" && refusal["agent_message"].to_string().contains(TOO_LONG),
        "{refusal}"
    );
    assert_eq!(
        fire_by(".claude/hooks/guardrails-hook", "preToolUse", call(APPEND)),
        Value::Null,
        "Claude's wiring"
    );
    assert_eq!(fire("preToolUse", call(SED)), Value::Null);
    assert!(fire("postToolUse", call(SED))["additional_context"].to_string().contains("StrReplace"));
    assert_eq!(fire("afterAgentResponse", json!({ "text": CLAIM })), Value::Null);
    let stop = fire("stop", json!({ "status": "completed", "loop_count": 0 }));
    assert!(stop["followup_message"].to_string().contains("[done-guard/"), "{stop}");
}

#[test]
fn windsurf() {
    let project = installed(&["--host", "windsurf"]);
    let fire = |event, info| {
        let payload = json!({ "agent_action_name": event, "trajectory_id": "one", "tool_info": info });
        let ran = send(&project, &wired_line(&project, ".windsurf/hooks.json", event), &payload);
        (ran.status.code(), String::from_utf8_lossy(&ran.stderr).into_owned())
    };
    let command = |line| json!({ "command_line": line, "cwd": project.root() });
    let edits = json!([{ "old_string": "note 150", "new_string": "note 150\nnote 151" }]);

    for (code, told) in [
        fire("pre_run_command", command(APPEND)),
        fire("pre_write_code", json!({ "file_path": project.path("MEMORY.md"), "edits": edits })),
    ] {
        assert!(code == Some(2) && told.contains(TOO_LONG), "{code:?} {told}");
    }
    assert_eq!(fire("pre_run_command", command(SED)), (Some(0), String::new()));
    let (code, told) = fire("post_run_command", command(SED));
    assert!(code == Some(2) && told.contains("[edit-guard/"), "{code:?} {told}");
}

#[test]
fn copilots_powershell_is_read_as_powershell() {
    let project = shop().file("guardrails.toml", "[write-guard]\ndeny = ['db/**']\n");
    let project = project.install(&["write-guard", "edit-guard", "--host", "copilot"]);
    let fire = |command: &str| {
        let payload = json!({
            "hook_event_name": "PreToolUse", "timestamp": "2027-01-02T15:00:00Z", "session_id": "one", "cwd": project.root(),
            "tool_name": "powershell", "tool_input": { "command": command },
        });
        serde_json::from_slice::<Value>(&send(&project, ".claude/hooks/guardrails-hook", &payload).stdout)
            .unwrap_or_default()
    };
    for command in [
        r"Set-Content -Path db\seed.sql -Value 'x'",
        r"'x' | Out-File db\seed.sql",
        r"Remove-Item db\seed.sql",
    ] {
        assert_eq!(fire(command)["permissionDecision"], "deny", "{command}");
    }
    // In bash, the backticks would run a command that writes there.
    assert_eq!(fire(r#"Write-Output "`n > db/seed.sql `n""#), Value::Null);
}

/// Loads the plugin with a stand-in for Amp's API, and prints each handler's answer.
const AMP: &str = r#"
import plugin from "./plugin.mjs";
const handlers = {};
plugin({ on: (name, handler) => (handlers[name] = handler) });
const answers = [];
for (const [name, event] of JSON.parse(process.argv[2])) {
  answers.push((await handlers[name]({ thread: { id: "T-1" }, ...event }, {})) ?? null);
}
console.log(JSON.stringify(answers));
"#;

#[test]
fn amp() {
    let project = installed(&["--host", "amp"]);
    project.write("~/plugin.mjs", project.read(".amp/plugins/guardrails.ts"));
    project.write("~/amp.mjs", AMP);
    let call = |command| json!({ "tool": "Bash", "input": { "cmd": command }, "toolUseID": command, "status": "done", "output": "ran" });
    let message = json!({ "role": "assistant", "content": [{ "type": "text", "text": CLAIM }] });
    let end = json!({ "status": "done", "message": "Go.", "messages": [message] });
    let events = json!([
        ["tool.call", call(APPEND)],
        ["tool.call", call(SED)],
        ["tool.result", call(SED)],
        ["agent.end", end]
    ]);

    let ran =
        project.command("node").arg(project.path("~/amp.mjs")).arg(events.to_string()).output().unwrap();
    let answers: Value = serde_json::from_slice(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let says =
        |answer: &Value, text| assert!(answer.as_str().is_some_and(|it| it.contains(text)), "{answers:#}");
    says(&answers[0]["action"], "reject-and-continue");
    says(&answers[0]["message"], TOO_LONG);
    assert_eq!(answers[1], json!({ "action": "allow" }));
    says(&answers[2]["output"], "ran\n\n[edit-guard/");
    says(&answers[3]["userMessage"], "[done-guard/");
}

#[test]
fn warp_gets_skills_and_rules_and_is_told_that_it_has_no_hooks() {
    let project = shop();
    let ran =
        project.run(&["install", "memory-guard", "correction-hook", "--host", "warp", "--project", "."]);
    assert!(ran.status.success() && String::from_utf8_lossy(&ran.stdout).contains("no hooks"), "{ran:?}");
    assert!(project.has("AGENTS.md") && project.has(".agents/skills/record-lesson/SKILL.md"));
}
