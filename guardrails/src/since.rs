//! The `--since` option of `log` and `backtest`.

use anyhow::{Context, Result};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, Zoned};

/// A span back from now (`7d`, `12 hours`), a local date or time, or a time with its offset.
pub fn parse(text: &str) -> Result<Timestamp> {
    let back = || Zoned::now().checked_sub(text.parse::<Span>()?.abs());
    let local = || text.parse::<DateTime>()?.to_zoned(TimeZone::system());
    let time = text.parse().or_else(|_| back().or_else(|_| local()).map(|time| time.timestamp()));
    time.ok().with_context(|| {
        format!("--since takes a span such as 7d or a date such as 2026-03-01, not `{text}`")
    })
}
