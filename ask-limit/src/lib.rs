//! Limits how often an agent session may stop to ask the user.
//!
//! It checks and counts in one step before the call, since parallel questions would all pass a count
//! that is kept afterwards. A question that the user dismisses has therefore been counted too.

use anyhow::Result;
use hook::{
    Canary, Context, Description, Finding, Guard, Moment, OnFailure, Tool, ToolKind, Trigger, Verdict,
};
use serde::Deserialize;

const TOO_MANY: &str = "ask-limit/too-many";

pub struct AskLimit;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    max: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self { max: 3 }
    }
}

impl Guard for AskLimit {
    const NAME: &str = "ask-limit";
    type Config = Config;

    fn description() -> Description {
        let question = || [Moment::before(Tool::AskUser)];
        Description {
            findings: vec![Finding::new(TOO_MANY, "The agent session has used up its questions.")],
            sample_config: "[ask-limit]\nmax = 3 # calls of the ask-the-user tool in one agent session\n"
                .into(),
            canaries: vec![
                Canary::fires(TOO_MANY, question()).file("guardrails.toml", "[ask-limit]\nmax = 0\n"),
                Canary::silent([Moment::before(Tool::bash("ls"))]),
            ],
            ..Description::new(
                Self::NAME,
                "Limits how often an agent may stop to ask the user.",
                OnFailure::Notify,
                vec![Trigger::Before(ToolKind::AskUser)],
            )
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        let Moment::Before(call) = &context.event.moment else { return Ok(Verdict::Pass) };
        if call.tool.kind() != ToolKind::AskUser {
            return Ok(Verdict::Pass);
        }
        let max = Self::config(&context.project)?.max;
        let store = context.session_store("asked")?;
        let _held = store.lock()?;
        // Where the host gives no call id, every call is a new one.
        let asked: Vec<Option<String>> = store.lines()?;
        if call.id.is_some() && asked.contains(&call.id) {
            return Ok(Verdict::Pass);
        }
        if asked.len() >= max {
            return Ok(Verdict::Deny(too_many(max)));
        }
        store.append(&call.id)?;
        Ok(Verdict::Pass)
    }
}

fn too_many(max: usize) -> Finding {
    let fact = match max {
        0 => "This project allows no questions to the user".into(),
        1 => "This session has used its one question to the user".into(),
        _ => format!("This session has used all {max} of its questions to the user"),
    };
    Finding::new(
        TOO_MANY,
        format!("{fact}. Choose a sensible default, go on, and state the assumption in your reply."),
    )
}
