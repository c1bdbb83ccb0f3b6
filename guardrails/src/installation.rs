//! The guards that are installed in one place, and the hosts that are wired to them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hook::hosts::{self, Host, Scope, Setup, Wiring};
use hook::{Event, Registration, Stage, Trigger};
use project::{Project, files, paths};

use crate::manifest::{self, Manifest};

/// Below a project or the home directory, for every host.
pub const FOLDER: &str = ".claude/hooks";
pub const DISPATCHER: &str = "guardrails-hook";

#[derive(Debug, Clone)]
pub struct Installation {
    /// The project, or the home directory.
    pub root: PathBuf,
    pub folder: PathBuf,
    pub manifest: Manifest,
}

impl Installation {
    pub fn new(root: &Path, manifest: Manifest) -> Self {
        Self { root: root.into(), folder: root.join(FOLDER), manifest }
    }

    pub fn at(root: &Path) -> Result<Option<Self>> {
        let folder = root.join(FOLDER);
        let found = folder.join(manifest::FILE_NAME).exists().then(|| Manifest::read(&folder));
        Ok(found.transpose()?.map(|manifest| Self::new(root, manifest)))
    }

    /// The project's own, else its main checkout's, else the user's.
    pub fn serving(project: &Project) -> Result<Option<Self>> {
        let found = places(project).filter_map(|root| Self::at(root).transpose());
        let mut found = found.collect::<Result<Vec<_>>>()?;
        // A worktree of a shared install has the manifest, but the binaries are in the main checkout.
        found.sort_by_key(|installation| !installation.dispatcher().exists());
        Ok(found.into_iter().next())
    }

    pub fn hosts(&self) -> Vec<&'static dyn Host> {
        self.manifest.hosts.iter().filter_map(|name| hosts::named(name)).collect()
    }

    pub fn guards(&self) -> impl Iterator<Item = &str> {
        self.manifest.guards.iter().map(|guard| guard.name.as_str())
    }

    pub fn has_guard(&self, name: &str) -> bool {
        self.guards().any(|guard| guard == name)
    }

    pub fn has_host(&self, host: &dyn Host) -> bool {
        self.manifest.hosts.iter().any(|name| name == host.facts().name)
    }

    /// The Claude Code plugin brings its own wiring, so it lists no host.
    pub fn is_plugin(&self) -> bool {
        self.manifest.hosts.is_empty()
    }

    pub fn binary(&self, name: &str) -> PathBuf {
        manifest::binary(&self.folder, name)
    }

    pub fn dispatcher(&self) -> PathBuf {
        self.binary(DISPATCHER)
    }

    pub fn triggers(&self) -> Vec<Trigger> {
        let mut triggers: Vec<_> =
            self.manifest.guards.iter().flat_map(|guard| guard.triggers.clone()).collect();
        triggers.sort();
        triggers.dedup();
        triggers
    }

    pub fn wiring(&self, host: &dyn Host) -> Vec<Wiring> {
        self.with_setup(|setup| host.installable().wiring(setup))
    }

    /// The program and arguments that the wiring has `host` run at each stage.
    pub fn commands(&self, host: &dyn Host) -> BTreeMap<Stage, Vec<String>> {
        let command = |stage| self.with_setup(|setup| host.installable().command(setup, stage));
        host.facts().events.iter().map(|(_, stage)| (*stage, command(*stage))).collect()
    }

    fn with_setup<R>(&self, ask: impl FnOnce(&Setup) -> R) -> R {
        let (dispatcher, triggers) = (self.dispatcher(), self.triggers());
        ask(&Setup {
            scope: self.manifest.scope,
            root: &self.root,
            dispatcher: &dispatcher,
            triggers: &triggers,
        })
    }

    /// Whether a file that `host` reads still names a dispatcher.
    pub fn is_wired_in(&self, host: &dyn Host) -> bool {
        let text = |wiring: &Wiring| files::read_text(&self.root.join(wiring.file())).ok().flatten();
        self.wiring(host).iter().filter_map(text).any(|text| names_dispatcher(&text))
    }
}

/// Nearest first.
fn places(project: &Project) -> impl Iterator<Item = &Path> {
    let main = Some(project.main_root()).filter(|main| *main != project.root());
    [Some(project.root()), main, project.home()].into_iter().flatten()
}

/// The guards of `manifest`, less those that an installation nearer to the project runs on this event too:
/// Claude Code adds up the hooks of a project, of the user and of a plugin.
///
/// Other hosts may skip a project's hooks without a word, and a guard had better run twice than never.
pub fn not_run_nearer<'m>(manifest: &'m Manifest, event: &Event) -> Cow<'m, [Registration]> {
    if manifest.scope != Scope::User || event.host.facts().name != hosts::DEFAULT.facts().name {
        return Cow::Borrowed(&manifest.guards);
    }
    let is_plugin = manifest.hosts.is_empty();
    let is_loaded = |other: &Installation| match other.manifest.scope {
        Scope::User => is_plugin,
        // The host reads the settings of the folder that it starts in, and of the repository's top.
        _ => {
            other.root.join(".git").exists()
                || event.root.as_deref().map(paths::resolve).as_ref() == Some(&other.root)
        }
    };
    let (project, mut guards) = (event.project(), manifest.guards.clone());
    for other in places(&project).filter_map(|root| Installation::at(root).ok().flatten()) {
        if is_loaded(&other) && other.dispatcher().exists() && other.is_wired_in(event.host) {
            guards.retain(|guard| !other.has_guard(&guard.name));
        }
    }
    Cow::Owned(guards)
}

pub fn names_dispatcher(text: &str) -> bool {
    names_program(text, DISPATCHER)
}

/// Whether `text` holds a path that ends in the name of `program`.
pub fn names_program(text: &str, program: &str) -> bool {
    text.match_indices(program).any(|(start, _)| {
        let after = &text[start + program.len()..];
        let goes_on = |next: char| next.is_alphanumeric() || "-_./".contains(next);
        text[..start].ends_with(['/', '\\']) && !after.trim_start_matches(".exe").starts_with(goes_on)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lookalike_of_the_dispatcher_is_somebody_elses() {
        for ours in
            ["/a b/.claude/hooks/guardrails-hook", r"C:\a\guardrails-hook.exe", "h='/a/guardrails-hook'; x"]
        {
            assert!(names_dispatcher(ours), "{ours}");
        }
        for theirs in
            ["./my-guardrails-hook", "ci/guardrails-hook.sh", "/guardrails-hooks/a", "/guardrails-hook/a"]
        {
            assert!(!names_dispatcher(theirs), "{theirs}");
        }
    }
}
