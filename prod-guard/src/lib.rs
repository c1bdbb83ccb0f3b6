//! Asks before a command that is both irreversible and not routine.
//!
//! A guard that cries wolf is switched off, so this one looks at what would really be lost, and
//! stays out of previews, undo directions and text that only mentions a command. Where it cannot
//! tell, it asks. It is a guardrail, not a sandbox: a script saved earlier is out of its sight.

mod call;
mod danger;
mod families;
mod gate;
mod line;
mod loss;
mod promotion;
mod repository;
mod words;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use hook::{
    Canary, Context, Description, Finding, Guard, Moment, OnFailure, Problem, Tool, Trigger, Verdict,
};
use project::Project;
use serde::Deserialize;

use crate::gate::Gate;
use crate::loss::throwaway;

const USAGE: &str = "\
prod-guard assert --environment-file FILE [--force] [--what-if]

For scripts that run with no agent: exits 1 if FILE means prod.
--force      go on anyway, with a warning
--what-if    go on, as the script will only preview";

const SAMPLE_CONFIG: &str = r#"[[prod-guard.gate]]
command = "Freeze-Source.ps1"   # a script's name, or a command such as "make deploy"
# Prod, unless this file's `environment` is dev, test, staging, sandbox or local.
environment-file = "config/project.json"
undo = ["-Unfreeze"]            # arguments that run it in the safe direction
"#;

const FINDINGS: [(&str, &str); 14] = [
    ("git-discard", "A reset, clean, checkout or restore would discard uncommitted work."),
    ("git-push", "A push is forced without a lease, mirrors, or deletes the main branch."),
    ("git-history", "Stashes, an unpushed branch or the reflog would go."),
    ("delete", "A recursive deletion would take files that git cannot give back."),
    ("disk", "A disk, partition or volume would be overwritten."),
    ("sql", "A statement drops or empties a table or a database."),
    ("database-reset", "An ORM or platform command empties a database."),
    ("redis", "Every key would be flushed."),
    ("infrastructure", "Managed infrastructure or its state would be destroyed."),
    ("kubernetes", "A namespace, a volume, a resource type or a release would be deleted."),
    ("docker-volume", "Docker volumes would be removed."),
    ("cloud", "Cloud storage, a hosted database or a repository would be deleted."),
    ("gated", "One of the project's gated scripts would run on prod."),
    ("promotion-only", "Something other than promote-gate would move its target branch."),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    gate: Vec<Gate>,
}

pub struct ProdGuard;

impl Guard for ProdGuard {
    const NAME: &str = "prod-guard";
    type Config = Config;

    fn description() -> Description {
        let summary = "Asks before a command that is both irreversible and not routine.";
        let running = |command| [Moment::before(Tool::bash(command))];
        Description {
            usage: USAGE.into(),
            sample_config: SAMPLE_CONFIG.into(),
            findings: FINDINGS
                .map(|(code, meaning)| Finding::new(&format!("prod-guard/{code}"), meaning))
                .into(),
            canaries: vec![
                Canary::fires("prod-guard/infrastructure", running("terraform destroy")),
                Canary::silent(running("terraform plan -destroy")),
            ],
            needs_disk: true,
            // Edits are watched only to learn which files are the agent's own.
            ..Description::new(Self::NAME, summary, OnFailure::Ask, Trigger::BEFORE_CHANGES.into())
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        let (event, project) = (context.event, &context.project);
        let Moment::Before(call) = &event.moment else { return Ok(Verdict::Pass) };
        let commands = changes::script_of(event, project)?.map(|script| script.commands).unwrap_or_default();
        let verdict = if commands.is_empty() { Verdict::Pass } else { line::judge(context, &commands)? };
        if !event.replay {
            // A note that cannot be kept costs one question later, which is no reason to stop this call.
            let _ = match &call.tool {
                Tool::Write { path, .. } => throwaway::remember(context, [event.cwd.join(path)].into_iter()),
                Tool::Patch { .. } => changes::of(event, project).and_then(|changes| {
                    throwaway::remember(context, changes.files.into_iter().map(|file| file.path))
                }),
                _ => throwaway::remember(context, throwaway::targets_of(&commands)),
            };
        }
        Ok(verdict)
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        config.gate.iter().flat_map(|gate| gate.examine(project)).collect()
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        arguments.split_first().filter(|(verb, _)| *verb == "assert").map(|(_, rest)| gate::assert::run(rest))
    }
}
