//! `lint-on-edit FILE...`: checks whole files, for CI.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use hook::Guard;
use project::{Project, paths};

use crate::rule::Rule;
use crate::{LintOnEdit, report};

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
        for line in report::lines(&project, &path, &config.violations(&project, &path)?) {
            writeln!(output, "{line}")?;
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
