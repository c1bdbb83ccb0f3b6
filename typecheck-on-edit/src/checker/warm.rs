//! One language's servers, kept running.
//!
//! A server can be shown any text for a file, so a baseline that is missing can be had after the edit, by
//! showing it the old text. The baseline is therefore only a cache, filled when there is time.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use super::locate::{self, Install};
use super::running::Shown;
use super::servers::Servers;
use super::session::DiskEvent;
use super::{Checker, Listener, Outcome};
use crate::diagnostic::{self, Errors, FileErrors};
use crate::impact::{Affected, Distance, Edit, Graph};
use crate::kind::{self, Language};
use crate::snapshot::Snapshot;
use crate::tree::Change;

/// Past this many files, as on a switch of branch, starting afresh is quicker than catching up.
const MOST_ABSORBED: usize = 500;

pub struct Warm {
    language: Language,
    servers: Servers,
    files: BTreeMap<PathBuf, Snapshot>,
    /// The tsconfig files that turn on `checkJs`.
    check_javascript: BTreeSet<PathBuf>,
    graph: Option<Graph>,
    /// Each file's errors, and when the server gave them.
    baseline: HashMap<PathBuf, (FileErrors, SystemTime)>,
    /// The packages that the agent works in, whose baselines are worth having ahead.
    packages: BTreeSet<PathBuf>,
    ahead: Vec<PathBuf>,
}

impl Warm {
    pub fn new(language: Language, root: &Path) -> Self {
        let (files, check_javascript, baseline, packages, ahead) = Default::default();
        let servers = Servers::new(language, root);
        Self { language, servers, files, check_javascript, graph: None, baseline, packages, ahead }
    }

    pub fn is_running(&self) -> bool {
        self.servers.any_runs()
    }

    pub fn lacks_checker(&self) -> bool {
        self.servers.none_was_found()
    }

    /// Whether the file can have errors of its own.
    pub fn reads(&self, file: &Path) -> bool {
        let opts_in = || {
            self.files.get(file).is_some_and(|file| file.text().is_ok_and(|text| text.contains("@ts-check")))
        };
        Language::of(file) == Some(self.language)
            && kind::is_code(file)
            && (!kind::is_javascript(file) || !self.check_javascript.is_empty() || opts_in())
    }

    /// Starts the server for `file`. If that will not run, returns the checker to run as a command.
    pub fn prepare(&mut self, file: &Path) -> Option<Install> {
        let install = self.servers.install_for(file).ok()?;
        if !self.servers.start(&install) {
            return Some(install);
        }
        let package = match &install {
            Install::Ty(_, project) | Install::Pyright(_, project) => &project.root,
            _ => locate::tsconfig_folder(file)?,
        };
        if self.packages.insert(package.into()) {
            self.plan_ahead();
            self.ahead.push(file.into());
        }
        None
    }

    fn plan_ahead(&mut self) {
        let is_wanted = |file: &&PathBuf| self.packages.iter().any(|package| file.starts_with(package));
        // A check cannot be interrupted, and one file of type tests can hold up every edit for minutes.
        let is_quick = |file: &&PathBuf| !kind::is_declaration(file) && !kind::is_named_as_test(file);
        self.ahead = self.files.keys().filter(is_wanted).filter(is_quick).cloned().collect();
    }

    pub fn work_ahead(&mut self) -> bool {
        let Some(file) = self.ahead.pop() else { return false };
        let package = locate::tsconfig_folder(&file).filter(|_| self.language == Language::TypeScript);
        if self.baseline.contains_key(&file)
            || package.is_some_and(|package| !self.packages.contains(package))
        {
            return true;
        }
        let files = [file];
        match self.load_graph().and_then(|()| self.errors(&files, &[])) {
            Ok(errors) => self.remember(errors),
            // The next edit starts the server again, and tells if that fails.
            Err(_) => {
                self.ahead.clear();
                self.servers.stop_all();
            }
        }
        true
    }

    fn load_graph(&mut self) -> Result<()> {
        if self.graph.is_none() {
            let mut graph = Graph::default();
            for (path, snapshot) in &self.files {
                graph.add(path, &snapshot.text()?);
            }
            self.graph = Some(graph);
        }
        Ok(())
    }

    fn start_afresh(&mut self) {
        self.servers.stop_all();
        self.baseline.clear();
        self.graph = None;
    }

    /// This language's share of `changes`, after dealing with those that need more than a check.
    fn sift(&mut self, changes: &[Change]) -> Vec<Change> {
        let mut sources = Vec::new();
        for change in changes {
            let is_own = Language::of(&change.path) == Some(self.language);
            if change.is_touch() {
                // A server may have read it in between.
                if is_own {
                    self.servers.notify(&change.path, DiskEvent::Changed);
                }
            } else if change.is_setup && kind::set_up_by(&change.path) == Some(self.language) {
                let text =
                    change.after.as_ref().and_then(|snapshot| snapshot.text().ok()).unwrap_or_default();
                if text.split_whitespace().collect::<String>().contains("\"checkJs\":true") {
                    self.check_javascript.insert(change.path.clone());
                } else {
                    self.check_javascript.remove(&change.path);
                }
                self.start_afresh();
            } else if is_own && change.is_oversized {
                self.files.remove(&change.path);
                self.start_afresh();
            } else if is_own && !change.is_setup {
                sources.push(Change { before: self.files.get(&change.path).cloned(), ..change.clone() });
            }
        }
        sources
    }

    /// Brings the files and the graph up to date, and returns the files whose errors may differ now.
    fn apply(&mut self, changes: &[Change]) -> Result<Affected> {
        for Change { path, after, .. } in changes {
            match after {
                Some(snapshot) => self.files.insert(path.clone(), snapshot.clone()),
                None => self.files.remove(path),
            };
        }
        let Some(graph) = &mut self.graph else { return Ok(Affected::new()) };
        let text = |snapshot: &Option<Snapshot>| snapshot.as_ref().map(Snapshot::text).transpose();
        let edits = changes.iter().map(|change| {
            Ok(Edit { path: &change.path, before: text(&change.before)?, after: text(&change.after)? })
        });
        Ok(graph.apply(edits)?)
    }

    fn remember(&mut self, errors: Errors) {
        let now = SystemTime::now();
        self.baseline.extend(errors.into_iter().map(|(path, errors)| (path, (errors, now))));
    }

    /// The errors in those of `files` that exist, with each of `shown` as given rather than as it is.
    fn errors(&mut self, files: &[PathBuf], shown: &[Shown]) -> Result<Errors> {
        let text = |file: &Path| match shown.iter().find(|(path, _)| *path == file) {
            Some((_, snapshot)) => *snapshot,
            None => self.files.get(file),
        };
        let readable = files.iter().filter(|file| self.reads(file));
        let files: Vec<_> = readable.filter_map(|file| Some((file.as_path(), text(file)?))).collect();
        self.servers.errors(&files, shown)
    }

    /// The errors that `files` had before the changes.
    fn errors_before(&mut self, files: &[PathBuf], changes: &[Change]) -> Result<Errors> {
        // What a server said after the disk changed may be about either text.
        let since = changes.iter().map(|change| change.since).min();
        let (mut errors, mut missing) = (Errors::new(), Vec::new());
        for file in files {
            let is_new =
                changes.iter().any(|change| change.path == *file && text_before(change, changes).is_none());
            match self.baseline.remove(file).filter(|(_, given)| Some(*given) <= since) {
                Some((known, _)) => {
                    errors.insert(file.clone(), known);
                }
                None if !is_new && self.reads(file) => missing.push(file.clone()),
                None => {}
            }
        }
        if missing.is_empty() {
            return Ok(errors);
        }
        let shown: Vec<_> =
            changes.iter().map(|change| (change.path.as_path(), text_before(change, changes))).collect();
        let mut recalled = self.errors(&missing, &shown)?;
        // No text brings a file back for an import to find, so such errors are the deletion's.
        for gone in changes.iter().filter(|change| change.after.is_none()) {
            let is_moved =
                |file: &Path| changes.iter().any(|change| change.path == file && change.before.is_none());
            for (file, found) in &mut recalled {
                let is_about_it = |message: &str| {
                    is_moved(file) || message.contains(kind::stem(&kind::module_path(&gone.path)))
                };
                found.errors.retain(|error| !(error.is_missing_import() && is_about_it(&error.message)));
            }
        }
        errors.append(&mut recalled);
        Ok(errors)
    }

    fn check(&mut self, files: &[PathBuf], changes: &[Change], listener: &mut dyn Listener) -> Result<()> {
        let before = self.errors_before(files, changes)?;
        for gone in changes.iter().filter(|change| change.after.is_none()) {
            self.servers.catch_up(gone);
        }
        let shown = changes.iter().filter(|change| change.after.is_some());
        let shown: Vec<_> = shown.map(|change| (change.path.as_path(), change.after.as_ref())).collect();
        let now = self.errors(files, &shown)?;
        for file in files {
            listener.settle(file, now.get(file).map_or(&[], |file| &file.errors));
        }
        listener.hear(Outcome { errors: diagnostic::introduced(&before, &now), ..Outcome::default() });
        self.remember(now);
        Ok(())
    }

    fn check_all(&mut self, changes: &[Change], listener: &mut dyn Listener) -> Result<()> {
        let loaded = self.load_graph();
        let affected = self.apply(changes)?;
        loaded?;
        for created in changes.iter().filter(|change| change.before.is_none()) {
            self.servers.notify(&created.path, DiskEvent::Created);
        }
        for data in changes.iter().filter(|change| !kind::is_code(&change.path)) {
            self.servers.catch_up(data);
        }
        // The nearest files go first, so that a deadline finds at least them checked. But a deletion cannot
        // be taken back for a second round.
        if changes.iter().any(|change| change.after.is_none()) {
            return self.check(&affected.into_keys().collect::<Vec<_>>(), changes, listener);
        }
        for round in [Distance::Edited, Distance::Near, Distance::Far] {
            let files = affected.iter().filter(|(_, distance)| **distance == round);
            self.check(&files.map(|(file, _)| file.clone()).collect::<Vec<_>>(), changes, listener)?;
        }
        Ok(())
    }
}

/// A file that was moved here had its errors already.
fn text_before<'c>(change: &'c Change, all: &'c [Change]) -> Option<&'c Snapshot> {
    let digest = change.after.as_ref().map(|text| text.digest);
    let mut gone = all.iter().filter(|other| other.after.is_none()).filter_map(|other| other.before.as_ref());
    change.before.as_ref().or_else(|| gone.find(|text| Some(text.digest) == digest))
}

impl Checker for Warm {
    fn absorb(&mut self, changes: &[Change]) {
        let sources = self.sift(changes);
        if sources.len() > MOST_ABSORBED {
            self.start_afresh();
        }
        sources.iter().for_each(|change| self.servers.catch_up(change));
        match self.apply(&sources) {
            Ok(affected) => self.baseline.retain(|file, _| !affected.contains_key(file)),
            Err(_) => self.start_afresh(),
        }
        if !sources.is_empty() || self.graph.is_none() {
            self.plan_ahead();
        }
    }

    fn judge(&mut self, changes: &[Change], listener: &mut dyn Listener) {
        let sources = self.sift(changes);
        self.servers.look_again_for_missing();
        let was_reset = self.graph.is_none();
        let mut outcome = Outcome::default();
        if let Err(error) = self.check_all(&sources, listener) {
            outcome.unchecked.insert(format!("{error:#}"));
            sources.iter().for_each(|change| self.servers.catch_up(change));
            self.baseline.clear();
            self.graph = None;
        }
        for change in &sources {
            if self.reads(&change.path) && change.after.is_some() {
                outcome.notices.extend(self.servers.trouble_with(&change.path));
            }
        }
        listener.hear(outcome);
        if was_reset {
            self.plan_ahead();
        }
    }
}
