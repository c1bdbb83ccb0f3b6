//! The wiring of the hosts other than Claude Code: other scopes, trust, and binaries that are gone.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use real_hosts::{Agent, Project, shell};
use serde_json::{Value, json};

use super::{APPEND, RULE, TOO_LONG, full_memory, host, shop};

fn others() -> impl Iterator<Item = Agent> {
    Agent::ALL.into_iter().filter(|agent| *agent != Agent::Claude)
}

fn install_for_others(project: &Project, flags: &[&str]) {
    let hosts: Vec<_> = others().flat_map(|agent| ["--host", agent.name()]).collect();
    let ran = project.run(&[&["install", "memory-guard"], flags, &hosts].concat());
    assert!(ran.status.success(), "{ran:?}");
}

#[test]
fn a_users_install_holds_in_a_subdirectory() {
    let project = shop().file("src/MEMORY.md", full_memory());
    install_for_others(&project, &["correction-hook", "--user"]);
    for agent in others() {
        let opening =
            project.session(agent).start_in("src").run([shell(APPEND).sees_once(TOO_LONG)]).opening.text();
        assert!(opening.contains("record-lesson"), "the skills are not where {agent:?} reads them");
        assert_eq!(
            opening.contains(RULE),
            host(agent).facts().user_rules_file.is_some(),
            "{agent:?}'s rules"
        );
    }
    assert_eq!(project.read("src/MEMORY.md"), full_memory());
}

#[test]
fn a_teams_wiring_holds_in_a_worktree() {
    let project = shop();
    install_for_others(&project, &["--shared", "--project", "."]);
    let project = project.commit();
    let worktree = project.worktree();
    for agent in others() {
        project.session(agent).checkout(&worktree).run([shell(APPEND).sees_once(TOO_LONG)]);
    }
}

/// Gemini and Copilot take a hook that cannot start for a refusal.
#[test]
fn without_the_binaries_work_goes_on_and_the_user_is_told() {
    let project =
        shop().install(&["memory-guard", "--host", "gemini", "--host", "copilot", "--host", "claude"]);
    std::fs::remove_dir_all(project.path(".claude/hooks")).unwrap();
    let step = || shell("echo still here").sees("still here");
    let run = project.session(Agent::Gemini).run([step()]);
    assert!(run.output().contains("guardrails-hook is gone"), "{}", run.output());
    project.session(Agent::Copilot).run([step().sees("Tell the user: [guardrails/missing]")]);
}

#[test]
fn claudes_wiring_alone_also_guards_copilot() {
    let project = shop().install(&["memory-guard"]);
    project
        .session(Agent::Copilot)
        .run([shell("echo fine").sees("fine").quiet(), shell(APPEND).sees_once(TOO_LONG)]);
}

fn doctor(project: &Project) -> String {
    String::from_utf8_lossy(&project.run(&["doctor"]).stdout).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What `/hooks` writes when a user approves them all, from the keys and hashes that Codex itself lists.
fn codex_approvals(project: &Project) -> String {
    let mut server = project.offline(Agent::Codex.program());
    let mut server =
        server.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("start Codex");
    let (mut requests, replies) = server.stdin.take().zip(server.stdout.take()).expect("its streams");
    let hello = json!({ "id": 1, "method": "initialize", "params": { "clientInfo": { "name": "test", "version": "1" } } });
    let list = json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [project.root()] } });
    writeln!(requests, "{hello}\n{}\n{list}", json!({ "method": "initialized" })).expect("ask Codex");
    let mut replies =
        BufReader::new(replies).lines().map_while(|line| serde_json::from_str::<Value>(&line.ok()?).ok());
    let listed = replies.find(|reply| reply["id"] == 2).expect("the list of hooks");
    drop(requests);
    server.wait().expect("Codex ends");
    let hooks = listed["result"]["data"][0]["hooks"].as_array().into_iter().flatten();
    hooks
        .map(|hook| format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]))
        .collect()
}

#[test]
fn doctor_warns_for_as_long_as_codex_would_skip_the_hooks() {
    let project = shop().install(&["memory-guard", "--host", "codex"]);
    assert!(!project.has("~/.codex/config.toml"), "trust is the user's to give");
    assert!(doctor(&project).contains("does not trust this project"));

    let trust = format!(
        "features.plugins = false\nanalytics.enabled = false\n[projects.{}]\ntrust_level = 'trusted'\n",
        json!(project.root())
    );
    project.write("~/.codex/config.toml", &trust);
    let session = || project.session(Agent::Codex).hooks_need_trust();
    session().run([shell(APPEND).quiet()]);
    let report = doctor(&project);
    assert!(!report.contains("does not trust") && report.contains("not approved: PreToolUse"), "{report}");

    project.write("~/.codex/config.toml", trust + &codex_approvals(&project));
    assert!(!doctor(&project).contains("not approved"));
    session().run([shell(APPEND).sees_once(TOO_LONG)]);
}

#[test]
fn doctor_warns_for_as_long_as_copilot_would_skip_the_hooks() {
    let project = shop().install(&["memory-guard", "--host", "copilot"]);
    let session = || project.session(Agent::Copilot).hooks_need_trust();
    assert!(doctor(&project).contains("does not trust this folder"));
    session().run([shell(APPEND).quiet()]);

    let config = json!({ "trustedFolders": [project.root()] });
    project.write("~/.copilot/config.json", format!("// This file is managed automatically.\n{config:#}\n"));
    assert!(!doctor(&project).contains("does not trust"));
    session().run([shell(APPEND).sees_once(TOO_LONG)]);
}
