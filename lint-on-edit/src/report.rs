//! Words violations, for the agent and for the command line.

use std::path::{Path, PathBuf};

use hook::Finding;
use project::Project;

use crate::rule::{Test, Violation};

pub const BROKEN_RULE: &str = "lint-on-edit/broken-rule";
const MOST_LINES: usize = 15;

pub fn finding(project: &Project, added: &[(PathBuf, Vec<Violation>)]) -> Option<Finding> {
    let mut lines: Vec<_> =
        added.iter().flat_map(|(path, violations)| lines(project, path, violations)).collect();
    if lines.is_empty() {
        return None;
    }
    if lines.len() > MOST_LINES {
        let rest = lines.split_off(MOST_LINES).len();
        lines.push(format!("... and {rest} more."));
    }
    let message =
        format!("Your change breaks this project's house rules. Mend these lines:\n{}", lines.join("\n"));
    Some(Finding::new(BROKEN_RULE, message))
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
