//! Words a check's result for the agent.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hook::{Finding, list_of};
use project::Project;

use crate::diagnostic::Diagnostic;
use crate::protocol::Reply;

pub const NEW_ERRORS: &str = "typecheck-on-edit/new-errors";
pub const NOT_CHECKED: &str = "typecheck-on-edit/not-checked";

/// Hosts cut context at about 10,000 characters, or move it to a file.
const MOST_CHARS: usize = 8000;

pub fn finding(reply: Reply, project: &Project, max_lines: usize) -> Option<Finding> {
    let Reply { mut outcome, waiting_for, .. } = reply;
    let names = |files: &BTreeSet<PathBuf>| list_of(files.iter().map(|file| project.show(file)));
    let mut gaps: Vec<_> = outcome.unchecked.iter().map(|reason| format!("Not checked: {reason}.")).collect();
    if !gaps.is_empty() {
        gaps.push("Run the project's type check yourself before you rely on this change.".into());
    }
    if !waiting_for.is_empty() {
        gaps.push(format!(
            "Not fully checked yet: the type check of your change to {} is still running. Go on; any errors will \
             come with a later call or when you stop.",
            names(&waiting_for)
        ));
    }
    if outcome.errors.is_empty() {
        return (!gaps.is_empty()).then(|| Finding::new(NOT_CHECKED, gaps.join(" ")));
    }

    outcome.errors.sort();
    outcome.errors.sort_by_key(|error| !outcome.edited.contains(&error.file));
    let (count, edited) = (errors(outcome.errors.len()), names(&outcome.edited));
    let mut lines = vec![if outcome.is_doubtful {
        format!("{count} after your change to {edited}. No check ran just before it, so some may be older:")
    } else {
        format!("Your change to {edited} introduced {count}:")
    }];
    let mut length = 0;
    let shown = outcome.errors.iter().take(max_lines).map(|error| line(error, project));
    lines.extend(shown.take_while(|line| {
        length += line.len();
        length <= MOST_CHARS
    }));
    let rest = &outcome.errors[lines.len() - 1..];
    if !rest.is_empty() {
        lines.push(format!(
            "... and {} more, in {}.",
            rest.len(),
            names(&rest.iter().map(|error| error.file.clone()).collect())
        ));
    }
    lines.extend((!gaps.is_empty()).then(|| gaps.join(" ")));
    Some(Finding::new(NEW_ERRORS, lines.join("\n")))
}

fn errors(count: usize) -> String {
    format!("{count} type error{}", if count == 1 { "" } else { "s" })
}

fn line(error: &Diagnostic, project: &Project) -> String {
    let code = if error.code.is_empty() { String::new() } else { format!("{} ", error.code) };
    format!("{}:{}:{}: {code}{}", project.show(&error.file), error.line, error.column, error.summary())
}
