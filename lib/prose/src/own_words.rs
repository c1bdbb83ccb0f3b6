//! Sets aside what a writer shows rather than says.

/// A long message makes its point at the start or the end, so only this much of each is read.
const HEAD_BYTES: usize = 1600;
const TAIL_BYTES: usize = 800;

const PASSAGE_BYTES: usize = 40;

const LOG_LEVELS: &[&str] = &["ERROR", "WARN", "WARNING", "INFO", "DEBUG", "TRACE", "FATAL"];
const OUTPUT_OPENERS: &[&str] = &[
    ">", "|", "$ ", "❯", "➜", "⏺", "●", "⎿", "│", "+", "//", "/*", "@@", "{", "error:", "Error:", "error[",
    "warning:", "Warning:", "fatal:", "hint:", "help:", "npm ", "remote:",
];

/// The writer's words in lower case, with `_` in place of each quotation and code span.
pub(crate) fn of(message: &str) -> String {
    let said = without_blocks(message.trim_start_matches('\u{feff}').trim_start());
    let (head, tail) = ends(&said);
    let mut words = String::with_capacity(head.len() + tail.len());
    push_unquoted(head, &mut words);
    words.push('\n');
    push_unquoted(tail, &mut words);
    words.make_ascii_lowercase();
    words
}

/// Takes out fenced code, tagged blocks and lines of pasted output.
fn without_blocks(message: &str) -> String {
    let (mut said, mut block_end) = (String::new(), None::<String>);
    for mut rest in message.lines() {
        loop {
            if let Some(end) = &block_end {
                let Some((_, after)) = rest.split_once(end) else { break };
                (rest, block_end) = (after, None);
            } else if let Some(tag) = opening_tag(rest) {
                block_end = Some(format!("</{tag}>"));
            } else if let Some((before, fence)) = opening_fence(rest) {
                said.extend([before, "\n"]);
                (rest, block_end) = (&rest[before.len() + fence.len()..], Some(fence.into()));
            } else {
                said.extend([if is_pasted(rest) { "" } else { rest }, "\n"]);
                break;
            }
        }
    }
    said
}

/// The name of the `<two-part>` or `<two_part>` tag that opens a line, as hosts write them.
pub fn opening_tag(line: &str) -> Option<&str> {
    let tag = line.trim_start().strip_prefix('<')?;
    let name = &tag[..tag.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')?];
    name.contains(['-', '_']).then_some(name)
}

/// The text before a code fence, and the fence.
fn opening_fence(line: &str) -> Option<(&str, &str)> {
    let start = line.as_bytes().windows(3).position(|three| three == b"```" || three == b"~~~")?;
    let length = line[start..].bytes().take_while(|&byte| byte == line.as_bytes()[start]).count();
    Some((&line[..start], &line[start..start + length]))
}

fn is_pasted(line: &str) -> bool {
    let text = line.trim();
    let is_indented = (line.starts_with("    ") || line.starts_with('\t')) && !text.starts_with(['-', '*']);
    let is_level = |word: &str| LOG_LEVELS.contains(&word.trim_matches(|c: char| !c.is_ascii_alphabetic()));
    // A time stamp, `file.rs:12:5` or `SomeError:` opens a line of a log or a compiler's report.
    let is_stamp = |word: &str| {
        word.ends_with("Error:")
            || word.ends_with("Exception:")
            || word.split(':').skip(1).filter(|part| part.starts_with(|c: char| c.is_ascii_digit())).count()
                > 1
    };
    is_indented
        || OUTPUT_OPENERS.iter().any(|opener| text.starts_with(opener))
        || text.split_ascii_whitespace().take(3).any(|word| is_level(word) || is_stamp(word))
}

fn ends(text: &str) -> (&str, &str) {
    if text.len() <= HEAD_BYTES + TAIL_BYTES {
        return (text, "");
    }
    // Start the tail on a boundary, or half a sentence would read as an order.
    let tail = &text[text.ceil_char_boundary(text.len() - TAIL_BYTES)..];
    let tail =
        tail.trim_end().split_once('\n').or_else(|| tail.split_once(". ")).map_or("", |(_, rest)| rest);
    (&text[..text.floor_char_boundary(HEAD_BYTES)], tail)
}

fn push_unquoted(mut text: &str, words: &mut String) {
    while let Some(character) = text.chars().next() {
        text = &text[character.len_utf8()..];
        let in_word = || words.ends_with(char::is_alphanumeric);
        let after_quotation = match character {
            '`' => text.split_once('`').map(|(_, after)| after),
            '“' => text.split_once('”').map(|(_, after)| after),
            '"' if !in_word() => text.split_once('"').map(|(_, after)| after),
            '\'' | '‘' if !in_word() => after_single_quotation(text),
            _ => None,
        };
        match after_quotation {
            Some(after) => {
                // A passage that opens the message is what the rest replies to, not part of its sentence.
                let is_passage = words.is_empty() && text.len() - after.len() > PASSAGE_BYTES;
                words.push_str(if is_passage { "_\n" } else { " _ " });
                text = after;
            }
            None => words.push(if character == '’' { '\'' } else { character }),
        }
    }
}

/// An apostrophe inside a word does not close a quotation.
fn after_single_quotation(text: &str) -> Option<&str> {
    let line = text.lines().next()?;
    line.match_indices(['\'', '’'])
        .map(|(at, quote)| &text[at + quote.len()..])
        .find(|after| !after.starts_with(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    fn said(message: &str) -> String {
        super::of(message).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn shown_text_is_set_aside() {
        for (message, expected) in [
            ("Say \"No. Never\" and `stop it` or “wrong”", "say _ and _ or _"),
            ("Use 'don't do it' as Pat’s label", "use _ as pat's label"),
            ("the 27\" screen isn't 'on", "the 27\" screen isn't 'on"),
            ("See ```\nnever\n``` then\n~~~\nalways", "see then"),
            ("````\n```\nnever\n```\n````\nafter", "after"),
            ("\u{feff}<ide_selection>one\r\ntwo</ide_selection> Go on\r\n", "go on"),
            ("> quoted\nmine\n    indented\n| a | b |", "mine"),
            ("why?\n2031-04-05 10:11:12 never flush\n[WARN] stop\nTypeError: no", "why?"),
        ] {
            assert_eq!(said(message), expected, "{message:?}");
        }
    }

    #[test]
    fn a_long_message_keeps_both_ends() {
        let words = said(&format!("First.\n{}Last.", "Some filler here.\n".repeat(5000)));
        assert!(words.starts_with("first.") && words.ends_with("last.") && words.len() < 2500);
    }
}
