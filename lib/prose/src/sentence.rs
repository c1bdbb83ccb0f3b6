//! Splits lower-case text into sentences of plainly spelt words.

use crate::phrase::{self, Phrase};

/// A question tacked on to a statement does not make the statement a question.
const OFFERS: [&str; 6] =
    ["shall i", "should i", "want me", "do you want", "would you like", "anything else"];

pub struct Sentence<'a> {
    pub(crate) words: Vec<Word<'a>>,
    /// The bits of all the words together.
    pub(crate) bits: u128,
    end_mark: char,
    swears: bool,
}

pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub bit: u128,
    /// Nothing but lead-ins ("ok so") comes before it in the sentence.
    pub opens_sentence: bool,
    /// The same, since the last punctuation or conjunction.
    pub opens_clause: bool,
    pub follows_punctuation: bool,
    /// It follows "if", "once" or the like in its clause, so it states no fact.
    pub is_supposed: bool,
}

impl Sentence<'_> {
    /// Whether the sentence states one of the phrases. What it only supposes does not count.
    pub fn has(&self, phrases: &[Phrase]) -> bool {
        phrases.iter().any(|phrase| phrase.is_in(self))
    }

    /// People leave out question marks, so word order counts too.
    pub fn is_question(&self) -> bool {
        const ASKING: &[Phrase] = crate::phrases![
            "^^ why|how|where|which|who",
            "^^ what !i|you|we",
            "^^ is|are|was|were|does|did|can|could|should|would|will|shall not? i|you|we|it|this|that|there|they|the",
            "^^ do not? i|you|we|they",
        ];
        self.end_mark == '?' || self.has(ASKING)
    }

    /// "Hmm." or "Ok, wait."
    pub fn is_interjection(&self) -> bool {
        self.words.iter().all(|word| is_lead_in(word.text))
    }

    pub fn swears(&self) -> bool {
        self.swears
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

pub(crate) fn split(mut text: &str) -> impl Iterator<Item = Sentence<'_>> {
    std::iter::from_fn(move || {
        while !text.is_empty() {
            let sentence = take_sentence(&mut text);
            if !sentence.is_empty() {
                return Some(sentence);
            }
        }
        None
    })
}

fn take_sentence<'a>(text: &mut &'a str) -> Sentence<'a> {
    let mut reader = Reader {
        sentence: Sentence { words: Vec::with_capacity(24), bits: 0, end_mark: '.', swears: false },
        opens_sentence: true,
        opens_clause: true,
        follows_punctuation: true,
        is_supposed: false,
    };
    while let Some(character) = text.chars().next() {
        let length = word_length(text);
        if length > 0 {
            reader.push_spelt(&text[..length]);
            *text = &text[length..];
            continue;
        }
        *text = &text[character.len_utf8()..];
        match character {
            '.' if text.starts_with(char::is_alphanumeric) => {}
            '\n' | '.' | '!' | '?' => {
                reader.sentence.end_mark = character;
                break;
            }
            ',' | ';' | '-' | '—' | '–'
                if OFFERS.iter().any(|offer| text.trim_start().starts_with(offer)) =>
            {
                break;
            }
            ',' | ';' | ':' | '(' | ')' | '-' | '—' | '–' | '…' => reader.end_clause(),
            _ => {}
        }
    }
    reader.sentence
}

/// Paths, addresses and `dotted.names` are one word.
fn word_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut end = 0;
    for (at, character) in text.char_indices() {
        let joins =
            character == '/' || (at == end && matches!(character, '\'' | '-' | '.' | ':' | '?' | '='));
        if is_letter(character) {
            end = at + character.len_utf8();
        } else if at == 0 || !joins {
            break;
        }
    }
    end
}

/// A sentence in the making, and what holds for its next word.
struct Reader<'a> {
    sentence: Sentence<'a>,
    opens_sentence: bool,
    opens_clause: bool,
    follows_punctuation: bool,
    is_supposed: bool,
}

impl<'a> Reader<'a> {
    fn end_clause(&mut self) {
        (self.opens_clause, self.follows_punctuation, self.is_supposed) = (true, true, false);
    }

    fn push_spelt(&mut self, word: &'a str) {
        if is_swearing(word) {
            self.sentence.swears = true;
            return;
        }
        let (first, second) = spell_out(word);
        for word in [first, second] {
            if !is_filler(word) {
                self.push(word);
            }
        }
    }

    fn push(&mut self, text: &'a str) {
        let bit = phrase::bit(text.as_bytes());
        self.sentence.bits |= bit;
        self.sentence.words.push(Word {
            text,
            bit,
            opens_sentence: self.opens_sentence,
            opens_clause: self.opens_clause,
            follows_punctuation: std::mem::take(&mut self.follows_punctuation),
            is_supposed: self.is_supposed,
        });
        self.opens_sentence &= is_lead_in(text);
        self.opens_clause = matches!(text, "and" | "but") || (self.opens_clause && is_lead_in(text));
        self.is_supposed |= matches!(
            text,
            "if" | "unless" | "once" | "until" | "whether" | "when" | "while" | "where" | "assuming"
        );
    }
}

/// One spelling for contractions, with or without the apostrophe, and for common slips.
fn spell_out(word: &str) -> (&str, &str) {
    match word {
        "can't" | "cant" | "cannot" => ("can", "not"),
        "won't" | "wont" => ("will", "not"),
        "dont" | "doesnt" | "didnt" | "isnt" | "arent" | "wasnt" | "werent" | "havent" | "hasnt"
        | "shouldnt" | "couldnt" | "wouldnt" => (&word[..word.len() - 2], "not"),
        "thats" | "whats" | "theres" | "heres" | "its" => (&word[..word.len() - 1], "is"),
        "im" => ("i", "am"),
        "ive" | "youve" | "weve" => (&word[..word.len() - 2], "have"),
        "youre" | "ur" => ("you", "are"),
        "let's" => ("lets", ""),
        "u" | "yuo" => ("you", ""),
        "ment" => ("meant", ""),
        "alway" | "allways" | "alwasy" => ("always", ""),
        "wrng" | "worng" | "wron" | "wrogn" => ("wrong", ""),
        "shoud" | "shuold" | "sould" | "shoudl" => ("should", ""),
        "rember" | "remeber" | "remmeber" => ("remember", ""),
        "nope" | "nah" | "noo" | "nooo" | "nono" => ("no", ""),
        "0" | "zero" => ("no", ""),
        _ => match word.split_once('\'') {
            Some((stem, "t")) => (stem.strip_suffix('n').unwrap_or(stem), "not"),
            Some((stem, "s")) => (stem, "is"),
            Some((stem, "m")) => (stem, "am"),
            Some((stem, "re")) => (stem, "are"),
            Some((stem, "ve")) => (stem, "have"),
            Some((stem, "ll")) => (stem, "will"),
            Some((stem, "d")) => (stem, "would"),
            _ => (word, ""),
        },
    }
}

/// Words that can stand anywhere in a phrase without changing what kind it is.
#[rustfmt::skip]
fn is_filler(word: &str) -> bool {
    matches!(word, "" | "please" | "pls" | "plz" | "really" | "actually" | "also" | "literally" | "clearly"
        | "totally" | "completely" | "fully" | "explicitly" | "specifically" | "simply" | "obviously"
        | "definitely" | "basically" | "currently")
}

fn is_swearing(word: &str) -> bool {
    matches!(
        word,
        "fucking" | "fuckin" | "fking" | "fuck" | "freaking" | "damn" | "wtf" | "omfg" | "ffs" | "hell"
    )
}

#[rustfmt::skip]
fn is_lead_in(word: &str) -> bool {
    matches!(word, "ok" | "okay" | "so" | "and" | "but" | "then" | "well" | "oh" | "ah" | "hm" | "hmm" | "hmmm"
        | "um" | "uh" | "erm" | "ugh" | "wait" | "hey" | "hello" | "sorry" | "yeah" | "yes" | "btw" | "dude" | "bro"
        | "omg" | "alright" | "again" | "great" | "perfect" | "excellent")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        split(text).map(|s| s.words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn contractions_are_spelt_out_and_names_stay_whole() {
        assert_eq!(
            words("u didnt really read src/a.rs...it's at https://example.com/a?b=1. won't do\nok"),
            ["you did not read src/a.rs", "it is at https://example.com/a?b=1", "will not do", "ok"]
        );
    }

    #[test]
    fn a_question_needs_no_mark() {
        let asked = |text| split(text).all(|sentence| sentence.is_question());
        assert!(asked("ok so can we drop it") && asked("drop it?") && asked("don't we have one"));
        assert!(!asked("don't drop it") && !asked("what i wanted was a list"));
    }
}
