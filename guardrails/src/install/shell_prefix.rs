//! Has Claude Code run its shell commands through a guard, the only way to reach a failed command's output.
//!
//! The host takes the setting as a bare program, so the guard is given a second name under which it acts as the
//! prefix. A missing prefix fails every command. So the setting never goes into a file that a team shares, and it
//! names a copy outside the project, which stays put when the project is moved.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use hook::hosts::{self, Scope};
use project::{State, digest, files, paths};

use super::binaries::Staged;
use super::parts::{Content, Part};
use super::settings::Settings;
use crate::installation::Installation;

/// The one guard that wraps the shell: the host has room for one prefix.
pub const GUARD: &str = "pii-scrub";
pub const LINK: &str = "pii-scrub-shell";
const PREFIX: &str = "CLAUDE_CODE_SHELL_PREFIX";
/// The user's own prefix, which the guard goes on to run.
const NEXT: &str = "GUARDRAILS_NEXT_SHELL_PREFIX";
/// Beside a copy, a link to the guard that it was made from. It dangles once that project has moved.
const ORIGINAL: &str = "original";

#[derive(Clone)]
pub struct ShellPrefix {
    settings: PathBuf,
    /// What the setting names: a copy of the guard, or else `link`.
    program: PathBuf,
    /// In the hooks folder. It leads to the copy, and so tells a moved project which one was its own.
    link: PathBuf,
    guard: PathBuf,
    /// The prefix that holds where our settings file names none.
    inherited: Option<String>,
}

pub fn is_wanted(installation: &Installation) -> bool {
    installation.has_guard(GUARD) && installation.has_host(hosts::DEFAULT)
}

impl ShellPrefix {
    /// `None` where it is not wanted, or cannot work.
    pub fn of(installation: &Installation) -> Option<Self> {
        if !cfg!(unix) || !is_wanted(installation) {
            return None;
        }
        let (link, place) =
            (installation.folder.join(LINK), installation.root.as_os_str().as_encoded_bytes());
        let copy = State::locate().ok()?.top().join(format!("shell/{:016x}/{LINK}", digest(place)));
        let may_move = installation.manifest.scope != Scope::User;
        let programs = if may_move { [&copy, &link] } else { [&link, &copy] };
        // The host takes whatever follows " -" for the prefix's arguments.
        let is_usable = |program: &&PathBuf| program.to_str().is_some_and(|program| !program.contains(" -"));
        let program = programs.into_iter().find(is_usable)?.clone();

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
        Some(Self { settings, program, link, guard: installation.binary(GUARD), inherited })
    }

    pub fn part(&self) -> Part {
        Part::new(self.settings.clone(), Content::ShellPrefix(self.clone()))
    }

    pub fn set_in(&self, settings: &Settings) -> Result<()> {
        let next = users_prefix(settings).or_else(|| self.inherited.clone());
        settings.set_variable(PREFIX, self.program.to_str())?;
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

    /// Makes the link, and the copy that it leads to.
    pub fn make_link(&self) -> Result<()> {
        self.remove_earlier_copy();
        if self.program == self.link {
            return point(&self.link, Path::new(GUARD));
        }
        if self.guard.exists() {
            // Version 0.1.0 kept a link here.
            if self.program.is_symlink() {
                fs::remove_file(&self.program)?;
            }
            Staged::copy(&self.guard, self.program.clone())?.map_or(Ok(()), Staged::swap_in)?;
        }
        point(&self.program.with_file_name(ORIGINAL), &self.guard)?;
        point(&self.link, &self.program)
    }

    /// Removes the link, and the copy that it leads to.
    pub fn remove_link(&self) {
        self.remove_earlier_copy();
        if self.program != self.link {
            remove_copy(&self.program);
        }
        let _ = fs::remove_file(&self.link);
    }

    /// The copy from before a move. A project that was itself copied leaves that to its original.
    fn remove_earlier_copy(&self) {
        let Ok(earlier) = fs::read_link(&self.link) else { return };
        let original = earlier.with_file_name(ORIGINAL);
        let is_anothers = original.exists() && paths::resolve(&original) != paths::resolve(&self.guard);
        if earlier.ends_with(LINK) && earlier != self.program && !is_anothers {
            remove_copy(&earlier);
        }
    }
}

fn point(link: &Path, target: &Path) -> Result<()> {
    if fs::read_link(link).is_ok_and(|there| there == target) {
        return Ok(());
    }
    let _ = fs::remove_file(link);
    let made = link.parent().map_or(Ok(()), fs::create_dir_all);
    #[cfg(unix)]
    let made = made.and_then(|()| std::os::unix::fs::symlink(target, link));
    made.with_context(|| format!("cannot make {}", link.display()))
}

/// What cannot be removed does no harm, since no setting names it.
fn remove_copy(copy: &Path) {
    let _ = fs::remove_file(copy);
    let _ = fs::remove_file(copy.with_file_name(ORIGINAL));
    let _ = copy.parent().map(fs::remove_dir);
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
