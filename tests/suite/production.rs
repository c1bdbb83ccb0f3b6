//! prod-guard, promote-gate and session-sync in Claude Code. Every command aims at the throwaway project alone.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use real_hosts::{Agent, Project, say, shell, write};

const REMOTE: &str = "~/remote.git";

#[test]
fn the_question_holds_where_the_host_would_not_ask_and_routine_work_goes_on() {
    let config = "[promote-gate]\nharness = 'true'\n\n\
                  [[prod-guard.gate]]\ncommand = 'freeze.sh'\nenvironment-file = 'project.json'\n";
    let project = Project::new()
        .file("guardrails.toml", config)
        .file("freeze.sh", "touch frozen\n")
        .file("src/app.js", "1\n")
        .file("old/a.js", "1\n")
        .install(&["prod-guard", "promote-gate"]);
    let project = project.published().file("src/draft.js", "not committed\n");

    // In bypass mode the question is a refusal. Claude Code refuses that mode to root, who gets the
    // nearest thing: tools allowed in advance, where the question is a prompt.
    let is_root = project.home().metadata().unwrap().uid() == 0;
    let session = project.session(Agent::Claude);
    let session = if is_root {
        session.args(&["--allowedTools=Bash,Write"])
    } else {
        session.mode("bypassPermissions")
    };
    let is_held = |command, why| match is_root {
        true => shell(command).prompts(why).user_refuses(),
        false => shell(command).sees(why).no_prompt(),
    };
    session.run([
        is_held("rm -rf src", "src/draft.js"),
        // For a path that the host itself deems sensitive, its prompt gives its own reason in place of ours.
        is_held("rm -rf .idea; git clean -f src", if is_root { ".idea" } else { "[prod-guard/git-discard]" }),
        is_held("sh freeze.sh --force", "project.json is missing"),
        shell("rm -rf old && git checkout -- old").quiet().no_prompt(),
        write("repro/a.py", "1\n").quiet(),
        shell("rm -rf repro").quiet().no_prompt(),
        shell("git push origin main:stable").sees("[prod-guard/promotion-only]").no_prompt(),
        shell("git ls-remote origin").never_sees("stable"),
        shell("cat src/draft.js").sees("not committed"),
        shell("git stash -u && git clean -f src").quiet().no_prompt(),
        shell(".claude/hooks/promote-gate").sees("tagged promoted/stable/1").no_prompt(),
    ]);
    assert!(!project.has("frozen") && !project.has("repro"));
    assert_eq!(project.git_in(REMOTE, &["rev-parse", "stable"]), project.git(&["rev-parse", "HEAD"]));
}

#[test]
fn two_clones_stay_in_step() {
    let desk = Project::new().file("HANDOFF.md", "# Handoff\n").install(&["session-sync"]).published();
    let laptop = desk.path("~/laptop");
    desk.git_in("~/", &["clone", "-q", "remote.git", "laptop"]);
    assert!(desk.run(&["install", "session-sync", "--project", &laptop.to_string_lossy()]).status.success());
    let hands_off = |note: &str| {
        [shell(format!("echo '{note}' >> HANDOFF.md && git commit -qam 'Hand off'")), say("Bye.")]
    };
    let is_pushed = |clone: &str| {
        (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            desk.git_in(REMOTE, &["rev-parse", "main"]) == desk.git_in(clone, &["rev-parse", "HEAD"])
        })
    };

    let first = desk.session(Agent::Claude).run(hands_off("Rerun the export"));
    assert!(!first.opening.text().contains("[session-sync/"));
    assert!(is_pushed("."));

    let second = desk.session(Agent::Claude).checkout(&laptop).run(hands_off("Export is done"));
    assert!(second.opening.text().contains("+ Rerun the export"));
    assert!(is_pushed("~/laptop"));

    let told = desk.session(Agent::Claude).run([say("Hello.")]).opening.text();
    assert!(told.contains("+ Export is done") && !told.contains("+ Rerun the export"));
    assert_eq!(desk.read("HANDOFF.md"), "# Handoff\nRerun the export\nExport is done\n");
}
