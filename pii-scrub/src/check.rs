//! `pii-scrub --check PATH...`: names the places of addresses and secrets, never the values.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use hook::Guard;
use project::Project;
use scrub::Piece;

use crate::PiiScrub;
use crate::config::Config;
use crate::filter::pump;
use crate::skip::is_skipped;

/// Exits 0 if all is clean, 1 if something was found, and 2 if something could not be checked.
pub fn run(paths: &[OsString]) -> ExitCode {
    let mut worst = 0;
    let mut note = |checked: Result<bool>| {
        let status = checked.map(u8::from).unwrap_or_else(|error| {
            eprintln!("{}: {error:#}", PiiScrub::NAME);
            2
        });
        worst = worst.max(status);
    };
    let walked = walk(paths, &mut note);
    note(walked.map(|()| false));
    ExitCode::from(worst)
}

fn walk(paths: &[OsString], note: &mut impl FnMut(Result<bool>)) -> Result<()> {
    ensure!(!paths.is_empty(), "--check needs at least one file or folder, or `-` for stdin");
    let project = Project::here()?;
    let (config, cwd) = (PiiScrub::config(&project)?, std::env::current_dir()?);
    for path in paths {
        let mut walk = ignore::WalkBuilder::new(path);
        walk.hidden(false)
            .require_git(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .sort_by_file_name(Ord::cmp);
        for entry in walk.build() {
            note(entry.map_err(Into::into).and_then(|entry| {
                let (path, was_named) = (entry.path(), entry.depth() == 0);
                if entry.is_stdin() {
                    return report(io::stdin().lock(), path, &config);
                }
                let is_wanted =
                    entry.file_type().is_some_and(|kind| kind.is_file() || (was_named && !path.is_dir()));
                if !is_wanted || is_skipped(&cwd.join(path), &project, &config) {
                    return Ok(false);
                }
                check_file(path, was_named, &config)
                    .with_context(|| format!("cannot read {}", path.display()))
            }));
        }
    }
    Ok(())
}

fn check_file(path: &Path, was_named: bool, config: &Config) -> Result<bool> {
    let mut text = BufReader::new(DecodeReaderBytes::new(BufReader::new(File::open(path)?)));
    let is_binary = text.fill_buf()?.contains(&0);
    if is_binary && !was_named { Ok(false) } else { report(text, path, config) }
}

#[derive(Default)]
struct Places {
    line_breaks: usize,
    /// Lines and kinds.
    found: Vec<(usize, String)>,
}

/// Prints a row for each finding, and says whether there was one.
fn report(text: impl Read, path: &Path, config: &Config) -> Result<bool> {
    let gather = |piece: Piece, places: &mut Places| match piece {
        Piece::Plain(bytes) => places.line_breaks += memchr::memchr_iter(b'\n', bytes).count(),
        Piece::Masked { kind } => places.found.push((places.line_breaks + 1, kind.into())),
    };
    let mut last: Option<(usize, String)> = None;
    pump(text, config, gather, |places| {
        for (line, kind) in places.found.drain(..) {
            // A private key has a mask on each of its lines.
            let reach = usize::from(kind == "PRIVATE_KEY");
            let is_repeat = last
                .as_ref()
                .is_some_and(|(last_line, last_kind)| *last_kind == kind && line <= last_line + reach);
            if !is_repeat {
                writeln!(io::stdout(), "{}:{line}: {kind}", scrub::text(&path.to_string_lossy()))?;
            }
            last = Some((line, kind));
        }
        Ok(())
    })?;
    Ok(last.is_some())
}
