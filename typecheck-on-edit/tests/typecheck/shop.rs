//! A sandbox with a checker in it, whose server ends with the test.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use hook::{Moment, Tool};
use testkit::{Answer, Sandbox, tools};

pub const BINARY: &str = env!("CARGO_BIN_EXE_typecheck-on-edit");
pub const NEW_ERRORS: &str = "typecheck-on-edit/new-errors";
pub const NOT_CHECKED: &str = "typecheck-on-edit/not-checked";
pub const TYPESCRIPT_5: &str = "typescript@5.9.3";
pub const TYPESCRIPT_7: &str = "typescript@7.1.2";
/// Tests wait as long as they may, so that a busy machine does not change an answer.
pub const PATIENT: &str = "[typecheck-on-edit]\ndeadline-ms = 12000\n";
pub const TSCONFIG: &str = r#"{"compilerOptions": {"strict": true, "noUnusedLocals": true, "lib": ["es5"],
    "skipLibCheck": true, "types": []}, "include": ["src"]}"#;

pub struct Shop(pub Sandbox);

impl Shop {
    pub fn new(files: &[(&str, &str)]) -> Self {
        // A space, a character that a URI escapes, and more length than a socket's path may have.
        let shop = Self(Sandbox::at("work/my shop #ü", BINARY).config(PATIENT));
        files.iter().for_each(|(path, text)| shop.write(path, text));
        shop
    }

    pub fn typescript(version: &str, files: &[(&str, &str)]) -> Self {
        let shop = Self::new(&[&[("tsconfig.json", TSCONFIG)], files].concat());
        shop.install("node_modules", version);
        shop
    }

    /// Links an npm package in, as pnpm does.
    pub fn install(&self, modules: &str, package: &str) {
        let name = package.split('@').next().unwrap();
        self.link(
            &tools::npm(&[package]).root().join("node_modules").join(name),
            &format!("{modules}/{name}"),
        );
    }

    pub fn link(&self, target: &Path, path: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    /// Writes a file as the agent's tool does, and returns what the agent is told.
    pub fn save(&self, path: &str, text: &str) -> Answer {
        let tool = Tool::write(self.path(path), text);
        self.before(tool.clone()).is_silent();
        self.write(path, text);
        self.after(tool, "")
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) -> Answer {
        let text = self.read(path);
        assert!(text.contains(old), "{old:?} is not in {text:?}");
        self.save(path, &text.replacen(old, new, 1))
    }

    pub fn stop(&self) -> Answer {
        self.send(Moment::stop("Done."))
    }

    pub fn is_owed_results(&self) -> bool {
        let state = project::State::under(&self.path("~/.local/state"));
        state.session("session", "typecheck-on-edit.late").path().exists()
    }

    pub fn server_folder(&self) -> PathBuf {
        let all = self.path("~/.local/state/guardrails/v1/typecheck-on-edit");
        fs::read_dir(all).unwrap().next().unwrap().unwrap().path()
    }

    /// The process ids of this project's servers.
    pub fn servers(&self) -> Vec<String> {
        let serves = format!("--serve {}", self.root().display());
        self.processes().into_iter().filter(|[.., line]| line.ends_with(&serves)).map(|[id, ..]| id).collect()
    }

    pub fn children_of(&self, parent: &str) -> Vec<String> {
        self.processes().into_iter().filter(|[_, of, _]| of == parent).map(|[id, ..]| id).collect()
    }

    pub fn is_running(&self, process: &str) -> bool {
        self.processes().iter().any(|[id, _, line]| id == process && !line.contains("<defunct>"))
    }

    pub fn kill(&self, process: &str) {
        assert!(self.command("sh").args(["-c", &format!("kill -9 {process}")]).status().unwrap().success());
        wait_until(|| !self.is_running(process));
    }

    /// Each with its id, its parent's and its command line.
    fn processes(&self) -> Vec<[String; 3]> {
        let mut ps = self.command("ps");
        let listed =
            ps.env("LC_ALL", "C.UTF-8").args(["-axww", "-o", "pid=,ppid=,args="]).output().unwrap().stdout;
        let split = |line: &str| {
            let (id, rest) = line.trim_start().split_once(' ')?;
            let (parent, line) = rest.trim_start().split_once(' ')?;
            Some([id, parent, line].map(String::from))
        };
        String::from_utf8_lossy(&listed).lines().filter_map(split).collect()
    }
}

impl Deref for Shop {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Drop for Shop {
    fn drop(&mut self) {
        self.run(&["--retire"]);
    }
}

#[track_caller]
pub fn wait_until(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never came about");
        thread::sleep(Duration::from_millis(25));
    }
}

/// The errors that an answer lists, each as `file:line CODE`.
#[track_caller]
pub fn listed(answer: &Answer) -> Vec<String> {
    let brief = |line: &str| {
        let (position, rest) = line.split_once(": ")?;
        Some(format!("{} {}", position.rsplit_once(':')?.0, rest.split(' ').next()?))
    };
    answer.saying(NEW_ERRORS).text.lines().skip(1).filter_map(brief).collect()
}
