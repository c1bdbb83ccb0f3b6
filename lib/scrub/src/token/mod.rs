//! Tokens: an opening that gives them away, then a body of a known alphabet and length.

mod shapes;

use std::ops::RangeInclusive;

use crate::word::{begins_word, byte_at, is_base64url, looks_generated, run, run_back};
use crate::{Finding, REACH};
use shapes::SHAPES;

/// A shape that may be this long has no set length, so a longer body is still masked up to the limit.
const OPEN_ENDED: usize = 255;

pub struct Shape {
    kind: &'static str,
    openings: &'static [&'static str],
    opening: Opening,
    alphabet: fn(u8) -> bool,
    length: RangeInclusive<usize>,
}

enum Opening {
    /// A prefix that nothing else starts with.
    Sure,
    /// A prefix that names start with too (`hf_hub_download`), so the body must look generated.
    Common,
    /// The name of a value that has no prefix. The name stays, and the body must look generated.
    Label,
    /// The start of a JSON object in base64.
    Jwt,
}

/// Every opening, with its shape.
pub static OPENINGS: [(&[u8], &Shape); opening_count()] = {
    let mut all = [(&[] as &[u8], &SHAPES[0]); opening_count()];
    let (mut filled, mut shape) = (0, 0);
    while shape < SHAPES.len() {
        let mut opening = 0;
        while opening < SHAPES[shape].openings.len() {
            all[filled] = (SHAPES[shape].openings[opening].as_bytes(), &SHAPES[shape]);
            (filled, opening) = (filled + 1, opening + 1);
        }
        shape += 1;
    }
    all
};

const fn opening_count() -> usize {
    let (mut count, mut shape) = (0, 0);
    while shape < SHAPES.len() {
        (count, shape) = (count + SHAPES[shape].openings.len(), shape + 1);
    }
    count
}

/// The token that opens at `at`, if there is one.
pub fn at(text: &[u8], at: usize) -> Option<Finding<'static>> {
    if !begins_word(text, at) {
        return None;
    }
    let rest = &text[at..];
    OPENINGS
        .iter()
        .filter(|(opening, _)| opening[0] == rest[0] && opening[1] == rest[1] && rest.starts_with(opening))
        .find_map(|(opening, shape)| shape.read(text, at, at + opening.len()))
}

impl Shape {
    fn read(&self, text: &[u8], start: usize, opening_end: usize) -> Option<Finding<'static>> {
        let span = match self.opening {
            Opening::Sure | Opening::Common => start..self.body_end(text, opening_end)?,
            Opening::Label => {
                let gap = run(text, opening_end, 32, |byte| b" \t=:\"'\\".contains(&byte));
                let body = opening_end + gap;
                // A value that tells its own kind is found under that kind.
                let end = self.body_end(text, body).filter(|_| !opens_prefixed_token(text, body))?;
                body..end
            }
            Opening::Jwt => start..jwt_end(text, start)?,
        };
        Some(Finding { span, kind: self.kind })
    }

    fn body_end(&self, text: &[u8], start: usize) -> Option<usize> {
        // Judged on its start, so that a long run of look-alikes is not read once for each.
        let head = &text[start..start + run(text, start, 96, self.alphabet)];
        let convincing = match self.opening {
            Opening::Sure => !is_placeholder(head),
            _ => looks_generated(head),
        };
        if !convincing {
            return None;
        }
        let most = *self.length.end();
        let length = run(text, start, most, self.alphabet);
        // A full stop at the end closes the sentence.
        let end = start + length - run_back(text, start + length, length, |byte| byte == b'.');
        let next = byte_at(text, end);
        let goes_on = next.is_ascii_alphanumeric() || (next != b'.' && (self.alphabet)(next));
        let fits = !goes_on || (length == most && most >= OPEN_ENDED);
        (fits && self.length.contains(&(end - start))).then_some(end)
    }
}

fn opens_prefixed_token(text: &[u8], at: usize) -> bool {
    OPENINGS.iter().any(|(opening, shape)| {
        !matches!(shape.opening, Opening::Label)
            && text[at..].starts_with(opening)
            && shape.read(text, at, at + opening.len()).is_some()
    })
}

/// `xxxxxxxx` or `your-api-key-goes-here`.
fn is_placeholder(body: &[u8]) -> bool {
    let is_separator = |byte: &u8| matches!(byte, b'-' | b'_');
    let is_words = body.split(is_separator).count() > 2 && !body.iter().any(u8::is_ascii_digit);
    let crosses = body.iter().filter(|byte| byte.eq_ignore_ascii_case(&b'x')).count();
    crosses * 2 > body.len() || (is_words && !looks_generated(body))
}

/// A signed token has three parts and an encrypted one five; some of them may be empty.
fn jwt_end(text: &[u8], start: usize) -> Option<usize> {
    const LONGEST_PART: usize = REACH / 8;
    const DEEP: usize = 64;
    if run_back(text, start, DEEP, is_base64url) == DEEP {
        return None; // the middle of some other encoded data
    }
    let mut end = start + run(text, start, LONGEST_PART, is_base64url);
    let (header, mut next, mut parts) = (end - start, end, 1);
    for part in 2..=5 {
        if byte_at(text, next) != b'.' {
            break;
        }
        let length = run(text, next + 1, LONGEST_PART, is_base64url);
        next += 1 + length;
        if length > 0 {
            (end, parts) = (next, part);
        }
    }
    (header >= 15 && parts >= 3).then_some(end)
}
