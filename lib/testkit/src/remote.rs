//! A bare remote at `~/remote.git`, and a teammate who pushes to it from `~/teammate`.

use crate::Sandbox;

impl Sandbox {
    /// Commits the project and pushes `main` to a new remote named `origin`.
    pub fn published(self) -> Self {
        let sandbox = self.committed();
        let remote = sandbox.path("~/remote.git").display().to_string();
        sandbox.git(&["init", "-q", "--bare", "-b", "main", &remote]);
        sandbox.git(&["remote", "add", "origin", &remote]);
        sandbox.git(&["push", "-q", "-u", "origin", "main"]);
        sandbox
    }

    /// Git in another repository of the sandbox, such as `~/remote.git`.
    #[track_caller]
    pub fn git_in(&self, folder: &str, arguments: &[&str]) -> String {
        self.git(&[&["-C", &self.path(folder).display().to_string()], arguments].concat())
    }

    /// Commits one file in the clone at `folder`, and returns the commit.
    pub fn commit_in(&self, folder: &str, file: &str, content: &str) -> String {
        self.write(&format!("{folder}/{file}"), content);
        self.git_in(folder, &["add", "-f", file]);
        self.git_in(folder, &["commit", "-q", "-m", &format!("Change {file}")]);
        self.git_in(folder, &["rev-parse", "HEAD"])
    }

    /// The teammate commits one file on top of the remote's `branch`, and pushes it.
    pub fn teammate_pushes(&self, branch: &str, file: &str, content: &str) -> String {
        if !self.path("~/teammate").exists() {
            self.git_in("~/", &["clone", "-q", "remote.git", "teammate"]);
        }
        self.git_in("~/teammate", &["fetch", "-q", "origin", branch]);
        self.git_in("~/teammate", &["checkout", "-q", "--detach", "FETCH_HEAD"]);
        let commit = self.commit_in("~/teammate", file, content);
        self.git_in("~/teammate", &["push", "-q", "origin", &format!("HEAD:{branch}")]);
        commit
    }

    /// An executable shell script, such as a git hook.
    #[cfg(unix)]
    pub fn script(&self, path: &str, body: &str) {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }
}
