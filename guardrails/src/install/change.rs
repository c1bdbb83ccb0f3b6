//! Takes one place from the installation that it has to the one that is wanted.
//!
//! Everything that can fail for a reason known beforehand is done first, beside the real files. Then things are
//! added from the inside out and removed from the outside in, so that wiring never names a missing program.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use hook::hosts::{self, Scope};
use project::config::GUARDS;

use super::binaries::{self, Staged};
use super::ignore::{self, Repository};
use super::journal::Journal;
use super::parts::{self, Part};
use super::rewrite::{self, Rewrite};
use super::shell_hooks::ShellHooks;
use super::shell_prefix::ShellPrefix;
use super::{COMMAND_NAME, guidance, scrub_mod};
use crate::installation::{DISPATCHER, Installation};
use crate::{guard, manifest};

#[derive(Default)]
pub struct Change<'a> {
    pub old: Option<&'a Installation>,
    pub new: Option<&'a Installation>,
    /// Each program to copy in, with its name.
    pub programs: Vec<(String, PathBuf)>,
    pub adds_rules: bool,
    pub shell_hooks: Option<ShellHooks>,
}

/// What is installed at `root`. With its hooks folder deleted, it lives on for as long as its wiring does.
pub fn installed(root: &Path, journal: &Journal) -> Result<Option<Installation>> {
    let remembered = journal.notes.manifest.clone().map(|manifest| Installation::new(root, manifest));
    let is_wired = |it: &Installation| it.hosts().into_iter().any(|host| it.is_wired_in(host));
    let Some(installed) = Installation::at(root)?.or_else(|| remembered.filter(is_wired)) else {
        return Ok(None);
    };
    // A shared manifest may come from a teammate's later release, whose choices this one would drop.
    let hosts =
        installed.manifest.hosts.iter().map(String::as_str).filter(|name| hosts::named(name).is_none());
    if let Some(name) = installed.guards().filter(|name| !GUARDS.contains(name)).chain(hosts).next() {
        bail!("{} names {name:?}, which this release does not know; use a newer one", manifest::FILE_NAME);
    }
    Ok(Some(installed))
}

impl Change<'_> {
    /// Returns whether anything had to be done.
    pub fn apply(&self, journal: &mut Journal) -> Result<bool> {
        let Some(place) = self.new.or(self.old) else { return Ok(false) };
        let (old_parts, new_parts) = (self.parts(self.old), self.parts(self.new));
        let mut rewrites = rewrite::plan(&old_parts, &new_parts, journal)?;
        let mut staged = Vec::new();
        for (name, source) in &self.programs {
            self.check_room(name, &place.binary(name))?;
            staged.extend(Staged::copy(source, place.binary(name))?.map(|copy| (name.as_str(), copy)));
        }
        if let Some(shell_hooks) = &self.shell_hooks {
            shell_hooks.replace(&place.root)?;
            rewrites = rewrite::plan(&old_parts, &new_parts, journal)?;
        }
        let manifest = self.new.map(|new| new.manifest.text()).transpose()?;
        let manifest = Rewrite::new(&place.folder.join(manifest::FILE_NAME), manifest)?;
        rewrites.insert(if self.new.is_some() { 0 } else { rewrites.len() }, manifest);
        let drafts =
            rewrites.iter().filter(|it| it.is_needed()).map(Rewrite::stage).collect::<Result<Vec<_>>>()?;
        let is_needed = !staged.is_empty() || !drafts.is_empty();

        let dropped = self.dropped_programs();
        for guard in self.old.iter().flat_map(|old| old.guards()) {
            if dropped.contains(&guard) || staged.iter().any(|(name, _)| *name == guard) {
                binaries::retire(&place.binary(guard), &place.root);
            }
        }
        staged.into_iter().try_for_each(|(_, copy)| copy.swap_in())?;
        let prefix = self.new.and_then(ShellPrefix::of);
        prefix.iter().try_for_each(ShellPrefix::make_link)?;
        drafts.into_iter().try_for_each(|draft| draft.commit(&place.root))?;
        if let Some(old_prefix) = self.old.and_then(ShellPrefix::of).filter(|_| prefix.is_none()) {
            old_prefix.remove_link();
        }
        dropped.iter().try_for_each(|name| binaries::remove(&place.binary(name)))?;
        rewrite::remove_empty_folders(&place.dispatcher(), &place.root);

        rewrites.iter().for_each(|rewrite| rewrite.record_in(journal));
        journal.notes.manifest = self.new.map(|new| new.manifest.clone());
        journal.save()?;
        Ok(is_needed)
    }

    /// A hook of the user's own may have the name of one of ours.
    fn check_room(&self, name: &str, destination: &Path) -> Result<()> {
        let is_installed = |old: &Installation| !GUARDS.contains(&name) || old.has_guard(name);
        let is_moving = self.shell_hooks.as_ref().is_some_and(|hooks| hooks.will_vacate(destination));
        let is_free = !destination.exists() || self.old.is_some_and(is_installed) || is_moving;
        ensure!(
            is_free || guard::is_ours(destination),
            "nothing was changed, because {} is not ours; move it out of the way",
            destination.display()
        );
        Ok(())
    }

    fn parts(&self, installation: Option<&Installation>) -> Vec<Part> {
        let Some(installation) = installation else { return Vec::new() };
        let mut parts = parts::wiring(installation);
        parts.extend(ShellPrefix::of(installation).map(|prefix| prefix.part()));
        parts.extend(scrub_mod::parts(installation));
        for host in installation.hosts() {
            parts.extend(guidance::skills(installation, host));
            // Rules are offered once to each host, so that one which the user took out stays out.
            let had_them = self.old.is_some_and(|old| old.has_host(host));
            let rules = guidance::rules(installation, host).into_iter();
            parts.extend(
                rules.map(|rule| Part { dormant: rule.dormant || had_them || !self.adds_rules, ..rule }),
            );
        }
        if installation.manifest.scope != Scope::User
            && let Some(repository) = Repository::around(&installation.root)
        {
            parts.push(repository.excluding(&ignore::personal_files(installation, &parts)));
        }
        parts.push(ignore::programs(installation));
        parts
    }

    fn dropped_programs(&self) -> Vec<&str> {
        let stays = |name: &str| self.new.is_some_and(|new| new.has_guard(name));
        let guards = self.old.iter().flat_map(|old| old.guards()).filter(|name| !stays(name));
        guards.chain([DISPATCHER, COMMAND_NAME].into_iter().filter(|_| self.new.is_none())).collect()
    }
}
