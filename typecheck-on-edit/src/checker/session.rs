//! A running language server, whatever protocol it speaks.

use std::path::Path;

use anyhow::Result;

use super::locate::Install;
use super::lsp::Lsp;
use super::tsserver::Tsserver;
use crate::diagnostic::Diagnostic;
use crate::snapshot::Snapshot;

/// The numbers are the Language Server Protocol's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiskEvent {
    Created = 1,
    Changed = 2,
    Deleted = 3,
}

pub trait Session: Send {
    fn notify(&mut self, file: &Path, event: DiskEvent) -> Result<()>;
    /// Has the server read `text` for `file`, whatever is on disk, until the file is closed.
    fn show(&mut self, file: &Path, text: &str) -> Result<()>;
    fn is_open(&self, file: &Path) -> bool;
    fn close(&mut self, file: &Path) -> Result<()>;
    /// The errors in these files. One that the project's configuration leaves out has none.
    fn errors(&mut self, files: &[(&Path, &Snapshot)]) -> Result<Vec<Diagnostic>>;
}

pub fn start(install: &Install, root: &Path) -> Result<Box<dyn Session>> {
    Ok(match install {
        Install::Tsserver(package) => Box::new(Tsserver::start(package, root)?),
        Install::Native(program) => Box::new(Lsp::typescript(program, root)?),
        Install::Ty(program, project) => Box::new(Lsp::ty(program, project)?),
        Install::Pyright(package, project) => Box::new(Lsp::pyright(package, project)?),
    })
}
