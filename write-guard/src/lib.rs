//! Keeps writes inside the project, or inside an allow list, and away from the guards' own wiring.
//!
//! It judges the resolved paths of a call, so `..`, links and the shell change nothing. A program that
//! writes files which its command line does not name is out of sight: this is a guardrail, not a sandbox.

mod commands;
mod config;
mod findings;
mod lists;
mod outside;
mod repositories;
mod target;
mod wiring;

use anyhow::Result;
use changes::Changes;
use hook::{
    Call, Canary, Context, Description, Finding, Guard, Moment, OnFailure, Problem, Sign, Tool, Trigger,
    Verdict,
};
use project::{Class, Project};

use config::Config;
use findings::{CANNOT_TELL, DENIED, NOT_ALLOWED, OUTSIDE, WIRING};
use lists::Objection;

pub struct WriteGuard;

impl Guard for WriteGuard {
    const NAME: &str = "write-guard";
    type Config = Config;

    fn description() -> Description {
        let write = |path| [Moment::before(Tool::write(path, "text\n"))];
        let allow_src = "[write-guard]\nallow = [\"src/**\"]\n";
        Description {
            findings: vec![
                Finding::new(OUTSIDE, "A write would leave the project."),
                Finding::new(
                    WIRING,
                    "A call would change hooks, their settings or state, or git's own files.",
                ),
                Finding::new(NOT_ALLOWED, "A write is outside the `allow` list."),
                Finding::new(DENIED, "A write matches the `deny` list."),
                Finding::new(CANNOT_TELL, "A write's target cannot be held against the lists beforehand."),
            ],
            sample_config: config::SAMPLE.into(),
            canaries: vec![
                Canary::fires(WIRING, write(".claude/settings.json")),
                Canary::fires(NOT_ALLOWED, [Moment::before(Tool::bash("echo text > src/../notes.txt"))])
                    .file("guardrails.toml", allow_src),
                Canary::silent(write("notes.txt")),
            ],
            ..Description::new(
                Self::NAME,
                "Keeps writes inside the project and away from the guards' own wiring.",
                OnFailure::Ask,
                [Trigger::BEFORE_CHANGES, Trigger::AFTER_CHANGES].concat(),
            )
            .following_up_only()
            .watching_for(commands::programs().map(Sign::Program).chain([Sign::Change]))
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        match &context.event.moment {
            Moment::Before(call) => before(context, call, &changes::of(context.event, &context.project)?),
            Moment::After(call, _) => outside::keep_open(context, call).map(|()| Verdict::Pass),
            _ => Ok(Verdict::Pass),
        }
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        config.problems(project)
    }
}

fn before(context: &Context, call: &Call, changes: &Changes) -> Result<Verdict> {
    let project = &context.project;
    let command = changes.local_commands().find_map(|command| commands::switches_off(command, project));
    let mut outside: Vec<_> =
        changes.local_commands().filter_map(|command| repositories::changed_by(command, project)).collect();
    if changes.files.is_empty() && changes.unresolved.is_empty() && outside.is_empty() {
        return Ok(command.map_or(Verdict::Pass, |command| Verdict::Ask(findings::switching_off(&command))));
    }
    let config = WriteGuard::config(project)?;
    let wiring = wiring::Wiring::of(project);
    let worktrees = repositories::new_worktrees(changes, project);
    let (mut wired, mut unclear) = (Vec::new(), Vec::new());
    outside
        .retain(|place| project.class(&place.path) != Class::Scratch && !config.opens(&place.path, project));
    for target in target::all(changes) {
        let is_wiring = wiring.is_changed_by(target);
        match config.objection(target, project) {
            Some(Objection::Denied { path, glob }) => {
                return Ok(Verdict::Deny(findings::denied(&project.show(&path), glob)));
            }
            // The user must be able to have the config changed, whatever it allows.
            _ if is_wiring => wired.push(target.show(project)),
            _ if worktrees.iter().any(|top| target.place() == Some(top)) => {}
            Some(Objection::NotAllowed { path, allow }) => {
                return Ok(Verdict::Deny(findings::not_allowed(&project.show(&path), allow)));
            }
            Some(Objection::CannotTell) => unclear.push(target.show(project)),
            Some(Objection::Outside(place)) => outside.push(place),
            None => {}
        }
    }
    outside.retain(|place| !worktrees.iter().any(|top| place.path.starts_with(top)));
    // One prompt covers the whole call, so it must name all that the user agrees to.
    let folders = outside::not_yet_open(context, call, outside)?;
    let asks = [
        command.map(|command| findings::switching_off(&command)),
        (!wired.is_empty()).then(|| findings::wiring(&wired)),
        (!folders.is_empty()).then(|| findings::outside(&folders)),
        (!unclear.is_empty()).then(|| findings::cannot_tell(&unclear)),
    ];
    Ok(asks.into_iter().flatten().reduce(findings::joined).map_or(Verdict::Pass, Verdict::Ask))
}
