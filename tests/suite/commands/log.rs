//! The log of findings.

use std::fs;

use hook::{Moment, Tool};
use real_hosts::Project;

use super::{APPEND, TOKEN, before_bash, dispatch, guardrails, json, with_full_memory};

const LOG: &str = "~/.local/state/guardrails/v1/findings.jsonl";

#[test]
fn findings_are_listed_filtered_and_charted_and_silent_calls_are_not() {
    let project = with_full_memory().install(&["correction-hook"]);
    before_bash(&project, "ls").is_silent();
    guardrails(&project, &["log"]).succeeds().saying("No findings in this project");
    before_bash(&project, APPEND);
    before_bash(&project, APPEND);
    dispatch(&project, Moment::Prompt("From now on, squash before merging.".into()));

    guardrails(&project, &["log"])
        .saying("deny memory-guard/too-long (claude)")
        .saying("advise correction-hook/");
    guardrails(&project, &["log", "-n", "1"]).not_saying("memory-guard");
    guardrails(&project, &["log", "--guard", "memory-guard", "--since", "1h"])
        .not_saying("correction-hook")
        .saying("deny");
    guardrails(&project, &["log", "--since", "2999-01-01"]).saying("No findings");
    guardrails(&project, &["log", "--since", "lately"]).fails().saying("a span such as 7d");
    guardrails(&project, &["log", "--guard", "memory"]).fails().saying("did you mean");
    guardrails(&project, &["log", "--summary"]).saying("By rule memory-guard/too-long 2 █").saying("By day");
    assert_eq!(json(&project, &["log", "--summary"])["guards"]["memory-guard"]["memory-guard/too-long"], 2);
}

#[test]
fn the_log_holds_no_payload_and_no_secret() {
    let project =
        Project::new().file("guardrails.toml", "[memory-guard]\nfiles = ['*.md']").install(&["memory-guard"]);
    let write = Tool::write(format!("{TOKEN} .md"), &"a private thought\n".repeat(200));
    dispatch(&project, Moment::before(write)).saying(TOKEN);
    let log = project.read(LOG);
    assert!(log.contains("_REDACTED]") && !log.contains(TOKEN) && !log.contains("private"), "{log}");
}

#[test]
fn the_log_stays_bounded_keeps_the_latest_and_bears_a_cut_line() {
    let project = with_full_memory();
    before_bash(&project, APPEND);
    let entry = project.read(LOG);
    for _ in 0..3 {
        project.write(LOG, format!("{}\n{}", &entry[..40], entry.repeat((1 << 20) / entry.len())));
        before_bash(&project, APPEND);
        before_bash(&project, APPEND);
    }
    let files = fs::read_dir(project.path(LOG).parent().unwrap())
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap());
    assert!(files.filter(fs::Metadata::is_file).map(|file| file.len()).sum::<u64>() < 1_100_000);
    assert_eq!(json(&project, &["log"]).as_array().unwrap().len(), 20);
}
