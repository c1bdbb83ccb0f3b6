//! Reminds the agent to write down the lesson when the user corrects it or states a lasting rule.
//!
//! It only notices the wording. Whether the lesson is worth keeping is left to the agent, which
//! knows the conversation. No prompt is blocked or stored.

mod cues;
mod machine;

use anyhow::Result;
use hook::{Canary, Context, Description, Finding, Guard, Moment, OnFailure, Trigger, Verdict};
use prose::Prose;
use serde::Deserialize;

const CORRECTION: &str = "correction-hook/correction";
const RULE: &str = "correction-hook/rule";

/// What is left of the reminder's 300 characters for the place to write in.
const LONGEST_PLACE: usize = 100;

pub struct CorrectionHook;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    lessons: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lesson {
    Correction,
    Rule,
}

impl Guard for CorrectionHook {
    const NAME: &str = "correction-hook";
    type Config = Config;

    fn description() -> Description {
        let summary = "Reminds the agent to write down a correction or a lasting rule.";
        let prompt = |text: &str| [Moment::Prompt(text.into())];
        Description {
            findings: vec![
                Finding::new(CORRECTION, "The prompt corrects what the agent did or understood."),
                Finding::new(RULE, "The prompt states a rule that is meant to last."),
            ],
            sample_config: "[correction-hook]\n\
                # The file or folder for lessons. Default: the host's rules file or memory.\n\
                lessons = \"docs/lessons\"\n"
                .into(),
            canaries: vec![
                Canary::fires(RULE, prompt("From now on, squash before merging.")),
                Canary::silent(prompt("Add a search box to the orders page.")),
            ],
            ..Description::new(Self::NAME, summary, OnFailure::Notify, vec![Trigger::Prompt])
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        let Moment::Prompt(prompt) = &context.event.moment else { return Ok(Verdict::Pass) };
        let Some(lesson) = lesson_in(prompt) else { return Ok(Verdict::Pass) };
        let place = match Self::config(&context.project)?.lessons {
            Some(lessons) => hook::shorten(&lessons, LONGEST_PLACE),
            None => format!("{} or your memory", context.event.host.facts().rules_file),
        };
        Ok(Verdict::Advise(reminder(lesson, &place)))
    }
}

fn lesson_in(prompt: &str) -> Option<Lesson> {
    if machine::wrote(prompt) {
        return None;
    }
    cues::lesson_in(&Prose::new(prompt))
}

fn reminder(lesson: Lesson, place: &str) -> Finding {
    let (code, what) = match lesson {
        Lesson::Correction => (CORRECTION, "a correction"),
        Lesson::Rule => (RULE, "a lasting rule"),
    };
    let message = format!(
        "This reads like {what}. Act on it, then decide if the lesson is durable. If so, write it down in \
         {place} (see the record-lesson skill). If not, carry on."
    );
    Finding::new(code, message)
}
