//! Checks that only the project explains: its `checks`, its package scripts and its own changed code.

use std::path::Path;

use hook::Context;
use project::{lists, paths};
use shell::{Command, Start, Word};

use crate::checks::{self, Found};
use crate::http::Request;
use crate::ledger::Kind;
use crate::manifests;

/// Package scripts call one another, and may do so in a circle.
const DEEPEST_SCRIPT: usize = 3;

/// What `command` checks, if anything. `own` is the configured `checks`.
pub fn find(context: &Context, own: &[String], changed: &[&str], command: &Command) -> Option<Found> {
    if let Some(check) = own.iter().find(|check| is_own(context, check, command)) {
        return Some((Kind::Test, check.clone()));
    }
    let tries_changes =
        || tries_changed_code(command, changed).then(|| (Kind::Run, command.program().into()));
    through_scripts(command, DEEPEST_SCRIPT).or_else(tries_changes)
}

/// The command starts with the check's words. A path in `check` is relative to the project.
fn is_own(context: &Context, check: &str, command: &Command) -> bool {
    let root = context.project.root();
    let Some(wanted) = commands_in(check, root).pop().filter(|wanted| !wanted.words.is_empty()) else {
        return false;
    };
    let file = |command: &Command, word: &Word| paths::resolve(command.path(word).text().as_ref());
    let is_same = |(ours, theirs): (&Word, &Word)| {
        ours == theirs || (ours.text().contains('/') && file(&wanted, ours) == file(command, theirs))
    };
    let starts_with_it =
        |words: &[Word]| words.len() >= wanted.words.len() && wanted.words.iter().zip(words).all(is_same);
    starts_with_it(&command.words)
        || (checks::is_interpreter(command.program()) && starts_with_it(command.arguments()))
}

fn commands_in(text: &str, folder: &Path) -> Vec<Command> {
    let start = Start { cwd: folder, home: None, temp: None, root: folder };
    shell::bash(text, start).map(|script| script.commands).unwrap_or_default()
}

fn through_scripts(command: &Command, depth: usize) -> Option<Found> {
    let words: Vec<_> = command.words.iter().map(Word::text).collect();
    let by_name = checks::recognise(&words);
    let Some((script, inner)) = package_script(command, &words).filter(|_| depth > 0) else { return by_name };
    if inner.iter().all(|command| lists("echo exit true :", command.program())) {
        return None;
    }
    let by_content =
        inner.iter().filter_map(|command| through_scripts(command, depth - 1)).map(|found| found.0);
    // Almost any script runs some program, so that alone makes no check of it.
    match (by_name, by_content.filter(|kind| *kind != Kind::Run).max()) {
        (Some((kind, name)), content) => Some((content.map_or(kind, |content| content.max(kind)), name)),
        (None, content) => Some((content?, format!("{} run {script}", command.program()))),
    }
}

/// The script that a package manager is asked for, in the folder where it stands, and its commands.
fn package_script<'a>(command: &Command, words: &[&'a str]) -> Option<(&'a str, Vec<Command>)> {
    let script = match (command.program(), words.get(1..)?) {
        ("npm" | "pnpm" | "yarn" | "bun", ["run", script, ..]) | ("npm" | "pnpm" | "yarn", [script, ..]) => {
            *script
        }
        _ => return None,
    };
    if words.iter().any(|word| *word == "-w" || word.starts_with("--workspace") || *word == "--prefix") {
        return None;
    }
    let folder = Path::new(command.cwd.known()?);
    Some((script, commands_in(manifests::scripts_in(folder)?.get(script)?, folder)))
}

/// A request to a local server, a changed script run by name, or inline code that loads a changed module.
fn tries_changed_code(command: &Command, changed: &[&str]) -> bool {
    if Request::of(command).is_some_and(|request| request.is_local()) {
        return true;
    }
    let is_changed = |word: &Word| changed.iter().any(|file| *file == word.text().trim_start_matches("./"));
    if !checks::is_interpreter(command.program()) {
        return command.words.first().is_some_and(is_changed);
    } else if command.arguments().first().is_some_and(is_changed) {
        return true;
    }
    let code = command.arguments().iter().map(|word| word.text().into()).chain(command.stdin_text());
    let code: Vec<String> = code.collect();
    let statements = code.iter().flat_map(|code| code.split(['\n', ';']));
    let names = || changed.iter().flat_map(|file| file.split('/')).filter_map(|name| name.split('.').next());
    statements.filter(|statement| statement.contains("import") || statement.contains("require")).any(
        |statement| {
            let mut words = statement.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
            words.any(|word| !word.is_empty() && names().any(|name| name == word))
        },
    )
}
