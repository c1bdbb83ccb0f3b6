//! `guardrails explain`.

use real_hosts::Project;

use super::{APPEND, Printed, guardrails, json, with_full_memory};

#[test]
fn a_command_is_shown_as_read_and_judged_but_never_run() {
    let project = Project::new().file("src/a.css", "colour").install(&["edit-guard", "memory-guard"]);
    let line = "cd src && env A=1 sed -i s/colour/color/ a.css; echo x > ../dist/b.js; touch \"$OUT\"";
    guardrails(&project, &["explain", line])
        .succeeds()
        .saying("sed -i s/colour/color/ a.css in src, through env")
        .saying("write src/a.css ordinary")
        .saying("write dist/b.js build output")
        .saying("$OUT known only when it runs")
        .saying("edit-guard advise [edit-guard/")
        .saying("memory-guard pass");
    guardrails(&project, &["explain", "sed -i s/a/b/ /var/tmp/a"])
        .saying("edit-guard pass left alone: scratch");
    assert_eq!(project.read("src/a.css"), "colour");
    assert!(!project.has("dist") && !project.has("~/.local/state/guardrails/v1/sessions"));
}

#[test]
fn a_refusal_has_its_own_exit_code_and_is_not_logged() {
    let project = with_full_memory();
    assert_eq!(project.run(&["explain", APPEND]).status.code(), Some(2));
    let long = "note\n".repeat(151);
    assert_eq!(json(&project, &["explain", "--write", "MEMORY.md", "--content", &long])["verdict"], "deny");
    guardrails(&project, &["explain", "--write", "MEMORY.md"]).succeeds().saying("It would go through");
    guardrails(&project, &["explain", "rm", "-rf", "src"]).fails().saying("in quotes");
    guardrails(&project, &["log"]).saying("No findings");
}

#[test]
fn it_works_before_anything_is_installed() {
    guardrails(&Project::new(), &["explain", "--prompt", "From now on, squash before merging."])
        .saying("if they were installed")
        .saying("correction-hook advise");
}

#[test]
fn every_guard_and_its_codes_are_described() {
    let project = Project::new();
    for row in json(&project, &["list"]).as_array().unwrap() {
        let guard = row["name"].as_str().unwrap();
        guardrails(&project, &["explain", guard]).succeeds().saying(guard);
    }
    guardrails(&project, &["explain", "[memory-guard/too-long]"]).saying("max-lines").not_saying("/failed");
    guardrails(&project, &["explain", "memory-guard/failed"]).saying("put to the user");
    guardrails(&project, &["explain", "memory-guard/too-lnog"])
        .fails()
        .saying("did you mean memory-guard/too-long?");
}

#[test]
fn a_guard_that_is_not_at_hand_comes_with_the_way_to_get_it() {
    let project = Project::new().install(&["ask-limit"]);
    let mut installed = project.command(project.path(".claude/hooks/guardrails"));
    let ran = installed.args(["explain", "pii-scrub"]).env("PATH", "").output().unwrap();
    Printed::of(ran).fails().saying("`install.sh pii-scrub` adds it");
}
