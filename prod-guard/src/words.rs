//! Reads the arguments of a tool whose options we do not know one by one.

use project::lists;
use shell::Word;

#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [Word]);

impl<'a> Words<'a> {
    /// The arguments after a subcommand such as `volume rm|prune`, wherever options fall in between.
    /// A word right after an option may be its value, which spares a table of every tool's options.
    pub fn after(self, subcommand: &str) -> Option<Self> {
        subcommand.split_whitespace().try_fold(self, |rest, alternatives| {
            let at = rest.texts().position(|word| alternatives.split('|').any(|wanted| wanted == word))?;
            Words(&rest.0[..at]).sure_operands().next().is_none().then(|| Words(&rest.0[at + 1..]))
        })
    }

    /// Whether one of these options is on: given alone, with a value that is not false, or in a cluster.
    pub fn has(self, options: &str) -> bool {
        self.texts().filter(|word| word.starts_with('-')).any(|word| {
            let (name, value) = word.split_once(['=', ':']).unwrap_or((word, ""));
            let is_off = ["false", "$false", "none", "0"].iter().any(|off| value.eq_ignore_ascii_case(off));
            !is_off && options.split(' ').any(|option| names_option(name, option))
        })
    }

    /// The values of these options, spelled `--name value` or `--name=value`.
    pub fn values(self, options: &'a str) -> impl Iterator<Item = &'a str> {
        self.texts().enumerate().filter_map(move |(at, word)| match word.split_once('=') {
            Some((name, value)) => lists(options, name).then_some(value),
            None => self.0.get(at + 1).map(Word::text).filter(|_| lists(options, word)),
        })
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(Word::text)
    }

    /// The words that are neither an option nor, possibly, its value.
    fn sure_operands(self) -> impl Iterator<Item = &'a str> {
        let may_take_value = |word: &str| word.starts_with('-') && !word.contains('=');
        let with_previous = self.texts().zip([""].into_iter().chain(self.texts()));
        with_previous
            .filter(move |(word, before)| !word.starts_with('-') && !may_take_value(before))
            .map(|(word, _)| word)
    }

    pub fn is_preview(self) -> bool {
        self.has(
            "--dry-run --dry_run --dryrun -DryRun -WhatIf --what-if --preview-only --pretend --help -help",
        )
    }
}

fn names_option(word: &str, option: &str) -> bool {
    match option.as_bytes() {
        // Anything longer than `-rfv` is more likely a one-dash long option than a cluster.
        [b'-', letter] => word.len() <= 4 && !word.starts_with("--") && word.as_bytes().contains(letter),
        _ => word.eq_ignore_ascii_case(option),
    }
}
