//! Words the message that sends the agent back.

use hook::{Finding, shorten};

use crate::ledger::{Check, Gap, Ledger, Outcome};

pub const UNVERIFIED: &str = "done-guard/unverified";
pub const CHECK_FAILED: &str = "done-guard/check-failed";
pub const NOT_READ_BACK: &str = "done-guard/not-read-back";

/// `command` is how to check the project, where its files say.
pub fn finding(ledger: &Ledger, gaps: &[Gap], command: Option<&str>) -> Option<Finding> {
    let code = match gaps.first()? {
        Gap::Failed(_) => CHECK_FAILED,
        Gap::Unchecked | Gap::Untested => UNVERIFIED,
        Gap::Unread => NOT_READ_BACK,
    };
    let facts: Vec<_> = gaps.iter().map(|gap| describe(gap, ledger, command)).collect();
    Some(Finding::new(
        code,
        format!("{} If you cannot, say plainly what is unverified or failing.", facts.join(" ")),
    ))
}

fn describe(gap: &Gap, ledger: &Ledger, command: Option<&str>) -> String {
    let (files, aside) =
        (changed_files(ledger), ledger.inconclusive.as_ref().map(why_not).unwrap_or_default());
    match gap {
        Gap::Failed(check) => format!(
            "You report the work as finished, but `{}` failed and has not passed since.{aside} Fix the cause and run it again.",
            check.name
        ),
        Gap::Unchecked => format!(
            "You report the work as finished, but no check has passed since {files} changed.{aside} Run {} and report the result.",
            command.unwrap_or("the tests, a build or the changed code")
        ),
        Gap::Untested => format!(
            "You report that the tests pass, but none has passed since {files} changed.{aside} Run {} and report the result.",
            command.unwrap_or("them")
        ),
        Gap::Unread => {
            let changes = ledger.unread.iter().map(|change| format!("{} ({})", change.system, change.action));
            format!(
                "You changed {} and have not read from there since. Read the state back and check that it is what was asked for.",
                hook::list_of(changes)
            )
        }
    }
}

fn changed_files(ledger: &Ledger) -> String {
    let names: Vec<_> = ledger.changed.iter().rev().map(|name| shorten(name, 50)).collect();
    if ledger.changed_more { format!("{} and other files", names.join(", ")) } else { hook::list_of(names) }
}

fn why_not(check: &Check) -> String {
    let reason = match check.outcome {
        Outcome::RanNoTests => "ran no tests",
        Outcome::InBackground => "went to the background and its result was not read",
        _ => "had its exit status hidden and showed no result",
    };
    format!(" `{}` {reason}.", check.name)
}
