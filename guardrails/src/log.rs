//! `guardrails log`: what the guards said lately.

use std::collections::BTreeMap;
use std::process::ExitCode;

use anyhow::Result;
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};
use lexopt::prelude::*;
use project::{Project, State};
use serde::Serialize;

use crate::cli::Subcommand;
use crate::record::findings::{self, Entry};
use crate::terminal::{self, say};
use crate::{arguments, screen};

pub const COMMAND: Subcommand = Subcommand {
    name: "log",
    arguments: "[--summary] [--guard NAME]... [--since WHEN] [-n COUNT] [--all] [--json]",
    summary: "List recent findings, or chart them to see which rule is noisy",
    details: "\
Options:
  --summary      Count the findings by rule and by day
  --guard NAME   Only this guard's
  --since WHEN   A span such as 7d, or a date such as 2026-03-01
  -n COUNT       How many of the latest to list (default 20)
  --all          Of every project, not only this one
  --json         Print JSON

Example:
  guardrails log --summary --since 7d",
    run,
};

const DAYS_CHARTED: usize = 14;

fn run(parser: &mut lexopt::Parser) -> Result<ExitCode> {
    let (mut summary, mut all, mut json) = (false, false, false);
    let (mut guards, mut since, mut most) = (Vec::new(), Timestamp::MIN, 20);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("summary") => summary = true,
            Long("all") => all = true,
            Long("json") => json = true,
            Long("guard") => guards.push(arguments::guard(parser.value()?)?),
            Long("since") => since = arguments::since(parser.value()?)?,
            Short('n') => most = parser.value()?.parse()?,
            other => return Err(other.unexpected().into()),
        }
    }
    let project = Project::here()?;
    let mut entries = findings::all(&State::locate()?)?;
    entries.retain(|entry| {
        (all || entry.project == project.main_root())
            && (guards.is_empty() || guards.contains(&entry.guard()))
            && entry.time.cast_signed() >= since.as_second()
    });
    let latest = &entries[entries.len().saturating_sub(most)..];
    match (summary, json) {
        (true, true) => terminal::json(&Summary::of(&entries))?,
        (false, true) => terminal::json(&latest)?,
        _ if entries.is_empty() => {
            say(if all {
                "No findings."
            } else {
                "No findings in this project; --all looks at every project."
            });
            say("`guardrails doctor` shows whether the guards are being called.");
        }
        (true, false) => Summary::of(&entries).print(),
        (false, false) => list(latest, all.then_some(&project)),
    }
    Ok(ExitCode::SUCCESS)
}

/// With `beside`, each entry names its project as seen from that one.
fn list(entries: &[Entry], beside: Option<&Project>) {
    for entry in entries {
        let id =
            entry.id.as_ref().map(|id| format!("  {} {id}", if entry.allowed { "allowed" } else { "id" }));
        terminal::heading(format!(
            "{}  {:6}  {}  ({}){}",
            local_time(entry).strftime("%Y-%m-%d %H:%M"),
            screen::verdict(entry.level),
            entry.code,
            entry.host,
            id.unwrap_or_default(),
        ));
        if let Some(project) = beside {
            terminal::paragraph(format!("In {}", project.show(&entry.project)), 2);
        }
        terminal::paragraph(&entry.message, 2);
    }
    say(
        "\n`guardrails explain CODE` describes a finding; `guardrails allow ID` lets a refused call through.",
    );
}

fn local_time(entry: &Entry) -> Zoned {
    Timestamp::from_second(entry.time.cast_signed()).unwrap_or_default().to_zoned(TimeZone::system())
}

#[derive(Default, Serialize)]
struct Summary<'e> {
    /// Guard, then code.
    guards: BTreeMap<&'e str, BTreeMap<&'e str, u64>>,
    /// Local day, then guard.
    days: BTreeMap<String, BTreeMap<&'e str, u64>>,
}

impl<'e> Summary<'e> {
    fn of(entries: &'e [Entry]) -> Self {
        let mut summary = Self::default();
        for entry in entries {
            *summary.guards.entry(entry.guard()).or_default().entry(&entry.code).or_default() += 1;
            let day = local_time(entry).date().to_string();
            *summary.days.entry(day).or_default().entry(entry.guard()).or_default() += 1;
        }
        summary
    }

    fn print(&self) {
        let mut codes: Vec<_> = self.guards.values().flatten().map(|(code, count)| (*code, *count)).collect();
        codes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        terminal::heading("By rule");
        chart(&codes.iter().map(|(code, count)| (code.to_string(), *count)).collect::<Vec<_>>());

        let mut rows = Vec::new();
        for (day, guards) in self.days.iter().skip(self.days.len().saturating_sub(DAYS_CHARTED)) {
            let labels = std::iter::once(day.as_str()).chain(std::iter::repeat(""));
            rows.extend(
                labels.zip(guards).map(|(day, (guard, count))| (format!("{day:10}  {guard}"), *count)),
            );
        }
        terminal::heading("\nBy day");
        chart(&rows);
        if let Some((noisiest, _)) = codes.first() {
            say(format!("\nTo tune the noisiest rule: guardrails explain {noisiest}"));
        }
    }
}

fn chart(rows: &[(String, u64)]) {
    let most = rows.iter().map(|(_, count)| *count).max().unwrap_or_default();
    terminal::table(
        rows.iter()
            .map(|(label, count)| [label.clone(), format!("{count:>5}"), screen::bar(*count, most, 40)]),
    );
}
