//! The docs' examples, run as written.
#![allow(clippy::unwrap_used, reason = "a page that cannot be read should fail the test")]

use std::fs;
use std::path::{Path, PathBuf};

use hook::{Description, Problem};
use project::config::GUARDS;
use real_hosts::Project;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn page(name: &str) -> String {
    fs::read_to_string(checkout().join(name)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CONTRIBUTING.md", "tests/README.md"].map(|name| checkout().join(name));
    docs.chain(others).chain(GUARDS.map(|guard| checkout().join(guard).join("README.md"))).collect()
}

fn blocks<'t>(text: &'t str, language: &str) -> Vec<&'t str> {
    let opener = format!("```{language}\n");
    text.split(&opener).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

fn ask<T: serde::de::DeserializeOwned>(project: &Project, guard: &str, flag: &str) -> T {
    serde_json::from_slice(&project.command(testkit::built(guard)).arg(flag).output().unwrap().stdout)
        .unwrap()
}

/// Runs shell lines in the project, with the installed commands on the path.
#[track_caller]
fn run(project: &Project, lines: &str) -> String {
    let script = format!("set -e; PATH=\"$PWD/.claude/hooks:$PATH\"\n{lines}");
    let ran = project.command("sh").args(["-c", &script]).output().unwrap();
    let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(ran.status.success(), "{lines}\n{printed}");
    printed
}

#[test]
fn the_readme_names_every_guard_and_each_guard_s_page_its_findings() {
    let project = Project::new();
    for guard in GUARDS {
        assert!(page("README.md").contains(&format!("[{guard}]({guard}/README.md)")), "{guard}");
        let own = page(&format!("{guard}/README.md"));
        for finding in ask::<Description>(&project, guard, "--describe").findings {
            assert!(own.contains(finding.code.rsplit('/').next().unwrap()), "{}", finding.code);
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn every_example_config_loads() {
    let (project, mut loaded) = (Project::new(), 0);
    for text in pages().iter().map(|page| fs::read_to_string(page).unwrap()) {
        for config in blocks(&text, "toml") {
            project.write("guardrails.toml", config);
            for guard in GUARDS.into_iter().filter(|guard| config.contains(&format!("[{guard}"))) {
                let problems: Vec<Problem> = ask(&project, guard, "--examine");
                assert!(
                    !problems.iter().any(|it| it.fact.starts_with("guardrails.toml:")),
                    "{config}\n{problems:?}"
                );
                loaded += 1;
            }
        }
    }
    assert!(loaded >= GUARDS.len(), "only {loaded} tables were found");
}

#[test]
fn the_example_policy_passes_its_cases() {
    let project = Project::new()
        .file("guardrails.toml", blocks(&page("docs/configuration.md"), "toml")[0])
        .file("guardrails.test.toml", blocks(&page("docs/commands.md"), "toml")[0])
        .install(&["memory-guard", "write-guard", "done-guard"]);
    assert!(run(&project, "guardrails test").contains("PASS"));
}

#[test]
fn the_guards_own_commands_run_as_shown() {
    let users = "SourceUpn,TargetUpn\na,b\n";
    let project = Project::new()
        .file("app.log", "from ann@made-up.net\n")
        .file("src/login.ts", "")
        .file(".env", "PORT=1\n")
        .file("users.csv", users)
        .file("mapping.csv", users)
        .install(&["pii-scrub", "review-lockout", "drift-check"]);
    let example = |guard: &str| run(&project, blocks(&page(&format!("{guard}/README.md")), "sh")[0]);
    example("drift-check");
    example("pii-scrub");
    assert_eq!(project.read("clean.log"), "from [EMAIL_REDACTED]\n");
    assert!(example("review-lockout").contains("No input checks"));
}

#[test]
fn the_walk_through_promotes_then_stops_at_the_drift_then_promotes_again() {
    let project = Project::new();
    let install = format!("'{}' install", testkit::built("guardrails").display());
    let steps =
        blocks(&page("examples/tenant-migration/README.md"), "sh").concat().replace("./install.sh", &install);
    let script = format!("export TMPDIR=\"$HOME\"; cd '{}'\nset +e\n{steps}git tag", checkout().display());
    let printed = run(&project, &script);
    assert!(printed.contains("[drift-check/missing-key]"), "{printed}");
    assert!(printed.contains("promoted/stable/2") && !printed.contains("promoted/stable/3"), "{printed}");
}
