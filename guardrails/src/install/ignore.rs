//! Keeps binaries, and files that hold this machine's paths, out of git.

use std::path::{Path, PathBuf};
use std::time::Duration;

use git::Git;
use hook::hosts::Scope;
use project::paths;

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
    git: Git,
    exclude: PathBuf,
    /// From the top of the repository to the project, with a final slash.
    prefix: String,
}

impl Repository {
    pub fn around(root: &Path) -> Option<Self> {
        let git = Git::unattended(root, Duration::from_secs(20));
        let exclude = root.join(git.run(&["rev-parse", "--git-path", "info/exclude"]).ok()?);
        let prefix = git.run(&["rev-parse", "--show-prefix"]).ok()?;
        Some(Self { git, exclude, prefix })
    }

    pub fn tracked(&self, files: &[String]) -> Vec<String> {
        // Given no file, git would list them all.
        if files.is_empty() {
            return Vec::new();
        }
        let arguments: Vec<_> =
            ["ls-files", "--"].into_iter().chain(files.iter().map(String::as_str)).collect();
        self.git.run(&arguments).unwrap_or_default().lines().map(String::from).collect()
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
