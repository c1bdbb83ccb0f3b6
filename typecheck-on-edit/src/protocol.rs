//! What a hook call and the server say to each other: one JSON value each way, over a socket that lies in a
//! folder private to the user.

use std::collections::BTreeSet;
use std::env;
use std::io::{BufRead, BufReader, Write};
#[cfg(unix)]
pub use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use hook::{Event, Replacement};
use project::{State, Store};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
#[cfg(windows)]
pub use uds_windows::{UnixListener, UnixStream};

use crate::checker::Outcome;
use crate::config::Config;

/// A socket's path has about 100 bytes, so both sides enter its folder and use this bare name.
pub const SOCKET: &str = "socket";

/// A file in the folder of the server for a checkout.
pub fn server_file(root: &Path, name: &str) -> Result<Store> {
    let checkout = project::digest(root.as_os_str().as_encoded_bytes());
    Ok(State::locate()?.shared(&format!("{}/{checkout:016x}/{name}", crate::NAME)))
}

/// Differs when a server has to be replaced: after an upgrade, or with another configuration.
pub fn edition(config: &Config) -> Result<u64> {
    let program = env::current_exe()?.metadata()?;
    Ok(project::digest(&serde_json::to_vec(&(program.len(), program.modified()?, config))?))
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Agent {
    pub session: String,
    pub id: Option<String>,
}

impl Agent {
    pub fn of(event: &Event) -> Self {
        Self { session: event.session.clone(), id: event.agent.id.clone() }
    }
}

/// What a tool call may write.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Targets {
    /// Files, or folders with all that is in them.
    pub paths: Vec<PathBuf>,
    /// It runs a program, which may write anything.
    pub is_open: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Call {
    pub agent: Agent,
    pub key: String,
    pub cwd: PathBuf,
    pub targets: Targets,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    WarmUp {
        cwd: PathBuf,
    },
    Before(Call),
    /// With the edit that was made, for a server that did not see the file before.
    After(Call, Vec<Replacement>),
    /// Results that missed their deadline. A main agent that stops gets its subagents' too.
    Collect {
        agent: Agent,
        is_stopping: bool,
        wait: Duration,
    },
    Quit,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    /// Its process id.
    pub server: u32,
    pub outcome: Outcome,
    /// The edited files whose check is still running, unless the agent knows that already.
    pub waiting_for: BTreeSet<PathBuf>,
    /// Some agent of the session has results to come.
    pub has_more: bool,
}

impl Reply {
    pub fn unchecked(reason: String) -> Self {
        Self { outcome: Outcome { unchecked: [reason].into(), ..Outcome::default() }, ..Self::default() }
    }
}

pub fn send(mut stream: &UnixStream, message: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(stream.write_all(&line)?)
}

pub fn receive<T: DeserializeOwned>(stream: &UnixStream) -> Result<T> {
    let mut line = Vec::new();
    BufReader::new(stream).read_until(b'\n', &mut line).context("the server gave no answer in time")?;
    serde_json::from_slice(&line).context("the server ended without an answer")
}
