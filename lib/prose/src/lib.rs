//! Finds phrases in what the writer of a message says in their own voice.
//!
//! Code, quotations and pasted output are set aside first, because they hold every trigger word
//! there is. Patterns are over words, not characters, and need no compiling: building one regular
//! expression of this size would cost more than the rest of a hook call. English only.

mod own_words;
mod phrase;
mod sentence;

pub use own_words::opening_tag;
pub use phrase::Phrase;
pub use sentence::Sentence;

/// A message, reduced to its writer's own words.
pub struct Prose(String);

impl Prose {
    pub fn new(message: &str) -> Self {
        Self(own_words::of(message))
    }

    pub fn sentences(&self) -> impl Iterator<Item = Sentence<'_>> {
        sentence::split(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mix_of_markup_and_wide_characters_hides_the_first_sentence() {
        const PIECES: &[&str] = &[
            "```", "\n", "\r\n", "\"", "'", "’", "“", "`", "<a-b>", "</a-b>", "é", "😅", "n't", ". ", "?",
            " ", "—", "you", "- ", "1.", "http://", "<",
        ];
        const BLAME: &[Phrase] = phrases!["^ you .. *ed|# !not $"];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let length = random.usize(..3000);
            let text: String = (0..length).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
            let prose = Prose::new(&format!("You have missed.\n{text}"));
            let blames: Vec<_> = prose.sentences().map(|sentence| sentence.has(BLAME)).collect();
            assert!(blames[0], "{text:?}");
        }
    }
}
