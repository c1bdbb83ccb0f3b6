//! Finds e-mail addresses and secrets by their shape, and replaces them with masks.
//!
//! A name alone (`password = ...`) is never enough: masking by name damages code. Every table is built
//! at compile time, so the first call costs no more than the next, and every match has a bounded
//! length, so time is linear and a stream needs constant memory. Line breaks are never removed.

mod address;
mod key_block;
mod openings;
mod parameter;
mod reread;
mod scan;
mod stream;
mod token;
mod url;
mod word;

use std::borrow::Cow;
use std::ops::Range;

pub use stream::Stream;

/// How every mask ends: `[EMAIL_REDACTED]`, `[GITHUB_TOKEN_REDACTED]`.
pub const MASK_END: &str = "_REDACTED]";

/// No match looks further than this from where it starts, in either direction.
const REACH: usize = 64 * 1024;

/// Something to hide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<'a> {
    pub span: Range<usize>,
    /// Capitals, digits and underscores: the first part of the mask.
    pub kind: &'a str,
}

/// What a user adds to the built-in shapes, and takes away from them.
pub trait Rules {
    /// Adds further findings, in any order. None may be empty, cross a line break or lie within a mask.
    fn find<'a>(&'a self, _text: &[u8], _findings: &mut Vec<Finding<'a>>) {}

    /// Whether this matched value stays as it is.
    fn excepts(&self, _value: &[u8]) -> bool {
        false
    }
}

/// The built-in shapes alone.
pub struct BuiltIn;

impl Rules for BuiltIn {}

/// `text` with the built-in shapes masked.
pub fn text(text: &str) -> Cow<'_, str> {
    text_with(text, &BuiltIn)
}

/// `text` with the built-in shapes and those of `rules` masked. Borrowed if nothing was found.
pub fn text_with<'t>(text: &'t str, rules: &dyn Rules) -> Cow<'t, str> {
    let findings = find(text.as_bytes(), rules);
    if findings.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = Vec::with_capacity(text.len());
    emit(text.as_bytes(), 0..text.len(), &findings, &mut |piece| piece.append_to(&mut masked));
    Cow::Owned(String::from_utf8_lossy(&masked).into_owned())
}

/// Everything to hide in `text`, in order and without overlaps.
pub fn find<'r>(text: &[u8], rules: &'r dyn Rules) -> Vec<Finding<'r>> {
    scan::scan(text, rules).findings
}

/// Where `text` holds masks.
pub fn masks(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memchr::memmem::find_iter(text, MASK_END).filter_map(|end| {
        let in_kind = |byte: &&u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || **byte == b'_';
        let start = end.checked_sub(text[..end].iter().rev().take_while(in_kind).count() + 1)?;
        (text[start] == b'[').then_some(start..end + MASK_END.len())
    })
}

/// A stretch of scrubbed text.
#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    Plain(&'a [u8]),
    Masked { kind: &'a str },
}

impl Piece<'_> {
    pub fn append_to(self, out: &mut Vec<u8>) {
        match self {
            Piece::Plain(bytes) => out.extend_from_slice(bytes),
            Piece::Masked { kind } => {
                for part in ["[", kind, MASK_END] {
                    out.extend_from_slice(part.as_bytes());
                }
            }
        }
    }
}

/// Gives out `text[part]`, and returns where it stopped: past the end, if a finding lies across it.
fn emit(text: &[u8], part: Range<usize>, findings: &[Finding], out: &mut dyn FnMut(Piece)) -> usize {
    let mut done = part.start;
    for finding in findings.iter().filter(|f| f.span.end > part.start && f.span.start < part.end) {
        out(Piece::Plain(&text[done..finding.span.start.max(done)]));
        out(Piece::Masked { kind: finding.kind });
        done = finding.span.end;
    }
    let end = done.max(part.end);
    out(Piece::Plain(&text[done..end]));
    end
}
