//! The type checkers: finding them, talking to them, and telling their new errors from their old.

mod batch;
mod invocation;
mod locate;
mod lsp;
mod output;
mod pipe;
mod pyright;
mod running;
mod servers;
mod session;
mod tsserver;
mod warm;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use project::Project;
use serde::{Deserialize, Serialize};

use self::batch::Batch;
pub use self::invocation::Invocation;
pub use self::locate::{Install, is_project_of, site_packages, tsconfig_folder};
use self::warm::Warm;
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::kind::{self, Language};
use crate::tree::{self, Change};

/// What a check has to tell.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub edited: BTreeSet<PathBuf>,
    pub errors: Vec<Diagnostic>,
    /// Some of `errors` may be older than the change: there was no sound baseline.
    pub is_doubtful: bool,
    /// Why something was not checked.
    pub unchecked: BTreeSet<String>,
    /// What the user has to set up.
    pub notices: BTreeSet<String>,
}

impl Outcome {
    pub fn merge(&mut self, other: Self) {
        self.edited.extend(other.edited);
        self.errors.extend(other.errors);
        self.is_doubtful |= other.is_doubtful;
        self.unchecked.extend(other.unchecked);
        self.notices.extend(other.notices);
    }
}

/// Where results go as they come in.
pub trait Listener {
    fn hear(&mut self, outcome: Outcome);
    /// These are now all the errors in `file`, so others that are still to be told have been mended.
    fn settle(&mut self, file: &Path, errors: &[Diagnostic]);
}

trait Checker {
    /// Takes in changes that nobody is to be told about.
    fn absorb(&mut self, changes: &[Change]);
    /// Takes in changes, and tells the errors that they introduced.
    fn judge(&mut self, changes: &[Change], listener: &mut dyn Listener);
}

/// Whether an edit has to wait for its baseline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readiness {
    /// It does: a command checks it, or will if a server turns out not to run.
    Unprepared,
    /// None was found, so there is nothing to wait for.
    NoChecker,
    /// A server runs, which can give the baseline afterwards.
    CanLookBack,
}

/// All of a project's checkers.
pub struct Checkers {
    project: Project,
    config: Config,
    servers: [Warm; 2],
    commands: BTreeMap<Invocation, Batch>,
}

impl Checkers {
    pub fn new(project: Project, config: Config) -> Self {
        let servers =
            [Language::TypeScript, Language::Python].map(|language| Warm::new(language, project.root()));
        Self { project, config, servers, commands: BTreeMap::new() }
    }

    pub fn readiness(&self) -> Readiness {
        if self.config.has_commands() || !self.commands.is_empty() {
            Readiness::Unprepared
        } else if self.servers.iter().any(Warm::is_running) {
            Readiness::CanLookBack
        } else if self.servers.iter().any(Warm::lacks_checker) {
            Readiness::NoChecker
        } else {
            Readiness::Unprepared
        }
    }

    /// Gets ready for edits to these files.
    pub fn prepare(&mut self, files: &[PathBuf]) {
        for file in files {
            if let Some(invocation) = self.command_for(file) {
                self.batch(invocation).prepare();
            }
        }
    }

    /// Does a little that a later check would have to do. False when nothing is left.
    pub fn work_ahead(&mut self) -> bool {
        self.servers.iter_mut().any(Warm::work_ahead)
    }

    pub fn absorb(&mut self, changes: &[Change]) {
        self.servers.iter_mut().for_each(|server| server.absorb(changes));
        self.commands.values_mut().for_each(|batch| batch.absorb(changes));
    }

    pub fn judge(&mut self, changes: &[Change], listener: &mut dyn Listener) {
        let mut outcome = Outcome::default();
        for change in changes {
            if change.is_touch() || !self.config.checks(&self.project, &change.path) {
                continue;
            }
            if change.is_oversized {
                let (file, most) = (self.project.show(&change.path), tree::MOST_BYTES >> 20);
                outcome.unchecked.insert(format!("{file} is over {most} MB"));
            } else {
                outcome.edited.insert(change.path.clone());
            }
        }
        let edited = outcome.edited.clone();
        listener.hear(outcome);
        for server in &mut self.servers {
            let is_its_own =
                |file: &PathBuf| server.reads(file) && !self.config.has_command_for(&self.project, file);
            if edited.iter().any(is_its_own) {
                server.judge(changes, listener);
            } else {
                server.absorb(changes);
            }
        }
        // Only now is it known which servers will not run.
        let due: BTreeSet<_> = edited.iter().filter_map(|file| self.command_for(file)).collect();
        for (_, batch) in self.commands.iter_mut().filter(|(invocation, _)| !due.contains(invocation)) {
            batch.absorb(changes);
        }
        for invocation in due {
            self.batch(invocation).judge(changes, listener);
        }
    }

    /// The command that checks `file`, unless a server does, which is then started.
    fn command_for(&mut self, file: &Path) -> Option<Invocation> {
        Invocation::configured(&self.config, &self.project, file).or_else(|| {
            let server = self.servers.iter_mut().find(|server| kind::is_code(file) && server.reads(file))?;
            server.prepare(file).map(|install| Invocation::in_place_of(&install, file))
        })
    }

    fn batch(&mut self, invocation: Invocation) -> &mut Batch {
        self.commands.entry(invocation.clone()).or_insert_with(|| Batch::new(invocation))
    }
}
