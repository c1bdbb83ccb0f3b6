//! Reads from a host's record of the session what its payloads leave out.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

/// Far more than a final message, and little enough to read at every stop.
const TAIL_BYTES: u64 = 512 << 10;

/// The last records of a JSON-lines file that hold `word`, the newest first. None if it cannot be read.
pub(super) fn latest(path: &Path, word: &str) -> Vec<Value> {
    let tail = || {
        let mut file = project::files::open(path)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map(|_| bytes)
    };
    let (bytes, finder) = (tail().unwrap_or_default(), memchr::memmem::Finder::new(word));
    let lines = bytes.rsplit(|&byte| byte == b'\n').filter(|line| finder.find(line).is_some());
    lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

/// The value of the last `key` anywhere in the file. Inside a string, the key's quotes would be escaped.
pub(super) fn last_value(path: &Path, key: &str) -> Option<Value> {
    let (bytes, key) = (project::files::read(path).ok()??, format!("\"{key}\":"));
    let value = &bytes[memchr::memmem::rfind(&bytes, key.as_bytes())? + key.len()..];
    serde_json::Deserializer::from_slice(value).into_iter().next()?.ok()
}
