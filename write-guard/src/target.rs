//! One thing that a call changes, known or not.

use std::path::Path;

use changes::{Changes, FileChange, Kind, Unresolved};
use project::Project;

#[derive(Clone, Copy)]
pub enum Target<'c> {
    Known(&'c FileChange),
    Unknown(&'c Unresolved),
}

pub fn all(changes: &Changes) -> impl Iterator<Item = Target<'_>> {
    changes.files.iter().map(Target::Known).chain(changes.unresolved.iter().map(Target::Unknown))
}

impl<'c> Target<'c> {
    /// The path itself or, failing that, the folder that it is sure to be in.
    pub fn place(self) -> Option<&'c Path> {
        match self {
            Self::Known(change) => Some(&change.path),
            Self::Unknown(change) => change.within.as_deref(),
        }
    }

    pub fn show(self, project: &Project) -> String {
        match self {
            Self::Known(change) => project.show(&change.path),
            Self::Unknown(change) => project.show(Path::new(change.target.literal().as_ref())),
        }
    }
}

/// For a folder that is deleted, moved or copied: the folder on the disk that lists the files concerned.
pub fn listing(change: &FileChange) -> Option<&Path> {
    match change.kind {
        _ if !change.is_folder => None,
        Kind::Remove => Some(&change.path),
        Kind::Write => change.source.as_deref(),
        Kind::Format | Kind::Touch => None,
    }
}
