//! A table's keys, dealt by their hash into shares that are compared one at a time.
//!
//! One map of a million keys would miss the processor's cache on every row.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

const SHARES: usize = 256;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: usize,
    /// Empty when the check has no key column.
    pub key: &'a str,
}

pub struct Keys(Vec<Share>);

#[derive(Clone, Default)]
struct Share {
    /// Every key, end to end: one allocation instead of one a row.
    text: String,
    /// The line of each row, and the length of its key.
    rows: Vec<(usize, usize)>,
}

impl Keys {
    pub fn new() -> Self {
        Self(vec![Share::default(); SHARES])
    }

    pub fn add(&mut self, Row { line, key }: Row) {
        let share = &mut self.0[FixedState::default().hash_one(key) as usize % SHARES];
        share.text.push_str(key);
        share.rows.push((line, key.len()));
    }

    /// The rows of each share, in file order. A key is in the same share in every table.
    pub fn shares(&self) -> impl Iterator<Item = impl Iterator<Item = Row<'_>>> {
        self.0.iter().map(|share| {
            share.rows.iter().scan(share.text.as_str(), |rest, &(line, length)| {
                let key;
                (key, *rest) = rest.split_at(length);
                Some(Row { line, key })
            })
        })
    }
}
