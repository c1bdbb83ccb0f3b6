//! Names the characters that are not ASCII, and what to write instead.

use std::char::REPLACEMENT_CHARACTER;

/// Those that models and word processors slip in, and that are hard to tell from ASCII or to see at all.
const USUAL: [(char, &str, &str); 36] = [
    ('\u{a0}', "no-break space", " "),
    ('\u{a7}', "section sign", "section"),
    ('\u{ab}', "left angle quotation mark", "\""),
    ('\u{ad}', "soft hyphen", ""),
    ('\u{b7}', "middle dot", "*"),
    ('\u{bb}', "right angle quotation mark", "\""),
    ('\u{d7}', "multiplication sign", "x"),
    ('\u{2009}', "thin space", " "),
    ('\u{200b}', "zero-width space", ""),
    ('\u{200c}', "zero-width non-joiner", ""),
    ('\u{200d}', "zero-width joiner", ""),
    ('\u{2010}', "hyphen", "-"),
    ('\u{2011}', "non-breaking hyphen", "-"),
    ('\u{2013}', "en dash", "-"),
    ('\u{2014}', "em dash", "-"),
    ('\u{2018}', "left single quotation mark", "'"),
    ('\u{2019}', "right single quotation mark", "'"),
    ('\u{201c}', "left double quotation mark", "\""),
    ('\u{201d}', "right double quotation mark", "\""),
    ('\u{2022}', "bullet", "*"),
    ('\u{2026}', "ellipsis", "..."),
    ('\u{202e}', "right-to-left override", ""),
    ('\u{202f}', "narrow no-break space", " "),
    ('\u{2190}', "leftwards arrow", "<-"),
    ('\u{2192}', "rightwards arrow", "->"),
    ('\u{21d2}', "rightwards double arrow", "=>"),
    ('\u{2212}', "minus sign", "-"),
    ('\u{2260}', "not-equal sign", "!="),
    ('\u{2264}', "less-than-or-equal sign", "<="),
    ('\u{2265}', "greater-than-or-equal sign", ">="),
    ('\u{2500}', "box-drawing line", "-"),
    ('\u{2705}', "check mark button", "OK"),
    ('\u{2713}', "check mark", "OK"),
    ('\u{274c}', "cross mark", "X"),
    ('\u{fe0f}', "emoji variation selector", ""),
    ('\u{feff}', "byte order mark", ""),
];
/// Each character that has an ASCII form, followed by that form.
const FORMS: &str = include_str!(concat!(env!("OUT_DIR"), "/forms.txt"));
const MOST_NAMED: usize = 3;

pub fn advice(line: &str) -> String {
    let mut strangers = Vec::new();
    for character in line.chars().filter(|character| !character.is_ascii()) {
        if strangers.len() <= MOST_NAMED && !strangers.contains(&character) {
            strangers.push(character);
        }
    }
    let mut sentences: Vec<_> = strangers.iter().take(MOST_NAMED).copied().map(describe).collect();
    sentences.extend((strangers.len() > MOST_NAMED).then(|| "The line has others too.".into()));
    sentences.join(" ")
}

fn describe(character: char) -> String {
    if character == REPLACEMENT_CHARACTER {
        return "A byte is neither ASCII nor UTF-8 (U+FFFD); retype that character in ASCII.".into();
    }
    let (name, form) = match USUAL.iter().find(|(usual, ..)| *usual == character) {
        Some(&(_, name, form)) => (name.into(), form),
        None => (format!("{character:?}"), form_of(character)),
    };
    let remedy = match form {
        "" if character.is_alphabetic() => "reword this in ASCII".into(),
        "" => "remove it".into(),
        " " => "write a plain space".into(),
        form => format!("write `{form}`"),
    };
    format!("U+{:04X} ({name}) is not ASCII; {remedy}.", u32::from(character))
}

fn form_of(character: char) -> &'static str {
    let rest = FORMS.split_once(character).map_or("", |(_, rest)| rest);
    rest.split(|next: char| !next.is_ascii()).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_named_with_its_ascii_form() {
        for (line, expected) in [
            ("a \u{2014} b \u{2014}", "U+2014 (em dash) is not ASCII; write `-`."),
            ("a\u{a0}b", "U+00A0 (no-break space) is not ASCII; write a plain space."),
            ("a\u{200b}", "U+200B (zero-width space) is not ASCII; remove it."),
            ("café", "U+00E9 ('é') is not ASCII; write `e`."),
            ("5 €", "U+20AC ('€') is not ASCII; write `EUR`."),
            ("中", "U+4E2D ('中') is not ASCII; reword this in ASCII."),
        ] {
            assert_eq!(advice(line), expected);
        }
        assert!(advice("привет").ends_with("write `i`. The line has others too."));
    }
}
