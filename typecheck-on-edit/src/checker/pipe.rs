//! A child process that sends JSON messages, each under a `Content-Length` header.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

/// A server answers its first request before it has loaded anything.
pub const LONGEST_START: Duration = Duration::from_secs(30);
pub const LONGEST_ANSWER: Duration = Duration::from_secs(180);

pub struct Pipe {
    child: Child,
    inbox: Receiver<Value>,
    stderr: File,
}

impl Pipe {
    pub fn start(command: &mut Command) -> Result<Self> {
        let stderr = tempfile::tempfile_in(".")?;
        let started =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone()?).spawn();
        let mut child = started.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let mut stdout = BufReader::new(child.stdout.take().context("its output is not piped")?);
        let (sender, inbox) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut stdout)).try_for_each(|message| sender.send(message))
        });
        Ok(Self { child, inbox, stderr })
    }

    pub fn send(&mut self, text: &str) -> Result<()> {
        let stdin = self.child.stdin.as_mut().context("its input is not piped")?;
        stdin.write_all(text.as_bytes()).map_err(|_| self.last_words())
    }

    pub fn receive(&mut self, limit: Duration) -> Result<Value> {
        self.inbox.recv_timeout(limit).map_err(|error| match error {
            RecvTimeoutError::Timeout => anyhow!("it gave no answer in {} s", limit.as_secs()),
            RecvTimeoutError::Disconnected => self.last_words(),
        })
    }

    /// A message that has come unasked.
    pub fn waiting(&mut self) -> Option<Value> {
        self.inbox.try_recv().ok()
    }

    fn last_words(&mut self) -> anyhow::Error {
        let mut printed = String::new();
        let _ = self.stderr.rewind().and_then(|()| self.stderr.read_to_string(&mut printed));
        anyhow!(
            "it ended: {:.200}",
            printed.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("no reason given")
        )
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read(stream: &mut impl BufRead) -> Option<Value> {
    let mut length = None;
    for line in stream.by_ref().lines() {
        let line = line.ok()?;
        match line.strip_prefix("Content-Length:") {
            Some(value) => length = value.trim().parse().ok(),
            None if line.is_empty() && length.is_some() => break,
            None => {}
        }
    }
    let mut body = Vec::new();
    stream.take(length?).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
