//! A throwaway repository, into which guards are really installed.

use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;

use testkit::Sandbox;

use crate::{Agent, Session};

/// A [`Sandbox`] whose binary is the `guardrails` command.
pub struct Project(Sandbox);

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    /// An empty repository. Its path has a space in it, so every test proves the wiring's quoting.
    pub fn new() -> Self {
        let sandbox = Sandbox::at("work/corner shop", testkit::built("guardrails"));
        Self(sandbox.file("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n").committed())
    }

    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        Self(self.0.file(path, content))
    }

    /// Commits every file.
    pub fn commit(self) -> Self {
        Self(self.0.committed())
    }

    /// Commits every file and pushes `main` to a new remote.
    pub fn published(self) -> Self {
        Self(self.0.published())
    }

    /// Runs `guardrails install` with these guards and flags.
    #[track_caller]
    pub fn install(self, arguments: &[&str]) -> Self {
        let root = self.root().to_string_lossy().into_owned();
        let ran = self.run(&[&["install", "--project", &root], arguments].concat());
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()));
        self
    }

    /// Adds a git worktree beside the project, and returns its root.
    pub fn worktree(&self) -> PathBuf {
        let root = self.root().with_file_name("side branch");
        self.git(&["worktree", "add", "-b", "side", &root.to_string_lossy()]);
        root
    }

    pub fn session(&self, agent: Agent) -> Session<'_> {
        Session::new(self, agent)
    }

    /// A host's program, for commands that call no model. Like a session, it gets no network.
    pub fn offline(&self, program: PathBuf) -> Command {
        let mut command = self.command(testkit::tools::python(10));
        command.arg("-B").arg(concat!(env!("CARGO_MANIFEST_DIR"), "/driver/network.py")).arg(program);
        command
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }
}
