//! The project's own dangerous scripts, which run unasked everywhere but on prod.

pub mod assert;
mod environment;

use std::path::{Path, PathBuf};

use hook::Problem;
use project::{Globs, Project, paths};
use serde::Deserialize;
use shell::Effect;

use crate::call::Call;
use crate::danger::Danger;
use crate::line::Step;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Gate {
    /// A script's file name, or a program and its first arguments.
    command: String,
    environment_file: PathBuf,
    #[serde(default)]
    undo: Vec<String>,
}

pub fn judge(gates: &[Gate], step: Step, call: &Call) -> Option<Danger> {
    gates.iter().filter(|gate| gate.covers(call)).find_map(|gate| {
        let is_undo =
            call.args.texts().any(|word| gate.undo.iter().any(|undo| undo.eq_ignore_ascii_case(word)));
        if is_undo || call.args.is_preview() {
            return step.spared("a preview or the undo direction");
        }
        let why = gate.reason_for_prod(step).or_else(|| step.spared("not prod"))?;
        let fact = format!("`{}` is gated, and would run on prod: {why}.", gate.command);
        Some(Danger {
            code: "gated",
            fact,
            safer: "Preview it first (-WhatIf, --dry-run) if it can; the user decides.",
        })
    })
}

impl Gate {
    fn covers(&self, call: &Call) -> bool {
        let (script, subcommand) = self.parts();
        // PowerShell ignores letter case, and finds a script without its extension.
        let stem = |name: &str| name.to_lowercase().trim_end_matches(".ps1").to_owned();
        !script.is_empty() && stem(script) == stem(call.name) && call.args.after(subcommand).is_some()
    }

    fn parts(&self) -> (&str, &str) {
        let command = self.command.trim();
        let is_spaced_script = command.to_lowercase().ends_with(".ps1") && !command.starts_with("pwsh ");
        let (program, subcommand) =
            command.split_once(' ').filter(|_| !is_spaced_script).unwrap_or((command, ""));
        (program.rsplit(['/', '\\']).next().unwrap_or_default(), subcommand)
    }

    fn reason_for_prod(&self, step: Step) -> Option<String> {
        let (project, name) = (&step.context.project, self.environment_file.display().to_string());
        if let Some(machine) = &step.command.remote {
            return Some(format!("it runs on {machine}, whose {name} cannot be read from here"));
        }
        let cwd = step.command.cwd.known().map(|cwd| paths::resolve(Path::new(cwd)));
        let checkout = cwd.as_deref().and_then(|cwd| project.root_of(cwd)).unwrap_or(project.root());
        let file = paths::resolve(&checkout.join(&self.environment_file));
        let changes_it = |effect: &Effect| match effect {
            Effect::Write { target, .. }
            | Effect::Rewrite { target, .. }
            | Effect::Remove { target, .. }
            | Effect::Copy { to: target, .. }
            | Effect::Move { to: target, .. }
            | Effect::Link { at: target, .. } => target.known().is_some_and(|path| {
                let path = paths::resolve(Path::new(path));
                file == path || file.parent() == Some(&path)
            }),
            _ => false,
        };
        if step.earlier.iter().flat_map(|command| &command.effects).any(changes_it) {
            return Some(format!("this line changes {name} first"));
        }
        environment::read(&file, &name).err()
    }

    pub fn examine(&self, project: &Project) -> impl Iterator<Item = Problem> {
        let (script, _) = self.parts();
        let no_script = script.contains('.') && !project.unmatched(&Globs::of(&[script])).is_empty();
        let no_file = !project.root().join(&self.environment_file).exists();
        let file = self.environment_file.display();
        [
            no_script.then(|| {
                Problem::warning(format!("No file is named {script}."), "Correct the gate's `command`.")
            }),
            no_file.then(|| {
                Problem::warning(
                    format!("{file} is missing, which means prod."),
                    "Create it, or correct `environment-file`.",
                )
            }),
        ]
        .into_iter()
        .flatten()
    }
}
