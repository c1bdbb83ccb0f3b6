//! One clone, and whether it is in a state to be pulled or pushed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use git::Git;
use project::{Project, State, Store, paths};

/// Generous, since killing git halfway through a checkout would leave a mess.
const LOCAL_LIMIT: Duration = Duration::from_secs(25);

const OPERATIONS: [(&str, &str); 6] = [
    ("rebase-merge", "a rebase"),
    ("rebase-apply", "a rebase"),
    ("MERGE_HEAD", "a merge"),
    ("CHERRY_PICK_HEAD", "a cherry-pick"),
    ("REVERT_HEAD", "a revert"),
    ("BISECT_LOG", "a bisect"),
];

pub struct Repository {
    pub path: PathBuf,
    /// How messages name it.
    pub name: String,
}

pub struct Branch {
    /// The full name, as `refs/heads/main`.
    pub name: String,
    pub commit: String,
    pub upstream: Option<Upstream>,
}

pub struct Upstream {
    pub remote: String,
    /// Its full name on the remote.
    pub branch: String,
    /// Its remote-tracking ref here.
    pub tracking: String,
    /// Whether a plain `git push` goes there. A topic branch cut from `origin/main` only pulls from it.
    pub takes_pushes: bool,
}

impl Repository {
    /// The project itself, if it is in git, and then those that `repos` names.
    pub fn all(project: &Project, repos: &[String]) -> Vec<Repository> {
        let root = project.root();
        let own = root.ancestors().take_while(|folder| Some(*folder) != project.home());
        let own = own.filter(|folder| folder.join(".git").exists()).take(1);
        let mut all: Vec<_> =
            own.map(|top| Repository { path: top.into(), name: "This repository".into() }).collect();
        for name in repos {
            let in_home = name.strip_prefix("~/").zip(project.home()).map(|(below, home)| home.join(below));
            let path = paths::resolve(&in_home.unwrap_or_else(|| project.main_root().join(name)));
            if all.iter().all(|known| known.path != path) {
                all.push(Repository { path, name: name.clone() });
            }
        }
        all
    }

    pub fn git(&self) -> Git {
        Git::unattended(&self.path, LOCAL_LIMIT)
    }

    /// A state file of this very checkout: each worktree has sessions of its own.
    pub fn store(&self, name: &str) -> Result<Store> {
        let checkout = project::digest(self.path.as_os_str().as_encoded_bytes());
        Ok(State::locate()?
            .project(&Project::at(&self.path), &format!("session-sync.{name}-{checkout:016x}")))
    }

    pub fn ensure_present(&self) -> Result<()> {
        ensure!(self.path.join(".git").exists(), "there is no git repository at {}", self.path.display());
        Ok(())
    }

    /// The branch that is checked out; `None` before its first commit. An error says why it must be left alone.
    pub fn branch(&self) -> Result<Option<Branch>> {
        self.ensure_present()?;
        let git = self.git();
        let private = git.run(&["rev-parse", "--absolute-git-dir"])?;
        if let Some((_, operation)) =
            OPERATIONS.iter().find(|(mark, _)| Path::new(&private).join(mark).exists())
        {
            bail!("{operation} is in progress");
        }
        let name = git.head()?.context("HEAD is detached")?;
        let format =
            "--format=%(objectname) %(upstream) %(upstream:remotename) %(upstream:remoteref) %(push)";
        let facts = git.run(&["for-each-ref", format, &name])?;
        let [commit, tracking, remote, branch, push] = facts.split(' ').collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        let upstream = tracking.starts_with("refs/remotes/").then(|| Upstream {
            remote: remote.into(),
            branch: branch.into(),
            tracking: tracking.into(),
            takes_pushes: push == tracking,
        });
        Ok(Some(Branch { name, commit: commit.into(), upstream }))
    }

    /// How many commits `to` has that `from` lacks.
    pub fn count(&self, from: &str, to: &str) -> Result<usize> {
        Ok(self.git().run(&["rev-list", "--count", &format!("{from}..{to}"), "--"])?.parse()?)
    }
}

impl Upstream {
    /// As `origin/main`.
    pub fn name(&self) -> &str {
        self.tracking.trim_start_matches("refs/remotes/")
    }
}

/// A failure in one line, without git's hints.
pub fn in_one_line(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("hint:"));
    hook::shorten(lines.take(3).collect::<Vec<_>>().join(" ").trim_end_matches('.'), 300)
}
