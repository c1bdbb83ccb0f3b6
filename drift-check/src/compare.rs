//! The ways in which a mapping can have drifted from its source.

use std::collections::hash_map::Entry;
use std::time::Duration;

use foldhash::{HashMap, HashMapExt};

use crate::table::{Row, Table};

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
    if mapping.len() != source.len() {
        drift.push(Drift::RowCount { mapping: mapping.len(), source: source.len() });
    }
    let lead = source.modified.duration_since(mapping.modified).unwrap_or_default();
    if lead > tolerance {
        drift.push(Drift::SourceNewer(lead));
    }
    let sides = [(Side::Mapping, mapping), (Side::Source, source)];
    for (side, table) in sides {
        let cells = table.empty_cells.iter();
        drift.extend(cells.map(|(index, column)| Drift::EmptyCell { side, row: table.row(*index), column }));
    }
    drift.extend(compare_keys(mapping, source));
    drift
}

fn compare_keys<'a>(mapping: &'a Table, source: &'a Table) -> Vec<Drift<'a>> {
    let keyed = |table: &'a Table| table.rows().filter(|row| !row.key.is_empty());
    let mut drift = Vec::new();
    // For each key, the line where each side first has it; 0 where it does not.
    let mut first_lines: HashMap<&str, [usize; 2]> = HashMap::with_capacity(keyed(mapping).count());
    let mut missing = Vec::new();
    for (side, table) in [(Side::Mapping, mapping), (Side::Source, source)] {
        for row in keyed(table) {
            let entry = first_lines.entry(row.key);
            if side == Side::Source && matches!(entry, Entry::Vacant(_)) {
                missing.push(Drift::MissingKey(row));
            }
            match &mut entry.or_default()[side as usize] {
                unseen @ 0 => *unseen = row.line,
                first_line => drift.push(Drift::DuplicateKey { side, row, first_line: *first_line }),
            }
        }
    }
    drift.extend(missing);
    let unmatched = first_lines.into_iter().filter(|(_, [_, in_source])| *in_source == 0);
    let mut extra: Vec<_> = unmatched.map(|(key, [line, _])| Row { line, key }).collect();
    extra.sort_unstable_by_key(|row| row.line);
    drift.extend(extra.into_iter().map(Drift::ExtraKey));
    drift
}
