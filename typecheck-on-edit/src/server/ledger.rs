//! Looks over the disk, decides whose each change is, and orders the worker's jobs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use changes::Earlier;
use hook::Replacement;
use project::Project;

use super::claims::Claims;
use super::mail::Mail;
use super::worker::Job;
use crate::checker::{Listener, Outcome};
use crate::config::Config;
use crate::protocol::Call;
use crate::snapshot::Archive;
use crate::tree::Tree;

const RETRY_AFTER: Duration = Duration::from_secs(60);

pub struct Ledger {
    pub tree: Tree,
    pub claims: Claims,
    project: Project,
    config: Config,
    jobs: Sender<Job>,
    mail: Arc<Mail>,
    has_looked: bool,
    /// The files that this server has seen an agent change.
    watched: HashSet<PathBuf>,
    /// A look that failed has lost changes, so no later one can be trusted.
    failure: Option<(String, Instant)>,
}

impl Ledger {
    pub fn new(project: Project, config: Config, jobs: Sender<Job>, mail: Arc<Mail>) -> Result<Self> {
        let tree = Tree::new(project.clone(), config.clone(), Archive::new(Path::new("."))?);
        let (claims, watched) = Default::default();
        Ok(Self { tree, claims, project, config, jobs, mail, has_looked: false, watched, failure: None })
    }

    pub fn is_stuck(&self) -> bool {
        self.failure.as_ref().is_some_and(|(_, at)| at.elapsed() > RETRY_AFTER)
    }

    pub fn checked_targets(&self, call: &Call) -> Vec<PathBuf> {
        call.targets.paths.iter().filter(|file| self.config.checks(&self.project, file)).cloned().collect()
    }

    /// The channel closes once the checkers are ready for edits to these files.
    pub fn prepare(&self, files: Vec<PathBuf>) -> Receiver<()> {
        let (done, prepared) = mpsc::channel();
        self.order(Job::Prepare(files, done));
        prepared
    }

    pub fn look(&mut self) -> Result<()> {
        if let Some((cause, _)) = &self.failure {
            bail!("{cause}");
        }
        let changes = self
            .tree
            .scan()
            .inspect_err(|error| self.failure = Some((format!("{error:#}"), Instant::now())))?;
        // To the first look every file is new, and nobody's doing.
        if !std::mem::replace(&mut self.has_looked, true) {
            self.order(Job::Absorb(changes));
            return Ok(());
        }
        let mut by_owner = BTreeMap::<_, Vec<_>>::new();
        for change in changes {
            by_owner.entry(self.claims.owner(&change.path).cloned()).or_default().push(change);
        }
        // Changes without an owner sort first, and so become part of the baseline.
        for (owner, changes) in by_owner {
            let paths = changes.iter().map(|change| &change.path);
            let edited: BTreeSet<_> = paths
                .filter(|path| owner.is_some() && self.config.checks(&self.project, path))
                .cloned()
                .collect();
            self.watched.extend(edited.iter().cloned());
            match owner.filter(|_| !edited.is_empty()) {
                Some(agent) => {
                    self.mail.expect(&agent, edited);
                    self.order(Job::Judge(agent, changes));
                }
                None => self.order(Job::Absorb(changes)),
            }
        }
        Ok(())
    }

    /// Has the changes of a call that is over checked.
    pub fn settle(&mut self, call: &Call, edit: &[Replacement]) -> Result<()> {
        let (was_announced, is_first_look) = (self.claims.holds(call), !self.has_looked);
        self.claims.add(call.clone());
        let mut looked = self.look();
        if !was_announced && looked.is_ok() {
            looked = self.reconstruct(call, edit, is_first_look);
        }
        self.claims.remove(call);
        looked
    }

    /// For a call that began before this server did: works out what its files held, and has them checked.
    fn reconstruct(&mut self, call: &Call, edit: &[Replacement], is_first_look: bool) -> Result<()> {
        let mut outcome = Outcome::default();
        if call.targets.is_open && is_first_look {
            outcome.unchecked.insert("the checker was not running when this command began".into());
        }
        for file in self.checked_targets(call).iter().filter(|file| !self.watched.contains(*file)) {
            let earlier = Earlier::of(file, edit);
            outcome.is_doubtful |= !earlier.is_sure;
            if let Some(change) = self.tree.pretend_it_held(file, earlier.bytes.as_deref())? {
                self.order(Job::Absorb(vec![change]));
            } else {
                outcome
                    .unchecked
                    .insert(format!("{} was gone when the checker started", self.project.show(file)));
            }
        }
        self.mail.post_for(&call.agent).hear(outcome);
        self.look()
    }

    /// A worker that has crashed takes the server with it, so a failed send needs no answer.
    fn order(&self, job: Job) {
        let _ = self.jobs.send(job);
    }
}
