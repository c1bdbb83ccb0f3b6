//! `list` and `init`.

use real_hosts::Project;

use super::{guardrails, json};

#[test]
fn list_tells_installed_guards_from_the_rest() {
    let project = Project::new();
    guardrails(&project, &["list"]).succeeds().saying("No guards are installed here").saying("prod-guard");
    let project = project.install(&["ask-limit"]);
    guardrails(&project, &["list"]).saying("Installed in .claude/hooks, for Claude Code ask-limit Limits");
    let rows = json(&project, &["list"]);
    let installed: Vec<_> = rows.as_array().unwrap().iter().filter(|row| row["installed"] == true).collect();
    assert_eq!((installed.len(), rows.as_array().unwrap().len()), (1, 15));
}

#[test]
fn init_changes_no_behaviour_and_its_settings_are_valid_once_uncommented() {
    let project = Project::new().install(&["--all", "session-sync"]);
    guardrails(&project, &["init"]).succeeds().saying("memory-guard");

    let commented = project.read("guardrails.toml");
    assert!(commented.lines().all(|line| line.is_empty() || line.starts_with('#')), "{commented}");
    assert!(commented.contains("\n# sources = ") && !commented.contains("# #"), "{commented}");
    let (_, tables) = commented.split_once("\n\n").unwrap();
    let lines: Vec<_> = tables.lines().map(|line| line.strip_prefix("# ").unwrap_or(line)).collect();
    assert!(lines.contains(&"[memory-guard]"));
    project.write("guardrails.toml", lines.join("\n"));
    guardrails(&project, &["doctor"]).not_saying("guardrails.toml:");
}

#[test]
fn init_keeps_what_the_user_wrote_and_adds_a_table_once() {
    let own = "\u{feff}[memory-guard]\r\nmax-lines = 9";
    let project = Project::new().file("guardrails.toml", own).install(&["memory-guard", "ask-limit"]);
    assert_eq!(json(&project, &["init"])["added"], serde_json::json!(["ask-limit"]));
    let once = project.read("guardrails.toml");
    assert!(once.starts_with(&format!("{own}\r\n")) && once.contains("# [ask-limit]\r\n"), "{once}");
    guardrails(&project, &["init"]).succeeds().saying("No installed guard has settings to add");
    assert_eq!(project.read("guardrails.toml"), once);
    guardrails(&Project::new(), &["init"]).fails().saying("no guards are installed");
}
