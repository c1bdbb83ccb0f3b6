//! Word patterns.

use std::str::Split;

use crate::sentence::{Sentence, Word};

/// The most words that `..` passes over.
const GAP: usize = 4;

/// A pattern of slots, separated by single spaces.
///
/// | Slot | Matches |
/// |---|---|
/// | `did\|does` | one of these words |
/// | `*`, `*ing`, `#`, `_` | any word, a word with this ending, a number, a quotation or code span |
/// | `have?` | the same, or nothing |
/// | `!a\|b` | nothing, provided that the next word in the clause is none of these |
/// | `..` | up to four words |
/// | `^^`, `^`, `$` | the start of the sentence, the start of a clause, the end of a clause |
/// | `,` | punctuation, which the other slots do not cross |
///
/// Words are in lower case with contractions spelt out: "Don't" is `do not`.
pub struct Phrase {
    pattern: &'static str,
    /// Where a match can start, and a word that it needs: two bit tests settle nearly every search.
    first: u128,
    rarest: u128,
}

/// A list of [`Phrase`]s, prepared at compile time.
#[macro_export]
macro_rules! phrases {
    ($($pattern:expr),* $(,)?) => { &[$($crate::Phrase::new($pattern)),*] };
}

impl Phrase {
    pub const fn new(pattern: &'static str) -> Self {
        let (mut first, mut rarest) = (0, u128::MAX);
        let mut rest = pattern.as_bytes();
        while !rest.is_empty() {
            let slot;
            (slot, rest) = cut(rest, b' ');
            if slot[0] == b'^' {
                continue;
            }
            let bits = slot_bits(slot);
            if first == 0 {
                first = bits;
            } else if bits.count_ones() < rarest.count_ones() {
                rarest = bits;
            }
        }
        Self { pattern, first, rarest }
    }

    pub(crate) fn is_in(&self, sentence: &Sentence) -> bool {
        let may_start = |word: &Word| word.bit & self.first != 0 && !word.is_supposed;
        sentence.bits & self.first != 0
            && sentence.bits & self.rarest != 0
            && (0..sentence.len()).any(|at| {
                may_start(&sentence.words[at]) && fits(self.pattern.split(' '), &sentence.words[at..], true)
            })
    }
}

/// One of 128 bits, picked by a hash of the word.
pub(crate) const fn bit(mut word: &[u8]) -> u128 {
    let mut hash: u32 = 0x811c_9dc5;
    while let [byte, rest @ ..] = word {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        word = rest;
    }
    1 << (hash >> 25)
}

/// The bits of the words that can fill a slot: all of them unless it needs a listed word.
const fn slot_bits(mut slot: &[u8]) -> u128 {
    let mut bits = 0;
    while !slot.is_empty() {
        let word;
        (word, slot) = cut(slot, b'|');
        bits |= match word {
            [b'*' | b'#' | b'!' | b'.' | b',' | b'$', ..] | [.., b'?'] => u128::MAX,
            _ => bit(word),
        };
    }
    bits
}

const fn cut(text: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut at = 0;
    while at < text.len() && text[at] != separator {
        at += 1;
    }
    match text.split_at(at) {
        (before, [_, after @ ..]) => (before, after),
        (before, _) => (before, &[]),
    }
}

fn fits(mut slots: Split<'_, char>, words: &[Word], may_cross: bool) -> bool {
    let Some(slot) = slots.next() else { return true };
    let next = words.first().filter(|word| may_cross || !word.follows_punctuation);
    let next_is = |choices| next.is_some_and(|word| is_one_of(choices, word.text));
    match slot {
        "^^" => next.is_some_and(|word| word.opens_sentence) && fits(slots, words, may_cross),
        "^" => next.is_some_and(|word| word.opens_clause) && fits(slots, words, may_cross),
        "$" => next.is_none_or(|word| matches!(word.text, "and" | "but")) && fits(slots, words, may_cross),
        "," => words.first().is_some_and(|word| word.follows_punctuation) && fits(slots, words, true),
        ".." => {
            let clause = words.iter().take(GAP).take_while(|word| !word.follows_punctuation).count();
            (0..=clause).any(|skipped| fits(slots.clone(), &words[skipped..], may_cross && skipped == 0))
        }
        _ => match (slot.strip_prefix('!'), slot.strip_suffix('?')) {
            (Some(choices), _) => !next_is(choices) && fits(slots, words, may_cross),
            (_, Some(choices)) => {
                (next_is(choices) && fits(slots.clone(), &words[1..], false)) || fits(slots, words, may_cross)
            }
            _ => next_is(slot) && fits(slots, &words[1..], false),
        },
    }
}

fn is_one_of(choices: &str, word: &str) -> bool {
    choices.as_bytes().split(|&byte| byte == b'|').any(|choice| match choice {
        [b'#'] => word.starts_with(|c: char| c.is_ascii_digit()),
        [b'*'] => true,
        // Three more letters keep "thing" out of `*ing` and "need" out of `*ed`.
        [b'*', ending @ ..] => word.len() >= ending.len() + 3 && word.as_bytes().ends_with(ending),
        _ => choice == word.as_bytes(),
    })
}

#[cfg(test)]
mod tests {
    use crate::{Phrase, Prose};

    #[test]
    fn each_kind_of_slot_matches_and_refuses() {
        for (pattern, matching, other) in [
            ("you have? missed|lost", "so you've lost it", "you, missed"),
            ("stop *ing", "stop asking", "stop thing"),
            ("# failed", "12 failed", "0 failed"),
            ("use _ instead", "use `fd` instead", "use fd instead"),
            ("never !mind", "never, mind you", "never mind"),
            ("why .. here", "why is that one here", "why is it, then, here"),
            ("^ never", "fine, and never again", "it never ran"),
            ("^^ no", "oh wait no", "fine, no"),
            ("is wrong $", "it is wrong, sadly", "what is wrong here"),
            ("no , we", "no, we did", "no we did"),
            ("no , !thanks", "no, here", "no"),
            ("tests pass", "if you ask, tests pass", "merge once the tests pass"),
        ] {
            let has = |text| Prose::new(text).sentences().any(|s| s.has(&[Phrase::new(pattern)]));
            assert!(has(matching), "{pattern} should match {matching:?}");
            assert!(!has(other), "{pattern} should not match {other:?}");
        }
    }
}
