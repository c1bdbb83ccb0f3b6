//! Scrubbing text that arrives in chunks, with the same result wherever it was cut.

use memchr::memrchr;

use crate::scan::scan;
use crate::{Piece, REACH, Rules, emit};

/// A line longer than this is given out in parts.
const LONGEST_HELD: usize = 8 * REACH;

/// Gives out each line as soon as it is complete, and holds at most half a megabyte besides one chunk.
pub struct Stream<'r> {
    rules: &'r dyn Rules,
    held: Vec<u8>,
    /// How much of `held` has been given out, and is kept only as context for what follows.
    given: usize,
}

impl<'r> Stream<'r> {
    pub fn new(rules: &'r dyn Rules) -> Self {
        Self { rules, held: Vec::new(), given: 0 }
    }

    pub fn push(&mut self, chunk: &[u8], out: &mut dyn FnMut(Piece)) {
        let earlier = self.held.len();
        self.held.extend_from_slice(chunk);
        if let Some(line_break) = memrchr(b'\n', chunk) {
            self.give_lines(earlier + line_break + 1, out);
        }
        if self.held.len() > LONGEST_HELD {
            let findings = scan(&self.held, self.rules).findings;
            let settled = self.held.len() - REACH;
            self.given = emit(&self.held, self.given..settled, &findings, out);
            self.forget(settled - REACH);
        }
    }

    /// The source has gone quiet in the middle of a line: gives out all but a word that may be half a
    /// secret, so that prompts and progress dots show.
    pub fn pause(&mut self, out: &mut dyn FnMut(Piece)) {
        let last_word = self.held.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
        let is_harmless = !self.held[last_word..].iter().any(u8::is_ascii_alphanumeric);
        let scan = scan(&self.held, self.rules);
        let open_key = scan.key_blocks.iter().find(|block| block.end == usize::MAX).map(|block| block.start);
        let settled = open_key.unwrap_or(if is_harmless { self.held.len() } else { last_word });
        if settled > self.given {
            self.given = emit(&self.held, self.given..settled, &scan.findings, out);
        }
    }

    /// Gives out all that is held. The stream can then be used for a new text.
    pub fn finish(&mut self, out: &mut dyn FnMut(Piece)) {
        emit(&self.held, self.given..self.held.len(), &scan(&self.held, self.rules).findings, out);
        self.held.clear();
        self.given = 0;
    }

    fn give_lines(&mut self, end: usize, out: &mut dyn FnMut(Piece)) {
        let scan = scan(&self.held[..end], self.rules);
        let mut settled = end;
        for block in scan.key_blocks.iter().rev() {
            if block.start < settled && settled < block.end {
                settled = memrchr(b'\n', &self.held[..block.start]).map_or(0, |line_break| line_break + 1);
            }
        }
        if settled > self.given {
            self.given = emit(&self.held, self.given..settled, &scan.findings, out);
            self.forget(settled);
        }
    }

    fn forget(&mut self, length: usize) {
        self.held.drain(..length);
        self.given -= length;
    }
}
