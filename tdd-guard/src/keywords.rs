//! Finds in one pass which of many sources a text may be about.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::source::Source;

pub struct Keywords {
    /// Most texts hold none, and only a search without overlaps can use vector instructions to show that.
    first: AhoCorasick,
    every: AhoCorasick,
    /// For each keyword, the position of its source.
    owners: Vec<usize>,
}

impl Keywords {
    /// `None` if there are no sources.
    pub fn of<'s>(sources: impl IntoIterator<Item = &'s Source>) -> Option<Self> {
        let owned =
            |(at, source): (usize, &Source)| source.keywords().into_iter().map(move |word| (word, at));
        let (words, owners): (Vec<_>, Vec<_>) = sources.into_iter().enumerate().flat_map(owned).unzip();
        let finder = |kind| AhoCorasick::builder().match_kind(kind).build(&words).ok();
        if words.is_empty() {
            return None;
        }
        Some(Self { first: finder(MatchKind::LeftmostFirst)?, every: finder(MatchKind::Standard)?, owners })
    }

    pub fn sources_in(&self, text: &[u8]) -> BTreeSet<usize> {
        let Some(first) = self.first.find(text) else { return BTreeSet::new() };
        let found = self.every.find_overlapping_iter(&text[first.start()..]);
        found.map(|found| self.owners[found.pattern()]).collect()
    }
}
