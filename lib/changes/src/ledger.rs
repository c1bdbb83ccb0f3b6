//! Applies changes one after another to a picture of the disk, so that a later step sees an earlier one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use project::{Project, paths};
use shell::Editor;

use crate::glob::Walk;
use crate::result::{Part, Recipe};
use crate::{Changes, FileChange, Kind};

pub struct Ledger<'p> {
    pub changes: Changes,
    pub walk: Walk<'p>,
    /// What the changes made next are put down to.
    pub command: Option<usize>,
    pub in_bulk: bool,
    pub is_rewrite: bool,
    positions: BTreeMap<PathBuf, usize>,
    /// Links that this call makes, and what they point to.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl<'p> Ledger<'p> {
    pub fn new(project: &'p Project) -> Self {
        let (positions, links) = (BTreeMap::new(), BTreeMap::new());
        Self {
            changes: Changes::default(),
            walk: Walk::new(project),
            command: None,
            in_bulk: false,
            is_rewrite: false,
            positions,
            links,
        }
    }

    /// Changes a file's content to `result` of what it holds.
    pub fn write(&mut self, named: &Path, result: impl FnOnce(Recipe) -> Recipe) {
        if let Some(change) = self.written(named) {
            change.recipe = result(std::mem::replace(&mut change.recipe, Recipe::Unknown));
        }
    }

    /// Like `write`, with a result that cannot be known.
    pub fn rewrite(&mut self, named: &Path, unchecked_by: Option<&Editor>) {
        let is_folder = self.is_folder(named);
        if let Some(change) = self.written(named) {
            (change.recipe, change.is_folder) = (Recipe::Unknown, is_folder);
            change.unchecked_edit = change.unchecked_edit.take().or(unchecked_by.cloned());
        }
    }

    /// A change that the host saw for itself.
    pub fn observed(&mut self, named: &Path) {
        if !self.positions.contains_key(&self.resolve(named)) {
            if named.exists() { self.rewrite(named, None) } else { self.remove(named) }
        }
    }

    pub fn remove(&mut self, named: &Path) {
        let path = self.resolve_parent(named);
        let is_folder = self.links.remove(&path).is_none() && !path.is_symlink() && self.is_folder(&path);
        let change = self.entry(named, path, Kind::Remove);
        (change.kind, change.recipe, change.source, change.is_folder) =
            (Kind::Remove, Recipe::Gone, None, is_folder);
    }

    /// A `Touch` or a `Format`, neither of which hides an earlier write.
    pub fn groom(&mut self, named: &Path, kind: Kind, makes_folder: bool) {
        let is_folder = self.is_folder(named);
        // `mkdir -p` of a folder that is there does nothing.
        if makes_folder && is_folder {
            return;
        }
        let change = self.entry(named, self.resolve(named), kind);
        change.is_folder = is_folder || makes_folder;
        if change.kind == Kind::Remove {
            (change.kind, change.recipe) = (Kind::Write, Recipe::text(""));
        }
        if kind == Kind::Format {
            change.recipe = Recipe::Unknown;
        }
    }

    /// A copy goes through a link at `to`; a rename replaces it.
    pub fn transfer(&mut self, from: &Path, to: &Path, is_rename: bool) {
        // What a program out of sight is about to make must be a folder if it lands on one.
        if self.is_folder(to) && !self.is_folder(from) && !from.exists() {
            if is_rename {
                self.remove(from);
            }
            return self.rewrite(to, None);
        }
        let (recipe, is_folder) = (self.content(from), self.is_folder(from));
        let source = self.positions.get(&self.resolve(from)).map(|at| &self.changes.files[*at]);
        let source = source.map_or_else(|| Some(self.resolve(from)), |changed| changed.source.clone());
        if is_rename {
            self.remove(from);
        }
        let path = if is_rename { self.resolve_parent(to) } else { self.resolve(to) };
        if !paths::is_stream(&path) {
            let change = self.entry(to, path, Kind::Write);
            (change.kind, change.source, change.is_folder) = (Kind::Write, source, is_folder);
            change.recipe = if is_folder { Recipe::Unknown } else { recipe };
        }
    }

    pub fn link(&mut self, source: Option<&Path>, at: &Path) {
        let path = self.resolve_parent(at);
        let source = source.map(|source| self.resolve(&path.with_file_name("").join(source)));
        self.links.extend(source.clone().map(|source| (path.clone(), source)));
        let change = self.entry(at, path, Kind::Write);
        (change.kind, change.recipe, change.source) = (Kind::Write, Recipe::Unknown, source);
    }

    /// What a file holds at this point of the call.
    pub fn content(&self, named: &Path) -> Recipe {
        let path = self.resolve(named);
        match self.positions.get(&path) {
            Some(at) => self.changes.files[*at].recipe.clone(),
            // Perhaps a program out of sight is about to make it.
            None if !path.is_file() => Recipe::Unknown,
            None => Recipe::Parts(vec![Part::Disk(path)]),
        }
    }

    pub fn is_folder(&self, named: &Path) -> bool {
        let path = self.resolve(named);
        let change = self.positions.get(&path).map(|at| &self.changes.files[*at]);
        change.map_or_else(|| path.is_dir(), |change| change.is_folder && change.kind != Kind::Remove)
    }

    pub fn resolve(&self, named: &Path) -> PathBuf {
        if self.links.is_empty() {
            return paths::resolve(named);
        }
        named.iter().fold(PathBuf::new(), |folder, name| {
            let path = paths::resolve(&folder.join(name));
            self.links.get(&path).cloned().unwrap_or(path)
        })
    }

    fn resolve_parent(&self, named: &Path) -> PathBuf {
        match (named.parent(), named.file_name()) {
            (Some(parent), Some(name)) if !self.links.is_empty() => self.resolve(parent).join(name),
            _ => paths::resolve_parent(named),
        }
    }

    fn written(&mut self, named: &Path) -> Option<&mut FileChange> {
        let path = Some(self.resolve(named)).filter(|path| !paths::is_stream(path))?;
        let change = self.entry(named, path, Kind::Write);
        (change.kind, change.source, change.is_folder) = (Kind::Write, None, false);
        Some(change)
    }

    fn entry(&mut self, named: &Path, path: PathBuf, kind: Kind) -> &mut FileChange {
        let files = &mut self.changes.files;
        let at = *self.positions.entry(path).or_insert_with_key(|path| {
            files.push(FileChange {
                path: path.clone(),
                named: paths::normalize(named),
                kind,
                is_folder: false,
                in_bulk: true,
                is_rewritten: true,
                source: None,
                unchecked_edit: None,
                commands: Vec::new(),
                recipe: Recipe::Parts(vec![Part::Disk(path.clone())]),
            });
            files.len() - 1
        });
        let change = &mut files[at];
        change.in_bulk &= self.in_bulk;
        change.is_rewritten &= self.is_rewrite;
        change.commands.extend(self.command.filter(|command| change.commands.last() != Some(command)));
        change
    }
}
