//! Keeps e-mail addresses and secrets from the model, and masks from being written back.
//!
//! The shapes live in the `scrub` library. This crate brings them to each way by which text reaches a
//! model: tool results, the output of failed calls, and files attached to a prompt.

mod check;
mod config;
mod filter;
mod mention;
mod output;
mod overwrite;
#[cfg(unix)]
mod prefix;
mod skip;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::Result;
use hook::{
    Canary, Context, Description, Finding, Guard, Moment, OnFailure, Tool, ToolKind, Trigger, Verdict,
};

const MASKED: &str = "pii-scrub/masked";
const MASK_WRITTEN: &str = "pii-scrub/mask-written";
const ATTACHED: &str = "pii-scrub/attached";

const USAGE: &str = "\
pii-scrub < IN > OUT       mask a stream; --filter does so even if it is a hook payload
pii-scrub --check PATH...  name the places; exits 1 if there are any, 2 on an error";

/// An answer to a question is the user's own word, as a prompt is.
const MASKED_TOOLS: [ToolKind; 5] =
    [ToolKind::Shell, ToolKind::Edit, ToolKind::Read, ToolKind::Mcp, ToolKind::Other];

pub struct PiiScrub;

impl Guard for PiiScrub {
    const NAME: &str = "pii-scrub";
    type Config = config::Config;

    fn description() -> Description {
        let triggers =
            [&[Trigger::Prompt][..], &Trigger::BEFORE_CHANGES, &MASKED_TOOLS.map(Trigger::After)].concat();
        let printed = |output| [Moment::after(Tool::bash("./report"), output)];
        Description {
            usage: USAGE.into(),
            findings: vec![
                Finding::new(MASKED, "A tool's output held addresses or secrets."),
                Finding::new(MASK_WRITTEN, "A write would put a mask where the real value belongs."),
                Finding::new(ATTACHED, "A prompt's @file would reach the model unmasked."),
            ],
            sample_config: config::SAMPLE.into(),
            canaries: vec![
                Canary::fires(MASKED, printed("Author: canary@guardrails.test")),
                Canary::fires(MASK_WRITTEN, [Moment::before(Tool::write("owner.txt", "[EMAIL_REDACTED]\n"))])
                    .file("owner.txt", "canary@guardrails.test\n"),
                Canary::silent(printed("origin git@github.com:made-up/shop.git")),
            ],
            shell_prefix: true,
            ..Description::new(
                Self::NAME,
                "Masks e-mail addresses and secrets in what tools return.",
                OnFailure::Withhold,
                triggers,
            )
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        match &context.event.moment {
            Moment::Prompt(prompt) if context.event.host.facts().attaches_mentions => {
                #[cfg(unix)]
                if let Err(error) = prefix::restore() {
                    context.notify_once(&format!("{error:#}. Run `guardrails install` again."));
                }
                mention::judge(context, prompt)
            }
            Moment::Before(call) => overwrite::judge(context, &call.tool),
            Moment::After(call, outcome) if MASKED_TOOLS.contains(&call.tool.kind()) => {
                output::judge(context, &call.tool, outcome)
            }
            _ => Ok(Verdict::Pass),
        }
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        #[cfg(unix)]
        if std::env::args_os().next().is_some_and(|program| prefix::is_prefix(&program)) {
            return Some(prefix::run(arguments));
        }
        match arguments {
            [] if !std::io::stdin().is_terminal() => Some(filter::hook_or_filter()),
            [flag] if flag == "--filter" => Some(filter::filter(std::io::stdin().lock())),
            [flag, paths @ ..] if flag == "--check" => Some(Ok(check::run(paths))),
            _ => None,
        }
    }
}
