//! `pii-scrub < in > out`.

use std::io::{self, ErrorKind, Read, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use hook::Guard;
use memchr::memmem;
use project::Project;
use scrub::{Piece, Rules, Stream};

use crate::PiiScrub;

pub const CHUNK: usize = 64 << 10;

/// With no arguments the binary is both a hook and a filter, and only its input tells which.
pub fn hook_or_filter() -> Result<ExitCode> {
    let mut input = io::stdin().lock();
    let mut head = Vec::new();
    let is_payload = read_until_known(&mut input, &mut head)?;
    let input = head.as_slice().chain(input);
    if is_payload { Ok(hook::answer::<PiiScrub>(input)) } else { filter(input) }
}

/// Reads no more than it needs to tell a hook payload from text, so that a log can be followed live.
fn read_until_known(input: &mut impl Read, head: &mut Vec<u8>) -> io::Result<bool> {
    // A payload's event name may follow a large input, but a filter's memory should stay small.
    let most = if std::env::var_os("CLAUDE_PROJECT_DIR").is_some() { 64 << 20 } else { 4 << 20 };
    loop {
        let known = head.len();
        head.resize(known + (8 << 10), 0);
        let length = input.read(&mut head[known..])?;
        head.truncate(known + length);
        let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
        if text.first().is_some_and(|&first| first != b'{') {
            return Ok(false);
        }
        let fresh = &head[known.saturating_sub(64)..];
        if memmem::find(fresh, b"\"hook_event_name\"").is_some() {
            return Ok(true);
        }
        let line_is_whole = || fresh.ends_with(b"}\n") || fresh.ends_with(b"}\r\n");
        if length == 0 || head.len() > most || line_is_whole() {
            let payload = hook::payload::parse(head);
            return Ok(
                payload.is_ok_and(|payload| hook::hosts::ALL.iter().any(|host| host.recognises(&payload)))
            );
        }
    }
}

pub fn filter(input: impl Read) -> Result<ExitCode> {
    let config = PiiScrub::config(&Project::here()?)?;
    let mut stdout = io::stdout().lock();
    let mut is_first = true;
    let pumped = pump(
        input,
        &config,
        |piece, batch| piece.append_to(batch),
        |scrubbed| {
            let is_utf16 = matches!(scrubbed[..], [0xFF, 0xFE, _, 0, ..] | [0xFE, 0xFF, 0, _, ..]);
            ensure!(
                !(is_first && is_utf16),
                "the input is UTF-16, in which nothing would be found; convert it to UTF-8"
            );
            is_first &= scrubbed.is_empty();
            stdout.write_all(scrubbed)?;
            scrubbed.clear();
            Ok(stdout.flush()?)
        },
    );
    match pumped {
        // As after `| head`.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe) => {}
        other => other?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Scrubs `input` chunk by chunk: `gather` adds each piece to a batch, and `deliver` gets it after each chunk.
pub fn pump<B: Default>(
    mut input: impl Read,
    rules: &dyn Rules,
    mut gather: impl FnMut(Piece, &mut B),
    mut deliver: impl FnMut(&mut B) -> Result<()>,
) -> Result<()> {
    let (mut stream, mut chunk, mut batch) = (Stream::new(rules), vec![0; CHUNK], B::default());
    loop {
        match input.read(&mut chunk)? {
            0 => break stream.finish(&mut |piece| gather(piece, &mut batch)),
            length => stream.push(&chunk[..length], &mut |piece| gather(piece, &mut batch)),
        }
        deliver(&mut batch)?;
    }
    deliver(&mut batch)
}
