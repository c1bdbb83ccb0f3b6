//! Runs the binary against real git and a bare remote.
#![cfg(unix)]

mod example;
mod interference;
mod refusals;
mod success;

use testkit::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_promote-gate");
const REMOTE: &str = "~/remote.git";

/// Never promoted. Its harness is `~/harness`, which passes until a test rewrites it.
fn new_project() -> Sandbox {
    let project =
        Sandbox::new(BINARY).config("[promote-gate]\nharness = '~/harness'\n").file("app.txt", "1\n");
    project.script("~/harness", "exit 0");
    project.published()
}

/// Promoted once, with one more commit waiting.
fn waiting_project() -> Sandbox {
    let project = new_project();
    promotes(&project, &[]);
    project.git(&["branch", "stable", "origin/stable"]);
    project.commit_in(".", "app.txt", "2\n");
    project.git(&["push", "-q"]);
    project
}

fn refs(project: &Sandbox) -> [String; 2] {
    [".", REMOTE].map(|repository| project.git_in(repository, &["for-each-ref"]))
}

fn run(project: &Sandbox, arguments: &[&str]) -> (bool, String) {
    let ran = project.run(arguments);
    (ran.status.success(), String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned())
}

#[track_caller]
fn promotes(project: &Sandbox, arguments: &[&str]) -> String {
    let (succeeded, said) = run(project, arguments);
    assert!(succeeded, "{said}");
    said
}

#[track_caller]
fn fails(project: &Sandbox, code: &str) -> String {
    let (succeeded, said) = run(project, &[]);
    assert!(!succeeded && said.contains(&format!("[promote-gate/{code}]")), "{said}");
    said
}

/// Fails, with every ref here and on the remote as it was.
#[track_caller]
fn refuses(project: &Sandbox, code: &str) -> String {
    let before = refs(project);
    let said = fails(project, code);
    assert_eq!(refs(project), before);
    said
}

#[track_caller]
fn assert_live(project: &Sandbox, commit: &str, tag: &str) {
    let peeled = format!("{tag}^{{commit}}");
    assert_eq!(project.git_in(REMOTE, &["rev-parse", "stable", &peeled]), format!("{commit}\n{commit}"));
}
