//! Holds one target against `deny`, `allow` and the project's edge.

use std::path::{Path, PathBuf};

use changes::{FileChange, Kind, Unresolved};
use project::{Class, Globs, Project, files};

use crate::config::Config;
use crate::outside::Place;
use crate::target::{Target, listing};

pub enum Objection<'c> {
    Denied { path: PathBuf, glob: &'c str },
    NotAllowed { path: PathBuf, allow: &'c Globs },
    CannotTell,
    Outside(Place),
}

impl Config {
    pub fn objection(&self, target: Target, project: &Project) -> Option<Objection<'_>> {
        let by_deny = match target {
            _ if self.deny.is_empty() => None,
            Target::Known(change) => denied(&self.deny, change, project),
            Target::Unknown(change) => maybe_denied(&self.deny, change, project),
        };
        if matches!(by_deny, Some(Objection::Denied { .. })) {
            return by_deny;
        }
        let place = target.place();
        let is_inside = |path: &Path| project.relative(path).is_some();
        if place.is_some_and(|path| {
            (self.allow.is_none() && is_inside(path)) || project.class(path) == Class::Scratch
        }) {
            return by_deny;
        }
        let by_allow = self.allow.as_ref().and_then(|allow| match target {
            Target::Known(change) => not_allowed(allow, change, project),
            Target::Unknown(change) => {
                (!is_surely_allowed(allow, change, project)).then_some(Objection::CannotTell)
            }
        });
        let by_edge = || {
            let path = place.filter(|path| !is_inside(path) && !self.opens(path, project))?;
            let is_folder = !matches!(target, Target::Known(change) if !change.is_folder);
            Some(Objection::Outside(Place { path: path.into(), is_folder }))
        };
        by_allow.or(by_deny).or_else(by_edge)
    }

    /// `*.md` allows that name anywhere, but only a glob that names a place outside opens that place.
    pub fn opens(&self, path: &Path, project: &Project) -> bool {
        let absolute = self.allow.iter().flat_map(Globs::iter).filter(|glob| glob.starts_with(['/', '~']));
        let opened = Globs::of(&absolute.collect::<Vec<_>>());
        opened.matches(project, path) || opened.reach_into(project, path)
    }
}

fn denied<'c>(deny: &'c Globs, change: &FileChange, project: &Project) -> Option<Objection<'c>> {
    let refusal = |path: PathBuf| Some(Objection::Denied { glob: deny.find(project, &path)?, path });
    refusal(change.path.clone()).or_else(|| match listing(change) {
        Some(like) => refusal(deny.file_in(project, &change.path, like)?),
        // `git restore .` changes some of the files in a folder.
        None if change.is_folder && change.kind == Kind::Write => {
            deny.file_in(project, &change.path, &change.path).map(|_| Objection::CannotTell)
        }
        None => None,
    })
}

fn maybe_denied<'c>(deny: &'c Globs, change: &Unresolved, project: &Project) -> Option<Objection<'c>> {
    let within = change.within.as_ref().filter(|folder| deny.reach_into(project, folder))?;
    if let Some(glob) = deny.find_for_all_in(project, within) {
        return Some(Objection::Denied { path: within.clone(), glob });
    }
    let is_denied = |file: &PathBuf| deny.matches(project, file);
    let may_be = match change.candidates(project) {
        Some(candidates) => candidates.iter().any(is_denied),
        None => change.target.is_pattern(),
    };
    may_be.then_some(Objection::CannotTell)
}

fn not_allowed<'c>(allow: &'c Globs, change: &FileChange, project: &Project) -> Option<Objection<'c>> {
    let refusal = |path| Some(Objection::NotAllowed { path, allow });
    let path = &change.path;
    if !change.is_folder {
        return if allow.matches(project, path) { None } else { refusal(path.clone()) };
    }
    let is_covered = |folder: &Path| allow.find_for_all_in(project, folder).is_some();
    match (listing(change), change.kind) {
        _ if is_covered(path) => None,
        // Making `.venv` is part of installing packages, the rest of which is out of sight anyway.
        (_, Kind::Touch) if project.relative(path).is_some() && project.class(path) == Class::Vendored => {
            None
        }
        _ if !allow.reach_into(project, path) => refusal(path.clone()),
        (Some(like), _) => refusal(files::first_in(path, like, &|folder| !is_covered(folder), &|file| {
            !allow.matches(project, file)
        })?),
        // A folder made on the way to an allowed file, or a formatter run over the project.
        (None, Kind::Touch | Kind::Format) if project.relative(path).is_some() || !path.exists() => None,
        (None, _) => Some(Objection::CannotTell),
    }
}

/// Only a pattern can be: a variable may hold `..`.
fn is_surely_allowed(allow: &Globs, change: &Unresolved, project: &Project) -> bool {
    let is_covered = || change.within.as_ref().is_some_and(|it| allow.find_for_all_in(project, it).is_some());
    change.target.is_pattern()
        && !change.target.text().contains("..")
        && match change.candidates(project).filter(|files| !files.is_empty()) {
            Some(files) => files.iter().all(|file| allow.matches(project, file)),
            None => is_covered(),
        }
}
