//! A throwaway home with a project in it, and one hook to call.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use hook::{Call, Description, Event, Level, Moment, Outcome, Status, Tool, hosts};
use tempfile::TempDir;

use crate::Answer;

pub struct Sandbox {
    binary: PathBuf,
    home: PathBuf,
    root: PathBuf,
    cwd: PathBuf,
    _folder: TempDir,
}

impl Sandbox {
    /// Pass `env!("CARGO_BIN_EXE_<guard>")`. The project is `~/work/shop`.
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        Self::at("work/shop", binary)
    }

    /// With the project in this folder of the home.
    pub fn at(project: &str, binary: impl Into<PathBuf>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = project::paths::resolve(folder.path());
        let root = home.join(project);
        fs::create_dir_all(&root).unwrap();
        Self { binary: binary.into(), home, cwd: root.clone(), root, _folder: folder }
    }

    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    pub fn config(self, toml: &str) -> Self {
        self.file(project::config::FILE_NAME, toml)
    }

    /// Makes the project a git repository with all its files committed.
    pub fn committed(self) -> Self {
        self.git(&["init", "-q", "-b", "main"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
        self
    }

    /// Calls come from this folder of the project.
    pub fn cd(mut self, folder: &str) -> Self {
        self.cwd = self.path(folder);
        fs::create_dir_all(&self.cwd).unwrap();
        self
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Relative to the project, or to the home after `~/`.
    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| self.root.join(path), |below| self.home.join(below))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Any program, in the sandbox's folder and with none of the tester's environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", &self.home).env("GIT_CONFIG_NOSYSTEM", "1").current_dir(&self.cwd);
        command.envs(
            std::env::vars_os().filter(|(name, _)| name.eq_ignore_ascii_case("PATH") || name == "SYSTEMROOT"),
        );
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let ran = self.command("git").args(arguments).output().unwrap();
        assert!(ran.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&ran.stderr));
        String::from_utf8_lossy(&ran.stdout).trim_end().into()
    }

    /// Runs the binary as a person would.
    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(&self.binary).args(arguments).output().unwrap()
    }

    /// The binary as a host starts it.
    pub fn hook(&self) -> Command {
        let mut command = self.command(&self.binary);
        command.env("CLAUDE_PROJECT_DIR", &self.root);
        command
    }

    pub fn before(&self, tool: Tool) -> Answer {
        self.send(Moment::before(tool))
    }

    pub fn before_bash(&self, command: &str) -> Answer {
        self.before(Tool::bash(command))
    }

    pub fn after(&self, tool: Tool, output: &str) -> Answer {
        self.send(Moment::after(tool, output))
    }

    /// Announces a harmless command, really runs it in bash, and returns the answer after it.
    pub fn run_bash(&self, command: &str) -> Answer {
        self.before_bash(command);
        let ran = self.command("bash").args(["-c", command]).output().unwrap();
        let status = if ran.status.success() { Status::Succeeded } else { Status::Failed };
        let output = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        self.send(Moment::After(
            Call { id: None, tool: Tool::bash(command) },
            Outcome::new(status, vec![output]),
        ))
    }

    pub fn send(&self, moment: Moment) -> Answer {
        self.send_event(&self.event(moment))
    }

    /// The event that `send` would send, to change its session or agent first.
    pub fn event(&self, moment: Moment) -> Event {
        Event::new(hosts::DEFAULT, "session", self.cwd.clone(), moment)
    }

    pub fn send_event(&self, event: &Event) -> Answer {
        self.send_bytes(event.payload().unwrap().to_string().as_bytes())
    }

    pub fn send_bytes(&self, payload: &[u8]) -> Answer {
        Self::send_to(&mut self.hook(), payload)
    }

    pub fn send_to(hook: &mut Command, payload: &[u8]) -> Answer {
        let mut child =
            hook.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A hook may refuse a payload without reading all of it.
        let _ = child.stdin.take().unwrap().write_all(payload);
        Answer::read(&child.wait_with_output().unwrap(), payload)
    }

    /// Holds a guard to its own description: its canaries behave, and its sample config is valid.
    #[track_caller]
    pub fn check_description(binary: &str) {
        let sandbox = Self::new(binary);
        let description: Description = serde_json::from_slice(&sandbox.run(&["--describe"]).stdout).unwrap();
        let examined = sandbox.config(&description.sample_config).run(&["--examine"]).stdout;
        let problems: Vec<hook::Problem> = serde_json::from_slice(&examined).unwrap();
        assert!(!problems.iter().any(|problem| problem.fact.starts_with("guardrails.toml:")), "{problems:?}");
        for canary in &description.canaries {
            let sandbox =
                canary.files.iter().fold(Self::new(binary), |sandbox, (path, text)| sandbox.file(path, text));
            if !canary.prepare.is_empty() {
                assert!(sandbox.command(binary).args(&canary.prepare).output().unwrap().status.success());
            }
            let send = |moment: &Moment| {
                let payload = sandbox.event(moment.clone()).payload().unwrap();
                Self::send_to(sandbox.hook().envs(canary.env.clone()), payload.to_string().as_bytes())
            };
            let answers: Vec<_> = canary.moments.iter().map(send).collect();
            let last = answers.last().unwrap();
            match &canary.expects {
                Some(code) => {
                    assert!(
                        description.findings.iter().any(|finding| finding.code == *code),
                        "{code} is not described"
                    );
                    last.saying(&format!("[{code}]"));
                }
                None => assert_eq!(last.level, Level::Pass, "{last:?}"),
            }
        }
    }
}
