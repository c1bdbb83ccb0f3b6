//! One running server, with the texts that it has been shown.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::slice::Chunks;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, anyhow};

use super::locate::Install;
use super::session::{self, DiskEvent, Session};
use crate::diagnostic::Diagnostic;
use crate::snapshot::Snapshot;
use crate::{kind, lock};

/// Edited files stay open, since they are likely to be edited again, until there are this many.
const MOST_OPEN: usize = 40;
/// Requests sent at once. Their answers are all held in memory.
const AT_ONCE: usize = 16;
/// TypeScript 7's server checks on one core, where its command line uses four. So for each further this
/// much of source, one more server joins in while the check lasts.
const BYTES_FOR_A_HELPER: usize = 2 << 20;
const MOST_HELPERS: usize = 3;

pub type Text<'t> = (&'t Path, &'t Snapshot);
/// A file that did not exist is shown as empty.
pub type Shown<'s> = (&'s Path, Option<&'s Snapshot>);

pub struct Running {
    install: Install,
    root: PathBuf,
    session: Box<dyn Session>,
    /// The digest of the text that each file was last shown with.
    shown: HashMap<PathBuf, Option<u64>>,
}

impl Running {
    pub fn start(install: &Install, root: &Path) -> Result<Self> {
        let session = session::start(install, root)?;
        Ok(Self { install: install.clone(), root: root.into(), session, shown: HashMap::new() })
    }

    pub fn notify(&mut self, file: &Path, event: DiskEvent) -> Result<()> {
        self.session.notify(file, event)
    }

    /// Has the server take the file from the disk again.
    pub fn release(&mut self, file: &Path, event: DiskEvent) -> Result<()> {
        self.shown.remove(file);
        self.session.close(file)?;
        self.session.notify(file, event)
    }

    pub fn show(&mut self, files: &[Shown]) -> Result<()> {
        if self.shown.len() > MOST_OPEN {
            let kept: BTreeSet<_> = files.iter().map(|(file, _)| *file).collect();
            let stale: Vec<_> =
                self.shown.keys().filter(|file| !kept.contains(file.as_path())).cloned().collect();
            stale.iter().try_for_each(|file| self.release(file, DiskEvent::Changed))?;
        }
        for (file, text) in files.iter().filter(|(file, _)| kind::is_code(file)) {
            let digest = text.map(|text| text.digest);
            if self.shown.insert(file.into(), digest) != Some(digest) {
                self.session.show(file, &text.map(Snapshot::text).transpose()?.unwrap_or_default())?;
            }
        }
        Ok(())
    }

    pub fn errors(&mut self, files: &[Text], shown: &[Shown]) -> Result<Vec<Diagnostic>> {
        let queue = Mutex::new(files.chunks(AT_ONCE));
        let (install, root) = (self.install.clone(), self.root.clone());
        thread::scope(|scope| {
            // A helper that does not start has taken nothing from the queue.
            let help = || {
                Self::start(&install, &root)
                    .map_or(Ok(Vec::new()), |mut helper| helper.work_off(&queue, shown))
            };
            let helpers: Vec<_> = (0..self.helpers_for(files)).map(|_| scope.spawn(help)).collect();
            let mut errors = self.work_off(&queue, shown)?;
            for helper in helpers {
                errors.append(&mut helper.join().map_err(|_| anyhow!("a helper crashed"))??);
            }
            Ok(errors)
        })
    }

    fn helpers_for(&self, files: &[Text]) -> usize {
        let wanted = files.iter().map(|(_, text)| text.length).sum::<usize>() / BYTES_FOR_A_HELPER;
        if wanted == 0 || !matches!(self.install, Install::Native(_)) {
            return 0;
        }
        wanted.min(MOST_HELPERS).min(thread::available_parallelism().map_or(0, |cores| cores.get() - 1))
    }

    fn work_off(&mut self, queue: &Mutex<Chunks<Text>>, shown: &[Shown]) -> Result<Vec<Diagnostic>> {
        self.show(shown)?;
        let (mut errors, next) = (Vec::new(), || lock(queue).next());
        while let Some(files) = next() {
            errors.append(&mut self.session.errors(files)?);
        }
        Ok(errors)
    }
}
