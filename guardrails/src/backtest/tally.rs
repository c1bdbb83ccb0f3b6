//! What the guards made of the history, counted.

use std::collections::{BTreeMap, HashSet};

use hook::{Event, Level, Moment, Tool, Trigger};
use jiff::Timestamp;
use serde::Serialize;

use crate::replay::Judgement;
use crate::screen;

const EXAMPLES: usize = 3;
const EXAMPLE_COLUMNS: usize = 400;

#[derive(Default, Serialize)]
pub struct Tally {
    /// How many of each host.
    pub transcripts: BTreeMap<&'static str, u64>,
    pub bytes: u64,
    /// The times of the first record and of the last.
    pub span: Option<(Timestamp, Timestamp)>,
    pub repeated_records: u64,
    pub damaged_lines: u64,
    /// Files that could not be opened or read to their end, each with the cause.
    pub unreadable: Vec<String>,
    pub guards: BTreeMap<String, OfGuard>,
    /// Guards that need the disk as it was, and so were not asked.
    pub not_judged: Vec<String>,
    #[serde(skip)]
    keys: HashSet<u64>,
}

#[derive(Default, Serialize)]
pub struct OfGuard {
    /// Calls, prompts and final messages. A call that is shown before and after counts once.
    pub seen: u64,
    pub fired: u64,
    pub findings: BTreeMap<String, OfCode>,
    /// By the guard's own reasons.
    pub left_alone: BTreeMap<String, u64>,
    /// By cause.
    pub failed: BTreeMap<String, u64>,
}

#[derive(Serialize)]
pub struct OfCode {
    pub level: Level,
    pub count: u64,
    /// Those with the lowest keys: a fair sample that does not depend on the order of the files.
    pub examples: Vec<Example>,
}

#[derive(Serialize)]
pub struct Example {
    pub call: String,
    pub message: String,
    #[serde(skip)]
    key: u64,
}

impl Tally {
    /// Whether this is the first copy of the record.
    pub fn is_new(&mut self, key: u64, time: Option<Timestamp>, event: &Event) -> bool {
        if !self.keys.insert(key) {
            self.repeated_records += u64::from(!matches!(event.moment, Moment::After(..)));
            return false;
        }
        if let Some(time) = time {
            self.span =
                Some(self.span.map_or((time, time), |(first, last)| (first.min(time), last.max(time))));
        }
        true
    }

    pub fn add(&mut self, key: u64, event: &Event, judged: &Judgement) {
        let Some(counts) = self.guards.get_mut(judged.guard.name()) else { return };
        let is_second_look = match &event.moment {
            Moment::After(call, _) => judged.guard.hears(Trigger::Before(call.tool.kind())),
            _ => false,
        };
        counts.seen += u64::from(!is_second_look);
        if let Some(cause) = judged.failure() {
            *counts.failed.entry(scrubbed(cause)).or_default() += 1;
            return;
        }
        let report = &judged.report;
        if let Some(reason) =
            report.exemptions.first().filter(|_| report.findings.is_empty() && !is_second_look)
        {
            *counts.left_alone.entry(reason.clone()).or_default() += 1;
        }
        for (level, finding) in &report.findings {
            counts.fired += 1;
            let empty = || OfCode { level: *level, count: 0, examples: Vec::new() };
            let code = counts.findings.entry(finding.code.clone()).or_insert_with(empty);
            (code.level, code.count) = (code.level.max(*level), code.count + 1);
            let place = code.examples.partition_point(|example| example.key < key);
            if place < EXAMPLES {
                let example =
                    Example { call: scrubbed(&subject(event)), message: scrubbed(&finding.message), key };
                code.examples.insert(place, example);
                code.examples.truncate(EXAMPLES);
            }
        }
    }
}

fn scrubbed(text: &str) -> String {
    screen::one_line(&scrub::text(text), EXAMPLE_COLUMNS)
}

/// Never a file's content or a tool's output.
fn subject(event: &Event) -> String {
    let show = |verb, path| format!("{verb} {}", event.project().show(&event.cwd.join(path)));
    match &event.moment {
        Moment::SessionStart => "session start".into(),
        Moment::Prompt(text) => text.clone(),
        Moment::Stop(stop) => stop.message.clone(),
        Moment::Before(call) | Moment::After(call, _) => match &call.tool {
            Tool::Shell { command, .. } => format!("$ {command}"),
            Tool::Write { path, .. } => show("write", path),
            Tool::Edit { path, .. } | Tool::Notebook { path, .. } => show("edit", path),
            Tool::Delete { path } => show("delete", path),
            Tool::Read { path: Some(path) } => show("read", path),
            Tool::Read { path: None } => "search".into(),
            Tool::Patch { text } => {
                let files = text.lines().filter(|line| line.starts_with("*** ") && line.contains(" File: "));
                files.map(|line| line.trim_start_matches("*** ")).collect::<Vec<_>>().join(", ")
            }
            Tool::AskUser => "a question to the user".into(),
            Tool::Mcp { server, name, .. } => format!("{server} {name}"),
            Tool::Other { name } => name.clone(),
        },
    }
}
