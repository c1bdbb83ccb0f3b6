//! Installing, upgrading and removing the guards, by every route.

mod files;
mod plugin;
mod release;
mod routes;
mod scopes;
mod upgrade;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use real_hosts::{Agent, Project, Step, write};

const LOCAL: &str = ".claude/settings.local.json";

/// A write that memory-guard refuses, and that the model must hear of exactly once.
fn long_memory() -> Step {
    write("MEMORY.md", "note\n".repeat(200)).sees_once("[memory-guard/too-long]")
}

#[track_caller]
fn assert_guarded(project: &Project) {
    project.session(Agent::Claude).run([long_memory()]);
    assert!(!project.has("MEMORY.md"));
}

fn guardrails(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(testkit::built("guardrails"));
    command.args(arguments);
    command
}

/// All that it printed.
#[track_caller]
fn succeeds(command: &mut Command) -> String {
    ends(command, true)
}

/// All that it printed, on one line, since an error is wrapped.
#[track_caller]
fn fails(command: &mut Command) -> String {
    ends(command, false).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn ends(command: &mut Command, well: bool) -> String {
    let ran = command.output().expect("start the command");
    let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert_eq!(ran.status.success(), well, "{:?} printed:\n{printed}", command.get_program());
    printed
}

/// Every folder and file below `folder`, with a file's bytes.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(folder).expect("list the folder").map(|entry| entry.expect("an entry").path());
    let with_inside = |path: PathBuf| {
        let inside = if path.is_dir() { tree(&path) } else { BTreeMap::new() };
        inside.into_iter().chain([(path.clone(), fs::read(path).ok())])
    };
    paths.flat_map(with_inside).collect()
}

#[track_caller]
fn assert_same_tree(folder: &Path, before: &BTreeMap<PathBuf, Option<Vec<u8>>>) {
    let after = tree(folder);
    let differing: Vec<_> =
        before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path)).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}
