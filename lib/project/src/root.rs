//! Where the project begins, and which of its checkouts a path is in.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::{files, paths};

/// The project that a call is judged in. Its methods take resolved paths ([`paths::resolve`]).
#[derive(Debug, Clone)]
pub struct Project {
    declared: Option<PathBuf>,
    cwd: PathBuf,
    root: OnceCell<PathBuf>,
    main_root: OnceCell<PathBuf>,
    home: OnceCell<Option<PathBuf>>,
}

impl Project {
    /// The project that the host `declared`, else the repository around `cwd`, else `cwd` itself.
    pub fn new(declared: Option<PathBuf>, cwd: &Path) -> Self {
        Self {
            declared,
            cwd: cwd.into(),
            root: OnceCell::new(),
            main_root: OnceCell::new(),
            home: OnceCell::new(),
        }
    }

    pub fn at(root: &Path) -> Self {
        Self::new(Some(root.into()), root)
    }

    /// The project of a command that a person runs.
    pub fn here() -> anyhow::Result<Self> {
        use anyhow::Context;
        Ok(Self::new(None, &std::env::current_dir().context("the working directory is gone")?))
    }

    pub fn root(&self) -> &Path {
        self.root.get_or_init(|| {
            let start = paths::resolve(self.declared.as_ref().unwrap_or(&self.cwd));
            // A host started in a subdirectory declares that subdirectory. Dotfiles kept in git
            // must not make the whole home directory the project.
            let folders = start.ancestors().take_while(|folder| Some(*folder) != self.home());
            let is_top = |folder: &&Path| TOP_MARKS.iter().any(|mark| folder.join(mark).exists());
            folders.filter(|folder| folder.parent().is_some()).find(is_top).unwrap_or(&start).into()
        })
    }

    /// The main checkout, which a project's worktrees share.
    pub fn main_root(&self) -> &Path {
        self.main_root.get_or_init(|| main_checkout_of(self.root()).unwrap_or_else(|| self.root().into()))
    }

    pub fn home(&self) -> Option<&Path> {
        self.home.get_or_init(|| paths::home().map(|home| paths::resolve(&home))).as_deref()
    }

    /// The checkout that holds `path`: the root, the main checkout or one of its worktrees.
    pub fn root_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let inside = path.starts_with(self.root());
        // No checkout lies that deep, and asking the disk about each level of a made-up path is quadratic.
        let too_deep = path.iter().count().saturating_sub(MOST_LEVELS);
        path.ancestors().skip(too_deep).find(|folder| {
            *folder == self.root()
                || folder.parent().is_some_and(|parent| {
                    parent.ends_with(".claude/worktrees") && (inside || parent.starts_with(self.main_root()))
                })
                || (!inside && *folder == self.main_root())
                || main_checkout_of(folder).is_some_and(|main| main == self.main_root())
        })
    }

    /// `path` below its checkout, or `None` if it is outside the project.
    pub fn relative<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.strip_prefix(self.root_of(path)?).ok()
    }

    /// `path` as a message names it.
    pub fn show(&self, path: &Path) -> String {
        let below_home = || Some(Path::new("~").join(path.strip_prefix(self.home()?).ok()?));
        match self.relative(path) {
            Some(relative) if relative.as_os_str().is_empty() => ".".into(),
            Some(relative) => paths::slashed(relative),
            None => paths::slashed(&below_home().unwrap_or_else(|| path.into())),
        }
    }
}

const MOST_LEVELS: usize = 64;

/// A package in a monorepo is a project of its own once guards are installed or configured there.
const TOP_MARKS: [&str; 3] = [".git", crate::config::FILE_NAME, ".claude/hooks/guardrails.json"];

/// In a worktree, `.git` is a file that reads `gitdir: MAIN/.git/worktrees/NAME`.
fn main_checkout_of(folder: &Path) -> Option<PathBuf> {
    let link = files::read_text(&folder.join(".git")).ok()??;
    let private = paths::resolve(&folder.join(link.strip_prefix("gitdir:")?.trim()));
    let common = private.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?;
    Some(if common.ends_with(".git") { common.parent()? } else { common }.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_worktree_is_the_root_for_its_own_files() {
        let folder = tempfile::tempdir().unwrap();
        let top = paths::resolve(folder.path());
        let (main, side) = (top.join("shop"), top.join("side"));
        fs::create_dir_all(main.join(".git/worktrees/side")).unwrap();
        fs::create_dir_all(&side).unwrap();
        fs::write(side.join(".git"), "gitdir: ../shop/.git/worktrees/side\n").unwrap();

        let project = Project::at(&main.join("src/deep"));
        assert_eq!(project.root(), main);
        assert_eq!(project.show(&side.join("src/a.ts")), "src/a.ts");
        assert_eq!(project.show(&main.join(".claude/worktrees/fix/src/a.ts")), "src/a.ts");
        assert_eq!(project.relative(&top.join("shop-old/a.ts")), None);
        assert_eq!(Project::at(&side).main_root(), main);
    }
}
