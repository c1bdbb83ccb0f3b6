//! Goes through a text, stops only where a shape may begin, and asks that shape's module.

use std::ops::Range;

use crate::{Finding, Rules, address, key_block, openings, parameter, reread, token, url};

pub struct Scan<'r> {
    pub findings: Vec<Finding<'r>>,
    /// The stretches that were read as private keys. Only these depend on more than one line.
    /// One that more text could prolong ends at `usize::MAX`.
    pub key_blocks: Vec<Range<usize>>,
}

pub fn scan<'r>(text: &[u8], rules: &'r dyn Rules) -> Scan<'r> {
    let Scan { findings, key_blocks } = pass(text, rules);
    Scan { findings: reread::settle(text, &findings, rules), key_blocks }
}

pub fn pass<'r>(text: &[u8], rules: &'r dyn Rules) -> Scan<'r> {
    let (mut findings, mut key_blocks) = (Vec::new(), Vec::new());
    // The `@` before a URL's host, which is not the middle of an address.
    let mut host_sign = None;
    let mut token_end = 0;
    openings::for_each(text, |at| {
        let rest = &text[at..];
        if rest[0] == b'@' || rest.starts_with(address::ENCODED_SIGN) {
            findings.extend(if host_sign == Some(at) { None } else { address::around(text, at) });
        } else if rest.starts_with(url::OPENING) {
            if let Some(login) = url::login(text, at) {
                host_sign = Some(login.sign);
                findings.extend(login.password);
            }
        } else if rest.starts_with(key_block::OPENING) {
            key_blocks.extend(key_block::read(text, at, &mut findings));
        } else if at >= token_end
            && let Some(finding) = token::at(text, at).or_else(|| parameter::at(text, at))
        {
            token_end = finding.span.end;
            findings.push(finding);
        }
    });
    rules.find(text, &mut findings);
    findings.retain(|finding| !rules.excepts(&text[finding.span.clone()]));
    Scan { findings: merged(findings), key_blocks }
}

/// Overlapping findings become one, named after the one that starts first.
pub fn merged(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.span.start);
    findings.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    findings
}
