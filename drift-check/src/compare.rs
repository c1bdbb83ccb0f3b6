//! The ways in which a mapping can have drifted from its source.

use std::time::Duration;

use foldhash::{HashMap, HashMapExt};

use crate::keys::Row;
use crate::table::{EmptyCell, Table};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Mapping,
    Source,
}

pub enum Drift<'a> {
    RowCount { mapping: usize, source: usize },
    SourceNewer(Duration),
    EmptyCell { side: Side, row: Row<'a>, column: &'a str },
    DuplicateKey { side: Side, row: Row<'a>, first_line: usize },
    MissingKey(Row<'a>),
    ExtraKey(Row<'a>),
}

/// All drift, with findings of one kind next to each other and in file order.
pub fn compare<'a>(mapping: &'a Table, source: &'a Table, tolerance: Duration) -> Vec<Drift<'a>> {
    let mut drift = Vec::new();
    if mapping.row_count != source.row_count {
        drift.push(Drift::RowCount { mapping: mapping.row_count, source: source.row_count });
    }
    let lead = source.modified.duration_since(mapping.modified).unwrap_or_default();
    if lead > tolerance {
        drift.push(Drift::SourceNewer(lead));
    }
    let sides = [(Side::Mapping, mapping), (Side::Source, source)];
    for (side, table) in sides {
        let cells = table.empty_cells.iter();
        drift.extend(cells.map(|EmptyCell { line, key, column }| Drift::EmptyCell {
            side,
            row: Row { line: *line, key },
            column,
        }));
    }
    drift.extend(compare_keys(mapping, source));
    drift
}

fn compare_keys<'a>(mapping: &'a Table, source: &'a Table) -> Vec<Drift<'a>> {
    let mut drift = Vec::new();
    // For each key of a share, the line where each side first has it; 0 where it does not.
    let mut first_lines: HashMap<&str, [usize; 2]> = HashMap::new();
    for (of_mapping, of_source) in mapping.keys.shares().zip(source.keys.shares()) {
        for (side, rows) in [(Side::Mapping, of_mapping), (Side::Source, of_source)] {
            for row in rows {
                match &mut first_lines.entry(row.key).or_default()[side as usize] {
                    unseen @ 0 => *unseen = row.line,
                    first_line => drift.push(Drift::DuplicateKey { side, row, first_line: *first_line }),
                }
            }
        }
        drift.extend(first_lines.drain().filter_map(|(key, lines)| match lines {
            [line, 0] => Some(Drift::ExtraKey(Row { line, key })),
            [0, line] => Some(Drift::MissingKey(Row { line, key })),
            _ => None,
        }));
    }
    drift.sort_unstable_by_key(|drift| match *drift {
        Drift::DuplicateKey { side, row, .. } => (side as u8, row.line),
        Drift::MissingKey(row) => (2, row.line),
        Drift::ExtraKey(row) => (3, row.line),
        _ => (0, 0),
    });
    drift
}
