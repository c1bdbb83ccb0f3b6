//! The running servers of one language: which one a file belongs to, and starting them again.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::locate::{Install, Lack};
use super::running::{Running, Shown, Text};
use super::session::DiskEvent;
use crate::diagnostic::{self, Diagnostic, Errors, FileErrors};
use crate::kind::Language;
use crate::tree::Change;

pub struct Servers {
    language: Language,
    root: PathBuf,
    /// By folder.
    installs: HashMap<PathBuf, Result<Install, Lack>>,
    running: BTreeMap<Install, Running>,
    /// With the reason.
    broken: BTreeMap<Install, String>,
}

impl Servers {
    pub fn new(language: Language, root: &Path) -> Self {
        let (installs, running, broken) = Default::default();
        Self { language, root: root.into(), installs, running, broken }
    }

    pub fn any_runs(&self) -> bool {
        !self.running.is_empty()
    }

    /// Whether a checker was looked for, and only in vain.
    pub fn none_was_found(&self) -> bool {
        !self.installs.is_empty() && self.installs.values().all(Result::is_err)
    }

    pub fn stop_all(&mut self) {
        *self = Self::new(self.language, &self.root);
    }

    pub fn install_for(&mut self, file: &Path) -> Result<Install, Lack> {
        let folder = file.parent().unwrap_or(file);
        self.installs
            .entry(folder.into())
            .or_insert_with(|| Install::find(self.language, folder, &self.root))
            .clone()
    }

    /// A checker can be installed where no scan looks, such as on `PATH`.
    pub fn look_again_for_missing(&mut self) {
        self.installs.retain(|_, install| install.is_ok());
    }

    /// What the user should know about the checker for `file`.
    pub fn trouble_with(&mut self, file: &Path) -> Option<String> {
        match self.install_for(file) {
            Ok(install) => self.broken.get(&install).map(|cause| {
                format!("The {install} server will not run ({cause}), so its slower command line is used.")
            }),
            Err(Lack { fact, remedy }) => {
                Some(format!("{} edits are not checked: {fact}. {remedy}", self.language))
            }
        }
    }

    /// Whether the server runs now.
    pub fn start(&mut self, install: &Install) -> bool {
        if !self.running.contains_key(install) && !self.broken.contains_key(install) {
            match Running::start(install, &self.root) {
                Ok(running) => {
                    self.running.insert(install.clone(), running);
                }
                Err(error) => {
                    self.broken.insert(install.clone(), format!("{error:#}"));
                }
            }
        }
        self.running.contains_key(install)
    }

    /// A server that fails here is dropped. The one that replaces it reads the disk anew.
    pub fn notify(&mut self, file: &Path, event: DiskEvent) {
        self.running.retain(|_, running| running.notify(file, event).is_ok());
    }

    /// Has every server take a changed file from the disk.
    pub fn catch_up(&mut self, change: &Change) {
        let event = match (&change.before, &change.after) {
            (None, _) => DiskEvent::Created,
            (_, None) => DiskEvent::Deleted,
            _ => DiskEvent::Changed,
        };
        self.running.retain(|_, running| running.release(&change.path, event).is_ok());
    }

    /// The errors in `files`, less those that have no server.
    pub fn errors(&mut self, files: &[Text], shown: &[Shown]) -> Result<Errors> {
        let mut by_install = BTreeMap::<_, Vec<_>>::new();
        for &(file, text) in files {
            if let Ok(install) = self.install_for(file) {
                by_install.entry(install).or_default().push((file, text));
            }
        }
        // The others import these files too, and must not keep their old text.
        for (_, running) in self.running.iter_mut().filter(|(install, _)| !by_install.contains_key(install)) {
            let _ = running.show(shown);
        }
        let mut errors = Errors::new();
        for (install, files) in by_install {
            let Some(found) = self.ask(&install, &files, shown)? else { continue };
            let mut found = diagnostic::by_file(found.into_iter().filter(|error| !error.needs_plugin()));
            for (file, text) in files {
                let own = found.remove(file).unwrap_or_default();
                let text = if own.is_empty() { String::new() } else { text.text()? };
                errors.insert(file.into(), FileErrors::new(own, &text));
            }
        }
        Ok(errors)
    }

    /// A server that fails is started once more. If that one fails too, it is given up.
    fn ask(&mut self, install: &Install, files: &[Text], shown: &[Shown]) -> Result<Option<Vec<Diagnostic>>> {
        let mut failure = None;
        for _ in 0..2 {
            self.start(install);
            let Some(running) = self.running.get_mut(install) else { break };
            match running.errors(files, shown) {
                Ok(errors) => return Ok(Some(errors)),
                Err(error) => failure = Some(error),
            }
            self.running.remove(install);
        }
        let Some(error) = failure else { return Ok(None) };
        self.broken.insert(install.clone(), format!("{error:#}"));
        Err(error.context(format!("the {install} server failed")))
    }
}
