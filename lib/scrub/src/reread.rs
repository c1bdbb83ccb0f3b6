//! Reads a masked line again, so that scrubbing twice equals scrubbing once.

use std::ops::Range;

use memchr::{memchr, memchr2, memrchr, memrchr2};

use crate::scan::{merged, pass};
use crate::word::{byte_at, byte_before};
use crate::{Finding, Piece, Rules, emit};

/// `findings`, with all that masking them would bring to light.
pub fn settle<'r>(text: &[u8], findings: &[Finding<'r>], rules: &'r dyn Rules) -> Vec<Finding<'r>> {
    let mut settled = Vec::with_capacity(findings.len());
    for on_line in findings.chunk_by(|a, b| memchr(b'\n', &text[a.span.end..b.span.start]).is_none()) {
        if on_line.iter().all(|finding| stands_alone(text, &finding.span)) && !has_other_sign(text, on_line) {
            settled.extend_from_slice(on_line);
        } else {
            settled.extend(with_uncovered(text, on_line.to_vec(), rules));
        }
    }
    settled
}

fn stands_alone(text: &[u8], span: &Range<usize>) -> bool {
    let separates = |byte: u8| byte <= b' ' || b"\"<>,".contains(&byte);
    separates(byte_before(text, span.start)) && separates(byte_at(text, span.end))
}

/// Whether an `@` on the line was left alone. That can rest on how far away a word such as `ssh` is, which masks change.
fn has_other_sign(text: &[u8], on_line: &[Finding]) -> bool {
    let (first, last) = (on_line[0].span.start, on_line[on_line.len() - 1].span.end);
    let meets_sign = |at: Option<usize>, text: &[u8]| at.is_some_and(|at| text[at] == b'@');
    meets_sign(memrchr2(b'@', b'\n', &text[..first]), text)
        || meets_sign(memchr2(b'@', b'\n', &text[last..]), &text[last..])
        || on_line.windows(2).any(|pair| text[pair[0].span.end..pair[1].span.start].contains(&b'@'))
}

/// A mask can turn what touches it into a match, as in `ann@mill.io_TOKEN`.
fn with_uncovered<'r>(text: &[u8], mut findings: Vec<Finding<'r>>, rules: &'r dyn Rules) -> Vec<Finding<'r>> {
    const MOST_ROUNDS: usize = 8;
    const CAREFUL_ROUNDS: usize = 5;
    let (first, last) = (findings[0].span.start, findings[findings.len() - 1].span.end);
    let line_start = memrchr(b'\n', &text[..first]).map_or(0, |line_break| line_break + 1);
    let line_end = memchr(b'\n', &text[last..]).map_or(text.len(), |offset| last + offset);
    for round in 0..MOST_ROUNDS {
        let (mut masked, mut masks) = (Vec::with_capacity(line_end - line_start + 32), Vec::new());
        emit(text, line_start..line_end, &findings, &mut |piece| {
            let start = masked.len();
            piece.append_to(&mut masked);
            masks.extend(matches!(piece, Piece::Masked { .. }).then_some(start..masked.len()));
        });
        let in_text = |at: usize| match masks.partition_point(|mask| mask.start < at).checked_sub(1) {
            Some(index) => findings[index].span.end + at.saturating_sub(masks[index].end),
            None => line_start + at,
        };
        let mut uncovered = pass(&masked, rules).findings;
        if uncovered.is_empty() {
            break;
        }
        uncovered
            .iter_mut()
            .for_each(|found| found.span = in_text(found.span.start)..in_text(found.span.end));
        // In `a@b.io:c@d.io:...` each mask uncovers one more. A long chain goes whole, to keep the time linear.
        if round >= CAREFUL_ROUNDS {
            widen_to_words(&text[..line_end], &mut uncovered);
        }
        findings.extend(uncovered);
        findings = merged(findings);
    }
    findings
}

fn widen_to_words(text: &[u8], findings: &mut Vec<Finding>) {
    let mut covered = 0;
    findings.retain_mut(|Finding { span, .. }| {
        if span.end <= covered {
            return false;
        }
        let before = text[..span.start].iter().rposition(u8::is_ascii_whitespace);
        let after = text[span.end..].iter().position(u8::is_ascii_whitespace);
        *span = before.map_or(0, |blank| blank + 1)..after.map_or(text.len(), |blank| span.end + blank);
        covered = span.end;
        true
    });
}
