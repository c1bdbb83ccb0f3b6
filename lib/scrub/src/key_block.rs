//! Private keys in PEM, OpenSSH, SSH2 and PGP armour.
//!
//! Each line of a key gets its own mask. What stands between the lines (line numbers, file names,
//! quotes, `\n`) stays, and a key that `head` cut short is masked as far as it goes.

use std::ops::Range;

use memchr::memmem;

use crate::word::{byte_at, is_base64, looks_generated, past_escape, run, run_back};
use crate::{Finding, MASK_END, REACH};

pub const OPENING: &[u8] = b"BEGIN ";
const CLOSING: &[u8] = b"END ";

/// Room for armour headers, or for the file name that `grep` puts before a line.
const LONGEST_GAP: usize = 320;

/// Adds the parts of the key whose `BEGIN` is at `at`, and returns the stretch of text that decided them.
pub fn read(text: &[u8], at: usize, findings: &mut Vec<Finding>) -> Option<Range<usize>> {
    let header = marker(text, at)?;
    let mut lines: Vec<Range<usize>> = Vec::new();
    // A key's last line is short, and can be told from other words only once the footer follows.
    let mut short_lines = Vec::new();
    let mut next = header.end;
    let end = loop {
        let last_end = lines.last().map_or(header.end, |line| line.end);
        if next > last_end + LONGEST_GAP || next > header.start + REACH - LONGEST_GAP {
            break next;
        }
        if next == text.len() {
            break usize::MAX;
        }
        let start = past_escape(text, next);
        let word = start..start + run(text, start, REACH / 2, is_base64);
        let rest = &text[start..];
        // A mask means that this text was read before, with more in the gaps than there is now.
        if rest.starts_with(MASK_END.as_bytes())
            || (rest.starts_with(OPENING) && marker(text, start).is_some())
        {
            break start;
        }
        if rest.starts_with(CLOSING)
            && let Some(footer) = marker(text, start)
        {
            let end = footer.end;
            if !lines.is_empty() {
                lines.append(&mut short_lines);
                lines.push(footer);
            }
            break end;
        }
        next = word.end.max(next + 1);
        let follows_header = lines.is_empty() && word.start <= header.end + "\\r\\n".len();
        if word.len() >= if follows_header { 16 } else { 40 } && is_key_data(&text[word.clone()]) {
            lines.push(word);
        } else if !lines.is_empty() && may_be_last_line(text, &word) {
            short_lines.push(word);
        }
    };
    if !lines.is_empty() {
        lines.push(header.clone());
    }
    findings.extend(lines.into_iter().map(|span| Finding { span, kind: "PRIVATE_KEY" }));
    Some(header.start..end)
}

/// The whole of `-----BEGIN RSA PRIVATE KEY-----` or its `END` twin, given where that word is.
fn marker(text: &[u8], at: usize) -> Option<Range<usize>> {
    let is_dash = |byte| byte == b'-';
    let words_start = at - run_back(text, at, 1, |byte| byte == b' ');
    let in_words = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ';
    let words_end = at + run(text, at, 48, in_words);
    let (before, after) = (run_back(text, words_start, 5, is_dash), run(text, words_end, 5, is_dash));
    let is_private = memmem::find(&text[at..words_end], b"PRIVATE KEY").is_some();
    (before >= 4 && after >= 4 && is_private).then_some(words_start - before..words_end + after)
}

/// Base64, and neither a hash nor a long path. OpenSSH keys open with long runs of `A`.
fn is_key_data(word: &[u8]) -> bool {
    let is_mixed = word.iter().any(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase);
    is_mixed && (word.len() >= 64 || word.starts_with(b"MI") || looks_generated(word))
}

fn may_be_last_line(text: &[u8], word: &Range<usize>) -> bool {
    let rest = &text[word.end..];
    let in_name = b":._-".contains(&byte_at(text, word.end)) && !rest.starts_with(b"----");
    word.len() >= 4 && !in_name && !text[word.clone()].iter().all(u8::is_ascii_digit)
}
