//! Hosts' transcripts, read as the events that their hooks would have seen. One module per format.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod transcript;

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use hook::{Trigger, hosts, payload};
use project::paths;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

pub use transcript::Record;
use transcript::Transcript;

const LONGEST_LINE: u64 = project::files::MOST_BYTES;
/// Records are handed on after this much of a file, which bounds the memory for any size of file.
const CHUNK_BYTES: u64 = 2 << 20;

struct Format {
    host: &'static str,
    /// The variable that moves the host's folder, that folder's place below the home, and the history's in it.
    place: (&'static str, &'static str, &'static str),
    read_line: fn(&str, &mut Transcript) -> Result<()>,
}

const FORMATS: [&Format; 4] = [&claude::FORMAT, &codex::FORMAT, &gemini::FORMAT, &copilot::FORMAT];

/// The folders where hosts keep this user's history, whether or not they exist.
pub fn default_places() -> Vec<PathBuf> {
    let place = |format: &Format| {
        let (variable, usual, history) = format.place;
        Some(paths::from_env(variable).or_else(|| Some(paths::home()?.join(usual)))?.join(history))
    };
    FORMATS.into_iter().filter_map(place).collect()
}

/// Gemini used to write a session as one JSON document; all else is JSON lines.
pub fn may_be_transcript(path: &Path) -> bool {
    paths::extension(path) == "jsonl"
        || (paths::extension(path) == "json" && paths::file_name(path).starts_with("session-"))
}

#[derive(Default)]
pub struct Reading {
    /// `None` if the file is no transcript.
    pub host: Option<&'static str>,
    pub damaged_lines: u64,
}

/// Streams the `wanted` records of a file to `take`, along with the number of bytes that they came from.
/// An [`std::io::Error`] is the file's; any other is from `take`.
pub fn read(
    path: &Path,
    wanted: &[Trigger],
    mut take: impl FnMut(Vec<Record>, u64) -> Result<()>,
) -> Result<Reading> {
    let mut file = BufReader::with_capacity(256 << 10, File::open(path)?);
    let (mut reading, mut reader) = (Reading::default(), None);
    let (mut line, mut bytes) = (Vec::new(), 0);
    loop {
        line.clear();
        if file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if reader.is_none() && bytes == 0 && text(&line) == "{" {
            file.by_ref().take(LONGEST_LINE).read_to_end(&mut line)?;
        }
        bytes += line.len() as u64;
        let line = text(&line);
        if reader.is_none() {
            reader = recognise(&line)
                .and_then(|format| Some((format, Transcript::new(hosts::named(format.host)?, path, wanted))));
        }
        let is_whole = match &mut reader {
            _ if line.is_empty() => true,
            Some((format, transcript)) => (format.read_line)(&line, transcript).is_ok(),
            None => serde_json::from_str::<IgnoredAny>(&line).is_ok(),
        };
        reading.damaged_lines += u64::from(!is_whole);
        if let Some((_, transcript)) = reader.as_mut().filter(|_| bytes >= CHUNK_BYTES) {
            take(transcript.take_records(), std::mem::take(&mut bytes))?;
        }
    }
    let Some((format, mut transcript)) = reader else {
        return take(Vec::new(), bytes).map(|()| Reading::default());
    };
    transcript.end_turn();
    take(transcript.take_records(), bytes)?;
    Ok(Reading { host: Some(format.host), ..reading })
}

fn text(line: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(line.trim_ascii()).0
}

/// By any line, since the first ones may be cut off or common to several formats.
fn recognise(line: &str) -> Option<&'static Format> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Keys {
        r#type: Option<String>,
        payload: Option<IgnoredAny>,
        project_hash: Option<IgnoredAny>,
        data: Option<IgnoredAny>,
        message: Option<IgnoredAny>,
    }
    let keys: Keys = serde_json::from_str(line).ok()?;
    match keys.r#type.as_deref().unwrap_or_default() {
        "user" | "assistant" if keys.message.is_some() => Some(&claude::FORMAT),
        "session_meta" | "turn_context" | "response_item" | "event_msg" if keys.payload.is_some() => {
            Some(&codex::FORMAT)
        }
        kind if kind == "gemini" || keys.project_hash.is_some() => Some(&gemini::FORMAT),
        kind if kind.contains('.') && keys.data.is_some() => Some(&copilot::FORMAT),
        _ => None,
    }
}

/// Most of a transcript is of no interest, so its parts stay raw until they are needed.
fn decode<T: DeserializeOwned>(raw: &RawValue) -> Result<T> {
    payload::parse(raw.get().as_bytes())
}

/// The text of content that is a string, or a list of parts of which some have a `text`.
fn text_of(content: &RawValue) -> Result<String> {
    #[derive(Deserialize)]
    struct Part {
        text: Option<String>,
    }
    if !content.get().starts_with('[') {
        return decode(content);
    }
    Ok(decode::<Vec<Part>>(content)?.into_iter().filter_map(|part| part.text).collect::<Vec<_>>().join("\n"))
}
