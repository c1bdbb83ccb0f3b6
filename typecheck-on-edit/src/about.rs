//! What install, doctor and `--help` learn of this guard.

use std::path::Path;

use hook::{Canary, Description, Finding, Moment, OnFailure, Problem, Sign, Tool, ToolKind, Trigger};
use project::Project;

use crate::checker::{self, Install, Invocation};
use crate::config::Config;
use crate::kind::Language;
use crate::report::{NEW_ERRORS, NOT_CHECKED};

const SAMPLE_CONFIG: &str = r#"[typecheck-on-edit]
max-lines = 15       # errors listed; the rest are counted
deadline-ms = 4000   # past it the agent goes on, and gets the result later
idle-seconds = 600   # the warm server ends after this long without a call
skip = []            # more files whose edits start no check
include = []         # test, config and .d.ts files whose edits do start one
presets = []         # slower checkers: "cargo", "go-vet", "mypy"

# Any checker that prints file:line:column: message
# [[typecheck-on-edit.command]]
# files = ["*.vue", "*.ts"]
# run = "node_modules/.bin/vue-tsc --noEmit --pretty false"
"#;

/// A canary has no compiler, so `echo` plays one.
const CANARY_CONFIG: &str = r#"[[typecheck-on-edit.command]]
files = ["*.canary"]
run = "echo a.canary:1:1: error: this is a drill"
"#;

pub fn description() -> Description {
    let triggers = [
        [Trigger::SessionStart, Trigger::Stop],
        [Trigger::Before(ToolKind::Mcp), Trigger::After(ToolKind::Mcp)],
        Trigger::BEFORE_CHANGES,
        Trigger::AFTER_CHANGES,
    ]
    .concat();
    let summary = "Tells the agent the type errors that its edit introduced, in importers too.";
    let written = |path| [Moment::after(Tool::write(path, "a\n"), "")];
    Description {
        findings: vec![
            Finding::new(NEW_ERRORS, "A change introduced type errors."),
            Finding::new(NOT_CHECKED, "A change could not be checked, or its check is still running."),
        ],
        sample_config: SAMPLE_CONFIG.into(),
        canaries: vec![
            Canary::fires(NEW_ERRORS, written("a.canary"))
                .file("a.canary", "a\n")
                .file("guardrails.toml", CANARY_CONFIG),
            Canary::silent(written("notes.md")).file("notes.md", "a\n"),
        ],
        needs_disk: true,
        runs_project_programs: true,
        ..Description::new(crate::NAME, summary, OnFailure::Notify, triggers)
            .watching_for([Sign::Change, Sign::Opaque])
    }
}

pub fn problems(project: &Project, config: &Config) -> Vec<Problem> {
    let root = project.root();
    let has_command = |extension| config.has_command_for(project, &root.join("a").with_extension(extension));
    let mut problems = Vec::new();
    for (language, extension) in [(Language::TypeScript, "ts"), (Language::Python, "py")] {
        if checker::is_project_of(language, root) && !has_command(extension) {
            problems.extend(missing_checker(language, root));
        }
    }
    for invocation in config.presets.iter().map(|preset| Invocation::preset(*preset, root, root)) {
        if !invocation.is_installed() {
            let fact = format!("{invocation} is not installed.");
            problems.push(Problem::warning(fact, "Install it, or take it out of `presets`."));
        }
    }
    for (marker, extension, preset) in [("Cargo.toml", "rs", "cargo"), ("go.mod", "go", "go-vet")] {
        if root.join(marker).exists() && !has_command(extension) {
            let remedy = format!(
                "To check them, set presets = [\"{preset}\"] under [typecheck-on-edit] in guardrails.toml."
            );
            problems.push(Problem::warning(format!("Edits to .{extension} files are not checked."), remedy));
        }
    }
    problems
}

fn missing_checker(language: Language, root: &Path) -> Option<Problem> {
    match Install::find(language, root, root) {
        Err(lack) => {
            Some(Problem::warning(format!("{language} edits are not checked: {}.", lack.fact), lack.remedy))
        }
        Ok(install) if Invocation::in_place_of(&install, root).is_installed() => None,
        Ok(install) => Some(Problem::warning(
            format!("{install} needs Node.js, which is not on PATH."),
            "Install Node.js.",
        )),
    }
}
