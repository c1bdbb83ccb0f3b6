//! Moves the branch that production pulls up to the tested commit, or changes nothing.
//!
//! A command, not a hook. No ref moves before the single atomic push, so a failed check, a rejected
//! push or a kill leaves nothing to undo.

mod checks;
mod promote;
mod publish;
mod remote;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use git::Promotion;
use hook::{Context, Description, Finding, Guard, OnFailure, Problem, Verdict};
use lexopt::Arg::Long;
use project::Project;

use crate::promote::{Options, promote};

const USAGE: &str = "\
promote-gate [--dry-run] [--skip-tests]

--dry-run       run the checks and show the commits waiting; push nothing
--skip-tests    leave out the harness; the tag records it";

const SAMPLE_CONFIG: &str = r#"[promote-gate]
source = "main"
target = "stable"           # the branch that production pulls
remote = "origin"
harness = "make test"       # a shell line, run in the project root
"#;

const FINDINGS: [(&str, &str); 12] = [
    ("no-repository", "The project is not in a git work tree."),
    ("wrong-branch", "The source branch is not checked out."),
    ("dirty-tree", "There are uncommitted or untracked files."),
    ("no-remote", "The remote cannot be read."),
    ("not-pushed", "The source has commits that the remote lacks."),
    ("behind", "The remote's source has commits that this clone lacks."),
    ("no-harness", "No harness is configured."),
    ("harness-failed", "The harness is missing or did not pass."),
    ("changed-under-test", "HEAD or tracked files changed while the harness ran."),
    ("diverged", "The target has commits that the source lacks."),
    ("rejected", "The remote took neither the branch nor the tag."),
    ("unconfirmed", "After the push, the remote could not be read or showed something else."),
];

pub struct PromoteGate;

impl Guard for PromoteGate {
    const NAME: &str = "promote-gate";
    const IS_HOOK: bool = false;
    type Config = Promotion;

    fn description() -> Description {
        let summary = "Moves the branch that production pulls, only once five checks pass.";
        Description {
            usage: USAGE.into(),
            sample_config: SAMPLE_CONFIG.into(),
            findings: FINDINGS
                .map(|(code, meaning)| Finding::new(&format!("promote-gate/{code}"), meaning))
                .into(),
            ..Description::new(Self::NAME, summary, OnFailure::Notify, Vec::new())
        }
    }

    fn judge(_: &Context) -> Result<Verdict> {
        Ok(Verdict::Pass)
    }

    fn examine(project: &Project, promotion: &Promotion) -> Vec<Problem> {
        let in_use = matches!(Promotion::of(project), Ok(Some(_)));
        let problem = Problem::warning(
            "No harness is set, so every promotion fails.",
            "Set `harness` under [promote-gate].",
        );
        (in_use && promotion.harness.is_none()).then_some(problem).into_iter().collect()
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        Some(options(arguments).and_then(|options| {
            let project = Project::here()?;
            promote(&project, &Self::config(&project)?, &options).map(|()| ExitCode::SUCCESS)
        }))
    }
}

fn options(arguments: &[OsString]) -> Result<Options> {
    let mut options = Options::default();
    let mut parser = lexopt::Parser::from_args(arguments);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("dry-run") => options.dry_run = true,
            Long("skip-tests") => options.skip_tests = true,
            other => return Err(other.unexpected().into()),
        }
    }
    Ok(options)
}
