//! A git command with its global options taken off.

use std::path::{Path, PathBuf};
use std::time::Duration;

use git::Git;
use project::paths;
use shell::{Args, Command, Word};

const GIT_LIMIT: Duration = Duration::from_secs(5);

pub struct GitCall<'a> {
    pub verb: &'a str,
    pub arguments: &'a [Word],
    /// Where it runs, after `-C`.
    pub folder: Word,
}

impl<'a> GitCall<'a> {
    pub fn of(command: &'a Command) -> Option<Self> {
        if command.program() != "git" {
            return None;
        }
        let (global, rest) = Args::leading(command.arguments(), "C c git-dir work-tree namespace config-env");
        let (verb, arguments) = rest.split_first().filter(|_| !global.has("h help version"))?;
        let is_elsewhere = global.has("git-dir work-tree")
            || ["GIT_DIR", "GIT_WORK_TREE"].iter().any(|it| command.env(it).is_some());
        let folder = match is_elsewhere {
            true => Word::unknown("$GIT_WORK_TREE"),
            false => global.values("C").fold(command.cwd.clone(), |folder, next| folder.join(next)),
        };
        let asks_for_help = arguments.first().is_some_and(|first| first == "--help" || first == "-h");
        (!asks_for_help).then_some(Self { verb: verb.text(), arguments, folder })
    }

    pub fn args(&self, with_value: &str) -> Args {
        Args::parse(self.arguments, with_value)
    }

    /// Whether it is `git VERB ACTION`, as in `git stash pop`.
    pub fn is(&self, verb: &str, actions: &str) -> bool {
        self.verb == verb && self.arguments.first().is_some_and(|first| project::lists(actions, first.text()))
    }

    /// Its folder, if that is known and on this disk.
    pub fn folder_on_disk(&self) -> Option<PathBuf> {
        Some(paths::resolve(Path::new(self.folder.known()?))).filter(|folder| folder.is_dir())
    }
}

/// Whether a flag is given by its letter, its name, or as much of its name as git accepts.
pub fn has_flag(args: &Args, letters: &str, name: &str) -> bool {
    args.has(letters) || args.has_start_of(name)
}

pub fn git_in(folder: &Path) -> Git {
    Git::unattended(folder, GIT_LIMIT)
}

/// The top of the work tree around `path`.
pub fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
