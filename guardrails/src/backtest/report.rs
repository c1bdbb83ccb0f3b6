//! The tally, for a person.

use std::cmp::Reverse;

use hook::hosts;
use indicatif::DecimalBytes;

use super::tally::{OfGuard, Tally};
use crate::screen::{self, COLUMNS, count, figure};
use crate::terminal::{self, say};

const BAR_COLUMNS: u64 = 30;
const LABEL_COLUMNS: usize = 40;
const REASONS_SHOWN: usize = 6;

pub fn print(tally: &Tally, examples: usize) {
    terminal::paragraph(opening(tally), 0);
    let mut guards: Vec<_> = tally.guards.iter().collect();
    guards.sort_by_key(|(_, counts)| Reverse(counts.fired));
    for (name, counts) in guards {
        print_guard(name, counts, examples);
    }
    say("");
    if !tally.not_judged.is_empty() {
        let names = tally.not_judged.join(", ");
        terminal::paragraph(format!("Not judged, since they need the disk as it was: {names}."), 0);
    }
    for file in &tally.unreadable {
        terminal::paragraph(format!("Could not read {file}"), 0);
    }
    say("`guardrails explain CODE` describes a finding; `guardrails install NAME` adds a guard.");
}

fn opening(tally: &Tally) -> String {
    let title = |name| hosts::named(name).map_or(name, |host| host.facts().title);
    let by_host: Vec<_> =
        tally.transcripts.iter().map(|(host, n)| format!("{} {}", figure(*n), title(host))).collect();
    let day = |time: jiff::Timestamp| time.to_zoned(jiff::tz::TimeZone::system()).date();
    let span = tally.span.map(|(first, last)| format!(", {} to {}", day(first), day(last)));
    let mut text = format!(
        "Replayed {} ({}), {}{}.",
        count(tally.transcripts.values().sum(), "transcript"),
        by_host.join(", "),
        DecimalBytes(tally.bytes),
        span.unwrap_or_default(),
    );
    let skipped = [(tally.repeated_records, "repeated record"), (tally.damaged_lines, "damaged line")];
    let skipped: Vec<_> =
        skipped.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)).collect();
    if !skipped.is_empty() {
        text += &format!("\nNot counted: {}.", skipped.join(" and "));
    }
    text
}

fn print_guard(name: &str, counts: &OfGuard, examples: usize) {
    let share = 100.0 * counts.fired as f64 / counts.seen.max(1) as f64;
    terminal::heading(format!(
        "\n{name}: {} seen, {} fired ({share:.1}%)",
        figure(counts.seen),
        figure(counts.fired)
    ));
    let fired = counts.findings.values().map(|code| code.count);
    let most = fired.chain(counts.left_alone.values().copied()).max().unwrap_or_default();
    let row = |verdict: &str, label: &str, number: u64| {
        let (label, bar) = (screen::one_line(label, LABEL_COLUMNS), screen::bar(number, most, BAR_COLUMNS));
        say(format!("  {verdict:10}  {label:LABEL_COLUMNS$} {:>9}  {bar}", figure(number)));
    };

    let mut findings: Vec<_> = counts.findings.iter().collect();
    findings.sort_by_key(|(_, code)| Reverse(code.count));
    for (code, found) in findings {
        row(screen::verdict(found.level), code, found.count);
        let mut calls: Vec<_> = found.examples.iter().map(|example| &example.call).collect();
        calls.dedup();
        for call in calls.into_iter().take(examples) {
            let dim = anstyle::Style::new().dimmed();
            say(format!("      {dim}{}{dim:#}", screen::one_line(call, COLUMNS - 6)));
        }
    }
    let mut reasons: Vec<_> = counts.left_alone.iter().collect();
    reasons.sort_by_key(|(_, number)| Reverse(**number));
    let (shown, rest) = reasons.split_at(reasons.len().min(REASONS_SHOWN));
    shown.iter().for_each(|(reason, number)| row("left alone", reason, **number));
    if !rest.is_empty() {
        row("left alone", "for other reasons", rest.iter().map(|(_, number)| **number).sum());
    }
    if let Some((cause, _)) = counts.failed.iter().max_by_key(|(_, number)| **number) {
        let failed = count(counts.failed.values().sum(), "call");
        terminal::paragraph(format!("It could not judge {failed}. Most often: {cause}"), 2);
    }
}
