//! Each way of breaking an installation, and doctor naming it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use real_hosts::{Agent, Project, shell};
use serde_json::{Value, json};

use super::{Printed, guardrails};

const SETTINGS: &str = ".claude/settings.local.json";

fn installed() -> Project {
    Project::new().install(&["memory-guard"])
}

fn doctor(project: &Project) -> Printed {
    guardrails(project, &["doctor"])
}

fn edit_settings(project: &Project, edit: impl FnOnce(&mut Value)) {
    let mut settings = serde_json::from_str(&project.read(SETTINGS)).unwrap();
    edit(&mut settings);
    project.write(SETTINGS, settings.to_string());
}

fn replace_binary(project: &Project, name: &str, script: &str) {
    let path = project.path(&format!(".claude/hooks/{name}"));
    fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn real(name: &str) -> String {
    format!("'{}'", testkit::built(name).display())
}

#[test]
fn every_guard_is_proved_in_every_host_that_can_run_it_and_nothing_is_left_behind() {
    let hosts = hook::hosts::ALL.iter().flat_map(|host| ["--host", host.facts().name]);
    let project =
        Project::new().install(&["--all", "session-sync"].into_iter().chain(hosts).collect::<Vec<_>>());
    let status = project.git(&["status", "--porcelain", "--ignored", "--untracked-files=all"]);
    // Installing has just proved the other hosts.
    let report = super::json(&project, &["doctor", "--host", "claude"]);
    assert_eq!(report["works"], true, "{report:#}");

    let claude =
        report["sections"].as_array().unwrap().iter().find(|it| it["title"] == "Claude Code").unwrap();
    assert_eq!(claude["checks"].as_array().unwrap().len(), 13, "{claude:#}");
    for check in claude["checks"].as_array().unwrap() {
        assert_eq!(
            (&check["fact"], &check["last_called"]),
            (&json!("fires, and stays silent"), &Value::Null)
        );
    }
    assert_eq!(project.git(&["status", "--porcelain", "--ignored", "--untracked-files=all"]), status);
    assert_eq!(super::json(&project, &["log", "--all"]), json!([]));
}

#[test]
fn shared_and_user_wiring_is_proved_from_a_subdirectory_too() {
    for scope in ["--shared", "--user"] {
        let project = Project::new().file("src/deep/a.txt", "");
        guardrails(&project, &["install", "memory-guard", scope]).succeeds();
        let ran = project
            .command(testkit::built("guardrails"))
            .current_dir(project.path("src/deep"))
            .arg("doctor")
            .output();
        Printed::of(ran.unwrap()).succeeds().saying("memory-guard fires").saying("Nothing to mend");
    }
}

#[test]
fn a_call_by_the_real_host_is_shown_for_the_guards_that_it_reached() {
    let project = Project::new().install(&["memory-guard", "ask-limit"]);
    doctor(&project).succeeds().saying("No host has called a guard yet");
    project.session(Agent::Claude).run([shell("echo hello").quiet()]);
    doctor(&project)
        .saying("memory-guard fires, and stays silent; last called")
        .saying("ask-limit fires, and stays silent; not yet called");
}

#[test]
fn in_a_worktree_only_claude_code_finds_local_wiring() {
    let project = Project::new().install(&["ask-limit", "--host", "claude", "--host", "codex"]);
    let worktree = project.worktree().to_string_lossy().into_owned();
    guardrails(&project, &["doctor", "--project", &worktree])
        .fails()
        .saying("Claude Code ok ask-limit fires")
        .saying(".codex/hooks.json is missing")
        .saying("To cover worktrees");
}

#[test]
fn the_plugins_own_copy_proves_the_plugins_guards() {
    let project = Project::new().file("~/plugin/.keep", "");
    guardrails(&project, &["install", "--plugin", &project.path("~/plugin").to_string_lossy()]).succeeds();
    let ran = project.command(project.path("~/plugin/.claude/hooks/guardrails")).arg("doctor").output();
    Printed::of(ran.unwrap()).succeeds().saying("memory-guard fires");
}

#[test]
fn guards_that_are_commands_need_no_wiring() {
    doctor(&Project::new().install(&["drift-check"])).succeeds().not_saying("Claude Code");
}

#[test]
fn nothing_installed_is_a_failure() {
    doctor(&Project::new()).fails().saying("No guards are installed").saying("install.sh");
    guardrails(&installed(), &["doctor", "--host", "codex"])
        .fails()
        .saying("guardrails install --host codex");
}

#[test]
fn a_missing_or_unrunnable_binary() {
    for name in ["memory-guard", "guardrails-hook"] {
        let project = installed();
        let path = project.path(&format!(".claude/hooks/{name}"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        doctor(&project).fails().saying(name).saying("cannot be run");
        fs::remove_file(path).unwrap();
        doctor(&project).fails().saying(name).saying("is missing").saying("Run install.sh");
    }
}

#[test]
fn a_binary_that_does_nothing() {
    for name in ["memory-guard", "guardrails-hook"] {
        let project = installed();
        replace_binary(&project, name, "exit 0");
        doctor(&project).fails().saying(name).saying("does not answer");
    }
}

#[test]
fn a_guard_that_describes_itself_but_never_fires_or_always_does() {
    let project = installed();
    let answering = |findings: &str| {
        let report = format!(r#"{{"findings":[{findings}],"output":null,"notices":[],"exemptions":[]}}"#);
        format!("[ \"$1\" = --batch ] || exec {} \"$@\"; echo '{report}'", real("memory-guard"))
    };
    replace_binary(&project, "memory-guard", &answering(""));
    doctor(&project).fails().saying("a canary for memory-guard/too-long got no answer");
    replace_binary(
        &project,
        "memory-guard",
        &answering(r#"["deny",{"code":"memory-guard/too-long","message":"No."}]"#),
    );
    doctor(&project).fails().saying("a harmless canary got this");
}

#[test]
fn an_outdated_binary() {
    let project = installed();
    let older = format!(r#"{} "$@" | sed 's/"version":"[^"]*"/"version":"0.0.1"/'"#, real("memory-guard"));
    replace_binary(&project, "memory-guard", &older);
    doctor(&project).fails().saying("memory-guard: its binary is outdated").saying("0.0.1");
}

#[test]
fn hooks_that_are_switched_off_in_any_settings_file() {
    for file in [".claude/settings.json", "~/.claude/settings.json"] {
        let project = installed().file(file, r#"{"disableAllHooks": true}"#);
        doctor(&project).fails().saying(&format!("`disableAllHooks` is true in {file}"));
        edit_settings(&project, |settings| settings["disableAllHooks"] = false.into());
        doctor(&project).succeeds();
    }
    for (host, file, text, key) in [
        (
            "gemini",
            "~/.gemini/settings.json",
            "// Mine.\n{\"hooksConfig\": {\"enabled\": false}}",
            "hooksConfig.enabled",
        ),
        (
            "gemini",
            "~/.gemini/settings.json",
            r#"{"hooksConfig": {"disabled": ["guardrails"]}}"#,
            "hooksConfig.disabled",
        ),
        ("copilot", ".github/copilot/settings.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "features.hooks"),
    ] {
        let project = Project::new().install(&["ask-limit", "--host", host]).file(file, text);
        doctor(&project).fails().saying(key).saying(&format!("in {file}, so no guard runs"));
    }
}

#[test]
fn a_malformed_settings_file() {
    let project = installed();
    let good = project.read(SETTINGS);
    project.write(SETTINGS, format!("\u{feff}{}", good.replace('\n', "\r\n")));
    doctor(&project).succeeds();
    edit_settings_from(&project, &good, json!({ "matcher": "Bash", "command": "mine" }));
    doctor(&project).fails().saying("a PreToolUse entry has no `hooks` list");
    for text in [&good[..good.len() / 2], &format!("// Mine.\n{good}")] {
        project.write(SETTINGS, text);
        doctor(&project).fails().saying("settings.local.json is malformed").saying("line");
    }

    for (host, file) in [("codex", ".codex/hooks.json"), ("gemini", ".gemini/settings.json")] {
        let project = Project::new().install(&["ask-limit", "--host", host]);
        project.write(file, format!("\u{feff}{}", project.read(file)));
        doctor(&project).fails().saying("byte-order mark");
    }
}

#[test]
fn gemini_takes_a_comment_but_no_trailing_comma() {
    const FILE: &str = ".gemini/settings.json";
    let project = Project::new().install(&["ask-limit", "--host", "gemini"]);
    let good = project.read(FILE);
    project.write(FILE, format!("// Mine.\n{good}"));
    doctor(&project).succeeds();
    project.write(FILE, good.replacen('{', r#"{"mine": [1,],"#, 1));
    doctor(&project).fails().saying("settings.json is malformed");
}

fn edit_settings_from(project: &Project, good: &str, entry: Value) {
    project.write(SETTINGS, good);
    edit_settings(project, |settings| settings["hooks"]["PreToolUse"].as_array_mut().unwrap().push(entry));
}

#[test]
fn wiring_that_was_removed_narrowed_or_muffled() {
    type Edit = fn(&mut Value);
    let muffle: Edit = |hooks| {
        let command = "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guardrails-hook >/dev/null";
        hooks["PreToolUse"][0]["hooks"][0] = json!({ "type": "command", "command": command });
    };
    let edits: [(Edit, &str); 4] = [
        (|hooks| hooks["PreToolUse"] = json!([]), "does not start guardrails-hook on PreToolUse"),
        (
            |hooks| hooks["PreToolUse"][0]["matcher"] = "Write".into(),
            "lets calls miss the guards on PreToolUse",
        ),
        (|hooks| hooks["PreToolUse"][0]["hooks"][0]["async"] = true.into(), "lets calls miss the guards"),
        (muffle, "got no answer"),
    ];
    let project = installed();
    for (edit, complaint) in edits {
        edit_settings(&project, |settings| edit(&mut settings["hooks"]));
        doctor(&project).fails().saying(complaint);
        guardrails(&project, &["install"]).succeeds();
    }
    fs::remove_file(project.path(SETTINGS)).unwrap();
    doctor(&project).fails().saying("settings.local.json is missing");
}

#[test]
fn a_double_registration() {
    let project = installed();
    let good = project.read(SETTINGS);
    let entry = |command: &str| json!({ "hooks": [{ "type": "command", "command": command }] });
    edit_settings_from(&project, &good, entry("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guardrails-hook"));
    doctor(&project).succeeds().saying("guardrails-hook registered twice on PreToolUse");
    edit_settings_from(&project, &good, entry("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/memory-guard"));
    doctor(&project).succeeds().saying("Registered twice").saying("also starts memory-guard");
}

#[test]
fn a_moved_project_is_named_for_each_kind_of_wiring_and_install_mends_it() {
    let hosts = ["--host", "claude", "--host", "vibe", "--host", "opencode", "--host", "copilot"];
    let project = Project::new().install(&[&["memory-guard"], hosts.as_slice()].concat());
    let moved = project.root().with_file_name("moved");
    fs::rename(project.root(), &moved).unwrap();
    let there = |command| {
        let mut program = project.command(moved.join(".claude/hooks/guardrails"));
        Printed::of(program.current_dir(&moved).arg(command).output().unwrap())
    };
    there("doctor").fails().saying("the project was moved").saying("4 failures");
    there("install").succeeds();
    there("doctor").succeeds();
}

#[test]
fn config_errors_fail_and_idle_tables_warn() {
    let project = installed();
    for (config, works, complaint) in [
        ("[memory-guard]\nmax_lines = 9\n", false, "guardrails.toml:2: unknown key `max_lines`"),
        ("[memory-guard\n", false, "guardrails.toml:1:"),
        ("[memory-gaurd]\n", true, "did you mean [memory-guard]?"),
        ("[ask-limit]\nmax = 1\n", true, "ask-limit is configured in guardrails.toml but not installed"),
    ] {
        project.write("guardrails.toml", config);
        assert_eq!(doctor(&project).saying(complaint).succeeded, works, "{config}");
    }
}

#[test]
fn globs_and_gates_that_match_nothing() {
    let guards = ["memory-guard", "tdd-guard", "edit-guard", "lint-on-edit", "write-guard", "prod-guard"];
    let project = Project::new().file("src/a.ts", "").install(&guards);
    for (config, idle) in [
        ("[memory-guard]\nfiles = ['docs/NOTES.md']", "docs/NOTES.md"),
        ("[tdd-guard]\nsources = ['scr/**']", "scr/**"),
        ("[edit-guard]\nskip = ['fixturse/**']", "fixturse/**"),
        ("[[lint-on-edit.rule]]\nfiles = ['**/*.ps1']\nascii-only = true", "**/*.ps1"),
        ("[write-guard]\ndeny = ['db/migartions/**']", "db/migartions/**"),
        ("[[prod-guard.gate]]\ncommand = 'Freeze.ps1'\nenvironment-file = 'env.json'", "Freeze.ps1"),
    ] {
        project.write("guardrails.toml", config);
        doctor(&project).succeeds().saying(idle);
    }
}

#[test]
fn a_missing_type_checker() {
    let project =
        Project::new().file("tsconfig.json", "{}").file("src/a.ts", "").install(&["typecheck-on-edit"]);
    let ran = project.command(testkit::built("guardrails")).env("PATH", "").arg("doctor").output();
    Printed::of(ran.unwrap()).saying("typecheck-on-edit:").saying("typescript");
}

#[test]
fn an_allow_list_that_forbids_the_tests_which_tdd_guard_demands() {
    let project = Project::new()
        .file("src/a.py", "")
        .file("tests/test_a.py", "")
        .install(&["tdd-guard", "write-guard"]);
    project.write("guardrails.toml", "[write-guard]\nallow = ['src/a.py']");
    doctor(&project).saying("write-guard:").saying("where tdd-guard will ask for tests");
    project.write("guardrails.toml", "[write-guard]\nallow = ['src/**', 'tests/**']");
    doctor(&project).saying("Nothing to mend");
}

#[test]
fn ignored_yet_tracked_files_come_with_a_command_that_mends_it() {
    for count in [1, 30] {
        let files = (0..count).map(|number| format!("it's secret {number}.env"));
        let project = files.fold(Project::new(), |project, name| project.file(&name, "")).commit();
        let project = project.file(".gitignore", "*.env\n").install(&["memory-guard"]);
        let printed = doctor(&project).succeeds().saying("still tracked: it's secret 0.env");
        let remedy = printed.text.lines().find(|line| line.contains("git rm --cached")).unwrap();
        assert!(project.command("sh").args(["-c", remedy]).output().unwrap().status.success());
        doctor(&project).saying("Nothing to mend");
        assert!(project.has("it's secret 0.env"));
    }
}

#[test]
fn a_shell_prefix_that_is_gone() {
    let project = Project::new().install(&["pii-scrub"]);
    fs::remove_file(project.path(".claude/hooks/pii-scrub-shell").canonicalize().unwrap()).unwrap();
    doctor(&project).fails().saying("every shell command fails");
    edit_settings(&project, |settings| settings["env"] = json!({}));
    doctor(&project).fails().saying("CLAUDE_CODE_SHELL_PREFIX is not set");
}

#[test]
fn a_state_folder_that_cannot_be_made() {
    let project = installed().file("~/a-file", "");
    let mut command = project.command(testkit::built("guardrails"));
    let ran = command.env("XDG_STATE_HOME", project.path("~/a-file")).arg("doctor").output();
    Printed::of(ran.unwrap()).fails().saying("Guards cannot remember anything");
}
