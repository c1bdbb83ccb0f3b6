//! Sends a guard's canaries through a host's registered command.
//!
//! The command starts in the real project, as it would for the host. The canary is judged in a
//! throwaway one, so it neither depends on the user's files and settings nor leaves a trace.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use hook::hosts::Host;
use hook::{Canary, Event, Problem, Stage, payload};
use project::child;

use super::REINSTALL;
use super::report::Check;
use crate::guard::Guard;
use crate::scratch::Scratch;
use crate::screen;

/// As long as the hosts are told to wait.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Trial<'r> {
    pub host: &'static dyn Host,
    pub commands: &'r BTreeMap<Stage, Vec<String>>,
    /// The real project.
    pub root: &'r Path,
    pub scratch: &'r Scratch,
}

impl Trial<'_> {
    pub fn of(&self, guard: &Guard) -> Result<Check> {
        let (mut fired, mut silent) = (false, false);
        for canary in &guard.description.canaries {
            let Some(reply) = self.play(guard, canary)? else { continue };
            let said = reply.find(&format!("[{}/", guard.name())).map(|start| &reply[start..]);
            let complaint = match (&canary.expects, said) {
                (Some(code), _) if reply.contains(&format!("[{code}]")) => None,
                (Some(code), _) if reply.trim().is_empty() => {
                    Some(format!("a canary for {code} got no answer."))
                }
                (Some(code), _) => {
                    Some(format!("a canary for {code} got this instead: {}", excerpt(said.unwrap_or(&reply))))
                }
                (None, Some(said)) => Some(format!("a harmless canary got this: {}", excerpt(said))),
                (None, None) => None,
            };
            if let Some(complaint) = complaint {
                return Ok(Problem::fatal(complaint, REINSTALL).into());
            }
            *(if canary.expects.is_some() { &mut fired } else { &mut silent }) = true;
        }
        Ok(match (fired, silent) {
            (true, true) => Check::ok("fires, and stays silent"),
            (true, false) => Check::ok("fires"),
            (false, _) => Check::note("is not proved: this host has no call that its canaries fire on"),
        })
    }

    /// All that was answered to the canary's last moment. `None` if the host has no such moment.
    fn play(&self, guard: &Guard, canary: &Canary) -> Result<Option<String>> {
        let root =
            self.scratch.project(canary.files.iter().map(|(path, text)| (path.as_str(), text.as_str())))?;
        if !canary.prepare.is_empty() {
            let mut prepare = Command::new(&guard.path);
            // If this fails, so does the canary.
            let _ = child::run(
                self.scratch.confine(&mut prepare).args(&canary.prepare).current_dir(&root),
                PATIENCE,
            );
        }
        let session = format!("canary-{:x}", project::digest(root.as_os_str().as_encoded_bytes()));
        let mut heard: Option<String> = None;
        for (number, moment) in self.host.facts().rehearsal(&canary.moments).into_iter().enumerate() {
            let is_last = number + 1 >= canary.moments.len();
            let command = self.commands.get(&moment.stage());
            let event = Event::new(self.host, &session, root.clone(), moment);
            let Some((command, payload)) = command.zip(event.payload()) else { continue };
            let reply = self.send(command, canary, &root, payload.to_string());
            if is_last {
                heard.get_or_insert_default().push_str(&reply);
            }
        }
        Ok(heard)
    }

    fn send(&self, words: &[String], canary: &Canary, canary_root: &Path, payload: String) -> String {
        let mut command = Command::new(words.first().map_or("", String::as_str));
        command.args(words.iter().skip(1)).current_dir(self.root).env(payload::CANARY_ROOT, canary_root);
        command
            .env_remove("CLAUDE_PROJECT_DIR")
            .envs(self.host.facts().project_variable.map(|name| (name, self.root)));
        command.envs(canary.env.clone());
        let started = child::start(self.scratch.confine(&mut command), Arc::new(payload.into_bytes()));
        match started.and_then(|running| running.finish(Instant::now() + PATIENCE)) {
            Ok(ran) => String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned(),
            Err(error) => format!("the command could not be run: {error}"),
        }
    }
}

fn excerpt(reply: &str) -> String {
    screen::one_line(reply, 240)
}
