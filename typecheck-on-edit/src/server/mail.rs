//! Results, from when a check is ordered until its agent picks them up.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::checker::{Listener, Outcome};
use crate::diagnostic::Diagnostic;
use crate::lock;
use crate::protocol::{Agent, Reply};

#[derive(Default)]
pub struct Mail {
    boxes: Mutex<BTreeMap<Agent, Mailbox>>,
    finished: Condvar,
}

#[derive(Default)]
struct Mailbox {
    outcome: Outcome,
    checks: usize,
    waiting_for: BTreeSet<PathBuf>,
    /// The agent has not yet heard that one of its changes is being checked.
    has_news: bool,
    /// The checker has missed a deadline and is still at it, so waiting again would be in vain.
    is_behind: bool,
}

impl Mail {
    pub fn expect(&self, agent: &Agent, edited: BTreeSet<PathBuf>) {
        let mut boxes = lock(&self.boxes);
        let mailbox = boxes.entry(agent.clone()).or_default();
        mailbox.checks += 1;
        mailbox.has_news = true;
        mailbox.waiting_for.extend(edited);
    }

    pub fn post_for<'p>(&'p self, agent: &'p Agent) -> Post<'p> {
        Post { mail: self, agent }
    }

    pub fn finish(&self, agent: &Agent, checks: usize) {
        if let Some(mailbox) = lock(&self.boxes).get_mut(agent) {
            mailbox.checks -= checks;
            mailbox.is_behind &= mailbox.checks > 0;
        }
        self.finished.notify_all();
    }

    pub fn is_busy(&self) -> bool {
        lock(&self.boxes).values().any(|mailbox| mailbox.checks > 0)
    }

    /// Waits for the agent's checks, at most for `wait`, and takes what they have found.
    pub fn collect(&self, agent: &Agent, is_stopping: bool, wait: Duration) -> Reply {
        let with_subagents = is_stopping && agent.id.is_none();
        let is_due = |owner: &Agent| owner == agent || with_subagents && owner.session == agent.session;
        let is_checking = |boxes: &mut BTreeMap<Agent, Mailbox>| {
            boxes.iter().any(|(owner, mailbox)| {
                is_due(owner) && mailbox.checks > 0 && (is_stopping || !mailbox.is_behind)
            })
        };
        let waited = self.finished.wait_timeout_while(lock(&self.boxes), wait, is_checking);
        let (mut boxes, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let mut reply = Reply { server: std::process::id(), ..Reply::default() };
        for (_, mailbox) in boxes.iter_mut().filter(|(owner, _)| is_due(owner)) {
            reply.outcome.merge(std::mem::take(&mut mailbox.outcome));
            reply.outcome.edited.extend(mailbox.waiting_for.iter().cloned());
            mailbox.is_behind = mailbox.checks > 0 && (mailbox.is_behind || !wait.is_zero());
            if (std::mem::take(&mut mailbox.has_news) || is_stopping) && mailbox.checks > 0 {
                reply.waiting_for.extend(mailbox.waiting_for.iter().cloned());
            }
        }
        boxes.retain(|owner, mailbox| !is_due(owner) || mailbox.checks > 0);
        reply.has_more = boxes.keys().any(|owner| owner.session == agent.session);
        reply
    }
}

/// Posts one agent's results.
pub struct Post<'p> {
    mail: &'p Mail,
    agent: &'p Agent,
}

impl Listener for Post<'_> {
    fn hear(&mut self, outcome: Outcome) {
        lock(&self.mail.boxes).entry(self.agent.clone()).or_default().outcome.merge(outcome);
    }

    fn settle(&mut self, file: &Path, errors: &[Diagnostic]) {
        for mailbox in lock(&self.mail.boxes).values_mut() {
            mailbox.outcome.errors.retain_mut(|untold| {
                if untold.file != file {
                    return true;
                }
                let same = errors.iter().filter(|error| error.identity() == untold.identity());
                let nearest = same.min_by_key(|error| {
                    (error.line.abs_diff(untold.line), error.column.abs_diff(untold.column))
                });
                nearest.inspect(|error| untold.clone_from(error)).is_some()
            });
        }
    }
}
