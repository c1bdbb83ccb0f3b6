//! How every subcommand speaks. Colour is dropped when the output is no terminal, or `NO_COLOR` is set.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde::Serialize;

use crate::screen;

/// Where [`item`] puts its text.
pub const ITEM_INDENT: usize = 8;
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

pub fn paragraph(text: impl Display, indent: usize) {
    say(format_args!("{:indent$}{}", "", screen::hanging(&text.to_string(), indent)));
}

pub fn json(value: &impl Serialize) -> Result<()> {
    say(serde_json::to_string_pretty(value)?);
    Ok(())
}

/// One result, after its mark.
pub fn item(mark: Mark, text: impl Display) {
    let (label, colour) = match mark {
        Mark::Ok => ("ok", AnsiColor::Green),
        Mark::Note => ("note", AnsiColor::Cyan),
        Mark::Warning => ("warn", AnsiColor::Yellow),
        Mark::Failure => ("FAIL", AnsiColor::Red),
    };
    let (style, text) = (colour.on_default(), screen::hanging(&text.to_string(), ITEM_INDENT));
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

/// What ended the command, on stderr.
pub fn error(text: impl Display) {
    let text = screen::hanging(&text.to_string(), "guardrails: ".len());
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
