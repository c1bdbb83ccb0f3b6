//! Replacing binaries that are in use, and opening what an earlier release stored.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use real_hosts::Project;
use serde_json::json;
use testkit::Sandbox;

use super::*;

const PROGRAMS: [&str; 3] = ["guardrails", "guardrails-hook", "memory-guard"];

/// Another release: the same programs, with a byte after their end.
fn other_release(project: &Project) -> PathBuf {
    let folder = project.path("~/other");
    fs::create_dir(&folder).expect("make the folder");
    for name in PROGRAMS {
        // Written by children, since a file open in this process could be inherited by another test's child.
        let script = r#"cp "$1" "$2" && echo >> "$2""#;
        succeeds(
            project.command("sh").args(["-c", script, "sh"]).arg(testkit::built(name)).arg(folder.join(name)),
        );
    }
    folder
}

#[test]
fn no_call_is_missed_during_upgrades_and_config_is_kept() {
    let config = "[memory-guard]\nmax-lines = 5\n";
    let project = Project::new().file("guardrails.toml", config).install(&["memory-guard"]);
    let releases = [testkit::built("guardrails"), other_release(&project).join("guardrails")];
    let input = json!({ "file_path": project.path("MEMORY.md"), "content": "note\n".repeat(9) });
    let payload = json!({ "hook_event_name": "PreToolUse", "cwd": project.root(), "tool_name": "Write", "tool_input": input });
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                let mut hook = project.command(project.path(".claude/hooks/guardrails-hook"));
                Sandbox::send_to(&mut hook, payload.to_string().as_bytes()).saying("[memory-guard/too-long]");
            }
        });
        let upgrades = [1, 0, 1].map(|release| project.command(&releases[release]).arg("install").output());
        done.store(true, Ordering::Relaxed);
        assert!(
            upgrades.iter().all(|ran| ran.as_ref().is_ok_and(|ran| ran.status.success())),
            "{upgrades:?}"
        );
    });
    for name in PROGRAMS {
        let [installed, source] =
            [".claude/hooks", "~/other"].map(|folder| fs::read(project.path(folder).join(name)));
        assert!(installed.unwrap() == source.unwrap(), "{name} was not upgraded");
    }
    assert_eq!(project.read("guardrails.toml"), config);
}

#[test]
fn an_upgrade_that_is_cut_off_leaves_the_old_guards_working() {
    let project = Project::new().install(&["memory-guard"]);
    let (newer, before) = (other_release(&project).join("guardrails"), tree(project.root()));
    // The kernel kills it in the middle of the first binary.
    fails(project.command("sh").args(["-c", r#"ulimit -c 0; ulimit -f 64; exec "$0" install"#]).arg(&newer));
    assert!(tree(project.root()).len() > before.len(), "it was not cut off while copying");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    assert_guarded(&project);

    succeeds(&mut guardrails(&project, &["install"]));
    succeeds(&mut guardrails(&project, &["uninstall"]));
    assert!(!project.has(".claude/hooks"));
}

#[test]
fn another_packages_program_of_the_same_name_is_neither_run_nor_installed() {
    let project = Project::new();
    let ours = other_release(&project);
    project.script("~/npm/tdd-guard", "touch \"$HOME/ran\"");
    let path = std::env::join_paths([project.path("~/npm"), "/usr/bin".into(), "/bin".into()]).unwrap();
    let error =
        fails(project.command(ours.join("guardrails")).args(["install", "tdd-guard"]).env("PATH", path));
    assert!(error.contains("no binary of ours for tdd-guard"), "{error}");
    assert!(!project.has("~/ran") && !project.has(".claude"));
}

/// Each text is as release 0.1.0 wrote it.
#[test]
fn what_the_first_release_stored_still_opens() {
    let project = Project::new().install(&["review-lockout"]);
    let manifest = r#"{"format":1,"scope":"local","hosts":["claude"],"guards":[{"name":"review-lockout",
        "on_failure":"ask","triggers":[{"before":"shell"},{"before":"edit"}],"follows_up_only":false}]}"#;
    let locks = r#"[{"agent":"builder","glob":"./src/a.js","reason":"No tests"}]"#;
    let finding = json!({ "time": 1_799_073_121, "host": "claude", "project": project.root(), "level": "deny",
        "code": "review-lockout/locked", "message": "An old refusal.", "id": "df5b5099", "allowed": false });
    assert_eq!(project::digest(b"a"), 0xaf63_dc4c_8601_ec8c, "a project's folder is named by FNV-1a");
    let folder = project::digest(project.root().as_os_str().as_encoded_bytes());
    let state = "~/.local/state/guardrails/v1";
    project.write(".claude/hooks/guardrails.json", manifest);
    project.write(&format!("{state}/projects/{folder:016x}/review-lockout.locks"), locks);
    project.write(&format!("{state}/findings.jsonl"), format!("{finding}\n"));

    let mut event = project.event(hook::Moment::before(hook::Tool::bash("echo x > src/a.js")));
    event.agent.kind = Some("builder".into());
    let mut hook = project.command(project.path(".claude/hooks/guardrails-hook"));
    let answer = Sandbox::send_to(&mut hook, event.payload().unwrap().to_string().as_bytes());
    answer.denies("review-lockout/locked").saying("No tests");
    assert!(String::from_utf8_lossy(&project.run(&["log"]).stdout).contains("An old refusal."));
}
