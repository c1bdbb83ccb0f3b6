//! A host's bytes on stdin → an [`Event`], and the way back to that host.

use std::io::{Read, Write};
use std::panic;
use std::process::{self, ExitCode};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::hosts::{self, Host};
use crate::{Event, Registration, Report, Stage};

const MOST_BYTES: usize = 64 << 20;
const MOST_LEVELS: usize = 200;

/// Doctor starts a hook as the host would, and names here the throwaway project to judge its canary in.
pub const CANARY_ROOT: &str = "GUARDRAILS_CANARY_ROOT";

/// Answers one payload. `judge` gets the event. If there is none to be had, or `judge` panics, each of `guards`
/// fails by its policy.
pub fn serve(
    input: impl Read,
    guards: fn() -> Vec<Registration>,
    judge: impl FnOnce(&Event) -> Report,
) -> ExitCode {
    let exit_code = match receive(input) {
        Ok(None) => 0,
        Ok(Some(received)) => {
            // The panic hook may need them for as long as the process lives.
            let (payload, event) = &*Box::leak(Box::new(received));
            let answer = |report: &Report| respond(event.host, event.moment.stage(), payload, report);
            on_panic(move || answer(&failures(guards, |guard| guard.failed(event, "the guard crashed"))));
            answer(&judge(event))
        }
        Err(unread) => {
            let Unread { host, stage, payload, cause } = *unread;
            let report = failures(guards, |guard| guard.unread(stage, &format!("{cause:#}")));
            respond(host, stage.unwrap_or(Stage::SessionStart), &payload, &report)
        }
    };
    exit_code.into()
}

/// What is known of a payload that is no event.
struct Unread {
    host: &'static dyn Host,
    stage: Option<Stage>,
    payload: Value,
    cause: anyhow::Error,
}

fn receive(input: impl Read) -> Result<Option<(Value, Event)>, Box<Unread>> {
    let mut bytes = Vec::with_capacity(16 << 10);
    let read = input.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    let payload = read.context("stdin could not be read").and_then(|_| parse(&bytes)).map_err(|cause| {
        let (host, stage) = hosts::guess(&bytes);
        Unread { host, stage, payload: Value::Null, cause }
    })?;
    drop(bytes);
    let host = hosts::recognise(&payload);
    match host.event(&payload) {
        Ok(None) => Ok(None),
        Ok(Some(mut event)) => {
            event.root = project::paths::from_env(CANARY_ROOT).or(event.root);
            event.can_ask = host.can_ask(&payload);
            Ok(Some((payload, event)))
        }
        Err(cause) => {
            let stage = host.stage_in(payload.to_string().as_bytes());
            Err(Unread { host, stage, payload, cause }.into())
        }
    }
}

fn failures(guards: fn() -> Vec<Registration>, failure: impl Fn(&Registration) -> Report) -> Report {
    let mut report = Report::default();
    guards().iter().for_each(|guard| report.merge(failure(guard)));
    report
}

/// Makes a panic in any thread end the process with the exit code of `last_words`. A release build does not
/// unwind, so there is nothing to catch.
#[expect(clippy::exit)]
pub(crate) fn on_panic(last_words: impl Fn() -> u8 + Send + Sync + 'static) {
    let exit_code = OnceLock::new();
    panic::set_hook(Box::new(move |panic| {
        // Only the place: the message may quote text that is to be masked.
        let _ = panic.location().map(|place| writeln!(std::io::stderr(), "panicked at {place}"));
        process::exit((*exit_code.get_or_init(&last_words)).into())
    }));
}

/// Writes the reply, and gives the exit code that goes with it.
fn respond(host: &dyn Host, stage: Stage, payload: &Value, report: &Report) -> u8 {
    if report.is_silent() {
        return 0;
    }
    let reply = host.reply(stage, payload, report);
    // A host that has stopped listening cannot be told so.
    let _ = std::io::stdout().write_all(reply.stdout.as_bytes());
    let _ = std::io::stderr().write_all(reply.stderr.as_bytes());
    reply.exit_code
}

/// Parses JSON as hosts send it: a BOM, invalid UTF-8 or a lone surrogate does not change its meaning.
pub fn parse<T: for<'de> Deserialize<'de>>(bytes: &[u8]) -> Result<T> {
    ensure!(bytes.len() <= MOST_BYTES, "the payload is larger than 64 MB");
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).or_else(|_| {
        let mut text = String::from_utf8_lossy(bytes).into_owned().into_bytes();
        mend_surrogates(&mut text);
        ensure!(depth(&text) <= MOST_LEVELS, "the payload is nested more than {MOST_LEVELS} levels deep");
        let mut reader = serde_json::Deserializer::from_slice(&text);
        reader.disable_recursion_limit();
        let value = T::deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
        value.context("the payload is not valid JSON")
    })
}

/// JavaScript cuts strings in the middle of a surrogate pair, and serde refuses what is left.
fn mend_surrogates(json: &mut [u8]) {
    let unit_at = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match (unit_at(json, at), unit_at(json, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 6,
            (Some(0xd800..0xe000), _) => json[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
        at += 2;
    }
}

fn depth(json: &[u8]) -> usize {
    let (mut depth, mut deepest, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for &byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_text_still_parses() {
        let text = |bytes: &[u8]| parse::<String>(bytes).unwrap();
        assert_eq!(text(b"\xef\xbb\xbf\"a\"\r\n"), "a");
        assert_eq!(text(b"\"a\xffb\""), "a\u{fffd}b");
        assert_eq!(text(br#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#), "\u{fffd} \u{1f600} \u{fffd} \\ud83d");
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |levels| parse::<Value>(("[".repeat(levels) + &"]".repeat(levels)).as_bytes());
        assert!(nested(200).is_ok());
        assert!(nested(10_000).unwrap_err().to_string().contains("200 levels"));
    }
}
