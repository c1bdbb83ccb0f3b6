//! Enters a line of shell in the ledger: its changes, checks and outside calls, in the order that they ran.

use anyhow::Result;
use hook::{Call, Context, Guard};
use project::lists;
use shell::{Command, Word};

use crate::checks::Found;
use crate::http::Request;
use crate::ledger::{Check, Entry, Kind, Ledger, Outcome};
use crate::names::name_parts;
use crate::outcome::{Line, late_result, shows_a_file};
use crate::{DoneGuard, outside, project_checks, sources, store, undoing};

/// Checks and outside calls are looked for among this many commands at the end of a line.
const MOST_COMMANDS: usize = 256;

/// An entry, and the position of the command that made it.
type Placed = (usize, Entry);

pub fn record(context: &Context, call: &Call, text: &str, outcome: &hook::Outcome) -> Result<()> {
    let changes = changes::of(context.event, &context.project)?;
    let mut changed = sources::changed_by(&context.project, &changes);
    let all = changes.script.as_ref().map_or(&[][..], |script| &script.commands);
    let first = all.len().saturating_sub(MOST_COMMANDS);
    let (commands, output) = (&all[first..], outcome.text());
    let line = Line::new(commands, text, outcome.status, &output);
    store::with_ledger(context, |ledger| {
        let root = || context.project.root_of(&context.event.cwd).unwrap_or(context.project.root());
        if !changed.is_empty() {
            undoing::mark(&mut changed, root(), &changes, ledger);
        }
        let found = checks_among(context, commands, ledger, &changed)?;
        let mut entries = place(changed, all, &found);
        let is_only_test = found.iter().flatten().filter(|found| found.0 == Kind::Test).count() == 1;
        for (at, (command, found)) in commands.iter().zip(found).enumerate() {
            let entry = match found {
                Some((kind, name)) => line.outcome(at, kind, is_only_test).map(|outcome| {
                    // Whatever a script is called, a tally shows that it ran the tests.
                    let ran_tests = outcome == Outcome::Passed && line.summary().counts_passes();
                    let is_awaited = outcome == Outcome::InBackground && command.decides_status;
                    let call = call.id.clone().filter(|_| is_awaited);
                    Entry::Checked(Check {
                        kind: if ran_tests { Kind::Test } else { kind },
                        name,
                        outcome,
                        call,
                    })
                }),
                None if ledger.inconclusive.is_some() && shows_a_file(command) => late_result(line.summary()),
                None => of_client(command, &line, at),
            };
            entries.extend(entry.map(|entry| (first + at, entry)));
        }
        // The sort is stable: what a check itself writes comes before its result.
        entries.sort_by_key(|(at, _)| *at);
        let mut tested = Vec::new();
        for (_, entry) in entries {
            match &entry {
                Entry::Checked(Check { kind: Kind::Test, outcome: Outcome::Passed, .. }) => {
                    tested.extend(ledger.changed.clone());
                }
                Entry::Changed(file) => tested.retain(|other| other != file),
                _ => {}
            }
            ledger.record(entry);
        }
        for file in tested {
            undoing::content_of(root(), &file)
                .into_iter()
                .for_each(|content| ledger.note_tested(&file, content));
        }
        Ok(())
    })?
}

/// For each command, the check that it is.
fn checks_among(
    context: &Context,
    commands: &[Command],
    ledger: &Ledger,
    changed: &[(Option<usize>, Entry)],
) -> Result<Vec<Option<Found>>> {
    // Until source has changed, there is nothing for a check to prove.
    if !ledger.has_edited() && changed.is_empty() {
        return Ok(vec![None; commands.len()]);
    }
    let own = DoneGuard::config(&context.project)?.checks;
    let in_this_line = changed.iter().filter_map(|(_, entry)| match entry {
        Entry::Changed(file) => Some(file),
        _ => None,
    });
    let files: Vec<_> = ledger.changed.iter().chain(in_this_line).take(16).map(String::as_str).collect();
    Ok(commands.iter().map(|command| project_checks::find(context, &own, &files, command)).collect())
}

/// What only the host saw change has no position. Beside a check it is taken for the check's own doing.
fn place(changed: Vec<(Option<usize>, Entry)>, commands: &[Command], found: &[Option<Found>]) -> Vec<Placed> {
    let formats = |word: &Word| name_parts(word.text()).any(|part| lists("fmt format prettier", &part));
    let is_no_edit =
        |command: &Command| command.program() == "git" || command.words.iter().take(3).any(formats);
    let unplaced = if changed.iter().all(|(at, _)| at.is_some()) || commands.iter().any(is_no_edit) {
        None
    } else if found.iter().flatten().any(|found| found.0 != Kind::Run) {
        Some(0)
    } else {
        Some(commands.len())
    };
    changed.into_iter().filter_map(|(at, entry)| Some((at.or(unplaced)?, entry))).collect()
}

fn of_client(command: &Command, line: &Line, at: usize) -> Option<Entry> {
    let entry =
        Request::of(command).map_or_else(|| outside::by_client(command), |request| request.entry())?;
    // A read that fails may show just what was wanted: that the thing is gone.
    (matches!(entry, Entry::ReadOutside(_)) || line.passed(at) != Some(false)).then_some(entry)
}
