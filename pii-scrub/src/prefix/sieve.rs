//! What the relay does to the bytes that pass through it.

use scrub::{Rules, Stream};
use serde_json::Value;

/// Each method appends to `out` what may now be shown.
pub trait Sieve {
    fn take(&mut self, chunk: &[u8], out: &mut Vec<u8>);
    /// The source has been quiet for a moment.
    fn idle(&mut self, _out: &mut Vec<u8>) {}
    fn end(&mut self, _out: &mut Vec<u8>) {}
}

impl Sieve for Stream<'_> {
    fn take(&mut self, chunk: &[u8], out: &mut Vec<u8>) {
        self.push(chunk, &mut |piece| piece.append_to(out));
    }

    fn idle(&mut self, out: &mut Vec<u8>) {
        self.pause(&mut |piece| piece.append_to(out));
    }

    fn end(&mut self, out: &mut Vec<u8>) {
        self.finish(&mut |piece| piece.append_to(out));
    }
}

pub struct Withheld;

impl Sieve for Withheld {
    fn take(&mut self, _chunk: &[u8], _out: &mut Vec<u8>) {}
}

/// Masks the errors among an MCP server's messages, which come one to a line. All others pass byte for
/// byte: the hook masks results, and the rest is protocol.
pub struct McpErrors<'r> {
    rules: &'r dyn Rules,
    line: Vec<u8>,
}

impl<'r> McpErrors<'r> {
    pub fn new(rules: &'r dyn Rules) -> Self {
        Self { rules, line: Vec::new() }
    }

    fn masked_error(&self) -> Option<String> {
        // `"error"` or `"isError"`
        memchr::memmem::find(&self.line, b"rror\"")?;
        let mut message: Value = hook::payload::parse(&self.line).ok()?;
        let field = if message["result"]["isError"] == true { "result" } else { "error" };
        self.mask(message.get_mut(field)?);
        Some(format!("{message}\n"))
    }

    fn mask(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = scrub::text_with(text, self.rules).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.mask(field)),
            _ => {}
        }
    }
}

impl Sieve for McpErrors<'_> {
    fn take(&mut self, chunk: &[u8], out: &mut Vec<u8>) {
        for part in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(part);
            if part.ends_with(b"\n") {
                self.end(out);
            }
        }
    }

    fn end(&mut self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.masked_error().as_ref().map_or(&self.line, |masked| masked.as_bytes()));
        self.line.clear();
    }
}
