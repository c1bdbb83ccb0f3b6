//! Keeps binaries, and files that hold this machine's paths, out of git.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use hook::hosts::Scope;
use project::{child, paths};

use super::block::Block;
use super::parts::{Content, Part};
use super::{COMMAND_NAME, binaries, shell_prefix};
use crate::installation::{DISPATCHER, Installation};
use crate::manifest;

/// A `.gitignore` in the hooks folder also holds in a project that becomes a repository later.
pub fn programs(installation: &Installation) -> Part {
    let programs = [COMMAND_NAME, DISPATCHER].into_iter().chain(installation.guards());
    let mut names: Vec<_> = programs.flat_map(|name| [name.into(), format!("{name}.exe")]).collect();
    names.extend([shell_prefix::LINK, binaries::LEFTOVERS].map(String::from));
    if installation.manifest.scope != Scope::Shared {
        names.extend([manifest::FILE_NAME, ".gitignore"].map(String::from));
    }
    let lines = names.iter().map(|name| format!("/{name}\n")).collect();
    Part::new(installation.folder.join(".gitignore"), Content::Block(Block::new(lines)))
}

/// The files of `parts` that are for this machine or this user alone, relative to the project.
pub fn personal_files(installation: &Installation, parts: &[Part]) -> Vec<String> {
    let is_personal = |part: &&Part| match installation.manifest.scope {
        Scope::Local => !matches!(part.content, Content::Rule(_)),
        Scope::Shared => paths::file_name(&part.file).contains(".local."),
        Scope::User => false,
    };
    let files =
        parts.iter().filter(is_personal).filter_map(|part| part.file.strip_prefix(&installation.root).ok());
    let mut files: Vec<_> = files.map(paths::slashed).collect();
    files.sort();
    files.dedup();
    files
}

pub struct Repository {
    root: PathBuf,
    exclude: PathBuf,
    /// From the top of the repository to the project, with a final slash.
    prefix: String,
}

impl Repository {
    pub fn around(root: &Path) -> Option<Self> {
        let answer = git(root, &["rev-parse", "--git-path", "info/exclude", "--show-prefix"])?;
        let (exclude, prefix) = answer.split_once('\n')?;
        Some(Self {
            root: root.into(),
            exclude: root.join(exclude),
            prefix: prefix.trim_end_matches('\n').into(),
        })
    }

    pub fn tracked(&self, files: &[String]) -> Vec<String> {
        let arguments: Vec<_> =
            ["ls-files", "--"].into_iter().chain(files.iter().map(String::as_str)).collect();
        let listed = if files.is_empty() { None } else { git(&self.root, &arguments) };
        listed.unwrap_or_default().lines().map(String::from).collect()
    }

    /// Uses the repository's private list, so that no file of the team's changes.
    pub fn excluding(&self, files: &[String]) -> Part {
        let escape = |letter: char| [r"\*?[".contains(letter).then_some('\\'), Some(letter)];
        let prefix: String = self.prefix.chars().flat_map(escape).flatten().collect();
        let tracked = self.tracked(files);
        let lines =
            files.iter().filter(|file| !tracked.contains(file)).map(|file| format!("/{prefix}{file}\n"));
        let block = Block { label: format!("guardrails in /{}", self.prefix), lines: lines.collect() };
        Part::new(self.exclude.clone(), Content::Block(block))
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let ran =
        child::run(Command::new("git").args(arguments).current_dir(folder), Duration::from_secs(20)).ok()?;
    String::from_utf8(ran.stdout).ok().filter(|_| ran.status.success())
}
