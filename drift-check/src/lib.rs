//! Checks that a CSV mapping still matches the file that it was built from.
//!
//! A stale mapping does not throw; it maps half the users to nobody. This is a command, not a hook:
//! it belongs in a promotion harness, or at the top of the script that uses the mapping.

mod compare;
mod header;
mod keys;
mod options;
mod report;
mod table;

use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use hook::{Context, Description, Finding, Guard, OnFailure, Problem, Verdict};
use project::Project;

use crate::options::{Check, Config};
use crate::table::Table;

const USAGE: &str = "\
drift-check MAPPING --source FILE --require COLUMN... [--key COLUMN] [--tolerance SECONDS]
drift-check                  the same, from guardrails.toml

--require COLUMN...    columns of the mapping that may have no empty cell
--key COLUMN           the column that identifies a row in both files
--source-key COLUMN    its name in the source, if that differs
--tolerance SECONDS    how much newer the source may be (default 120)
--all                  list every row, not the first 20 of each kind

Exits 0 in sync, 1 on drift and 2 when it cannot read its input.";

const SAMPLE_CONFIG: &str = r#"[drift-check]
mapping = "data/mapping.csv"
source = "data/users.csv"
require = ["TargetUpn"]     # columns of the mapping that may have no empty cell
key = "SourceUpn"           # identifies a row
source-key = "Upn"          # the key's name in the source, if that differs
tolerance = 120             # seconds by which the source may be newer
"#;

pub struct DriftCheck;

impl Guard for DriftCheck {
    const NAME: &str = "drift-check";
    const IS_HOOK: bool = false;
    type Config = Config;

    fn description() -> Description {
        let summary = "Checks that a CSV mapping still matches its source.";
        Description {
            usage: USAGE.into(),
            sample_config: SAMPLE_CONFIG.into(),
            findings: vec![
                Finding::new("drift-check/row-count", "The two files differ in their number of rows."),
                Finding::new("drift-check/source-newer", "The source changed after the mapping was built."),
                Finding::new("drift-check/empty-cell", "A required cell or a key is empty."),
                Finding::new("drift-check/duplicate-key", "A key is on more than one row of a file."),
                Finding::new("drift-check/missing-key", "A key of the source is not in the mapping."),
                Finding::new("drift-check/extra-key", "A key of the mapping is not in the source."),
            ],
            ..Description::new(Self::NAME, summary, OnFailure::Notify, Vec::new())
        }
    }

    fn judge(_: &Context) -> Result<Verdict> {
        Ok(Verdict::Pass)
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        let absent =
            config.mapping.iter().chain(&config.source).filter(|path| !project.root().join(path).exists());
        let remedy = "Export it, or correct the path under [drift-check].";
        absent.map(|path| Problem::warning(format!("{} is not there.", path.display()), remedy)).collect()
    }

    fn command(arguments: &[OsString]) -> Option<Result<ExitCode>> {
        Some(Ok(Check::from_arguments(arguments).and_then(|check| run(&check)).unwrap_or_else(|error| {
            eprintln!("{}: {error:#}", Self::NAME);
            ExitCode::from(2)
        })))
    }
}

fn run(check: &Check) -> Result<ExitCode> {
    let mapping = Table::read(&check.mapping, check.key.as_deref(), &check.require)?;
    let source = Table::read(&check.source, check.source_key.as_deref(), &[])?;
    let drift = compare::compare(&mapping, &source, check.tolerance);
    let mut out = BufWriter::new(io::stdout().lock());
    match report::write(&mut out, check, mapping.row_count, &drift).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if drift.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}
