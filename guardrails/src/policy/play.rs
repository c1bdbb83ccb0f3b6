//! Plays one case in a project of its own.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hook::hosts::Host;
use hook::{Agent, Event, Level, Moment, Report, Tool};
use project::config::FILE_NAME;
use project::files;

use super::case::Case;
use crate::replay::Replay;
use crate::scratch::{self, Scratch};
use crate::screen::verdict;

/// Why the case fails, if it does.
pub fn play(
    case: &Case,
    config: &str,
    host: &'static dyn Host,
    scratch: &Scratch,
    replay: &mut Replay,
) -> Result<Option<String>> {
    let files = case.files.iter().map(|(path, text)| (path.as_str(), text.as_str()));
    let root = scratch.project([(FILE_NAME, config)].into_iter().chain(files))?;
    let (mut report, mut failure) = (Report::default(), None);
    for (number, step) in case.steps.iter().enumerate() {
        let mut judge = |moment| {
            let agent = Agent { id: step.agent.clone(), kind: step.agent.clone() };
            let event = Event::new(host, &root.to_string_lossy(), root.clone(), moment);
            let mut merged = Report::default();
            for judged in replay.judge(&mut [Event { agent, root: Some(root.clone()), ..event }])? {
                let cause = judged.failure().map(|cause| format!("{} failed. {cause}", judged.guard.name()));
                failure = failure.take().or(cause);
                merged.merge(judged.report);
            }
            anyhow::Ok(merged)
        };
        report = judge(step.moment.clone())?;
        let Some((call, outcome)) = step.moment.call().zip(step.outcome.clone()) else { continue };
        if report.level() < Level::Ask {
            apply(&call.tool, &root)?;
            report.merge(judge(Moment::After(call.clone(), outcome))?);
        } else if number + 1 < case.steps.len() {
            return Ok(
                failure.or_else(|| Some(format!("step {} was refused:\n{}", number + 1, report.text())))
            );
        }
    }
    // A gate that could not judge asks. That must not pass for the rule that the case is about.
    Ok(failure.or_else(|| mismatch(case, &report)))
}

/// Carries out a write or an edit, in the throwaway project and nowhere else.
fn apply(tool: &Tool, root: &Path) -> Result<()> {
    match tool {
        Tool::Write { path, content } if scratch::stays_inside(path) => {
            scratch::write(&root.join(path), content)
        }
        Tool::Edit { path, replacements } if scratch::stays_inside(path) => {
            let missing = || format!("`files` has no {} to edit", path.display());
            let mut text = files::read_text(&root.join(path))?.with_context(missing)?;
            for replacement in replacements {
                ensure!(text.contains(&replacement.old), "`old` is not in {}", path.display());
                text = text.replacen(&replacement.old, &replacement.new, 1);
            }
            scratch::write(&root.join(path), &text)
        }
        _ => Ok(()),
    }
}

fn mismatch(case: &Case, report: &Report) -> Option<String> {
    let has = |code: &str| report.findings.iter().any(|(level, it)| it.code == code && *level == case.expect);
    let complaint = match (&case.code, &case.says) {
        _ if report.level() != case.expect => {
            format!("expected {}, got {}", verdict(case.expect), verdict(report.level()))
        }
        (Some(code), _) if !has(code) => format!("expected the finding {code}"),
        (_, Some(words)) if !report.text().contains(words) => format!("expected it to say \"{words}\""),
        _ => return None,
    };
    Some(match report.exemptions.join(", ") {
        _ if !report.findings.is_empty() => format!("{complaint}\n{}", report.text()),
        reasons if !reasons.is_empty() => format!("{complaint} (left alone: {reasons})"),
        _ => complaint,
    })
}
