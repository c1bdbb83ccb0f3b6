//! Collects the files that would really be lost, until there are enough to ask about.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use project::paths;

use super::disposable::{is_disposable, is_generated_if_ignored};
use super::earlier::{Preparation, is_moved_away};
use super::status::{self, Entry, Work};
use super::throwaway::{MOST_FILES, Throwaways};
use crate::line::Step;

/// A few tenths of a second of walking. Past it, the answer is "cannot tell".
const MOST_ENTRIES: usize = 100_000;

pub struct Tally<'a> {
    step: Step<'a>,
    /// Whether the command would reach this file, for those that pick files by name.
    reaches: &'a dyn Fn(&Path) -> bool,
    throwaways: Throwaways,
    files: Vec<PathBuf>,
    /// A loss that is no list of files.
    other: Option<String>,
    entries_left: usize,
}

impl<'a> Tally<'a> {
    pub fn new(step: Step<'a>, reaches: &'a dyn Fn(&Path) -> bool) -> Self {
        let throwaways = Throwaways::recall(step.context);
        Self { step, reaches, throwaways, files: Vec::new(), other: None, entries_left: MOST_ENTRIES }
    }

    /// Counts what deleting these paths takes, with one call to git for each repository.
    pub fn delete(&mut self, targets: &[PathBuf]) -> Result<()> {
        let mut by_repository: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
        for target in targets {
            match paths::work_tree_top(target) {
                Some(top) if target.starts_with(top.join(".git")) => {
                    if ["objects", "refs", "logs"]
                        .iter()
                        .any(|part| top.join(".git").join(part).starts_with(target))
                    {
                        self.history(top)?;
                    }
                }
                Some(top) if top != target => by_repository.entry(top).or_default().push(target),
                _ => self.walk(target, &[])?,
            }
        }
        by_repository.into_iter().try_for_each(|(top, targets)| self.delete_in(top, &targets))
    }

    /// Counts the `wanted` kinds among what git listed.
    pub fn discard(&mut self, entries: &[Entry], wanted: Work) -> Result<()> {
        // An untracked folder may hold ignored files, which git lists too, to be judged as such.
        let ignored: Vec<_> =
            entries.iter().filter(|it| it.work.ignored).map(|it| it.path.as_path()).collect();
        for Entry { path, work } in entries.iter().filter(|entry| entry.work.overlaps(wanted)) {
            if work.overlaps(Work::TRACKED) && !path.is_dir() {
                self.count(path);
            } else if !(work.ignored && is_generated_if_ignored(path)) {
                self.walk(path, &ignored)?;
            }
        }
        Ok(())
    }

    /// The loss in words, if there is one.
    pub fn finish(self) -> Option<String> {
        let project = &self.step.context.project;
        let names = || self.files.iter().map(|file| project.show(file));
        match self.files.len() {
            _ if self.other.is_some() => self.other,
            0 => self.step.spared("nothing that git cannot give back"),
            _ if self.throwaways.are_all(&self.files) => self.step.spared("the agent's own throwaway"),
            1..=MOST_FILES => Some(format!("work that git cannot give back, in {}", hook::list_of(names()))),
            _ => Some(format!(
                "work that git cannot give back, in over {MOST_FILES} files such as {}",
                hook::list_of(names().take(2))
            )),
        }
    }

    fn delete_in(&mut self, top: &Path, targets: &[&Path]) -> Result<()> {
        let preparation = Preparation::of(self.step, top);
        if preparation.unstashed {
            self.other = Some(super::UNSTASHED.into());
        }
        let wanted = Work::ON_DISK.less(preparation.saved);
        let pathspecs: Vec<_> = targets.iter().map(|target| status::literal(target)).collect();
        let mut entries = Vec::new();
        for entry in status::entries(top, &pathspecs, wanted)? {
            // For a target inside an ignored or untracked folder, git names that folder.
            let inside =
                targets.iter().filter(|target| target.starts_with(&entry.path) && **target != entry.path);
            let inside: Vec<_> =
                inside.map(|target| Entry { path: target.into(), work: entry.work }).collect();
            if inside.is_empty() {
                entries.push(entry);
            } else if !(entry.work.ignored && is_generated_if_ignored(&entry.path)) {
                entries.extend(inside);
            }
        }
        self.discard(&entries, wanted)
    }

    /// Counts everything at or below a path that no enclosing repository can give back.
    fn walk(&mut self, start: &Path, skipped: &[&Path]) -> Result<()> {
        let project = &self.step.context.project;
        let mut pending = vec![start.to_path_buf()];
        while let Some(path) =
            pending.pop().filter(|_| self.files.len() <= MOST_FILES && self.other.is_none())
        {
            let Ok(kind) = path.symlink_metadata().map(|it| it.file_type()) else { continue };
            if path != start && skipped.contains(&path.as_path()) {
                continue;
            }
            if kind.is_file() && (self.reaches)(&path) && !is_disposable(project, &path) {
                self.count(&path);
            } else if kind.is_dir() && (project.root().starts_with(&path) || !is_disposable(project, &path)) {
                if path.join(".git").exists() {
                    self.history(&path)?;
                    self.delete_in(&path, &[&path])?;
                } else {
                    pending.extend(self.list(&path));
                }
            }
        }
        Ok(())
    }

    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        let entries =
            fs::read_dir(folder).map(|it| it.flatten().take(self.entries_left).map(|it| it.path()).collect());
        let mut entries: Vec<PathBuf> = entries.unwrap_or_else(|_| {
            self.other = Some(format!(
                "whatever is in {}, which cannot be read",
                self.step.context.project.show(folder)
            ));
            Vec::new()
        });
        self.entries_left -= entries.len();
        if self.entries_left == 0 {
            self.other = Some("whatever it finds among too many files to check".into());
        }
        entries.sort_unstable_by(|a, b| b.cmp(a));
        entries
    }

    fn count(&mut self, file: &Path) {
        if self.files.len() <= MOST_FILES && (self.reaches)(file) && !is_moved_away(self.step, file) {
            self.files.push(file.into());
        }
    }

    /// A worktree's or a submodule's `.git` is only a pointer to history that is kept elsewhere.
    fn history(&mut self, top: &Path) -> Result<()> {
        let (project, private) = (&self.step.context.project, top.join(".git"));
        if !private.is_dir() || !(self.reaches)(&private.join("HEAD")) || self.throwaways.holds(&private) {
            return Ok(());
        }
        if project.main_root().starts_with(top) {
            self.other = Some("this project's repository, with its branches, stashes and history".into());
        } else if status::has_unpushed_history(top)? {
            self.other = Some(format!("commits in {} that no remote has", paths::file_name(top)));
        }
        Ok(())
    }
}
