//! Words for each kind of drift.

use std::io::{self, Write};

use crate::compare::{Drift, Side};
use crate::keys::Row;
use crate::options::Check;

const SHOWN_OF_EACH_KIND: usize = 20;

pub fn write(out: &mut impl Write, check: &Check, rows: usize, drift: &[Drift]) -> io::Result<()> {
    let (mapping, source) = (check.mapping.display(), check.source.display());
    if drift.is_empty() {
        return writeln!(out, "In sync: {mapping} matches {source} (rows: {rows}).");
    }
    let shown = if check.list_all { usize::MAX } else { SHOWN_OF_EACH_KIND };
    for kind in drift.chunk_by(|a, b| code(a) == code(b)) {
        let code = code(&kind[0]);
        for finding in kind.iter().take(shown) {
            writeln!(out, "[drift-check/{code}] {}", describe(finding, check))?;
        }
        if kind.len() > shown {
            writeln!(out, "[drift-check/{code}] and {} more; --all lists them", kind.len() - shown)?;
        }
    }
    writeln!(
        out,
        "Drift: {mapping} does not match {source} (findings: {}). Rebuild the mapping.",
        drift.len()
    )
}

/// A cell as one short, printable line.
pub fn quoted(cell: &str) -> String {
    match cell.char_indices().nth(80) {
        Some((cut, _)) => format!("{:?}...", &cell[..cut]),
        None => format!("{cell:?}"),
    }
}

fn code(drift: &Drift) -> &'static str {
    match drift {
        Drift::RowCount { .. } => "row-count",
        Drift::SourceNewer(_) => "source-newer",
        Drift::EmptyCell { .. } => "empty-cell",
        Drift::DuplicateKey { .. } => "duplicate-key",
        Drift::MissingKey(_) => "missing-key",
        Drift::ExtraKey(_) => "extra-key",
    }
}

fn describe(drift: &Drift, check: &Check) -> String {
    let at = |side, row: Row| {
        let path = if side == Side::Mapping { &check.mapping } else { &check.source };
        let key = if row.key.is_empty() { "the row".to_owned() } else { quoted(row.key) };
        format!("{}:{}: {key}", path.display(), row.line)
    };
    match *drift {
        Drift::RowCount { mapping, source } => {
            format!("rows: {mapping} in the mapping, {source} in the source")
        }
        Drift::SourceNewer(lead) => format!(
            "the source changed {} s after the mapping; the tolerance is {} s",
            lead.as_secs() + u64::from(lead.subsec_nanos() > 0),
            check.tolerance.as_secs()
        ),
        Drift::EmptyCell { side, row, column } => format!("{} has no {column}", at(side, row)),
        Drift::DuplicateKey { side, row, first_line } => {
            format!("{} is also on line {first_line}", at(side, row))
        }
        Drift::MissingKey(row) => format!("{} is not in the mapping", at(Side::Source, row)),
        Drift::ExtraKey(row) => format!("{} is not in the source", at(Side::Mapping, row)),
    }
}
