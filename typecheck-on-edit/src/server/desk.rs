//! Answers a request: has the disk looked over, and waits for what the caller has to wait for.

use std::sync::mpsc;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use hook::Replacement;
use project::Project;

use super::ledger::Ledger;
use super::mail::Mail;
use super::worker;
use crate::checker::{Checkers, Readiness};
use crate::config::Config;
use crate::lock;
use crate::protocol::{Call, Reply, Request};

/// Parsers recurse, and generated code nests deeply. Stack that is not used costs nothing.
const WORKER_STACK: usize = 256 << 20;

pub struct Desk {
    ledger: Mutex<Ledger>,
    mail: Arc<Mail>,
    /// As of the worker's last job.
    readiness: Arc<Mutex<Readiness>>,
    worker: JoinHandle<()>,
    deadline: Duration,
}

impl Desk {
    pub fn open(project: Project, config: Config) -> Result<Self> {
        let (mail, readiness) = (Arc::<Mail>::default(), Arc::new(Mutex::new(Readiness::Unprepared)));
        let (jobs, queue) = mpsc::channel();
        let worker = thread::Builder::new().stack_size(WORKER_STACK).spawn({
            let checkers = Checkers::new(project.clone(), config.clone());
            let (mail, readiness) = (mail.clone(), readiness.clone());
            move || worker::run(checkers, &queue, &mail, &readiness)
        })?;
        let deadline = config.deadline();
        let ledger = Mutex::new(Ledger::new(project, config, jobs, mail.clone())?);
        Ok(Self { ledger, mail, readiness, worker, deadline })
    }

    /// Whether a new server might do better.
    pub fn has_failed(&self) -> bool {
        self.worker.is_finished() || self.ledger.try_lock().is_ok_and(|ledger| ledger.is_stuck())
    }

    pub fn handle(&self, request: Request) -> Result<Reply> {
        match request {
            Request::WarmUp { cwd } => {
                let mut ledger = lock(&self.ledger);
                ledger.look()?;
                ledger.prepare(ledger.tree.latest_under(&cwd));
            }
            Request::Before(call) => self.before(call)?,
            Request::After(call, edit) => return self.after(&call, &edit),
            Request::Collect { agent, is_stopping, wait } => {
                return Ok(self.mail.collect(&agent, is_stopping, wait));
            }
            Request::Quit => {}
        }
        Ok(Reply::default())
    }

    fn before(&self, call: Call) -> Result<()> {
        let mut ledger = lock(&self.ledger);
        ledger.claims.make_way_for(&call);
        ledger.look()?;
        let readiness = *lock(&self.readiness);
        let mut likely = ledger.checked_targets(&call);
        if likely.is_empty() && readiness != Readiness::CanLookBack {
            likely = ledger.tree.latest_under(&call.cwd);
        }
        // Only an edit that is sure to come is worth holding back for a baseline.
        let is_held =
            readiness == Readiness::Unprepared && !self.mail.is_busy() && !call.targets.paths.is_empty();
        let prepared = (is_held || !likely.is_empty()).then(|| ledger.prepare(likely));
        if let Some(prepared) = prepared.filter(|_| is_held) {
            drop(ledger);
            let _ = prepared.recv_timeout(self.deadline);
            ledger = lock(&self.ledger);
            // This look dates the baseline as older than the edit.
            ledger.look()?;
        }
        ledger.claims.add(call);
        Ok(())
    }

    fn after(&self, call: &Call, edit: &[Replacement]) -> Result<Reply> {
        let started = Instant::now();
        lock(&self.ledger).settle(call, edit)?;
        Ok(self.mail.collect(&call.agent, false, self.deadline.saturating_sub(started.elapsed())))
    }
}
