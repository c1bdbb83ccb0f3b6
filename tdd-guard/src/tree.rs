//! A checkout's files, as they will be once the call has run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use project::{Class, files, paths};

use crate::languages::{Language, is_test_folder, stem};

/// A home directory opened as a project is not searched to its end.
const MOST_ENTRIES: usize = 500_000;
/// Fewer files or folders than this are not worth a thread.
const LEAST_SHARE: usize = 128;
const MOST_THREADS: usize = 8;

/// Stands for text that only the call will show. It counts as code.
pub const NOT_KNOWN: &str = "(not known yet)";

pub struct Tree<'t> {
    pub root: &'t Path,
    /// The user's `tests` templates.
    pub templates: &'t [String],
    /// Files that the same call writes, with their text.
    pub pending: BTreeMap<PathBuf, String>,
}

/// A file of the tree. A search goes through all of them several times, so each is classed once.
pub struct Listed {
    pub path: PathBuf,
    pub language: Option<&'static Language>,
    pub is_test: bool,
}

impl Tree<'_> {
    /// The text of a file, unless it is missing, blank or all comment.
    pub fn code_in(&self, file: &Path, language: &Language) -> Option<String> {
        let text = match self.pending.get(file) {
            Some(text) => text.clone(),
            None => files::read_text(&self.root.join(file)).ok()??,
        };
        let has_code = language.code(&text).next().is_some();
        has_code.then_some(text)
    }

    /// What is in a folder, each with whether it is a folder.
    pub fn entries(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, bool)> {
        fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten().map(move |entry| {
            (folder.join(entry.file_name()), entry.file_type().is_ok_and(|kind| kind.is_dir()))
        })
    }

    /// Every file that may be a source or a test, less those in hidden folders and in nobody's work.
    pub fn files(&self) -> Vec<Listed> {
        let pending = self.pending.keys().map(|path| {
            let language = Language::of(path);
            Listed { path: path.clone(), language, is_test: language.is_some_and(|it| it.is_test(path)) }
        });
        let (mut files, mut level) = (Vec::from_iter(pending), vec![PathBuf::new()]);
        while !level.is_empty() && files.len() < MOST_ENTRIES {
            let listings = shared_out(&level, |folders| self.list(folders));
            level.clear();
            for (found, folders) in listings {
                files.extend(found);
                level.extend(folders);
            }
        }
        files
    }

    /// The files and the folders in `folders` that are worth a look.
    fn list(&self, folders: &[PathBuf]) -> (Vec<Listed>, Vec<PathBuf>) {
        let (mut files, mut below) = (Vec::new(), Vec::new());
        for folder in folders {
            let holds_tests = paths::names(folder).any(is_test_folder);
            for (path, is_folder) in self.entries(folder).take(MOST_ENTRIES.saturating_sub(files.len())) {
                if is_folder {
                    let is_hidden = paths::file_name(&path).starts_with('.');
                    below.extend((!is_hidden && Class::below_root(&path) == Class::Ordinary).then_some(path));
                    continue;
                }
                let language = Language::of(&path);
                if language.is_some() || !self.templates.is_empty() {
                    let is_test = language.is_some_and(|it| holds_tests || it.names_a_test(stem(&path)));
                    files.push(Listed { path, language, is_test });
                }
            }
        }
        (files, below)
    }
}

pub fn text_on_disk(path: &Path) -> String {
    files::read_text(path).ok().flatten().unwrap_or_else(|| NOT_KNOWN.into())
}

/// The results of `work` on parts of `items`, in order, with a thread for each part.
pub fn shared_out<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    if items.len() <= LEAST_SHARE {
        return vec![work(items)];
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let shares = items.chunks(items.len().div_ceil(threads).max(LEAST_SHARE));
    thread::scope(|scope| {
        let workers: Vec<_> = shares.map(|share| scope.spawn(|| work(share))).collect();
        workers.into_iter().flat_map(|worker| worker.join()).collect()
    })
}
