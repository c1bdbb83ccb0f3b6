//! write-guard, review-lockout and ask-limit in Claude Code.

use std::os::unix::fs::MetadataExt;

use real_hosts::{Agent, Project, edit, read, shell, subagent, tool, write};
use serde_json::json;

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
