//! Turns a request into jobs: looks over the disk, and decides whose each change is.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use changes::Earlier;
use hook::Replacement;
use project::Project;

use super::claims::Claims;
use super::mail::{Mail, Post};
use super::worker::{self, Job};
use crate::checker::{Checkers, Listener, Outcome};
use crate::config::Config;
use crate::lock;
use crate::protocol::{Call, Reply, Request};
use crate::snapshot::Archive;
use crate::tree::Tree;

/// Parsers recurse, and generated code nests deeply. Stack that is not used costs nothing.
const WORKER_STACK: usize = 256 << 20;
const RETRY_AFTER: Duration = Duration::from_secs(60);

pub struct Desk {
    ledger: Mutex<Ledger>,
    mail: Arc<Mail>,
    can_look_back: Arc<AtomicBool>,
    worker: JoinHandle<()>,
    deadline: Duration,
}

struct Ledger {
    project: Project,
    config: Config,
    tree: Tree,
    claims: Claims,
    jobs: Sender<Job>,
    /// The files that this server has seen an agent change. `None` until it has looked at all.
    watched: Option<HashSet<PathBuf>>,
    /// A look that failed has lost changes, so no later one can be trusted.
    failure: Option<(String, Instant)>,
}

impl Desk {
    pub fn open(project: Project, config: Config) -> Result<Self> {
        let (mail, can_look_back) = (Arc::<Mail>::default(), Arc::<AtomicBool>::default());
        let (jobs, queue) = mpsc::channel();
        let (checkers, shared) =
            (Checkers::new(project.clone(), config.clone()), (mail.clone(), can_look_back.clone()));
        let worker = thread::Builder::new()
            .stack_size(WORKER_STACK)
            .spawn(move || worker::run(checkers, &queue, &shared.0, &shared.1))?;
        let (tree, deadline) =
            (Tree::new(project.clone(), config.clone(), Archive::new(Path::new("."))?), config.deadline());
        let ledger = Mutex::new(Ledger {
            project,
            config,
            tree,
            claims: Claims::default(),
            jobs,
            watched: None,
            failure: None,
        });
        Ok(Self { ledger, mail, can_look_back, worker, deadline })
    }

    /// Whether a new server might do better.
    pub fn has_failed(&self) -> bool {
        let is_stuck = |ledger: MutexGuard<Ledger>| {
            ledger.failure.as_ref().is_some_and(|(_, at)| at.elapsed() > RETRY_AFTER)
        };
        self.worker.is_finished() || self.ledger.try_lock().is_ok_and(is_stuck)
    }

    pub fn handle(&self, request: Request) -> Result<Reply> {
        match request {
            Request::WarmUp { cwd } => {
                let mut ledger = lock(&self.ledger);
                ledger.look(&self.mail)?;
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
        ledger.look(&self.mail)?;
        let mut likely = call.targets.paths.clone();
        likely.retain(|file| ledger.config.checks(&ledger.project, file));
        let can_look_back = self.can_look_back.load(Ordering::Relaxed);
        if likely.is_empty() && !can_look_back {
            likely = ledger.tree.latest_under(&call.cwd);
        }
        // Only an edit that is sure to come is worth holding back for a baseline.
        let is_held = !can_look_back && !self.mail.is_busy() && !call.targets.paths.is_empty();
        let prepared = ledger.prepare(likely);
        if is_held {
            drop(ledger);
            let _ = prepared.recv_timeout(self.deadline);
            ledger = lock(&self.ledger);
            // This look dates the baseline as older than the edit.
            ledger.look(&self.mail)?;
        }
        ledger.claims.add(call);
        Ok(())
    }

    fn after(&self, call: &Call, edit: &[Replacement]) -> Result<Reply> {
        let (mut ledger, started) = (lock(&self.ledger), Instant::now());
        let (is_announced, is_first_look) = (ledger.claims.holds(call), ledger.watched.is_none());
        ledger.claims.add(call.clone());
        let mut looked = ledger.look(&self.mail);
        if !is_announced && looked.is_ok() {
            looked = ledger.reconstruct(call, edit, is_first_look, &self.mail);
        }
        ledger.claims.remove(call);
        drop(ledger);
        looked?;
        Ok(self.mail.collect(&call.agent, false, self.deadline.saturating_sub(started.elapsed())))
    }
}

impl Ledger {
    /// A worker that has crashed takes the server with it, so a failed send needs no answer.
    fn order(&self, job: Job) {
        let _ = self.jobs.send(job);
    }

    fn prepare(&self, files: Vec<PathBuf>) -> Receiver<()> {
        let (done, prepared) = mpsc::channel();
        self.order(Job::Prepare(files, done));
        prepared
    }

    fn look(&mut self, mail: &Mail) -> Result<()> {
        if let Some((cause, _)) = &self.failure {
            bail!("{cause}");
        }
        let changes = self
            .tree
            .scan()
            .inspect_err(|error| self.failure = Some((format!("{error:#}"), Instant::now())))?;
        let mut by_owner = BTreeMap::<_, Vec<_>>::new();
        for change in changes {
            let owner = self.watched.as_ref().and(self.claims.owner(&change.path));
            by_owner.entry(owner.cloned()).or_default().push(change);
        }
        // Changes without an owner sort first, and so become part of the baseline.
        for (owner, changes) in by_owner {
            let edited = changes
                .iter()
                .filter(|change| owner.is_some() && self.config.checks(&self.project, &change.path));
            let edited: BTreeSet<_> = edited.map(|change| change.path.clone()).collect();
            self.watched.get_or_insert_default().extend(edited.iter().cloned());
            match owner.filter(|_| !edited.is_empty()) {
                Some(agent) => {
                    mail.expect(&agent, edited);
                    self.order(Job::Judge(agent, changes));
                }
                None => self.order(Job::Absorb(changes)),
            }
        }
        self.watched.get_or_insert_default();
        Ok(())
    }

    /// For a call that began before this server did: works out what its files held, and has them checked.
    fn reconstruct(
        &mut self,
        call: &Call,
        edit: &[Replacement],
        is_first_look: bool,
        mail: &Mail,
    ) -> Result<()> {
        let mut outcome = Outcome::default();
        if call.targets.is_open && is_first_look {
            outcome.unchecked.insert("the checker was not running when this command began".into());
        }
        for file in &call.targets.paths {
            let is_watched = self.watched.as_ref().is_some_and(|watched| watched.contains(file));
            if is_watched || !self.config.checks(&self.project, file) {
                continue;
            }
            let earlier = Earlier::of(file, edit);
            outcome.is_doubtful |= !earlier.is_sure;
            match self.tree.pretend_it_held(file, earlier.bytes.as_deref())? {
                Some(change) => self.order(Job::Absorb(vec![change])),
                None => drop(
                    outcome
                        .unchecked
                        .insert(format!("{} was gone when the checker started", self.project.show(file))),
                ),
            }
        }
        Post(mail, &call.agent).hear(outcome);
        self.look(mail)
    }
}
