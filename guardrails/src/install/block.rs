//! Our lines in a file that others also write, between two `#` comments.

use std::ops::Range;

use anyhow::{Context, Result};

pub struct Block {
    /// Tells it from another project's block in the same file.
    pub label: String,
    pub lines: String,
}

impl Block {
    pub fn new(lines: String) -> Self {
        Self { label: "guardrails".into(), lines }
    }

    pub fn add_to(&self, text: &str) -> Result<String> {
        let line_break = line_break(text);
        let [begin, end] = self.marks();
        let block = format!("{begin}\n{}\n{end}\n", self.lines.trim_end()).replace('\n', line_break);
        Ok(match self.place_in(text)? {
            Some(place) => [&text[..place.start], &block, &text[place.end..]].concat(),
            None if text.is_empty() || text.ends_with('\n') => [text, &block].concat(),
            None => [text, line_break, &block].concat(),
        })
    }

    pub fn remove_from(&self, text: &str) -> Result<String> {
        let place = self.place_in(text)?.unwrap_or_default();
        Ok([&text[..place.start], &text[place.end..]].concat())
    }

    fn marks(&self) -> [String; 2] {
        ["begin", "end"].map(|side| format!("# [{side} {}]", self.label))
    }

    fn place_in(&self, text: &str) -> Result<Option<Range<usize>>> {
        let [begin, end] = self.marks();
        let Some(start) = text.find(&begin) else { return Ok(None) };
        let last =
            start + text[start..].find(&end).with_context(|| format!("it has lost the line `{end}`"))?;
        Ok(Some(start..text[last..].find('\n').map_or(text.len(), |length| last + length + 1)))
    }
}

/// The one that `text` uses.
pub fn line_break(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_replaced_where_it_stands_in_the_files_own_line_ends() {
        let text = Block::new("a".into()).add_to("mine\r\n").unwrap() + "later\r\n";
        let block = Block::new("b\nc\n".into());
        let replaced = block.add_to(&text).unwrap();
        assert_eq!(replaced, "mine\r\n# [begin guardrails]\r\nb\r\nc\r\n# [end guardrails]\r\nlater\r\n");
        assert_eq!(block.remove_from(&replaced).unwrap(), "mine\r\nlater\r\n");
        assert!(block.remove_from("# [begin guardrails]\nmine\n").is_err());
    }
}
