//! write-guard, review-lockout, ask-limit and pii-scrub in Claude Code.

use std::os::unix::fs::MetadataExt;

use real_hosts::{Agent, Project, edit, read, say, shell, subagent, tool, write};
use serde_json::{Value, json};

const ADDRESS: &str = "ann.lee@made-up.net";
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
fn write_guard_asks_once_for_a_folder_and_always_for_the_wiring() {
    let project = Project::new().file("~/api/README.md", "").install(&["write-guard"]);
    let home = |path: &str| project.path(&format!("~/{path}")).display().to_string();
    project.session(Agent::Claude).args(&["--add-dir", &home("api")]).run([
        write("src/a.txt", "a").quiet(),
        shell("mkdir ~/refused").prompts("[write-guard/outside]").user_refuses(),
        shell("mkdir ~/refused").prompts("[write-guard/outside]").user_refuses(),
        write(home("notes/a.txt"), "a").prompts("[write-guard/outside]"),
        shell("echo b > ~/notes/b.txt").quiet(),
        write("guardrails.toml", "").prompts("[write-guard/wiring]").user_refuses(),
        shell(".claude/hooks/guardrails uninstall").prompts("[write-guard/wiring]").user_refuses(),
        // Last, as `--add-dir` shows only in the transcript, which lags behind a scripted model.
        write(home("api/added.txt"), "a").quiet(),
    ]);
    assert!(project.has("~/notes/b.txt") && !project.has("~/refused") && !project.has("guardrails.toml"));
}

/// In this mode the host drops a hook's "ask" for the very paths that it would otherwise guard itself.
#[test]
fn in_bypass_mode_the_wiring_still_holds() {
    let project = Project::new().install(&["write-guard"]);
    // The host refuses this mode to root, who gets the nearest thing: tools allowed in advance.
    let session = match project.home().metadata().unwrap().uid() {
        0 => project.session(Agent::Claude).args(&["--allowedTools=Bash,Write"]),
        _ => project.session(Agent::Claude).mode("bypassPermissions"),
    };
    session.run([
        write(".git/hooks/pre-commit", "").user_refuses(),
        shell("echo >> ~/.bashrc").user_refuses(),
        shell("echo '{}' > .claude/settings.local.json").user_refuses(),
    ]);
    assert!(!project.has(".git/hooks/pre-commit") && !project.has("~/.bashrc"));
    assert!(project.read(".claude/settings.local.json").contains("guardrails-hook"));
}

#[test]
fn a_subagent_is_locked_out_while_another_edits_the_file() {
    let agent = |name: &str| format!("---\nname: {name}\ndescription: Writes code\n---\nWrite code.\n");
    let project = Project::new()
        .file("login.js", "first try\n")
        .file(".claude/agents/coder.md", agent("coder"))
        .file(".claude/agents/fixer.md", agent("fixer"))
        .install(&["review-lockout"]);
    let lockout = ".claude/hooks/review-lockout";
    project
        .session(Agent::Claude)
        .run([
            shell(format!("{lockout} lock --agent coder --reason 'No input checks' login.js")).sees("Locked")
        ]);

    let revise = |text| edit("login.js", "first try", text);
    let coder = [
        read("login.js"),
        revise("second try").sees("[review-lockout/locked]").sees("No input checks"),
        shell("mv login.js signin.js").sees("[review-lockout/locked]"),
        shell(format!("{lockout} unlock login.js")).sees("[review-lockout/unlock]"),
        write("other.js", "fine\n").quiet(),
    ];
    project.session(Agent::Claude).run([
        subagent("coder", "Try the login again.", coder),
        subagent("fixer", "Take over the login.", [read("login.js"), revise("fixed").quiet()]),
    ]);
    assert_eq!(project.read("login.js"), "fixed\n");
}

#[test]
fn ask_limit_denies_the_fourth_question() {
    let options = ["Red", "Blue"].map(|label| json!({ "label": label, "description": label }));
    let question =
        json!({ "question": "Which?", "header": "Colour", "options": options, "multiSelect": false });
    let ask = || tool("AskUserQuestion", json!({ "questions": [question] }));
    let answered = || ask().quiet().sees("Red");
    Project::new().install(&["ask-limit"]).session(Agent::Claude).run([
        answered(),
        answered(),
        answered(),
        ask().sees("[ask-limit/too-many]").no_prompt(),
    ]);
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
