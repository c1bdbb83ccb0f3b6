//! The files that decide whether guards run at all, and git's own.

use std::path::{Path, PathBuf};

use changes::{FileChange, Kind, Unresolved};
use project::{Class, Globs, Project, State, paths};

use crate::target::{Target, listing};

/// Files and folders, below a project, a package in it, or the home.
const WIRING: &[&str] = &[
    "guardrails.toml",
    ".config/guardrails",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/hooks",
    ".claude/plugins",
    ".claude/skills/guardrails-pii-scrub",
    ".claude.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".gemini/trustedFolders.json",
    ".github/hooks",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".copilot/hooks",
    ".copilot/config.json",
    ".copilot/settings.json",
    ".vibe/hooks.toml",
    ".vibe/config.toml",
    ".clinerules/hooks",
    ".cline/hooks",
    "Documents/Cline/Hooks",
    ".opencode/plugins",
    ".opencode/plugin",
    ".opencode/opencode.json",
    "opencode.json",
    "opencode.jsonc",
    ".config/opencode/plugins",
    ".cursor/hooks.json",
    ".cursor/hooks",
    ".windsurf/hooks.json",
    ".codeium/windsurf/hooks.json",
    ".devin/hooks.v1.json",
    ".amp/plugins",
    ".amp/settings.json",
    ".config/amp/plugins",
    ".config/amp/settings.json",
    "claude-code/managed-settings.json",
    "ClaudeCode/managed-settings.json",
];

/// Git's own messages and manual tell people to delete the one and edit the other.
const GIT_CHORES: [&str; 2] = [".git/index.lock", ".git/info/exclude"];

/// Settings files in these are specimens, which no host loads.
const SPECIMENS: [&str; 8] =
    ["examples", "example", "fixtures", "testdata", "templates", "docs", "test", "tests"];

pub struct Wiring<'p> {
    project: &'p Project,
    state: Option<State>,
}

impl<'p> Wiring<'p> {
    pub fn of(project: &'p Project) -> Self {
        Self { project, state: State::locate().ok() }
    }

    pub fn is_changed_by(&self, target: Target) -> bool {
        match target {
            Target::Known(change) => self.is_known_changed(change),
            Target::Unknown(change) => self.may_be_changed(change),
        }
    }

    fn is_known_changed(&self, change: &FileChange) -> bool {
        self.includes(&change.path)
            || (change.named != change.path && self.includes(&change.named))
            || self.links_to(&change.path)
            || match listing(change) {
                Some(like) => self.lies_in(&change.path, like).next().is_some(),
                None => {
                    change.is_folder && change.kind != Kind::Format && self.is_settings_folder(&change.path)
                }
            }
    }

    fn may_be_changed(&self, change: &Unresolved) -> bool {
        let written = Path::new(change.target.text());
        let Some(within) = &change.within else {
            let holds_wiring = change.kind == Kind::Remove && written.ends_with(".claude");
            return holds_wiring || names_wiring(written) || paths::names(written).any(|name| name == ".git");
        };
        if self.includes(within) || self.includes(written) {
            return true;
        }
        match change.kind {
            Kind::Format | Kind::Touch => false,
            _ if change.target.is_pattern() && paths::file_name(written) != "*" => {
                let pattern = Globs::of(&[change.target.text()]);
                self.lies_in(within, within).any(|path| pattern.matches(self.project, &path))
            }
            // Some of the files of a whole checkout, as after `grep -rl`, are seldom these.
            _ => self.is_settings_folder(within),
        }
    }

    /// A folder such as `.claude`: it holds wiring, and is less than a whole checkout or home.
    fn is_settings_folder(&self, folder: &Path) -> bool {
        !self.bases(folder).any(|base| base.starts_with(folder))
            && self.lies_in(folder, folder).next().is_some()
    }

    /// Whether `path` is wiring, or inside it.
    fn includes(&self, path: &Path) -> bool {
        let is_git = |name: &str| name.eq_ignore_ascii_case(".git");
        let project = self.project;
        if self.is_state(path) {
            return true;
        }
        if !names_wiring(path) && !paths::names(path).any(is_git) {
            return false;
        }
        // Only names below the checkout count, which also makes a worktree in `.claude/` ordinary source.
        let relative = project.relative(path);
        let is_own_git = relative.is_some_and(|path| {
            paths::names(path).next().is_some_and(is_git)
                && !GIT_CHORES.iter().any(|file| path == Path::new(file))
        });
        let is_specimen = relative.is_some_and(|path| {
            paths::names(path).take_while(|name| !name.starts_with('.')).any(|name| SPECIMENS.contains(&name))
        });
        let is_loaded = || {
            let holder = path.ancestors().find(|above| !names_wiring(above)).unwrap_or(path);
            !is_specimen && project.class(holder) == Class::Ordinary
        };
        is_own_git || (names_wiring(relative.unwrap_or(path)) && is_loaded())
    }

    fn is_state(&self, path: &Path) -> bool {
        let is_in = |state: &State| {
            paths::names(path).any(|name| name == paths::file_name(state.top()))
                && path.starts_with(paths::resolve(state.top()))
        };
        self.state.as_ref().is_some_and(is_in)
    }

    /// Whether a settings file is a link to `path`, as when dotfiles are kept in a repository.
    fn links_to(&self, path: &Path) -> bool {
        let namesakes =
            || WIRING.iter().filter(|file| file.rsplit('/').next() == Some(paths::file_name(path)));
        namesakes().next().is_some()
            && self.bases(path).any(|base| namesakes().any(|file| paths::resolve(&base.join(file)) == path))
    }

    /// The wiring in `folder`, were it to hold what `like` holds now.
    fn lies_in<'a>(&'a self, folder: &'a Path, like: &'a Path) -> impl Iterator<Item = PathBuf> {
        let is_host_worktree = folder.parent().is_some_and(|parent| parent.ends_with(".claude/worktrees"));
        let bases = self.bases(folder).filter(move |base| !(is_host_worktree && *base == folder));
        let near = bases.filter(move |base| {
            // All wiring is at a base itself or in a hidden folder there.
            folder.strip_prefix(base).map_or(base.starts_with(folder), |below| {
                paths::names(below).next().is_none_or(|name| name.starts_with('.'))
            })
        });
        let placed = near.flat_map(|base| WIRING.iter().chain(&[".git"]).map(move |file| base.join(file)));
        placed
            .chain(self.state.as_ref().map(|state| paths::resolve(state.top())))
            .filter(move |path| path.strip_prefix(folder).is_ok_and(|below| like.join(below).exists()))
    }

    /// The folders below which hosts look for their settings.
    fn bases<'a>(&'a self, near: &'a Path) -> impl Iterator<Item = &'a Path> {
        [self.project.root_of(near).unwrap_or(self.project.root())].into_iter().chain(self.project.home())
    }
}

/// Whether the names of some wiring stand in `path`, in any letter case.
fn names_wiring(path: &Path) -> bool {
    let path = paths::slashed(path);
    let mut starts = std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    starts.any(|start| {
        let rest = &path.as_bytes()[start..];
        WIRING.iter().any(|wiring| {
            rest.split_at_checked(wiring.len()).is_some_and(|(head, tail)| {
                matches!(tail, [] | [b'/', ..]) && head.eq_ignore_ascii_case(wiring.as_bytes())
            })
        })
    })
}
