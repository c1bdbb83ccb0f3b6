//! Narrows a call to the files whose behaviour it can change.

use std::path::PathBuf;

use changes::{After, Changes, FileChange, Kind, Unresolved};
use hook::{Call, Tool};
use project::Project;
use shell::{Args, Effect};

use crate::languages::Language;
use crate::tree::text_on_disk;

/// Each pattern is matched against the disk anew.
const MOST_PATTERNS: usize = 4;

/// A file in a known language that a call writes.
pub struct Target<'c> {
    pub path: PathBuf,
    /// `None` if it is only among the files that the call may write.
    pub change: Option<&'c FileChange>,
}

pub fn targets<'c>(changes: &'c Changes, project: &Project) -> Vec<Target<'c>> {
    let is_code = |path: &PathBuf| Language::of(path).is_some();
    let named =
        changes.writes().filter(|change| is_code(&change.path) && !adds_no_logic(change, changes, project));
    let named = named.map(|change| Target { path: change.path.clone(), change: Some(change) });

    let sought =
        (1..=MOST_PATTERNS).contains(&changes.unresolved.len()).then(|| listed_by(changes)).flatten();
    let is_listed = |path: &PathBuf| sought.as_ref().is_none_or(|text| text_on_disk(path).contains(text));
    let is_edit = |change: &&Unresolved| {
        change.kind == Kind::Write && !change.command.is_some_and(|at| restores(changes, at))
    };
    let patterns = changes.unresolved.iter().filter(is_edit).take(MOST_PATTERNS);
    let possible =
        patterns.flat_map(|change| change.candidates(project)).flatten().filter(is_code).filter(is_listed);
    named.chain(possible.map(|path| Target { path, change: None })).collect()
}

impl Target<'_> {
    /// The file's text after the call or, where that cannot be known, its text now
    /// and any test that the call spells out.
    pub fn text_after(&self, call: &Call) -> String {
        if let Some(After::Text(text)) = self.change.map(FileChange::after) {
            return text;
        }
        let spelled: Vec<&str> = match &call.tool {
            Tool::Shell { command: text, .. } | Tool::Patch { text } => vec![text],
            Tool::Edit { replacements, .. } => replacements.iter().map(|it| it.new.as_str()).collect(),
            _ => Vec::new(),
        };
        let marks = Language::of(&self.path).into_iter().flat_map(|language| language.inline_tests);
        let added = marks.filter(|mark| spelled.iter().any(|text| text.contains(*mark)));
        added.fold(text_on_disk(&self.path), |text, mark| text + "\n" + mark)
    }
}

/// Undoing a change must stay possible, whether from git or from a copy that the same call made.
fn adds_no_logic(change: &FileChange, changes: &Changes, project: &Project) -> bool {
    let is_restored = change.is_rewritten && change.commands.iter().all(|at| restores(changes, *at));
    is_restored || change.source.as_ref() == Some(&change.path) || is_renamed(change, changes, project)
}

fn restores(changes: &Changes, command: usize) -> bool {
    changes
        .script
        .as_ref()
        .is_some_and(|script| script.commands[command].effects.iter().any(Effect::is_restore))
}

/// A rename changes no logic, and refusing it would strand a reorganisation.
fn is_renamed(change: &FileChange, changes: &Changes, project: &Project) -> bool {
    let was_source = |source: &PathBuf| {
        Language::of(source).is_some() && project.relative(source).is_some() && source.is_file()
    };
    change.source.as_ref().is_some_and(|source| {
        was_source(source)
            && changes.files.iter().any(|other| other.path == *source && other.kind == Kind::Remove)
    })
}

/// The plain text that a line's only `grep -l` looks for. What it feeds reaches just the files that hold it.
fn listed_by(changes: &Changes) -> Option<String> {
    let searches = changes.local_commands().filter(|command| project::lists("grep rg", command.program()));
    let mut listings = searches
        .map(|command| Args::parse(command.arguments(), shell::GREP_WITH_VALUE))
        .filter(|args| args.has("l files-with-matches"));
    let args = listings.next().filter(|_| listings.next().is_none())?;
    let pattern = args.operands.first()?.known()?;
    let is_plain = pattern.chars().all(|it| it.is_alphanumeric() || "_-/@: ".contains(it));
    let is_exact = !args.has("e f i v S regexp file ignore-case invert-match smart-case");
    (is_plain && is_exact).then(|| pattern.into())
}

/// Whether the change is to comments and blank lines alone, of which no test could say anything.
pub fn only_comments(change: &FileChange, language: &Language) -> bool {
    let (Ok(Some(before)), After::Text(after)) = (change.on_disk(), change.after()) else { return false };
    before != after && language.code(&before).eq(language.code(&after)) && !has_long_string(language, &before)
}

/// Inside a string of several lines, what looks like a comment or a docstring is data.
fn has_long_string(language: &Language, text: &str) -> bool {
    let opens = |line: &str| ["\"\"\"", "'''", "`"].iter().any(|quote| line.matches(quote).count() % 2 == 1);
    let is_operand = |(line, next): (&str, &str)| {
        line.trim_end().ends_with(['(', '[', ',', '\\']) && next.trim_start().starts_with("\"\"\"")
    };
    language.code(text).any(opens) || text.lines().zip(text.lines().skip(1)).any(is_operand)
}
