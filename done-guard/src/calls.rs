//! Turns a finished tool call into entries for the ledger.

use std::path::Path;

use anyhow::Result;
use changes::Changes;
use hook::{Call, Context, Guard, Status, Tool};
use project::{Project, paths};
use serde_json::Value;
use shell::Command;

use crate::checks::{lists, name_parts};
use crate::http::Request;
use crate::ledger::{Check, Entry, Kind, Outcome};
use crate::outcome::{Line, shows_a_file};
use crate::summary::{Summary, Tests};
use crate::{DoneGuard, outside, project_checks, sources, store};

const LOG_EXTENSIONS: &str = "output log out txt";
const BROWSERS: &str = "browser playwright puppeteer chrome devtools screenshot";
const WRITES_A_FILE: &str = "write edit replace insert create move";

pub fn record(context: &Context, call: &Call, outcome: &hook::Outcome) -> Result<()> {
    let succeeded = outcome.status != Status::Failed;
    let entries = match &call.tool {
        Tool::Shell { command, .. } => return record_shell(context, call, command, outcome),
        Tool::Read { path: Some(path) } if lists(LOG_EXTENSIONS, paths::extension(path)) => {
            Vec::from_iter(late_result(&Summary::of(&outcome.text(), "")))
        }
        Tool::Read { .. } => Vec::new(),
        Tool::Mcp { server, name, input } => {
            let entry = of_mcp(context, server, name, input);
            Vec::from_iter(entry.filter(|entry| succeeded || matches!(entry, Entry::ReadOutside(_))))
        }
        _ if succeeded => {
            let changes = changes::of(context.event, &context.project)?;
            source_changes(&context.project, &changes).into_iter().map(|(_, entry)| entry).collect()
        }
        _ => Vec::new(),
    };
    if entries.is_empty() {
        return Ok(());
    }
    store::with_ledger(context, |ledger| entries.into_iter().for_each(|entry| ledger.record(entry)))
}

fn of_mcp(context: &Context, server: &str, name: &str, input: &Value) -> Option<Entry> {
    if name_parts(server).chain(name_parts(name)).any(|part| lists(BROWSERS, &part)) {
        let check = Check { kind: Kind::Run, name: server.into(), outcome: Outcome::Passed, call: None };
        return Some(Entry::Checked(check));
    }
    // A path is local if the file is there: a forge's server takes paths in its own repositories.
    let path = ["path", "file_path", "relative_path"].into_iter().find_map(|key| input[key].as_str());
    let path =
        path.filter(|_| input["repo"].is_null()).map(|path| paths::resolve(&context.event.cwd.join(path)));
    match path.filter(|path| path.is_file()) {
        Some(path) if name_parts(name).any(|part| lists(WRITES_A_FILE, &part)) => {
            sources::name_of(&context.project, &path).map(Entry::Changed)
        }
        _ => outside::by_mcp(server, name, input),
    }
}

fn record_shell(context: &Context, call: &Call, text: &str, outcome: &hook::Outcome) -> Result<()> {
    let changes = changes::of(context.event, &context.project)?;
    let commands = changes.script.as_ref().map_or(&[][..], |script| &script.commands);
    let mut changed = source_changes(&context.project, &changes);
    let output = outcome.text();
    let line = Line::new(commands, text, outcome.status, &output);
    store::with_ledger(context, |ledger| {
        // Until source has changed, there is nothing for a check to prove.
        let mut found = vec![None; commands.len()];
        if ledger.has_edited() || !changed.is_empty() {
            let own = DoneGuard::config(&context.project)?.checks;
            found =
                commands.iter().map(|command| project_checks::find(context, &own, ledger, command)).collect();
        }
        let count = |wanted: fn(Kind) -> bool| found.iter().flatten().filter(|found| wanted(found.0)).count();
        let is_only_test = count(|kind| kind == Kind::Test) == 1;
        // What only the host saw change has no place in the line. Beside a check, it is the check's doing.
        let unplaced = if count(|kind| kind != Kind::Run) > 0 { 0 } else { commands.len() };
        changed.retain(|(at, _)| at.is_some() || !commands.iter().any(only_moves_or_formats));
        changed.sort_by_key(|(at, _)| at.unwrap_or(unplaced));
        let mut changed = changed.into_iter().peekable();
        for (at, command) in commands.iter().enumerate() {
            while let Some((_, entry)) = changed.next_if(|(place, _)| place.unwrap_or(unplaced) <= at) {
                ledger.record(entry);
            }
            let entry = match found[at].take() {
                Some((kind, name)) => line.outcome(at, kind, is_only_test).map(|outcome| {
                    // Whatever a script is called, a tally shows that it ran the tests.
                    let kind = if line.summary().counts_passes() && outcome == Outcome::Passed {
                        Kind::Test
                    } else {
                        kind
                    };
                    let call = call
                        .id
                        .clone()
                        .filter(|_| outcome == Outcome::InBackground && command.decides_status);
                    Entry::Checked(Check { kind, name, outcome, call })
                }),
                None if ledger.inconclusive.is_some() && shows_a_file(command) => late_result(line.summary()),
                None => of_client(command, &line, at),
            };
            entry.into_iter().for_each(|entry| ledger.record(entry));
        }
        changed.for_each(|(_, entry)| ledger.record(entry));
        Ok(())
    })?
}

fn of_client(command: &Command, line: &Line, at: usize) -> Option<Entry> {
    let entry =
        Request::of(command).map_or_else(|| outside::by_client(command), |request| request.entry())?;
    // A read that fails may show just what was wanted: that the thing is gone.
    (matches!(entry, Entry::ReadOutside(_)) || line.passed(at) != Some(false)).then_some(entry)
}

fn only_moves_or_formats(command: &Command) -> bool {
    let formats =
        |word: &shell::Word| name_parts(word.text()).any(|part| lists("fmt format prettier", &part));
    command.program() == "git" || command.words.iter().take(3).any(formats)
}

fn late_result(summary: &Summary) -> Option<Entry> {
    Some(Entry::LateResult(match summary.tests()? {
        Tests::Passed => Outcome::Passed,
        Tests::Failed | Tests::CountedFailures => Outcome::Failed,
        Tests::NoneRan => Outcome::RanNoTests,
    }))
}

/// Each with the last command that touches it. Formatting changes no behaviour, so it is left out.
fn source_changes(project: &Project, changes: &Changes) -> Vec<(Option<usize>, Entry)> {
    let named =
        changes.files.iter().map(|file| (file.commands.last().copied(), file.kind, file.path.as_path()));
    let patterns = changes.unresolved.iter().filter(|files| files.within.is_some());
    let patterns = patterns.map(|files| (files.command, files.kind, Path::new(files.target.text())));
    let entries = named.chain(patterns).filter_map(|(at, kind, path)| match kind {
        changes::Kind::Write => Some((at, Entry::Changed(sources::name_of(project, path)?))),
        // A lone name without an extension is most often a binary or a folder made to try something.
        changes::Kind::Remove => Some((
            at,
            Entry::Deleted(sources::name_of(project, path).filter(|name| name.contains(['.', '/']))?),
        )),
        changes::Kind::Format | changes::Kind::Touch => None,
    });
    entries.collect()
}
