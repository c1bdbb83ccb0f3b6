//! Narrows a call to the files whose behaviour it can change.

use changes::{After, Changes, FileChange};
use shell::Args;

use crate::languages::Language;

/// The plain text that a line's only `grep -l` looks for. What it feeds reaches just the files that hold it.
pub fn listed_by(changes: &Changes) -> Option<String> {
    let commands = &changes.script.as_ref()?.commands;
    let searches = commands.iter().filter(|command| project::lists("grep rg", command.program()));
    let mut listings = searches
        .map(|command| Args::parse(command.arguments(), "e f g t glob type include exclude exclude-dir"))
        .filter(|args| args.has("l files-with-matches"));
    let args = listings.next().filter(|_| listings.next().is_none() && changes.unresolved.len() < 5)?;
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
