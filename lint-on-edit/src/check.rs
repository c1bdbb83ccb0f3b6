//! `lint-on-edit FILE...`, and the wording of a file's violations.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{self, Path};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use hook::Guard;
use project::{Project, paths};

use crate::LintOnEdit;
use crate::rule::{Rule, Test, Violation};

pub fn run(arguments: &[OsString]) -> Result<ExitCode> {
    let project = Project::here()?;
    let config = LintOnEdit::config(&project)?;
    config.rules.iter().try_for_each(Rule::verify)?;
    let mut files = Vec::new();
    for argument in arguments {
        let path = paths::resolve(&path::absolute(argument)?);
        ensure!(path.exists(), "there is no file {}", argument.display());
        ensure!(
            project.relative(&path).is_some(),
            "{} is outside the project at {}",
            argument.display(),
            project.root().display()
        );
        if path.is_dir() {
            files.extend(config.files_in(&project, &path));
        } else if config.covers(&project, &path) {
            files.push(path);
        }
    }
    let (mut output, mut status) = (io::stdout().lock(), ExitCode::SUCCESS);
    for path in files {
        for line in lines(&project, &path, &config.violations(&project, &path)?) {
            writeln!(output, "{line}")?;
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// A line for each violation, but one for all wrong line endings, which come by the hundred.
pub fn lines(project: &Project, path: &Path, violations: &[Violation]) -> Vec<String> {
    let mut endings = violations.iter().filter(|violation| violation.test == Test::LineEndings);
    let (first, others) = (endings.next(), endings.count());
    let line = |violation: &Violation| {
        let more = match (violation.test, others) {
            (Test::LineEndings, _) if Some(violation) != first => return None,
            (Test::LineEndings, 1..) => format!(" ({} lines in all.)", others + 1),
            _ => String::new(),
        };
        Some(format!("{}:{}: {}{more}", project.show(path), violation.line, violation.message))
    };
    violations.iter().filter_map(line).collect()
}
