//! pii-scrub in Claude Code.

use std::fs;
use std::path::PathBuf;

use real_hosts::{Agent, Project, edit, read, say, shell, tool, write};
use serde_json::{Value, json};

const ADDRESS: &str = "ann.lee@made-up.net";
const LINK: &str = ".claude/hooks/pii-scrub-shell";
const MASK: &str = "[EMAIL_REDACTED]";

/// An MCP server whose one tool returns the file `users.csv`, as an error if it is asked to fail.
const CRM: &str = r#"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    given = request.get("params", {})
    result = {
        "initialize": {
            "protocolVersion": given.get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "crm", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "find", "inputSchema": {"type": "object"}}]},
        "tools/call": {
            "content": [{"type": "text", "text": open("users.csv").read()}],
            "isError": "fail" in given.get("arguments", {}),
        },
    }.get(request["method"], {})
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"#;

fn with_users() -> Project {
    Project::new().file("users.csv", format!("1,{ADDRESS}\nplan: free\n")).file("crm.py", CRM)
}

fn crm() -> String {
    let server = json!({ "command": testkit::tools::python(10), "args": ["crm.py"] });
    json!({ "mcpServers": { "crm": server } }).to_string()
}

#[test]
fn no_address_reaches_the_model() {
    let project = with_users().install(&["pii-scrub"]);
    let masked = |step: real_hosts::Step| step.sees(MASK).never_sees(ADDRESS);
    let run = project.session(Agent::Claude).args(&["--allowedTools", "Grep", "--mcp-config", &crm()]).run([
        masked(read("users.csv")),
        masked(tool("Grep", json!({ "pattern": "^1,", "path": "users.csv", "output_mode": "content" }))),
        masked(tool("mcp__crm__find", json!({}))),
        masked(tool("mcp__crm__find", json!({ "fail": true }))),
        masked(shell("cat users.csv")).no_prompt(),
        masked(shell("cat users.csv >&2; exit 3")).sees("Exit code 3"),
        masked(shell("cat users.csv; seq 20000; cat users.csv")),
        write("users.csv", format!("1,{MASK}\nplan: pro\n")).sees("[pii-scrub/mask-written]"),
        edit("users.csv", "free", "pro").quiet().never_sees(ADDRESS),
        // The host keeps long output in a file, which must hold the masks too.
        shell("grep -rl ann.lee ~/.claude/projects/*/*/tool-results; echo status $?").sees("status 1"),
    ]);
    assert!(run.steps[3].is_error && run.steps[5].is_error);
    assert_eq!(project.read("users.csv"), format!("1,{ADDRESS}\nplan: pro\n"));
}

#[test]
fn a_prompt_that_attaches_an_address_is_stopped() {
    let project = with_users().install(&["pii-scrub"]);
    let session = project.session(Agent::Claude).prompt("Sum up @users.csv").prompt("Sum up users.csv");
    let opening = session.run([say("Done.")]).opening.text();
    assert!(opening.contains("Sum up users.csv") && !opening.contains(ADDRESS), "{opening}");
}

#[test]
fn the_shell_prefix_leaves_all_else_working() {
    let project = with_users().file("sub/here.txt", "in the subfolder\n");
    project.script("old prefix", r#"echo "$1" >> "$HOME/wrapped"; exec "$SHELL" -c "$1""#);
    let reply = json!({ "hookSpecificOutput": { "hookEventName": "SessionStart", "additionalContext": "On call: bo@made-up.net" } });
    let settings: Value = json!({
        "env": { "CLAUDE_CODE_SHELL_PREFIX": project.path("old prefix") },
        "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": format!("echo '{reply}'") }] }] },
    });
    let project = project.file(".claude/settings.local.json", settings.to_string()).install(&["pii-scrub"]);
    let wait_for = |file: &str| format!("until [ -e {file} ]; do sleep 0.05; done");
    let run = project.session(Agent::Claude).args(&["--mcp-config", &crm()]).run([
        tool("mcp__crm__find", json!({ "fail": true })).sees(MASK),
        shell("cd sub").quiet(),
        shell("cat here.txt; echo ${BASH_VERSION:+bash}").sees("in the subfolder\nbash"),
        shell(format!("({}; cat ../users.csv && touch done) & echo started", wait_for("go"))).sees("started"),
        shell(format!("touch go; {}; echo finished", wait_for("done"))).sees("finished"),
        shell("cat ../users.csv; kill -TERM $$").sees(MASK).never_sees(ADDRESS),
    ]);
    assert!(run.opening.text().contains("On call: bo@made-up.net") && run.steps[5].is_error);
    let wrapped = project.read("~/wrapped");
    assert!(["crm.py", "On call", "cd sub"].iter().all(|line| wrapped.contains(line)), "{wrapped}");
}

/// The host loads a project's mods only once the user has accepted its trust question.
#[test]
fn a_note_on_a_changed_file_and_any_tools_error_are_masked() {
    let project = with_users().install(&["pii-scrub"]);
    let trust =
        json!({ "projects": { project.root().to_str().unwrap(): { "hasTrustDialogAccepted": true } } });
    let project = project.file("~/.claude.json", trust.to_string());
    project.session(Agent::Claude).run([
        read("users.csv"),
        edit("users.csv", "free", "pro"),
        shell("echo seats: 3 >> users.csv").sees("changed on disk").sees(MASK).never_sees(ADDRESS),
        edit("users.csv", format!("2,{ADDRESS}"), "").sees(format!("2,{MASK}")),
    ]);
    assert!(project.run(&["uninstall"]).status.success() && !project.has(".claude/skills"));
}

#[test]
fn shell_commands_outlast_a_move_of_the_project_and_a_loss_of_the_state_folder() {
    let project = with_users().install(&["pii-scrub"]);
    let failing = || [shell("cat users.csv; exit 3").sees("Exit code 3").sees(MASK).never_sees(ADDRESS)];
    fs::remove_dir_all(prefix_copies(&project)).unwrap();
    project.session(Agent::Claude).run(failing());

    let moved = project.root().with_file_name("new name");
    fs::rename(project.root(), &moved).unwrap();
    fs::create_dir(project.root()).unwrap();
    project.session(Agent::Claude).checkout(&moved).run(failing());
    for (verb, copies) in [("install", 1), ("uninstall", 0)] {
        assert!(project.run(&[verb, "--project", moved.to_str().unwrap()]).status.success());
        assert_eq!(fs::read_dir(prefix_copies(&project)).unwrap().count(), copies);
    }
}

#[test]
fn a_copied_project_leaves_its_original_the_prefix() {
    let project = Project::new().install(&["pii-scrub"]);
    assert!(project.command("cp").args(["-R", ".", "../copy"]).status().unwrap().success());
    assert!(project.run(&["uninstall", "--project", "../copy"]).status.success());
    assert!(project.has(LINK));
}

#[test]
fn a_prefix_in_the_project_as_version_0_1_left_it_is_upgraded_and_removed() {
    const LOCAL: &str = ".claude/settings.local.json";
    for upgrades in [true, false] {
        let project = Project::new().install(&["pii-scrub"]);
        let (link, copy) = (project.path(LINK), fs::read_link(project.path(LINK)).unwrap());
        project.write(LOCAL, project.read(LOCAL).replace(copy.to_str().unwrap(), link.to_str().unwrap()));
        fs::remove_dir_all(prefix_copies(&project)).unwrap();
        fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink("pii-scrub", &link).unwrap();
        if upgrades {
            assert!(project.run(&["install"]).status.success());
            // A session that is running still starts the old name.
            assert!(project.read(LOCAL).contains(copy.to_str().unwrap()) && link.is_file());
        }
        assert!(project.run(&["uninstall"]).status.success());
        assert!(!project.has(".claude") && !copy.exists());
    }
}

fn prefix_copies(project: &Project) -> PathBuf {
    project.path("~/.local/state/guardrails/shell")
}
