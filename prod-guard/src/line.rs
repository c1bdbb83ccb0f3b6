//! Judges a line of shell, one command at a time.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hook::{Context, Guard, Verdict};
use project::lists;
use shell::Command;

use crate::call::Call;
use crate::{ProdGuard, danger, families, gate, promotion};

/// Enough to look around and to mend `guardrails.toml` while it cannot be read.
const NEVER_GATED: &str = "cat cd cp cut diff echo file find grep head less ls mkdir mv nl printf pwd rg rm sed \
    sort stat tail tee test true wc which awk git guardrails";

/// The question names three; past that, looking further only costs time.
const MOST_DANGERS: usize = 4;

/// A loop over thousands of folders asks git as often. The host's own timeout would let the line run.
const LIMIT: Duration = Duration::from_secs(4);

/// One command, with what the same line runs before it.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub context: &'a Context<'a>,
    pub command: &'a Command,
    pub earlier: &'a [Command],
}

impl Step<'_> {
    /// No danger, for a reason that `explain` and `backtest` can show.
    pub fn spared<T>(&self, reason: &str) -> Option<T> {
        self.context.exempt(reason);
        None
    }
}

pub fn judge(context: &Context, commands: &[Command]) -> Result<Verdict> {
    let gates = match ProdGuard::config(&context.project) {
        Ok(config) => config.gate,
        Err(_) if commands.iter().all(|it| it.words.is_empty() || lists(NEVER_GATED, it.program())) => {
            Vec::new()
        }
        Err(error) => return Err(error),
    };
    let (mut dangers, started) = (Vec::new(), Instant::now());
    for (position, command) in commands.iter().enumerate() {
        ensure!(started.elapsed() < LIMIT, "the line holds too many commands to check in {LIMIT:?}");
        let step = Step { context, command, earlier: &commands[..position] };
        if let Some(finding) = promotion::judge(step)? {
            return Ok(Verdict::Deny(finding));
        }
        if dangers.len() < MOST_DANGERS {
            let gated = Call::all(command).find_map(|call| gate::judge(&gates, step, &call));
            let found = if gated.is_some() { gated } else { families::judge(step)? };
            dangers.extend(found.filter(|danger| !dangers.contains(danger)));
        }
    }
    Ok(danger::finding(&dangers).map_or(Verdict::Pass, Verdict::Ask))
}
