//! One module per agent host holds all that we know of it: its payloads, tools, replies and wiring.

pub mod claude;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use crate::{Event, Report, Stage, Trigger};

/// In the order of recognition. Others imitate Claude Code's payloads, so it comes last.
pub const ALL: &[&dyn Host] = &[&claude::Claude];
pub const DEFAULT: &dyn Host = &claude::Claude;

pub trait Host: Debug + Sync {
    fn facts(&self) -> &'static Facts;

    fn recognises(&self, payload: &Value) -> bool;

    /// `None` for an event that no guard could care about.
    fn event(&self, payload: &Value) -> Result<Option<Event>>;

    /// `payload` is null if it could not be parsed.
    fn reply(&self, stage: Stage, payload: &Value, report: &Report) -> Reply;

    /// The payload that the host would send, if it has such an event. Canaries travel this way.
    fn payload(&self, event: &Event) -> Option<Value>;

    /// What makes the host start `dispatcher` on `triggers`.
    fn wiring(&self, dispatcher: &Path, triggers: &[Trigger]) -> Vec<Wiring>;

    /// The stage whose event name stands in a payload that cannot be understood.
    fn stage_in(&self, payload: &[u8]) -> Option<Stage> {
        let position = |name| memchr::memmem::find(payload, format!("\"{name}\"").as_bytes());
        self.facts()
            .events
            .iter()
            .filter_map(|(name, stage)| Some((position(name)?, *stage)))
            .min()
            .map(|first| first.1)
    }
}

#[derive(Debug)]
pub struct Facts {
    /// As in `--host NAME`.
    pub name: &'static str,
    pub title: &'static str,
    pub events: &'static [(&'static str, Stage)],
    /// The tool that replaces text in a file and fails when it is not there.
    pub edit_tool: &'static str,
    pub rules_file: &'static str,
    pub skills_folder: &'static str,
    /// After a shell call, the event's `cwd` is where the command left the shell.
    pub cwd_follows_cd: bool,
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

/// One file that the installer writes. Its path is relative to the project.
#[derive(Debug, PartialEq)]
pub enum Wiring {
    /// Entries to add, by event, to the arrays in a JSON settings file's `hooks` object.
    JsonHooks { file: PathBuf, hooks: Map<String, Value> },
    /// Text to add to a file that others also write, as a marked block.
    Block { file: PathBuf, text: String },
    /// A file that is ours alone.
    Whole { file: PathBuf, text: String, executable: bool },
}

pub fn named(name: &str) -> Option<&'static dyn Host> {
    ALL.iter().copied().find(|host| host.facts().name == name)
}

pub fn recognise(payload: &Value) -> &'static dyn Host {
    ALL.iter().copied().find(|host| host.recognises(payload)).unwrap_or(DEFAULT)
}

/// The likeliest host and stage of a payload that is not JSON.
pub fn guess(payload: &[u8]) -> (&'static dyn Host, Option<Stage>) {
    let found = ALL.iter().rev().find_map(|host| Some((*host, Some(host.stage_in(payload)?))));
    found.unwrap_or((DEFAULT, None))
}

/// A string that the payload must have.
fn text(object: &Value, key: &str) -> Result<String> {
    optional_text(object, key).with_context(|| format!("the payload has no text in `{key}`"))
}

fn optional_text(object: &Value, key: &str) -> Option<String> {
    object[key].as_str().map(String::from)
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
