//! Puts recorded or made-up events to guards, with throwaway state. `backtest`, `explain` and `test` share it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use hook::{Event, Finding, Level, Report, Trigger};

use crate::guard::Guard;
use crate::scratch::Scratch;

/// For one event.
const PATIENCE: Duration = Duration::from_secs(20);

/// What one guard said about one event.
pub struct Judgement<'g> {
    /// The event's place among those that were given.
    pub event: usize,
    pub guard: &'g Guard,
    pub report: Report,
}

impl Judgement<'_> {
    /// Why the guard could not judge the event.
    pub fn failure(&self) -> Option<&str> {
        let finding = self.report.findings.iter().find(|(_, finding)| finding.code.ends_with("/failed"));
        let notice = || self.report.notices.iter().find_map(|notice| Some(notice.split_once("/failed] ")?.1));
        finding.map(|(_, finding)| finding.message.as_str()).or_else(notice)
    }
}

/// One process in batch mode for each guard, started on first use.
pub struct Replay<'g> {
    scratch: &'g Scratch,
    guards: Vec<(&'g Guard, Option<Batch>)>,
}

impl<'g> Replay<'g> {
    pub fn new(guards: &'g [Guard], scratch: &'g Scratch) -> Self {
        Self { scratch, guards: guards.iter().map(|guard| (guard, None)).collect() }
    }

    /// Shows each guard the events that it subscribes to, in order. The result is by guard, then by event.
    pub fn judge(&mut self, events: &mut [Event]) -> Result<Vec<Judgement<'g>>> {
        let mut lines = Vec::with_capacity(events.len());
        for event in events.iter_mut() {
            event.replay = true;
            lines.push((Trigger::of(&event.moment), serde_json::to_vec(event)?));
        }
        let mut judgements = Vec::new();
        for (guard, batch) in &mut self.guards {
            let wanted: Vec<_> = (0..lines.len()).filter(|&index| guard.hears(lines[index].0)).collect();
            let mut rest = wanted.as_slice();
            // An event that kills the guard costs that event alone.
            while !rest.is_empty() {
                let running = batch.take().map_or_else(|| Batch::start(guard, self.scratch), Ok)?;
                running.send(rest.iter().map(|&index| lines[index].1.as_slice()));
                *batch = Some(running);
                while let (Some(running), Some((&event, later))) = (&*batch, rest.split_first()) {
                    let report = running.reports.recv_timeout(PATIENCE).unwrap_or_else(|error| {
                        *batch = None;
                        unanswered(guard, error)
                    });
                    judgements.push(Judgement { event, guard, report });
                    rest = later;
                }
            }
        }
        Ok(judgements)
    }
}

fn unanswered(guard: &Guard, error: RecvTimeoutError) -> Report {
    let cause = match error {
        RecvTimeoutError::Timeout => "The guard did not answer in time.",
        RecvTimeoutError::Disconnected => "The guard ended without a verdict.",
    };
    let finding = Finding::new(&format!("{}/failed", guard.name()), cause);
    Report { findings: vec![(Level::Ask, finding)], ..Report::default() }
}

/// Writing and reading have a thread each, so that neither a full pipe nor a hung guard can stall us.
struct Batch {
    child: Child,
    events: Sender<Vec<u8>>,
    reports: Receiver<Report>,
}

impl Batch {
    fn start(guard: &Guard, scratch: &Scratch) -> Result<Self> {
        let mut command = Command::new(&guard.path);
        scratch.confine(&mut command).arg("--batch");
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = started.with_context(|| format!("cannot start {}", guard.path.display()))?;
        let (mut stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).context("the guard has no pipes")?;
        let ((events, to_send), (received, reports)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        thread::spawn(move || to_send.iter().try_for_each(|lines| stdin.write_all(&lines)));
        thread::spawn(move || {
            let lines = BufReader::new(stdout).split(b'\n');
            lines
                .map_while(|line| serde_json::from_slice(&line.ok()?).ok())
                .try_for_each(|it| received.send(it))
        });
        Ok(Self { child, events, reports })
    }

    fn send<'l>(&self, lines: impl Iterator<Item = &'l [u8]>) {
        // A guard that has died is noticed by the missing report.
        let _ = self.events.send(lines.flat_map(|line| [line, b"\n"]).collect::<Vec<_>>().concat());
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
