//! E-mail addresses, as opposed to all else that has an `@` in the middle: SSH logins, package
//! versions, decorators, image densities, systemd units and matrix products.

mod endings;

use std::ops::Range;

use memchr::memmem;

use crate::Finding;
use crate::word::{byte_at, byte_before, past_escape, run};
use endings::Ending;

/// `@` in a URL's query.
pub const ENCODED_SIGN: &[u8] = b"%40";

/// `git@` at a domain that holds one of these is a login; elsewhere people use it as their address.
const FORGES: [&str; 4] = ["git", "bitbucket", "codeberg", "ssh"];

const LONGEST_NAME: usize = 128;
const LONGEST_DOMAIN: usize = 255;

/// The address whose `@` is at `sign`, if it is one.
pub fn around(text: &[u8], sign: usize) -> Option<Finding<'static>> {
    let domain_start = sign + if text[sign] == b'@' { 1 } else { ENCODED_SIGN.len() };
    if !is_letter(text, domain_start) {
        return None;
    }
    let name = name_before(text, sign)?;
    let (end, candidate) = domain_ends(text, domain_start).find_map(|(end, ending)| {
        let candidate = Candidate {
            before: &text[..name.start],
            name: &text[name.clone()],
            domain: &text[domain_start..end],
            after: &text[end..],
        };
        (!candidate.is_code(ending)).then_some((end, candidate))
    })?;
    let is_address = !candidate.is_login()
        && !candidate.is_nobody()
        && !candidate.is_ssh_algorithm()
        && !candidate.is_message_id();
    is_address.then_some(Finding { span: name.start..end, kind: "EMAIL" })
}

/// A letter or digit, counting the Latin, Greek and Cyrillic letters of UTF-8. Scripts without spaces
/// are left out: there the words around an address would be taken for part of it.
fn is_letter(text: &[u8], at: usize) -> bool {
    let is_pair = |lead, trail| matches!((lead, trail), (0xC3..=0xD3, 0x80..=0xBF));
    let byte = byte_at(text, at);
    byte.is_ascii_alphanumeric()
        || is_pair(byte, byte_at(text, at + 1))
        || is_pair(byte_before(text, at), byte)
}

fn name_before(text: &[u8], sign: usize) -> Option<Range<usize>> {
    let in_name = |&at: &usize| match text[at] {
        b'.' | b'_' | b'+' | b'-' => true,
        // `+`, or a byte of a letter beyond ASCII, as a URL spells them.
        b'%' => {
            matches!(text[at + 1..], [b'2', b'B', ..] | [b'8' | b'9' | b'A'..=b'D', b'0'..=b'9' | b'A'..=b'F', ..])
        }
        // O'Brien and D'Arcy, but not Python's b'...'.
        b'\'' => b"oOdD".contains(&byte_before(text, at)) && !(at > 1 && is_letter(text, at - 2)),
        _ => is_letter(text, at),
    };
    let length = (0..sign).rev().take(LONGEST_NAME).take_while(in_name).count();
    // A diff's `+`, a list's `-` and Markdown's `_` are not part of the name.
    let start = (past_escape(text, sign - length)..sign).find(|&at| is_letter(text, at))?;
    // `grep` puts `12-` before a line of context, which may be a decorator.
    (length < LONGEST_NAME && !matches!(text[sign - 1], b'-' | b'.')).then_some(start..sign)
}

/// Where a domain that begins at `start` may end, longest first: `mill.co.uk.json` holds `mill.co.uk`.
fn domain_ends(text: &[u8], start: usize) -> impl Iterator<Item = (usize, Ending)> {
    const MOST_SUFFIXES: usize = 3;
    let in_domain = |&at: &usize| match byte_at(text, at) {
        b'.' => is_letter(text, at + 1),
        b'-' => true,
        _ => is_letter(text, at),
    };
    let limit = start + (start..start + LONGEST_DOMAIN).take_while(in_domain).count();
    (start..limit).rev().filter(|&at| text[at] == b'.').take(MOST_SUFFIXES).filter_map(move |dot| {
        let end = dot + 1 + (dot + 1..limit).take_while(|&at| is_letter(text, at)).count();
        let ending = Ending::of(&text[start..dot], &text[dot + 1..end])?;
        (end == limit || ending != Ending::Unknown).then_some((end, ending))
    })
}

struct Candidate<'t> {
    before: &'t [u8],
    name: &'t [u8],
    domain: &'t [u8],
    after: &'t [u8],
}

impl Candidate<'_> {
    fn first_label(&self) -> &[u8] {
        &self.domain[..run(self.domain, 0, LONGEST_DOMAIN, |byte| byte != b'.')]
    }

    fn is_code(&self, ending: Ending) -> bool {
        let number = self.domain.strip_prefix(b"v").unwrap_or(self.domain);
        let digits = run(number, 0, LONGEST_DOMAIN, |byte| byte.is_ascii_digit());
        let is_version_or_density =
            digits > 0 && matches!(number[digits..], [b'.', b'0'..=b'9', ..] | [b'x', b'.', ..]);
        let is_template =
            self.before.ends_with(b"$") || (self.before.ends_with(b"%") && self.name.len() == 1);
        let is_field = matches!(self.first_label(), b"self" | b"this" | b"np" | b"torch");
        if is_template || is_field || (is_version_or_density && ending != Ending::Classic) {
            return true;
        }
        let is_expression = matches!(self.name, b"this" | b"super" | b"return")
            || matches!(self.after, [b'(', ..] | [b'_', b'a'..=b'z', ..]);
        match ending {
            Ending::Classic => false,
            Ending::Known => is_expression,
            // With so little to go on, both sides must be words and the whole must stand alone.
            Ending::Unknown => {
                is_expression
                    || self.name.len().min(self.first_label().len()) < 3
                    || matches!(self.after, [b'[' | b'/' | b'_' | b'@', ..] | [b':', b'0'..=b'9', ..])
                    || self.before.ends_with(b"/")
            }
        }
    }

    /// `git@github.com:shop.git`, `deploy@host.net:/srv`, `ssh -p 22 deploy@host.net`, or ssh's refusal of one.
    fn is_login(&self) -> bool {
        let path = self.after.strip_prefix(b":").map(|rest| {
            &rest[..run(rest, 0, 128, |byte| byte.is_ascii_alphanumeric() || b"~/._-".contains(&byte))]
        });
        let has_path = path
            .is_some_and(|path| path.starts_with(b"~") || path.contains(&b'/') || path.ends_with(b".git"));
        let names_forge = |part: &&str| memmem::find(self.domain, part.as_bytes()).is_some();
        let is_git = matches!(self.name, b"git" | b"hg")
            && (matches!(self.after, [b':' | b'/', ..]) || FORGES.iter().any(names_forge));
        has_path || is_git || self.follows_ssh() || self.after.starts_with(b": Permission denied (publickey")
    }

    fn follows_ssh(&self) -> bool {
        let Some(before) = self.before.strip_suffix(b" ") else { return false };
        let near = &before[before.len().saturating_sub(160)..];
        let line = &near[memchr::memrchr(b'\n', near).map_or(0, |at| at + 1)..];
        // Only options, each with one value at most, may stand between the command and its host.
        let mut values = 0;
        for word in line.rsplit(|byte| b" \t`\"'(".contains(byte)).filter(|word| !word.is_empty()) {
            if matches!(word, b"ssh" | b"sftp" | b"mosh" | b"ssh-copy-id") {
                return values == 0;
            }
            values = if word.starts_with(b"-") { 0 } else { values + 1 };
            if values > 1 {
                break;
            }
        }
        false
    }

    /// A sender that is no person, as in a commit's trailer, which an agent must be able to copy.
    fn is_nobody(&self) -> bool {
        [&b"noreply"[..], b"no-reply"].iter().any(|name| self.name.eq_ignore_ascii_case(name))
    }

    /// A link to a mailing list's archive ends in the message's id, which opens with a time or a hash.
    fn is_message_id(&self) -> bool {
        self.before.ends_with(b"/") && self.name.iter().filter(|byte| byte.is_ascii_digit()).count() >= 14
    }

    /// `chacha20-poly1305@openssh.com`: RFC 4251 spells extension names like addresses.
    fn is_ssh_algorithm(&self) -> bool {
        matches!(self.domain, b"openssh.com" | b"libssh.org")
    }
}
