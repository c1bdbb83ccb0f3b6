//! Words and lays out the parts of a report, within 100 columns. It prints nothing.

use hook::Level;
use textwrap::{Options, WordSeparator, WordSplitter};

pub const COLUMNS: usize = 100;

/// `text` in lines that fit after `indent` columns. Paths and other long words stay whole.
pub fn wrap(text: &str, indent: usize) -> String {
    let options = Options::new(COLUMNS - indent)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&printable(text), options)
}

/// `text` to follow `indent` columns that are already printed.
pub fn hanging(text: &str, indent: usize) -> String {
    textwrap::indent(&wrap(text, indent), &" ".repeat(indent)).trim_start_matches(' ').into()
}

/// `text` on one line of at most `columns`.
pub fn one_line(text: &str, columns: usize) -> String {
    hook::shorten(&printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")), columns)
}

/// Text from an agent or a transcript must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// A bar for `count`, where `most` fills `columns`. Any count above zero shows.
pub fn bar(count: u64, most: u64, columns: u64) -> String {
    "█".repeat((count * columns).div_ceil(most.max(1)) as usize)
}

/// `1 call`, `12,034 calls`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", figure(number), if number == 1 { "" } else { "s" })
}

pub fn figure(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// How long ago `time` was, given in seconds since 1970.
pub fn ago(time: u64) -> String {
    match crate::record::now().saturating_sub(time) {
        0..60 => "just now".into(),
        age => format!("{} ago", indicatif::HumanDuration(std::time::Duration::from_secs(age))),
    }
}

pub fn verdict(level: Level) -> &'static str {
    match level {
        Level::Pass => "pass",
        Level::Advise => "advise",
        Level::Redact => "redact",
        Level::Ask => "ask",
        Level::Deny => "deny",
    }
}

/// `word` as it would be typed into a shell.
pub fn quoted(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into()
}
