//! A git command with its global options taken off.

use std::path::Path;

use crate::{Args, Command, Word, lists};

const GLOBAL_WITH_VALUE: &str = "C c git-dir work-tree namespace config-env attr-source";

#[derive(Debug, Clone)]
pub struct GitCall<'c> {
    pub verb: &'c str,
    pub arguments: &'c [Word],
    /// Where its paths start, after `-C` and `--work-tree`.
    pub folder: Word,
    /// It is told which repository or work tree to use, so git may find another one from `folder`.
    pub is_redirected: bool,
}

impl Command {
    /// The subcommand, if this is git and does more than print help.
    pub fn git(&self) -> Option<GitCall<'_>> {
        if self.program() != "git" {
            return None;
        }
        let (global, rest) = Args::leading(self.arguments(), GLOBAL_WITH_VALUE);
        let (verb, arguments) = rest.split_first()?;
        if global.has("h help version") || arguments.first().is_some_and(|it| it == "--help" || it == "-h") {
            return None;
        }
        let start = global.values("C").fold(self.cwd.clone(), |folder, next| folder.enter(next));
        let work_tree = global.value("work-tree").or(self.env("GIT_WORK_TREE")).map(|top| start.enter(top));
        let is_redirected = work_tree.is_some() || global.has("git-dir") || self.env("GIT_DIR").is_some();
        // Started outside its work tree, git reads paths from the top of it.
        let folder =
            work_tree.filter(|top| !Path::new(start.text()).starts_with(top.text())).unwrap_or(start);
        Some(GitCall { verb: verb.text(), arguments, folder, is_redirected })
    }
}

impl<'c> GitCall<'c> {
    pub fn args(&self, with_value: &str) -> Args {
        Args::parse(self.arguments, with_value)
    }

    /// Whether it is `git VERB ACTION`, as in `git stash pop`, for one of these `actions`.
    pub fn is(&self, verb: &str, actions: &str) -> bool {
        self.verb == verb && self.arguments.first().is_some_and(|first| lists(actions, first.text()))
    }

    /// What follows `--`, which can only be paths.
    pub fn after_dashes(&self) -> Option<&'c [Word]> {
        self.arguments.splitn(2, |word| word == "--").nth(1)
    }

    /// An operand as an absolute path.
    pub fn path(&self, operand: &Word) -> Word {
        self.folder.join(operand)
    }
}
