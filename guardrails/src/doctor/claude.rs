//! Claude Code adds up three settings files, so one that the installer never wrote can undo its work.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use hook::hosts::{self, Scope};
use hook::{Problem, list_of};
use project::{Project, child};
use serde_json::Value;

use super::REWIRE;
use super::settings::{self, Handler};
use crate::guard::Guard;
use crate::installation::{DISPATCHER, Installation};
use crate::scratch::Scratch;

struct Layer {
    path: PathBuf,
    is_users: bool,
    /// Null if the file is absent or malformed.
    settings: Value,
    fault: Option<String>,
}

/// The strongest first.
fn layers(project: &Project) -> Vec<Layer> {
    let mut paths = vec![
        project.root().join(".claude/settings.local.json"),
        project.main_root().join(".claude/settings.local.json"),
        project.root().join(".claude/settings.json"),
    ];
    let of_user = project.home().map(|home| home.join(".claude/settings.json"));
    paths.extend(of_user.clone());
    paths.dedup();
    let layer = |path: PathBuf| {
        let read = settings::read(&path, hosts::DEFAULT);
        let fault = read.as_ref().err().map(|error| format!("{error:#}"));
        Layer { is_users: Some(&path) == of_user.as_ref(), path, settings: read.unwrap_or_default(), fault }
    };
    paths.into_iter().map(layer).collect()
}

pub fn examine(installation: &Installation, project: &Project, guards: &[Guard]) -> Vec<Problem> {
    let layers = layers(project);
    let ours: Vec<_> =
        installation.wiring(hosts::DEFAULT).iter().map(|it| installation.root.join(it.file())).collect();
    let mut problems = Vec::new();

    for layer in &layers {
        let (name, is_ours) = (project.show(&layer.path), ours.contains(&layer.path));
        if let Some(fault) = layer.fault.as_ref().filter(|_| !is_ours) {
            problems.push(Problem::warning(format!("{name} is malformed: {fault}."), "Correct the file."));
        }
        if lacks_inner_list(&layer.settings) {
            let fact = format!(
                "{name} is malformed, so the host ignores all of it: a PreToolUse entry has no `hooks` list."
            );
            let remedy =
                r#"Write each entry as {"matcher": ..., "hooks": [{"type": "command", "command": ...}]}."#;
            problems.push(Problem { fatal: is_ours, ..Problem::warning(fact, remedy) });
        }

        let handlers = settings::handlers(&layer.settings["hooks"]);
        let runs = |program: &str| handlers.iter().any(|handler: &Handler| handler.starts(program));
        let mut doubled: Vec<_> = guards.iter().map(Guard::name).filter(|guard| runs(guard)).collect();
        // The user's dispatcher leaves out the guards that a project has itself.
        let stands_back = layer.is_users && installation.manifest.scope != Scope::User;
        doubled.extend((runs(DISPATCHER) && !is_ours && !stands_back).then_some(DISPATCHER));
        if !doubled.is_empty() {
            let fact = format!("Registered twice: {name} also starts {} by itself.", list_of(doubled));
            problems
                .push(Problem::warning(fact, "Take those entries out; the installed wiring covers them."));
        }
    }
    problems
}

fn lacks_inner_list(settings: &Value) -> bool {
    settings["hooks"]["PreToolUse"]
        .as_array()
        .is_some_and(|groups| groups.iter().any(|it| !it["hooks"].is_array()))
}

/// No hook can replace a failed command's output, so a guard that scrubs it wraps the host's shell.
pub fn examine_shell_prefix(project: &Project, scratch: &Scratch) -> Result<Option<Problem>> {
    const VARIABLE: &str = "CLAUDE_CODE_SHELL_PREFIX";
    let layers = layers(project);
    let Some(prefix) = layers.iter().find_map(|layer| layer.settings["env"][VARIABLE].as_str()) else {
        let fact = format!("{VARIABLE} is not set, so the output of a failed command is not scrubbed.");
        return Ok(Some(Problem::fatal(fact, REWIRE)));
    };
    let mut command = Command::new(prefix);
    // With the variable set, the line would count as a hook's and pass untouched.
    scratch.confine(&mut command).env_remove("CLAUDE_PROJECT_DIR").current_dir(scratch.project([])?);
    let fault = match child::run(command.arg("echo canary@made-up.net; exit 3"), Duration::from_secs(20)) {
        Ok(ran) if ran.status.code() == Some(3) && scrub::masks(&ran.stdout).next().is_some() => {
            return Ok(None);
        }
        Ok(_) => "does not scrub a failed command's output".into(),
        Err(error) => format!("cannot be run, so every shell command fails: {error}"),
    };
    Ok(Some(Problem::fatal(format!("the program in {VARIABLE} {fault}."), REWIRE)))
}
