//! One module per agent host holds all that we know of it: its payloads, tools, replies and wiring.
//!
//! No reply works in every host, and most hosts ignore a wrong one without a word. So each module
//! follows what its host was seen to do, or else its documentation; `docs/hosts.md` says which.

mod facts;
mod fields;
mod plugin;
mod tools;
mod transcript;
mod wiring;

pub mod amp;
pub mod claude;
pub mod cline;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod gemini;
pub mod opencode;
pub mod vibe;
pub mod warp;
pub mod windsurf;

use std::fmt::Debug;
use std::path::Path;

use anyhow::Result;
use memchr::memmem;
use serde_json::Value;

use crate::{Event, Level, Problem, Report, Stage, Tool};
pub use facts::{Abilities, Facts};
pub use wiring::{Scope, Setup, Wiring};

macro_rules! each_host {
    () => {
        &[
            &claude::Claude,
            &codex::Codex,
            &gemini::Gemini,
            &copilot::Copilot,
            &vibe::Vibe,
            &cline::Cline,
            &opencode::OpenCode,
            &cursor::Cursor,
            &windsurf::Windsurf,
            &amp::Amp,
            &warp::Warp,
        ]
    };
}

/// Others imitate Claude Code's payloads, so recognition starts at the end of this list.
pub const ALL: &[&dyn Host] = each_host!();
const INSTALLABLE: &[&dyn Installable] = each_host!();
pub const DEFAULT: &dyn Host = &claude::Claude;

/// What answering a call takes.
pub trait Host: Debug + Sync {
    fn facts(&self) -> &'static Facts;

    fn recognises(&self, payload: &Value) -> bool;

    /// `None` for an event that no guard could care about.
    fn event(&self, payload: &Value) -> Result<Option<Event>>;

    /// A tool call as payloads and transcripts record it.
    fn tool(&self, name: &str, input: &Value) -> Result<Tool> {
        tools::parse(self.facts().tools, name, input)
    }

    /// Whether a call that is handed to the user will surely wait for their answer.
    fn can_ask(&self, _payload: &Value) -> bool {
        self.facts().can.ask
    }

    /// Puts a report that [`Facts::adapt`] has fitted to this host into the host's own form.
    /// `payload` is null if it could not be parsed.
    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply;

    fn reply(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let mut report = self.facts().adapt(stage, report.clone());
        for (level, finding) in &mut report.findings {
            if *level == Level::Ask && !self.can_ask(payload) {
                *level = Level::Deny;
                finding.message +=
                    " The host cannot ask here, so the call was refused: hand it to the user to run.";
            }
        }
        if report.is_silent() { Reply::default() } else { self.render(stage, payload, &report) }
    }

    /// The stage whose event name stands in a payload that cannot be understood.
    fn stage_in(&self, payload: &[u8]) -> Option<Stage> {
        let events = self.facts().events.iter();
        events
            .filter_map(|(name, stage)| Some((find_quoted(payload, name)?, *stage)))
            .min()
            .map(|first| first.1)
    }
}

/// What installing and proving the wiring takes. It is apart from [`Host`], so that no guard links it.
pub trait Installable: Host {
    /// The payload that the host would send, if it has such an event. Canaries travel this way.
    fn payload(&self, event: &Event) -> Option<Value>;

    /// The files that make the host start the dispatcher.
    fn wiring(&self, setup: &Setup) -> Vec<Wiring>;

    /// The program and arguments that the host runs for that wiring.
    fn command(&self, setup: &Setup, stage: Stage) -> Vec<String> {
        wiring::in_shell(setup.line(self, stage))
    }

    /// What makes the host skip the wiring of the project at `root` without a word. Only the user may mend
    /// it.
    fn trust_problems(&self, _root: &Path, _scope: Scope) -> Vec<Problem> {
        Vec::new()
    }
}

impl dyn Host + '_ {
    pub fn is_default(&self) -> bool {
        self.facts().name == DEFAULT.facts().name
    }

    pub fn installable(&self) -> &'static dyn Installable {
        let is_this = |host: &&dyn Installable| host.facts().name == self.facts().name;
        INSTALLABLE.iter().copied().find(is_this).expect("both lists hold each host")
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: u8,
}

impl From<Value> for Reply {
    fn from(json: Value) -> Self {
        Self { stdout: format!("{json}\n"), ..Self::default() }
    }
}

pub fn named(name: &str) -> Option<&'static dyn Host> {
    ALL.iter().copied().find(|host| host.facts().name == name)
}

pub fn recognise(payload: &Value) -> &'static dyn Host {
    ALL.iter().copied().rfind(|host| host.recognises(payload)).unwrap_or(DEFAULT)
}

/// The likeliest host and stage of a payload that is not JSON.
pub fn guess(payload: &[u8]) -> (&'static dyn Host, Option<Stage>) {
    let marked = ALL.iter().rev().filter(|host| find_quoted(payload, host.facts().mark).is_some());
    let found = marked.copied().find_map(|host| Some((host, Some(host.stage_in(payload)?))));
    found.unwrap_or_else(|| (DEFAULT, DEFAULT.stage_in(payload)))
}

fn find_quoted(payload: &[u8], word: &str) -> Option<usize> {
    memmem::find(payload, format!("\"{word}\"").as_bytes())
}

pub(crate) mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Host;

    pub fn serialize<S: Serializer>(host: &&'static dyn Host, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(host.facts().name)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<&'static dyn Host, D::Error> {
        let name = String::deserialize(input)?;
        super::named(&name).ok_or_else(|| de::Error::custom(format!("unknown host `{name}`")))
    }
}
