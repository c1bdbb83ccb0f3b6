//! Values that several subcommands take on their command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use hook::hosts::{self, Host};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, Zoned};
use lexopt::prelude::*;
use project::config::{GUARDS, nearest};
use project::paths;

/// A guard of the pack. In a checkout, a shell completes the name to `memory-guard/`.
pub fn guard(value: OsString) -> Result<&'static str> {
    let name = value.string()?;
    let meant = || nearest(&name, GUARDS).unwrap_or_default();
    let found = GUARDS.into_iter().find(|guard| *guard == name.trim_end_matches('/'));
    found.with_context(|| format!("there is no guard `{name}`; did you mean `{}`?", meant()))
}

/// One host, or several with commas between them.
pub fn hosts(value: OsString) -> Result<Vec<&'static dyn Host>> {
    let host = |name: &str| {
        hosts::named(&name.to_lowercase()).with_context(|| {
            let names: Vec<_> = hosts::ALL.iter().map(|host| host.facts().name).collect();
            format!("there is no host `{name}`; choose from {}", names.join(", "))
        })
    };
    value.string()?.split(',').map(host).collect()
}

/// A folder that exists, by its resolved path.
pub fn folder(value: OsString) -> Result<PathBuf> {
    let folder = Path::new(&value);
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    Ok(paths::resolve(&std::path::absolute(folder)?))
}

/// A span back from now (`7d`, `12 hours`), a local date or time, or a time with its offset.
pub fn since(value: OsString) -> Result<Timestamp> {
    let text = value.string()?;
    let back = || Zoned::now().checked_sub(text.parse::<Span>()?.abs());
    let local = || text.parse::<DateTime>()?.to_zoned(TimeZone::system());
    let time = text.parse().or_else(|_| back().or_else(|_| local()).map(|time| time.timestamp()));
    time.ok().with_context(|| {
        format!("--since takes a span such as 7d or a date such as 2026-03-01, not `{text}`")
    })
}

/// Whether `--json` was given to a subcommand that takes nothing else.
pub fn only_json(parser: &mut lexopt::Parser) -> Result<bool> {
    let mut json = false;
    while let Some(argument) = parser.next()? {
        match argument {
            Long("json") => json = true,
            other => return Err(other.unexpected().into()),
        }
    }
    Ok(json)
}
