//! Finds the binaries to install: beside the running `guardrails`, else on `PATH`.

use std::env;
use std::path::{Path, PathBuf};

use hook::Description;
use project::{files, paths};

use crate::installation::describe;
use crate::manifest;

/// Every program of ours holds this text. Another package's `tdd-guard` does not, and so is never started.
const MARK: &[u8] = project::config::FILE_NAME.as_bytes();

pub struct Source {
    pub path: PathBuf,
    pub description: Description,
}

/// The folder of the running program.
pub fn own_folder() -> Option<PathBuf> {
    Some(paths::resolve(&env::current_exe().ok()?).parent()?.into())
}

pub fn find(name: &str) -> Option<PathBuf> {
    search(name).map(|source| source.path)
}

pub fn search(name: &str) -> Option<Source> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders =
        own_folder().into_iter().chain(env::split_paths(&path).filter(|folder| folder.is_absolute()));
    folders.find_map(|folder| in_folder(&folder, name))
}

/// The guard called `name`, if the file of that name in `folder` is one.
pub fn in_folder(folder: &Path, name: &str) -> Option<Source> {
    let path = manifest::binary(folder, name);
    let description = is_ours(&path).then(|| describe(&path))?.ok()?;
    (description.name() == name).then_some(Source { path, description })
}

pub fn is_ours(program: &Path) -> bool {
    files::read(program).ok().flatten().is_some_and(|bytes| memchr::memmem::find(&bytes, MARK).is_some())
}
