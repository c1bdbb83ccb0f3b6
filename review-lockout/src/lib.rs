//! Keeps an agent away from files after a reviewer has rejected its work on them, so that someone else
//! makes the revision.
//!
//! Locks live in the user's state directory, under the project's main checkout: they outlast an agent
//! session and hold in every worktree.

mod cli;
mod judge;
mod locks;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use hook::{
    Canary, Context, Description, Finding, Guard, Moment, NoConfig, OnFailure, Sign, Tool, Trigger, Verdict,
};

const LOCKED: &str = "review-lockout/locked";
const UNLOCK: &str = "review-lockout/unlock";
const CANNOT_TELL: &str = "review-lockout/cannot-tell";

/// Names the agent where the host's payload does not.
const AGENT_VARIABLE: &str = "GUARDRAILS_AGENT";

pub struct ReviewLockout;

impl Guard for ReviewLockout {
    const NAME: &str = "review-lockout";
    type Config = NoConfig;

    fn description() -> Description {
        let write = |path| [Moment::before(Tool::write(path, "again\n"))];
        let while_locked = |canary| Canary {
            prepare: ["lock", "--agent", "canary", "rejected.txt"].map(String::from).into(),
            env: vec![(AGENT_VARIABLE.into(), "canary".into())],
            ..canary
        };
        Description {
            usage: cli::USAGE.into(),
            findings: vec![
                Finding::new(LOCKED, "An agent would change a file that is locked against it."),
                Finding::new(UNLOCK, "A locked agent would lift a lock."),
                Finding::new(
                    CANNOT_TELL,
                    "A locked agent would change files that cannot be listed beforehand.",
                ),
            ],
            canaries: [Canary::fires(LOCKED, write("rejected.txt")), Canary::silent(write("other.txt"))]
                .map(|canary| while_locked(canary.file("rejected.txt", "draft\n")))
                .into(),
            needs_disk: true,
            ..Description::new(
                Self::NAME,
                "Keeps an agent away from files after a reviewer rejected its work on them.",
                OnFailure::Ask,
                Trigger::BEFORE_CHANGES.into(),
            )
            .watching_for([
                Sign::Change,
                Sign::Program("git".into()),
                Sign::Program(Self::NAME.into()),
            ])
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        judge::judge(context)
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        (!arguments.is_empty()).then(|| cli::run(arguments).map(|()| ExitCode::SUCCESS))
    }
}
