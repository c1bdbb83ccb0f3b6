//! Reads a CSV file, keeping only what the comparison needs: lines, keys and empty cells.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use csv::StringRecord;
use icu_normalizer::ComposingNormalizer;

use crate::header::{self, Header};
use crate::keys::{Keys, Row};

pub struct Table {
    pub modified: SystemTime,
    pub row_count: usize,
    pub empty_cells: Vec<EmptyCell>,
    pub keys: Keys,
}

/// A required cell that is empty.
pub struct EmptyCell {
    pub line: usize,
    pub key: String,
    pub column: String,
}

impl Table {
    pub fn read(path: &Path, key: Option<&str>, required: &[String]) -> Result<Table> {
        let read = || {
            let modified = fs::metadata(path)?.modified()?;
            let bytes = fs::read(path)?;
            let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
            Table::parse(&text, modified, key, required)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(text: &str, modified: SystemTime, key: Option<&str>, required: &[String]) -> Result<Table> {
        ensure!(!text.contains('\0'), "it is not CSV text; save it as CSV UTF-8");
        let mut wanted: Vec<&str> = key.into_iter().collect();
        wanted.extend(required.iter().map(String::as_str));
        let header = Header::find(text, &wanted)?;
        let key_column = key.map(|name| header.column(name)).transpose()?;
        let mut columns = wanted.iter().map(|name| header.column(name)).collect::<Result<Vec<_>>>()?;
        columns.sort_unstable();
        columns.dedup();

        let mut table = Table { modified, row_count: 0, empty_cells: Vec::new(), keys: Keys::new() };
        let mut lines = LineCounter::new(text);
        let mut reader = header::reader(&text[header.end..], header.separator);
        let mut record = StringRecord::new();
        let mut start = header.end;
        while reader.read_record(&mut record)? {
            let end = header.end + reader.position().byte() as usize;
            let raw = text[start..end].trim_start_matches(['\r', '\n']);
            let line = lines.line_at(end - raw.len());
            start = end;
            ensure!(
                end < text.len() || !has_open_quote(raw, &record),
                "line {line} opens a quote that never closes"
            );
            let width = header::width(&record);
            if width == 0 {
                continue;
            }
            ensure!(
                width <= header.names.len(),
                "line {line} has {width} cells but the header has {}; quote any value that holds the separator",
                header.names.len()
            );
            let cell = |column| record.get(column).unwrap_or_default().trim();
            let key = composed(key_column.map_or("", cell));
            // Elsewhere a stray byte is harmless; in a key it would make two people look like one.
            ensure!(
                !key.contains('\u{fffd}'),
                "the key on line {line} is not UTF-8; save the file as CSV UTF-8"
            );
            for &column in columns.iter().filter(|&&column| cell(column).is_empty()) {
                let column = header.names[column].trim().into();
                table.empty_cells.push(EmptyCell { line, key: key.to_string(), column });
            }
            table.row_count += 1;
            if !key.is_empty() {
                table.keys.add(Row { line, key: &key });
            }
        }
        Ok(table)
    }
}

/// macOS writes "ë" as two characters, Windows as one.
fn composed(key: &str) -> Cow<'_, str> {
    if key.is_ascii() { key.into() } else { ComposingNormalizer::new_nfc().normalize(key) }
}

/// The csv crate lets an unclosed quote swallow the rest of the file into the last cell.
fn has_open_quote(raw: &str, record: &StringRecord) -> bool {
    raw.matches('"').count() % 2 == 1
        && record.iter().next_back().is_some_and(|cell| cell.contains(['\r', '\n']))
}

/// Line numbers as an editor shows them; the csv crate's are off after blank lines and CRLF.
struct LineCounter<'a> {
    text: &'a [u8],
    newline: u8,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a str) -> Self {
        let newline = if text.contains('\n') { b'\n' } else { b'\r' };
        LineCounter { text: text.as_bytes(), newline, offset: 0, line: 1 }
    }

    fn line_at(&mut self, offset: usize) -> usize {
        self.line += memchr::memchr_iter(self.newline, &self.text[self.offset..offset]).count();
        self.offset = offset;
        self.line
    }
}
