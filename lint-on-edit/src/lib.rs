//! House rules that no general linter has an opinion on, applied to the lines that a change added.
//!
//! Before a call, the violations in the files that it may write are noted. After it, only others are told.

mod ascii;
mod check;
mod config;
mod report;
mod rule;
mod survey;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use changes::Earlier;
use hook::{
    Call, Canary, Context, Description, Finding, Guard, Moment, OnFailure, Problem, Tool, ToolKind, Trigger,
    Verdict,
};
use project::Project;

use crate::config::Config;
use crate::report::BROKEN_RULE;
use crate::survey::Survey;

const SAMPLE_CONFIG: &str = r#"[[lint-on-edit.rule]]
files = ["**/*.ps1"]
skip = []                    # files to leave out
ascii-only = true            # a rule needs at least one of these four tests
# forbid = 'Write-Host'      # a regex that no line may match
# require = '^Set-StrictMode' # a regex that the file must match
# line-endings = "crlf"      # or "lf"
# message = "Why, and what to write instead."
"#;

pub struct LintOnEdit;

impl Guard for LintOnEdit {
    const NAME: &str = "lint-on-edit";
    type Config = Config;

    fn description() -> Description {
        let of_mcp = [Trigger::Before(ToolKind::Mcp), Trigger::After(ToolKind::Mcp)];
        let triggers = [Trigger::BEFORE_CHANGES, Trigger::AFTER_CHANGES, of_mcp].concat();
        let summary = "Tells the agent which of the project's house rules its edit broke.";
        let written = |text| [Moment::after(Tool::write("Copy.ps1", text), "")];
        let laid_out =
            |canary: Canary, text| canary.file("guardrails.toml", SAMPLE_CONFIG).file("Copy.ps1", text);
        let (wrong, right) = ("# a \u{2014} b\n", "# a - b\n");
        Description {
            usage: "lint-on-edit FILE...   Check whole files, or folders. Exits 1 on a finding.".into(),
            findings: vec![Finding::new(BROKEN_RULE, "A line that a change added breaks a house rule.")],
            sample_config: SAMPLE_CONFIG.into(),
            canaries: vec![
                laid_out(Canary::fires(BROKEN_RULE, written(wrong)), wrong),
                laid_out(Canary::silent(written(right)), right),
            ],
            needs_disk: true,
            ..Description::new(Self::NAME, summary, OnFailure::Notify, triggers)
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        let (project, event) = (&context.project, context.event);
        let Some(call) = event.moment.call() else { return Ok(Verdict::Pass) };
        let config = Self::config(project)?;
        if config.rules.is_empty() {
            return Ok(Verdict::Pass);
        }
        let changes = changes::of(event, project)?;
        let files = changes.authored().filter(|change| !change.is_folder).map(|change| change.path.clone());
        let named: BTreeSet<_> = files.filter(|path| config.covers(project, path)).collect();
        if matches!(event.moment, Moment::After(..)) {
            return after(context, &config, call, named);
        }
        let is_open = changes.may_write_more(event) || changes.authored().any(|change| change.is_folder);
        if !event.replay && (is_open || !named.is_empty()) {
            context.call_store(call)?.write(&Survey::take(context, &config, named, is_open)?)?;
        }
        Ok(Verdict::Pass)
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        let mut problems = Vec::new();
        for rule in &config.rules {
            if let Err(error) = rule.verify() {
                problems.push(Problem::fatal(
                    error.to_string(),
                    "Correct it. There is no look-around or back-reference.",
                ));
            }
            problems.extend(Problem::unmatched(project, "files", rule.files()));
        }
        problems
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        let is_path = |argument: &OsString| !argument.as_encoded_bytes().starts_with(b"-");
        (!arguments.is_empty() && arguments.iter().all(is_path)).then(|| check::run(arguments))
    }
}

fn after(context: &Context, config: &Config, call: &Call, named: BTreeSet<PathBuf>) -> Result<Verdict> {
    let project = &context.project;
    let mut before: Survey = context.call_store(call)?.take()?.unwrap_or_default();
    let edit = if let Tool::Edit { replacements, .. } = &call.tool { &replacements[..] } else { &[] };
    for path in named {
        if !before.knows(&path) {
            let bytes = Earlier::of(&path, edit).bytes;
            let violations = bytes.map(|bytes| config.violations_in(project, &path, &bytes)).transpose()?;
            before.add(path, &violations.unwrap_or_default());
        }
    }
    let added = before.added_since(project, config)?;
    Ok(report::finding(project, &added).map_or(Verdict::Pass, Verdict::Advise))
}
