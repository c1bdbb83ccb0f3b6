//! Sends the agent back when it reports work as finished that no check has confirmed.
//!
//! Tool calls feed a small ledger as they finish, because the host's transcript lags behind. At a
//! stop, the final message is held against that ledger. The guard runs no check itself.

mod calls;
mod checks;
mod claim;
mod http;
mod ledger;
mod manifests;
mod names;
mod outcome;
mod outside;
mod project_checks;
mod refusal;
mod shell_calls;
mod sources;
mod store;
mod summary;
mod undoing;

use std::path::Path;

use anyhow::Result;
use hook::{
    Canary, Context, Description, Finding, Guard, Moment, OnFailure, Stop, Tool, ToolKind, Trigger, Verdict,
};
use serde::Deserialize;

use ledger::{Entry, Ledger, Outcome};
use refusal::{CHECK_FAILED, NOT_READ_BACK, UNVERIFIED};

pub struct DoneGuard;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    checks: Vec<String>,
}

impl Guard for DoneGuard {
    const NAME: &str = "done-guard";
    type Config = Config;

    fn description() -> Description {
        let summary = "Sends the agent back when it says \"done\" and no check has passed.";
        let after = [ToolKind::Shell, ToolKind::Edit, ToolKind::Read, ToolKind::Mcp].map(Trigger::After);
        let triggers = after.into_iter().chain([Trigger::Prompt, Trigger::Stop]).collect();
        let edit = || Moment::after(Tool::write("src/canary.py", "RATE = 2\n"), "");
        let tests = Moment::after(Tool::bash("pytest"), "3 passed in 0.1s");
        Description {
            findings: vec![
                Finding::new(UNVERIFIED, "Source has changed since the last passing check."),
                Finding::new(CHECK_FAILED, "The last test run or build failed."),
                Finding::new(NOT_READ_BACK, "An outside system was changed and not read afterwards."),
            ],
            sample_config: "[done-guard]\n\
                # Commands that count as a test run, beside the usual ones. The first is suggested.\n\
                checks = [\"./ops/smoke\"]\n"
                .into(),
            canaries: vec![
                Canary::fires(UNVERIFIED, [edit(), Moment::stop("Done.")]),
                Canary::silent([edit(), tests, Moment::stop("Done.")]),
            ],
            ..Description::new(Self::NAME, summary, OnFailure::Notify, triggers)
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        match &context.event.moment {
            Moment::After(call, outcome) => calls::record(context, call, outcome)?,
            Moment::Prompt(prompt) => store::with_ledger(context, |ledger| hear(ledger, prompt))?,
            Moment::Stop(stop) => {
                return store::with_ledger(context, |ledger| judge_stop(context, stop, ledger))?;
            }
            Moment::SessionStart | Moment::Before(_) => {}
        }
        Ok(Verdict::Pass)
    }
}

/// Only a person's prompt starts a turn. A notification may bring a background check's exit code.
fn hear(ledger: &mut Ledger, prompt: &str) {
    ledger.hears_prompts = true;
    if prose::opening_tag(prompt) == Some("task-notification") {
        let call = ledger.inconclusive.as_ref().and_then(|check| check.call.as_deref());
        if call.is_some_and(|call| prompt.contains(call))
            && let Some((_, code)) = prompt.rsplit_once("exit code ")
        {
            ledger.record(Entry::LateResult(if code.starts_with('0') {
                Outcome::Passed
            } else {
                Outcome::Failed
            }));
        }
    } else if !prompt.contains("[done-guard/") {
        ledger.start_turn();
    }
}

fn judge_stop(context: &Context, stop: &Stop, ledger: &mut Ledger) -> Result<Verdict> {
    let finding = if stop.repeated || !ledger.may_refuse() {
        context.exempt("already sent back");
        None
    } else if stop.background_work {
        context.exempt("background work goes on");
        None
    } else {
        unproven_claim(context, &stop.message, ledger)?
    };
    match finding {
        Some(_) => ledger.count_refusal(),
        None => ledger.let_stop(),
    }
    Ok(finding.map_or(Verdict::Pass, Verdict::Deny))
}

fn unproven_claim(context: &Context, message: &str, ledger: &Ledger) -> Result<Option<Finding>> {
    // Most stops have nothing to prove even for the strongest claim, and the message need not be read.
    if ledger.gaps(claim::Claim::TestsPass).is_empty() {
        return Ok(None);
    }
    let Some(claim) = claim::claim_in(message) else {
        context.exempt("no claim of finished work");
        return Ok(None);
    };
    let gaps = ledger.gaps(claim);
    if gaps.is_empty() {
        return Ok(None);
    }
    let own = DoneGuard::config(&context.project)?.checks.first().map(|check| format!("`{check}`"));
    let command =
        own.or_else(|| manifests::command_for(context.project.root(), Path::new(ledger.changed.first()?)));
    Ok(refusal::finding(ledger, &gaps, command.as_deref()))
}
