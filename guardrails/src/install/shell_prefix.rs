//! Has Claude Code run its shell commands through a guard, the only way to reach a failed command's output.
//!
//! The host takes the setting as a bare program, so the guard is given a second name under which it acts as the
//! prefix. A missing prefix fails every command, so the setting never goes into a file that a team shares.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use hook::hosts::Scope;
use project::{State, digest, files, paths};

use super::parts::{Content, Part};
use super::settings::Settings;
use crate::installation::Installation;

/// The one guard that wraps the shell: the host has room for one prefix.
pub const GUARD: &str = "pii-scrub";
pub const LINK: &str = "pii-scrub-shell";
const PREFIX: &str = "CLAUDE_CODE_SHELL_PREFIX";
/// The user's own prefix, which the guard goes on to run.
const NEXT: &str = "GUARDRAILS_NEXT_SHELL_PREFIX";

#[derive(Clone)]
pub struct ShellPrefix {
    settings: PathBuf,
    link: PathBuf,
    guard: PathBuf,
    /// The prefix that holds where our settings file names none.
    inherited: Option<String>,
}

pub fn is_wanted(installation: &Installation) -> bool {
    installation.guards().any(|name| name == GUARD)
        && installation.manifest.hosts.iter().any(|host| host == "claude")
}

impl ShellPrefix {
    /// `None` where it is not wanted, or cannot work.
    pub fn of(installation: &Installation) -> Option<Self> {
        if !cfg!(unix) || !is_wanted(installation) {
            return None;
        }
        let elsewhere = || {
            let place = digest(installation.root.as_os_str().as_encoded_bytes());
            Some(State::locate().ok()?.top().join(format!("shell/{place:016x}")))
        };
        // The host takes whatever follows " -" for the prefix's arguments.
        let mut folders = [Some(installation.folder.clone()), elsewhere()].into_iter().flatten();
        let folder = folders.find(|folder| folder.to_str().is_some_and(|folder| !folder.contains(" -")))?;

        let of_user = paths::home().map(|home| home.join(".claude/settings.json"));
        let of_project = |name: &str| installation.root.join(".claude").join(name);
        let (settings, beneath) = match installation.manifest.scope {
            Scope::User => (of_user?, vec![]),
            _ => (
                of_project("settings.local.json"),
                [of_project("settings.json")].into_iter().chain(of_user).collect(),
            ),
        };
        let in_files = beneath.iter().find_map(|file| users_prefix(&parsed(file)?));
        let inherited = in_files.or_else(|| env::var(PREFIX).ok().filter(|prefix| is_users(prefix)));
        Some(Self { settings, link: folder.join(LINK), guard: installation.binary(GUARD), inherited })
    }

    pub fn part(&self) -> Part {
        Part::new(self.settings.clone(), Content::ShellPrefix(self.clone()))
    }

    pub fn set_in(&self, settings: &Settings) -> Result<()> {
        let next = users_prefix(settings).or_else(|| self.inherited.clone());
        settings.set_variable(PREFIX, self.link.to_str())?;
        settings.set_variable(NEXT, next.as_deref())
    }

    pub fn unset_in(&self, settings: &Settings) -> Result<()> {
        if settings.variable(PREFIX).is_some_and(|prefix| is_ours(&prefix)) {
            let own = settings.variable(NEXT).filter(|next| Some(next) != self.inherited.as_ref());
            settings.set_variable(PREFIX, own.as_deref())?;
            settings.set_variable(NEXT, None)?;
        }
        Ok(())
    }

    pub fn make_link(&self) -> Result<()> {
        let is_beside = self.link.parent() == self.guard.parent();
        let target = if is_beside { Path::new(GUARD) } else { &self.guard };
        if fs::read_link(&self.link).is_ok_and(|there| there == target) {
            return Ok(());
        }
        self.remove_link();
        let made = self.link.parent().map_or(Ok(()), fs::create_dir_all);
        #[cfg(unix)]
        let made = made.and_then(|()| std::os::unix::fs::symlink(target, &self.link));
        made.with_context(|| format!("cannot make {}", self.link.display()))
    }

    pub fn remove_link(&self) {
        let _ = fs::remove_file(&self.link);
    }
}

fn parsed(file: &Path) -> Option<Settings> {
    Settings::parse(files::read_text(file).ok()?.as_deref()).ok()
}

fn users_prefix(settings: &Settings) -> Option<String> {
    settings.variable(PREFIX).filter(|prefix| is_users(prefix)).or_else(|| settings.variable(NEXT))
}

fn is_ours(prefix: &str) -> bool {
    Path::new(prefix).ends_with(LINK)
}

fn is_users(prefix: &str) -> bool {
    !prefix.is_empty() && !is_ours(prefix)
}
