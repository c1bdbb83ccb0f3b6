//! Weighs the kinds of language in which people correct an agent or lay down a rule.
//!
//! A word such as "no" or "never" means nothing by itself. Some wordings settle the matter alone.
//! Others only count together, and the marks of a bug report or a plain request count against them.

mod corrections;
mod hints;
mod rules;

use prose::{Phrase, Prose, Sentence, phrases};

use crate::Lesson;

/// A reply to what the agent just did comes first. Later sentences brief the next task.
const OPENING: usize = 1;
const EARLY: usize = 3;

struct Cue {
    /// How many sentences are searched, from the start.
    reach: usize,
    in_questions: bool,
    phrases: &'static [Phrase],
    /// Any of these in the same sentence cancels the cue.
    unless: &'static [Phrase],
    #[cfg(test)]
    fires: &'static [&'static str],
    #[cfg(test)]
    silent: &'static [&'static str],
}

const IN_ANY_STATEMENT: Cue = Cue {
    reach: usize::MAX,
    in_questions: false,
    phrases: &[],
    unless: &[],
    #[cfg(test)]
    fires: &[],
    #[cfg(test)]
    silent: &[],
};

impl Cue {
    fn is_in(&self, sentences: &[Sentence]) -> bool {
        sentences.iter().take(self.reach).any(|sentence| {
            sentence.has(self.phrases)
                && !sentence.has(self.unless)
                && (self.in_questions || !sentence.is_question())
        })
    }
}

pub fn lesson_in(prose: &Prose) -> Option<Lesson> {
    const QUOTATION: &[Phrase] = phrases!["^^ _ $"];
    let sentences: Vec<_> = prose.sentences().filter(|sentence| !sentence.is_interjection()).collect();
    // People paste the agent's words and answer below them.
    let quoted = sentences.iter().take_while(|first| first.len() == 1 && first.has(QUOTATION)).count();
    let reply = &sentences[quoted..];
    let has = |cues: &[Cue]| cues.iter().any(|cue| cue.is_in(reply));
    if has(rules::ALL) {
        Some(Lesson::Rule)
    } else {
        (has(corrections::ALL) || hints::add_up(reply, quoted > 0)).then_some(Lesson::Correction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all() -> impl Iterator<Item = &'static Cue> {
        [rules::ALL, corrections::ALL, hints::CLEAR, hints::FAINT, hints::AGAINST].into_iter().flatten()
    }

    #[test]
    fn each_cue_is_found_in_examples_that_fire() {
        for (cue, text) in all().flat_map(|cue| cue.fires.iter().map(move |text| (cue, text))) {
            let prose = Prose::new(text);
            assert!(cue.is_in(&prose.sentences().collect::<Vec<_>>()), "{text}");
            assert!(lesson_in(&prose).is_some(), "{text}");
        }
    }

    #[test]
    fn no_look_alike_fires() {
        for text in all().flat_map(|cue| cue.silent) {
            assert_eq!(lesson_in(&Prose::new(text)), None, "{text}");
        }
    }
}
