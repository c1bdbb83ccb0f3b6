//! Turns what any transcript tells of prompts, calls, results and replies into events.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use hook::hosts::Host;
use hook::{Agent, Call, Event, Moment, Outcome, Tool, Trigger};
use jiff::Timestamp;

pub struct Record {
    /// The same for every copy of the record, in any file.
    pub key: u64,
    pub time: Option<Timestamp>,
    pub event: Event,
}

pub struct Transcript<'t> {
    pub host: &'static dyn Host,
    pub path: &'t Path,
    /// Set while the lines are a subagent's.
    pub agent: Agent,
    wanted: &'t [Trigger],
    time: Option<Timestamp>,
    root: Option<PathBuf>,
    cwd: PathBuf,
    /// Calls whose results are wanted and still to come, with their keys and own folders.
    running: HashMap<String, (u64, Call, Option<PathBuf>)>,
    /// It is the final message unless the agent goes on.
    latest_reply: Option<Record>,
    keys: HashSet<u64>,
    records: Vec<Record>,
}

impl<'t> Transcript<'t> {
    pub fn new(host: &'static dyn Host, path: &'t Path, wanted: &'t [Trigger]) -> Self {
        Self {
            host,
            path,
            agent: Agent::default(),
            wanted,
            time: None,
            root: None,
            cwd: "/project".into(),
            running: HashMap::new(),
            latest_reply: None,
            keys: HashSet::new(),
            records: Vec::new(),
        }
    }

    pub fn set_time(&mut self, time: Option<&str>) {
        self.time = time.and_then(|time| time.parse().ok()).or(self.time);
    }

    /// The first folder is also the project's.
    pub fn set_cwd(&mut self, cwd: &Path) {
        if cwd.has_root() {
            cwd.clone_into(&mut self.cwd);
            self.root.get_or_insert_with(|| cwd.into());
        }
    }

    pub fn prompt(&mut self, id: &str, text: String) {
        self.end_turn();
        self.add(self.record(key((id, &text)), Moment::Prompt(text)));
    }

    pub fn reply(&mut self, id: &str, text: &str) {
        if self.wants(Trigger::Stop) && self.agent.id.is_none() && !text.trim().is_empty() {
            self.latest_reply = Some(self.record(key((id, text)), Moment::stop(text)));
        }
    }

    pub fn end_turn(&mut self) {
        if let Some(stop) = self.latest_reply.take() {
            self.add(stop);
        }
    }

    /// No stop follows a turn that the user or an error broke off.
    pub fn interrupt(&mut self) {
        self.latest_reply = None;
    }

    /// `input` is the call as recorded: not every provider's ids are unique. `folder` is the call's own.
    pub fn call(&mut self, id: &str, input: &str, tool: Tool, folder: Option<&Path>) {
        if self.agent.id.is_none() {
            self.latest_reply = None;
        }
        let (key, kind) = (key((id, input)), tool.kind());
        let (call, folder) = (Call { id: Some(id.into()), tool }, folder.map(|folder| self.cwd.join(folder)));
        if self.wants(Trigger::After(kind)) {
            self.running.insert(id.into(), (key, call.clone(), folder.clone()));
        }
        if self.wants(Trigger::Before(kind)) {
            self.add_in(folder, key, Moment::Before(call));
        }
    }

    /// The call with this id, if its result is wanted.
    pub fn running(&self, id: &str) -> Option<&Tool> {
        self.running.get(id).map(|(_, call, _)| &call.tool)
    }

    /// Without an outcome the call never ran, so no hook followed it.
    pub fn result(&mut self, id: &str, outcome: Option<Outcome>) {
        if let Some(((of_call, call, folder), outcome)) = self.running.remove(id).zip(outcome) {
            self.add_in(folder, key(of_call), Moment::After(call, outcome));
        }
    }

    pub fn wants(&self, trigger: Trigger) -> bool {
        self.wanted.contains(&trigger)
    }

    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    fn record(&self, key: u64, moment: Moment) -> Record {
        // Each file is a session of its own, so that no verdict depends on the order of the files.
        let event = Event::new(self.host, &self.path.to_string_lossy(), self.cwd.clone(), moment);
        Record {
            key,
            time: self.time,
            event: Event { agent: self.agent.clone(), root: self.root.clone(), ..event },
        }
    }

    fn add_in(&mut self, folder: Option<PathBuf>, key: u64, moment: Moment) {
        let mut record = self.record(key, moment);
        record.event.cwd = folder.unwrap_or(record.event.cwd);
        self.add(record);
    }

    fn add(&mut self, record: Record) {
        if self.wants(Trigger::of(&record.event.moment)) && self.keys.insert(record.key) {
            self.records.push(record);
        }
    }
}

fn key(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}
