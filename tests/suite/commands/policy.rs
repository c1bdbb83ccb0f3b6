//! `guardrails test`.

use real_hosts::Project;

use super::{guardrails, json};

const CASES: &str = r#"
[[case]]
name = "migrations are off limits"
write = "db/migrations/1.sql"
expect = "Deny"
says = "db/migrations"

[[case]]
name = "the project's own limit holds"
files = { "MEMORY.md" = { lines = 3 } }
steps = [{ edit = "MEMORY.md", old = "line 3", new = "line 3\nline 4" }]
run = "echo more >> MEMORY.md"
expect = "deny"
code = "memory-guard/too-long"

[[case]]
name = "a claim needs a check"
steps = [{ write = "src/a.py", content = "x = 1\n" }]
stop = "Done, the bug is fixed."
expect = "deny"

[[case]]
name = "a checked claim passes"
steps = [{ write = "src/a.py", content = "x = 1\n" }, { run = "pytest", output = "3 passed" }]
stop = "Done, the bug is fixed."
expect = "pass"
"#;

const CONFIG: &str = "[memory-guard]\nmax-lines = 4\n[write-guard]\ndeny = ['db/migrations/**']\n";

fn with_cases(cases: &str) -> Project {
    let project = Project::new().file("guardrails.toml", CONFIG).file("guardrails.test.toml", cases);
    project.install(&["memory-guard", "write-guard", "done-guard"])
}

#[test]
fn cases_follow_the_projects_config_however_the_file_is_saved() {
    let project = with_cases(CASES);
    guardrails(&project, &["test"])
        .succeeds()
        .saying("PASS migrations are off limits")
        .saying("4 passed, 0 failed");
    project.write("other.toml", format!("\u{feff}{}", CASES.replace('\n', "\r\n")));
    assert_eq!(json(&project, &["test", "other.toml", "guardrails.test.toml"])["passed"], 8);

    project.write("guardrails.toml", "[memory-guard]\nmax-lines = 4\n");
    guardrails(&project, &["test"])
        .fails()
        .saying("FAIL migrations are off limits guardrails.test.toml:2: expected deny, got pass")
        .saying("3 passed, 1 failed");
}

#[test]
fn no_command_runs_and_nothing_outside_the_throwaway_project_is_written() {
    let project = Project::new().install(&["memory-guard", "done-guard"]);
    let (ran, written) = (project.path("ran"), project.path("written"));
    let steps =
        format!("steps = [{{ run = 'touch \"{}\"' }}]\nwrite = '{}'", ran.display(), written.display());
    project.write("guardrails.test.toml", format!("[[case]]\nname = 'a'\n{steps}\nexpect = 'pass'"));
    guardrails(&project, &["test"]).succeeds();
    assert!(!ran.exists() && !written.exists() && !project.has("~/.local/state/guardrails/v1/sessions"));
}

#[test]
fn a_guard_that_could_not_judge_or_another_rule_does_not_pass_a_case() {
    let case = "[[case]]\nname = 'a'\nwrite = 'db/migrations/1.sql'\n";
    let project = with_cases(&format!("{case}expect = 'deny'\ncode = 'memory-guard/too-long'"));
    guardrails(&project, &["test"]).fails().saying("expected the finding memory-guard/too-long");
    project.write("guardrails.test.toml", format!("{case}expect = 'ask'"));
    project.write("guardrails.toml", "[write-guard]\ndney = []");
    guardrails(&project, &["test"]).fails().saying("write-guard failed").saying("unknown key `dney`");
}

#[test]
fn no_cases_or_a_faulty_one_is_a_failure_with_its_line() {
    let project = with_cases("");
    for (cases, complaint) in [
        ("# None yet.", "has no [[case]]"),
        ("\n[[case]]\nname = 'a'\nrun = 'ls'", ":2: `expect` must be"),
        ("[[case]]\nname = 'a'\nexpect = 'pass'", "a call is missing"),
        ("[[case]]\nname = 'a'\nrun = 'ls'\nexpect = 'block'", ":1: `expect` must be"),
        ("[[case]]\nname = 'a'\nrun = 'ls'\nwrite = 'a'\nexpect = 'pass'", "`write` has no meaning"),
        (
            "[[case]]\nname = 'a'\nrun = 'ls'\nexpect = 'pass'\nfiles = { '../a' = '' }",
            "not inside the project",
        ),
    ] {
        project.write("guardrails.test.toml", cases);
        guardrails(&project, &["test"]).fails().saying(complaint);
    }
    guardrails(&Project::new(), &["test"]).fails().saying("no cases");
}
