//! Refuses a change to a source file that has no test, and names the test to write.
//!
//! It asks only that a test exists. Whether the test is any good is for people and done-guard.

mod config;
mod exemptions;
mod judge;
mod keywords;
mod languages;
mod reach;
mod search;
mod source;
mod suggestion;
mod tree;

use anyhow::Result;
use hook::{
    Canary, Context, Description, Finding, Guard, Moment, OnFailure, Problem, Sign, Tool, Trigger, Verdict,
};
use project::Project;

use config::Config;

const NO_TEST: &str = "tdd-guard/no-test";
const BULK: &str = "tdd-guard/untested-in-bulk";

pub struct TddGuard;

impl Guard for TddGuard {
    const NAME: &str = "tdd-guard";
    type Config = Config;

    fn description() -> Description {
        let write = || [Moment::before(Tool::write("src/tax.ts", "export const rate = () => 1;\n"))];
        // A user-level config must not decide what the canaries show.
        let config = "[tdd-guard]\nsources = [\"src/**\"]\nskip = []\nonly-new = false\n";
        Description {
            findings: vec![
                Finding::new(NO_TEST, "The change is to a source file that has no test. It is refused."),
                Finding::new(BULK, "A change to many files takes in some that have no test. It goes ahead."),
            ],
            sample_config: "[tdd-guard]\n\
                # sources = [\"src/**\"]  # default: every source file\n\
                skip = []               # more files that need no test, such as \"src/legacy/**\"\n\
                tests = []              # more places for a test, such as \"qa/{stem}.check.{ext}\"\n\
                only-new = false        # true: files already in git may stay untested\n"
                .into(),
            canaries: vec![
                Canary::fires(NO_TEST, write()).file(project::config::FILE_NAME, config),
                Canary::silent(write()).file("src/tax.test.ts", "test('rate', () => {});\n"),
            ],
            needs_disk: true,
            ..Description::new(
                Self::NAME,
                "Refuses a change to a source file that has no test.",
                OnFailure::Ask,
                Trigger::BEFORE_CHANGES.into(),
            )
            .watching_for([Sign::Change])
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        match &context.event.moment {
            Moment::Before(call) => judge::before(context, call),
            _ => Ok(Verdict::Pass),
        }
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        config.problems(project)
    }
}
