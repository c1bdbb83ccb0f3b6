//! Installs for one checkout, for a team and for a user, in the real Claude Code.

use std::fs;

use real_hosts::{Agent, Project, Run, shell};

use super::*;

/// The terminal shows a hook's `systemMessage` to the user.
#[track_caller]
fn assert_opens_with_notice(run: &Run, text: &str) {
    let replies =
        run.opening.hook_output.iter().flat_map(|reply| serde_json::from_str::<serde_json::Value>(reply));
    let notices: String = replies.map(|reply| reply["systemMessage"].to_string()).collect();
    assert!(notices.contains(text), "{:?}", run.opening.hook_output);
}

#[test]
fn the_wiring_holds_after_cd_in_a_subdirectory_and_in_a_worktree() {
    for scope in [&[][..], &["--shared"], &["--user"]] {
        let project = Project::new().file("src/deep/a.txt", "");
        succeeds(guardrails(&project, &["install", "memory-guard"]).args(scope));
        let project = project.commit();
        project.session(Agent::Claude).run([shell("cd src").quiet(), long_memory()]);
        project.session(Agent::Claude).start_in("src/deep").run([long_memory()]);
        project.session(Agent::Claude).checkout(&project.worktree()).run([long_memory()]);
    }
}

#[test]
fn the_user_is_told_when_the_binaries_are_gone_and_installing_again_restores_the_same_guards() {
    let project = Project::new().install(&["memory-guard", "ask-limit"]);
    fs::remove_file(project.path(".claude/hooks/memory-guard")).unwrap();
    let one_gone = write("a.txt", "").prompts("memory-guard cannot be started");
    project.session(Agent::Claude).mode("acceptEdits").run([one_gone]);

    fs::remove_dir_all(project.path(".claude/hooks")).unwrap();
    let step = shell("echo still works").sees("still works").tells_user("guardrails-hook");
    assert_opens_with_notice(
        &project.session(Agent::Claude).run([step]),
        "no guard runs. Run install.sh again",
    );

    let project = project.install(&[]);
    assert!(project.has(".claude/hooks/ask-limit") && !project.has(".claude/hooks/tdd-guard"));
    assert_guarded(&project);
}

#[test]
fn wiring_can_be_removed_when_no_record_of_it_is_left() {
    let project = Project::new().file(LOCAL, "{\n  \"model\": \"opus\"\n}\n");
    let project = project.install(&["memory-guard", "pii-scrub", "--host", "claude,cursor"]);
    fs::remove_dir_all(project.path(".claude/hooks")).unwrap();
    fs::remove_dir_all(project.path("~/.local/state")).unwrap();
    succeeds(&mut guardrails(&project, &["uninstall"]));
    assert_eq!(project.read(LOCAL), "{\n  \"model\": \"opus\"\n}\n");
    assert!(!project.has(".cursor"));
}

#[test]
fn a_teammate_is_told_how_to_get_the_binaries_and_then_gets_the_teams_guards() {
    let author = Project::new().install(&["memory-guard", "pii-scrub", "--shared"]).commit();
    let grep = author.command("git").args(["grep", "-l", "corner shop"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&grep.stdout), "", "a committed file names the author's machine");

    let teammate = Project::new();
    teammate.git(&["fetch", &author.root().to_string_lossy()]);
    teammate.git(&["reset", "--hard", "FETCH_HEAD"]);
    let run = teammate.session(Agent::Claude).run([shell("echo still works").sees("still works")]);
    assert_opens_with_notice(&run, "run install.sh --shared");

    let teammate = teammate.install(&[]);
    assert!(teammate.has(".claude/hooks/pii-scrub") && !teammate.has(".claude/hooks/tdd-guard"));
    assert_eq!(teammate.git(&["status", "--porcelain"]), "");
    assert_guarded(&teammate);
}

#[test]
fn a_users_guards_read_the_users_config_and_do_not_double_a_projects() {
    let project =
        Project::new().file("~/.config/guardrails/guardrails.toml", "[memory-guard]\nmax-lines = 5\n");
    succeeds(&mut guardrails(&project, &["install", "--user"]));
    assert!(!project.has("~/.claude/hooks/typecheck-on-edit") && !project.has(".claude"));
    let notes = || write("MEMORY.md", "note\n".repeat(9));
    project.session(Agent::Claude).run([notes().sees_once("[memory-guard/too-long]")]);

    // Advice shows a second run, which a refusal would hide.
    let project = project.file("a.txt", "a\n").file("guardrails.toml", "[memory-guard]\nmax-lines = 20\n");
    let project = project.install(&["edit-guard"]);
    let advised = || shell("sed -i.bak s/a/b/ a.txt").sees_once("[edit-guard/");
    project.session(Agent::Claude).run([advised(), long_memory(), notes().quiet()]);

    // The project's binaries alone do not make the user's step back.
    fs::remove_file(project.path(LOCAL)).unwrap();
    project.write("a.txt", "a\n");
    project.session(Agent::Claude).run([advised()]);
}
