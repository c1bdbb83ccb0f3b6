//! Finds the header row and the separator, below whatever an export put on top.

use anyhow::{Result, bail};
use csv::StringRecord;

const SEPARATORS: [u8; 4] = *b",;\t|";
const ROWS_SEARCHED: usize = 100;

pub struct Header {
    pub separator: u8,
    pub names: StringRecord,
    /// Where the rows begin, in bytes.
    pub end: usize,
}

impl Header {
    /// The first row that names every wanted column; with none wanted, the first as wide as the table.
    pub fn find(text: &str, wanted: &[&str]) -> Result<Header> {
        let samples = SEPARATORS.map(|separator| first_rows(text, separator));
        let names_all = |row: &&Header| wanted.iter().all(|name| row.positions(name).next().is_some());
        let named = best(&samples, |rows| match wanted {
            [] => first_of_usual_width(rows),
            _ => rows.iter().find(names_all),
        });
        if let Some(header) = named {
            return Ok(Header { names: header.names.clone(), ..*header });
        }
        let Some(likely) = best(&samples, first_of_usual_width) else {
            bail!("the file is empty");
        };
        let absent = wanted.iter().filter(|name| likely.positions(name).next().is_none());
        let found: Vec<_> = likely.names.iter().take(30).map(crate::report::quoted).collect();
        bail!(
            "no column named {}; found {}",
            absent.copied().collect::<Vec<_>>().join(", "),
            found.join(", ")
        )
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        match self.positions(name).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            _ => bail!("more than one column is named {name}; rename all but one"),
        }
    }

    fn positions(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = name.trim().to_lowercase();
        self.names
            .iter()
            .enumerate()
            .filter(move |(_, cell)| cell.trim().to_lowercase() == name)
            .map(|(at, _)| at)
    }
}

pub fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Cells up to the last filled one: spreadsheets pad titles and empty rows with separators.
pub fn width(row: &StringRecord) -> usize {
    (0..row.len()).rfind(|&at| !row[at].trim().is_empty()).map_or(0, |last| last + 1)
}

fn first_rows(text: &str, separator: u8) -> Vec<Header> {
    let mut reader = reader(text, separator);
    let mut rows = Vec::new();
    let mut names = StringRecord::new();
    while rows.len() < ROWS_SEARCHED && reader.read_record(&mut names).unwrap_or(false) {
        if width(&names) > 0 && !names[0].starts_with("#TYPE") && !names[0].starts_with("sep=") {
            rows.push(Header { separator, names: names.clone(), end: reader.position().byte() as usize });
        }
    }
    rows
}

fn first_of_usual_width(rows: &[Header]) -> Option<&Header> {
    let widths: Vec<_> = rows.iter().map(|row| width(&row.names)).collect();
    let usual =
        widths.iter().max_by_key(|&width| (widths.iter().filter(|&other| other == width).count(), width))?;
    rows.iter().find(|row| width(&row.names) >= *usual)
}

/// Of each separator's candidate, the one that splits the most rows alike. Ties go to the more common separator.
fn best<'a>(
    samples: &'a [Vec<Header>],
    pick: impl Fn(&'a [Header]) -> Option<&'a Header>,
) -> Option<&'a Header> {
    let candidates = samples.iter().rev().filter_map(|rows| Some((pick(rows)?, rows)));
    let fit = |(header, rows): &(&Header, &Vec<Header>)| {
        let cells = header.names.len();
        (cells > 1, rows.iter().filter(|row| row.names.len() == cells).count(), cells)
    };
    candidates.max_by_key(fit).map(|(header, _)| header)
}
