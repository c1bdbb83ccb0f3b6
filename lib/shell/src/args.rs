//! A command's arguments, sorted into options and operands as `getopt` would.

use crate::{Word, lists};

/// Options are named without dashes, several to a string: `"r R recursive"`.
#[derive(Debug, Default)]
pub struct Args {
    options: Vec<(String, Option<Word>)>,
    pub operands: Vec<Word>,
}

impl Args {
    /// Options may stand anywhere before `--`. Those in `with_value` take the next word or the rest of their cluster.
    pub fn parse(words: &[Word], with_value: &str) -> Self {
        let (mut args, mut rest) = (Self::default(), words);
        while let Some((first, after)) = rest.split_first() {
            if first == "--" {
                args.operands.extend_from_slice(after);
                break;
            }
            rest = args.take_option(rest, with_value).unwrap_or_else(|| {
                args.operands.push(first.clone());
                after
            });
        }
        args
    }

    /// The options before the first operand, and the words from there on: a wrapper's or a subcommand's.
    pub fn leading<'w>(words: &'w [Word], with_value: &str) -> (Self, &'w [Word]) {
        let (mut args, mut rest) = (Self::default(), words);
        while let Some((first, after)) = rest.split_first() {
            if first == "--" {
                return (args, after);
            }
            let Some(after) = args.take_option(rest, with_value) else { break };
            rest = after;
        }
        (args, rest)
    }

    /// Takes the option that opens `words`, if one does, and returns the words after it.
    fn take_option<'w>(&mut self, words: &'w [Word], with_value: &str) -> Option<&'w [Word]> {
        let (word, mut rest) = words.split_first()?;
        let cluster = word.text().strip_prefix('-').filter(|cluster| !cluster.is_empty())?;
        let mut next = || rest.split_off_first().cloned();
        if let Some(long) = cluster.strip_prefix('-') {
            self.options.push(match long.split_once('=') {
                Some((name, _)) => (name.into(), Some(word.after(name.len() + 3))),
                None => (long.into(), lists(with_value, long).then(next).flatten()),
            });
            return Some(rest);
        }
        for (at, letter) in cluster.char_indices() {
            let (name, end) = (letter.to_string(), at + letter.len_utf8());
            if lists(with_value, &name) {
                let value = if end < cluster.len() { Some(word.after(end + 1)) } else { next() };
                self.options.push((name, value));
                break;
            }
            self.options.push((name, None));
        }
        Some(rest)
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| lists(names, name))
    }

    /// Whether one of the `letters` is given, or `long` whole or cut short, as GNU tools and git accept it.
    pub fn has_flag(&self, letters: &str, long: &str) -> bool {
        self.has(letters)
            || self.options.iter().any(|(name, _)| name.len() > 1 && long.starts_with(name.as_str()))
    }

    pub fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Word> {
        self.options
            .iter()
            .filter(move |(name, _)| lists(names, name))
            .filter_map(|(_, value)| value.as_ref())
    }

    /// The last value given.
    pub fn value<'a>(&'a self, names: &'a str) -> Option<&'a Word> {
        self.values(names).last()
    }
}
