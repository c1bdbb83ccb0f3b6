//! How every subcommand speaks. Colour is dropped when the output is no terminal, or `NO_COLOR` is set.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use crate::screen;

const BOLD: Style = Style::new().bold();

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Ok,
    Note,
    Warning,
    Failure,
}

/// A line on stdout. A reader that has left, as `head` does, is no error.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stdout(), "{line}");
}

pub fn heading(line: impl Display) {
    say(format_args!("{BOLD}{line}{BOLD:#}"));
}

/// One result. Further lines of `text` are indented under the first.
pub fn item(mark: Mark, text: impl Display) {
    let (label, colour) = match mark {
        Mark::Ok => ("ok", AnsiColor::Green),
        Mark::Note => ("note", AnsiColor::Cyan),
        Mark::Warning => ("warn", AnsiColor::Yellow),
        Mark::Failure => ("FAIL", AnsiColor::Red),
    };
    let (style, text) = (colour.on_default(), text.to_string().replace('\n', "\n        "));
    say(format_args!("  {style}{label:<4}{style:#}  {text}"));
}

/// Indented rows with their columns lined up.
pub fn table<Cell: AsRef<str>, const COLUMNS: usize>(rows: impl IntoIterator<Item = [Cell; COLUMNS]>) {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].as_ref().chars().count()).max().unwrap_or(0)
    });
    for row in &rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("  {:width$}", cell.as_ref()));
        say(cells.collect::<String>().trim_end());
    }
}

/// What ended the command, on stderr. It is wrapped only for a person, so that a log can be searched for it.
pub fn error(text: impl Display) {
    let text = text.to_string();
    let text = if io::stderr().is_terminal() { screen::hanging(&text, "guardrails: ".len()) } else { text };
    let style = AnsiColor::Red.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}guardrails:{style:#} {text}");
}

/// A question whose default answer is no, which is also the answer when nobody is there.
pub fn confirm(question: impl Display) -> bool {
    let mut answer = String::new();
    io::stdin().is_terminal()
        && write!(anstream::stderr(), "{question} [y/N] ").is_ok()
        && io::stdin().read_line(&mut answer).is_ok()
        && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
