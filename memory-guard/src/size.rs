//! How long a memory file is, counted as Claude Code counts when it loads one.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub lines: usize,
    /// UTF-16 units.
    pub chars: usize,
}

impl Size {
    /// Outer blank lines, front matter and HTML comments are not loaded, so they do not count.
    pub fn of(text: &str) -> Self {
        let loaded = without_comments(without_front_matter(text.trim_start_matches('\u{feff}')));
        let loaded = loaded.trim();
        Self { lines: loaded.lines().count(), chars: loaded.encode_utf16().count() }
    }

    /// What must go for a file that was `before` to fit `limit`, if it has grown past it.
    /// An oversized file may still shrink, or the agent could never repair it.
    pub fn excess(self, before: Self, limit: Self) -> Option<Self> {
        let overflows = |of: fn(Self) -> usize| of(self) > of(limit) && of(self) > of(before);
        (overflows(|size| size.lines) || overflows(|size| size.chars)).then(|| Self {
            lines: self.lines.saturating_sub(limit.lines),
            chars: self.chars.saturating_sub(limit.chars),
        })
    }
}

fn without_front_matter(text: &str) -> &str {
    let is_fence = |line: &str| line.trim_end() == "---";
    let mut lines = text.split_inclusive('\n');
    let has_front_matter = lines.next().is_some_and(is_fence) && lines.any(is_fence);
    if has_front_matter { &text[text.len() - lines.map(str::len).sum::<usize>()..] } else { text }
}

/// Only a comment with its lines to itself goes: one inside a line may be quoted code.
fn without_comments(text: &str) -> String {
    let (mut kept, mut open_comment) = (String::with_capacity(text.len()), String::new());
    for line in text.split_inclusive('\n') {
        if open_comment.is_empty() && !line.trim_start().starts_with("<!--") {
            kept += line;
        } else if let Some((_, after)) = line.split_once("-->") {
            open_comment.clear();
            kept += if after.trim().is_empty() { "" } else { after };
        } else {
            open_comment += line;
        }
    }
    kept + &open_comment
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_host_loads_is_counted() {
        for (text, lines, chars) in [
            ("a\nb\n", 2, 3),
            ("\u{feff}\n\na\n\nb\n\n\n", 3, 4),
            ("---\r\nname: index\r\n---\r\na\r\n", 1, 1),
            ("---\nno end\n", 2, 10),
            ("a\n<!-- one\ntwo -->\nb\n", 2, 3),
            ("a\n<!-- never closed\nb\n", 3, 21),
            ("記憶😀", 1, 4),
        ] {
            assert_eq!(Size::of(text), Size { lines, chars }, "{text:?}");
        }
    }
}
