//! `find`: which files it stands for, and what it does with them.

use crate::{Certainty, Command, Effect, Word, lists};

/// More would only repeat the same folders under other names.
const MOST_PATTERNS: usize = 64;

pub struct Search {
    /// Patterns for what it finds, as it would print them.
    pub found: Vec<Word>,
    /// Each `-exec`, with its `{}` still in it.
    pub commands: Vec<Vec<Word>>,
    deletes: bool,
}

impl Search {
    pub fn removals(&self, command: &Command) -> Vec<Effect> {
        let removal = |found| Effect::Remove { target: command.path(found), recursive: true };
        self.found.iter().filter(|_| self.deletes).map(removal).collect()
    }
}

pub fn read(arguments: &[Word]) -> Search {
    let arguments =
        &arguments[arguments.iter().take_while(|word| lists("-H -L -P -E -x", word.text())).count()..];
    let is_folder = |word: &&Word| !word.text().starts_with('-') && !lists("( !", word.text());
    let (folders, expression) = arguments.split_at(arguments.iter().take_while(is_folder).count());

    let (mut names, mut commands, mut deletes) = (Vec::new(), Vec::new(), false);
    let (mut depth, mut names_decide, mut negated) = ("**/", true, false);
    let mut words = expression.iter();
    while let Some(word) = words.next() {
        match word.text() {
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                commands
                    .push(words.by_ref().take_while(|word| !lists("; +", word.text())).cloned().collect());
            }
            "-delete" => deletes = true,
            "-name" if !negated => names.extend(words.next().map(Word::to_string)),
            "-maxdepth" if words.next().is_some_and(|levels| levels == "1") => depth = "",
            "-type" => names_decide &= words.next().is_some_and(|kind| kind == "f"),
            "-prune" => (names, names_decide) = (Vec::new(), false),
            "(" | ")" | "-o" | "-or" | "-print" | "-print0" => {}
            _ => names_decide = false,
        }
        negated = lists("! -not", word.text());
    }

    let folders = if folders.is_empty() { &[Word::exact(".")] } else { folders };
    let has_other_alternative = expression
        .windows(2)
        .any(|pair| lists("-o -or", pair[0].text()) && !lists("-name ( -type", pair[1].text()));
    if names.is_empty() || has_other_alternative || names.len() * folders.len() > MOST_PATTERNS {
        (names_decide, names) = (names_decide && names.is_empty(), vec!["*".into()]);
    }
    let certainty = if names_decide && commands.len() + usize::from(deletes) < 2 {
        Certainty::Glob
    } else {
        Certainty::Among
    };
    let patterns = || names.iter().map(|name| Word::new(&format!("{depth}{name}"), certainty));
    let found = folders.iter().flat_map(|folder| patterns().map(|pattern| folder.join(&pattern))).collect();
    Search { found, commands, deletes }
}
