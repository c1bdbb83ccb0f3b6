//! The `[pii-scrub]` table: the user's own patterns, exceptions and unmasked files.

use std::ops::Range;

use project::Globs;
use regex::bytes::Regex;
use serde::Deserialize;

pub const SAMPLE: &str = r#"[pii-scrub]
skip = ["tests/fixtures/**"] # files that are shown unmasked
except = ["*@example.com"]   # values that stay, as globs, in any letter case

[[pii-scrub.pattern]]        # masked as [CUSTOMER_ID_REDACTED]
name = "customer-id"
regex = 'CUST-[0-9]{8}'      # within one line; with a group named `secret`, only that is masked
"#;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub skip: Globs,
    except: Vec<Exception>,
    pattern: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Exception(String);

impl TryFrom<String> for Exception {
    type Error = String;

    fn try_from(glob: String) -> Result<Self, String> {
        fast_glob::validate(&glob).map_err(|error| format!("an entry of `except` is not a glob: {error}"))?;
        Ok(Self(glob.to_ascii_lowercase()))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pattern {
    name: Kind,
    regex: Matcher,
}

/// A name as masks spell it.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Kind(String);

impl From<String> for Kind {
    fn from(name: String) -> Self {
        Self(name.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Matcher(Regex);

impl TryFrom<String> for Matcher {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, regex::Error> {
        Regex::new(&pattern).map(Self)
    }
}

impl Matcher {
    fn spans(&self, line: &[u8]) -> Vec<Range<usize>> {
        if !self.0.is_match(line) {
            return Vec::new();
        }
        let found = self.0.captures_iter(line).filter_map(|groups| groups.name("secret").or(groups.get(0)));
        found.map(|found| found.range()).filter(|span| !span.is_empty()).collect()
    }
}

impl scrub::Rules for Config {
    fn find<'a>(&'a self, text: &[u8], findings: &mut Vec<scrub::Finding<'a>>) {
        for pattern in &self.pattern {
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
                let line = &text[start..end];
                let line = line.strip_suffix(b"\r").unwrap_or(line);
                findings.extend(outside_masks(line, pattern.regex.spans(line)).into_iter().map(|span| {
                    scrub::Finding { span: start + span.start..start + span.end, kind: &pattern.name.0 }
                }));
                start = end + 1;
            }
        }
    }

    fn excepts(&self, value: &[u8]) -> bool {
        self.except.iter().any(|glob| fast_glob::glob_match(&glob.0, value.to_ascii_lowercase()))
    }
}

/// A pattern such as `[A-Z_]{12,}` must not mask a mask.
fn outside_masks(line: &[u8], mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    if !spans.is_empty() {
        let masks: Vec<_> = scrub::masks(line).collect();
        spans.retain(|span| {
            let next = masks.get(masks.partition_point(|mask| mask.end <= span.start));
            next.is_none_or(|mask| span.start < mask.start || mask.end < span.end)
        });
    }
    spans
}
