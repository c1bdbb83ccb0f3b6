//! The files that the user wants shown unmasked, and the commands that show nothing else.

use std::path::Path;

use project::{Project, paths};

use crate::config::Config;

pub fn is_skipped(path: &Path, project: &Project, config: &Config) -> bool {
    !config.skip.is_empty() && config.skip.matches(project, &paths::resolve(path))
}

/// Whether `command` is a plain `cat`, `head` or `tail` of skipped files. Output of any other command
/// cannot be traced to a file, so it is masked.
pub fn prints_only_skipped(command: &str, cwd: &Path, project: &Project, config: &Config) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || " ._/-+".contains(c);
    let mut words = command.split_whitespace();
    if !matches!(words.next(), Some("cat" | "head" | "tail")) || !command.chars().all(is_plain) {
        return false;
    }
    let is_file = |word: &&str| !word.starts_with('-') && word.parse::<i64>().is_err();
    let mut files = words.filter(is_file).peekable();
    files.peek().is_some() && files.all(|file| is_skipped(&cwd.join(file), project, config))
}
