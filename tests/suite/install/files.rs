//! What installing and uninstalling do to a project's files.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use real_hosts::{Agent, Project};
use serde_json::{Value, json};

use super::*;

const EVERY_HOST: &str = "claude,codex,gemini,copilot,vibe,cline,opencode,cursor,windsurf,amp,warp";

#[test]
fn installing_twice_changes_nothing_and_uninstalling_gives_every_byte_back() {
    let project = Project::new()
        .file(LOCAL, concat!('\u{feff}', r#"{"permissions":{"allow":["Bash(ls)"]},"hooks":{"Stop":[]}}"#))
        .file(".gemini/settings.json", "{\r\n\t// Mine.\r\n\t\"z\": 1,\r\n\t\"a\": 2\r\n}")
        .file(".codex/hooks.json", "{}")
        .file(".vibe/hooks.toml", "[[hooks]]\nname = \"mine\"\ntype = \"pre_tool\"\ncommand = \"true\"")
        .file(".claude/skills/record-lesson/SKILL.md", "My own.\n")
        .file("AGENTS.md", "# Shop\n");
    let before = tree(project.root());
    let install = ["install", "memory-guard", "pii-scrub", "--host", EVERY_HOST];

    succeeds(&mut guardrails(&project, &install));
    assert!(
        project
            .read(".gemini/settings.json")
            .starts_with("{\r\n\t// Mine.\r\n\t\"z\": 1,\r\n\t\"a\": 2,\r\n\t\"")
    );
    assert!(project.read(LOCAL).starts_with('\u{feff}'));
    assert_eq!(project.read(".claude/skills/record-lesson/SKILL.md"), "My own.\n");
    assert_eq!(project.read("AGENTS.md").matches("## Fail-safe defaults").count(), 1);
    let installed = tree(project.root());
    assert!(succeeds(&mut guardrails(&project, &install)).contains("Already installed"));
    assert_same_tree(project.root(), &installed);

    succeeds(project.command(project.path(".claude/hooks/guardrails")).arg("uninstall"));
    assert_same_tree(project.root(), &before);
}

#[test]
fn what_the_user_added_since_outlives_an_upgrade_and_the_uninstall() {
    let project = Project::new().install(&["memory-guard"]);
    let mut settings: Value = serde_json::from_str(&project.read(LOCAL)).unwrap();
    let mine = json!({ "hooks": [{ "type": "command", "command": "./my-guardrails-hook.sh" }] });
    settings["hooks"]["PreToolUse"].as_array_mut().unwrap().push(mine.clone());
    settings["model"] = "opus".into();
    project.write(LOCAL, format!("{settings:#}"));
    project.write(".claude/skills/record-lesson/SKILL.md", "Changed.\n");
    fs::remove_file(project.path(".claude/rules/plan-vs-reality.md")).unwrap();

    let project = project.install(&["correction-hook"]);
    assert!(!project.has(".claude/rules/plan-vs-reality.md"));
    succeeds(&mut guardrails(&project, &["uninstall"]));
    let left: Value = serde_json::from_str(&project.read(LOCAL)).unwrap();
    assert_eq!(left, json!({ "hooks": { "PreToolUse": [mine] }, "model": "opus" }));
    assert_eq!(project.read(".claude/skills/record-lesson/SKILL.md"), "Changed.\n");
}

#[test]
fn guards_and_hosts_are_added_and_removed_one_at_a_time() {
    let project = Project::new().install(&["memory-guard"]).install(&["correction-hook", "--host", "gemini"]);
    assert!(project.has(".claude/hooks/memory-guard") && project.read(LOCAL).contains("UserPromptSubmit"));

    succeeds(&mut guardrails(&project, &["uninstall", "correction-hook"]));
    assert!(
        !project.has(".claude/hooks/correction-hook") && !project.read(LOCAL).contains("UserPromptSubmit")
    );
    succeeds(&mut guardrails(&project, &["uninstall", "--host", "gemini"]));
    assert!(!project.has(".gemini") && !project.has("GEMINI.md"));
    assert_guarded(&project);
}

#[test]
fn the_default_guards_leave_git_clean_and_the_model_gets_skills_and_rules() {
    let project = Project::new().install(&[]);
    assert!(project.has(".claude/hooks/prod-guard") && !project.has(".claude/hooks/pii-scrub"));
    let project = project.install(&["--all"]);
    assert!(project.has(".claude/hooks/pii-scrub") && !project.has(".claude/hooks/session-sync"));
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    let opening = project.session(Agent::Claude).run([long_memory()]).opening.text();
    assert!(
        opening.contains("verify-before-done") && opening.contains("Unknown means production"),
        "{opening}"
    );
}

#[test]
fn a_file_that_cannot_be_edited_stops_the_install_before_anything_changes() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, content, cause) in [
        (LOCAL, b"{\n  \"model\": \"opus\"\n  \"env\": {}\n}".as_slice(), "line 2"),
        (LOCAL, &utf16, "not UTF-8"),
        (".claude/hooks/memory-guard", b"#!/bin/sh\nmine\n", "is not ours"),
        (".cline/hooks/PreToolUse.sh", b"#!/bin/sh\nmine\n", "another hook"),
    ] {
        let project = Project::new().file(file, content);
        let before = tree(project.root());
        let error = fails(&mut guardrails(&project, &["install", "memory-guard", "--host", "claude,cline"]));
        assert!(error.contains(file) && error.contains(cause), "{error}");
        assert_same_tree(project.root(), &before);
    }
}

#[test]
fn a_linked_private_settings_file_stays_linked_and_private() {
    let project = Project::new().file("~/dotfiles/local.json", "{}\n").file(".claude/keep", "");
    let target = project.path("~/dotfiles/local.json");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&target, project.path(LOCAL)).unwrap();
    let project = project.install(&["memory-guard"]);
    assert!(
        project.path(LOCAL).is_symlink() && project.read("~/dotfiles/local.json").contains("guardrails-hook")
    );
    assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_command_offered_for_checking_again_works_from_where_the_user_stands() {
    let project = Project::new();
    for folder in [project.home(), project.root()] {
        let mut install = guardrails(&project, &["install", "memory-guard", "--project"]);
        let printed = succeeds(install.arg(project.root()).current_dir(folder));
        let (_, offered) = printed.split_once("To check again: ").unwrap();
        succeeds(project.command("sh").args(["-c", offered]).current_dir(folder));
    }
}

#[test]
fn a_slip_on_the_command_line_is_named() {
    let project = Project::new();
    for (arguments, hint) in [
        (["memory-gaurd", "--all"], "did you mean `memory-guard`?"),
        (["--host", "emacs"], "choose from claude, codex"),
        (["--project", "nowhere"], "nowhere is not a folder"),
        (["--shared", "--user"], "choose one"),
        (["--user", "typecheck-on-edit"], "runs a project's own programs"),
    ] {
        let error = fails(guardrails(&project, &["install"]).args(arguments));
        assert!(error.contains(hint), "{error}");
    }
    assert!(!project.has(".claude") && !project.has("~/.claude"));
}

#[test]
fn the_users_own_shell_prefix_is_chained_and_given_back() {
    let project = Project::new().file(LOCAL, r#"{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/usr/bin/env"}}"#);
    let project = project.install(&["pii-scrub"]).install(&["memory-guard"]);
    let variables = || serde_json::from_str::<Value>(&project.read(LOCAL)).unwrap()["env"].take();
    let copy = fs::read_link(project.path(".claude/hooks/pii-scrub-shell")).unwrap();
    assert_eq!(
        variables(),
        json!({ "CLAUDE_CODE_SHELL_PREFIX": copy, "GUARDRAILS_NEXT_SHELL_PREFIX": "/usr/bin/env" })
    );

    succeeds(&mut guardrails(&project, &["uninstall", "pii-scrub"]));
    assert_eq!(variables(), json!({ "CLAUDE_CODE_SHELL_PREFIX": "/usr/bin/env" }));
    assert!(!copy.exists());
}

#[test]
fn the_shell_hooks_are_replaced_once_the_user_agrees() {
    let old = json!({ "hooks": { "PreToolUse": [
        { "matcher": "Write", "command": ".claude/hooks/memory-guard/hook.sh" },
        { "matcher": "Bash", "hooks": [{ "type": "command", "command": "true" }] },
    ] } });
    let project = Project::new()
        .file(".claude/settings.json", old.to_string())
        .file(".claude/hooks/memory-guard/hook.sh", "MAX_LINES=90\n");
    let before = tree(project.root());
    assert!(fails(&mut guardrails(&project, &["install", "memory-guard"])).contains("--replace-shell-hooks"));
    assert_same_tree(project.root(), &before);

    let project = project.install(&["memory-guard", "--replace-shell-hooks"]);
    let settings: Value = serde_json::from_str(&project.read(".claude/settings.json")).unwrap();
    assert_eq!(settings["hooks"]["PreToolUse"], json!([old["hooks"]["PreToolUse"][1]]));
    assert_eq!(project.read(".claude/hooks/memory-guard.old/hook.sh"), "MAX_LINES=90\n");
    assert_guarded(&project);
}
