//! The command lines that check a whole project in one run.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use project::{Project, paths};

use super::locate::{self, Install, PythonProject, has_any, holds};
use crate::config::{Config, Preset};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Invocation {
    name: String,
    program: PathBuf,
    arguments: Vec<OsString>,
    /// Where it runs, which the paths in its output are relative to.
    pub folder: PathBuf,
}

impl Invocation {
    fn new(name: &str, program: impl Into<PathBuf>, arguments: &str, folder: &Path) -> Self {
        let arguments = arguments.split_whitespace().map(OsString::from).collect();
        Self { name: name.into(), program: program.into(), arguments, folder: folder.into() }
    }

    /// The command that the user chose for `file`.
    pub fn configured(config: &Config, project: &Project, file: &Path) -> Option<Self> {
        if let Some(custom) = config.command.iter().find(|command| command.files.matches(project, file)) {
            let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
            let mut invocation = Self::new(&custom.run, shell, flag, project.root());
            invocation.arguments.push(custom.run.clone().into());
            return Some(invocation);
        }
        let preset = config.presets.iter().find(|preset| preset.covers(file))?;
        Some(Self::preset(*preset, file.parent()?, project.root()))
    }

    pub fn preset(preset: Preset, folder: &Path, root: &Path) -> Self {
        let nearest = |name| locate::upwards(folder).find(|folder| has_any(folder, &[name]));
        match preset {
            Preset::Cargo => {
                let workspace =
                    locate::upwards(folder).find(|folder| holds(&folder.join("Cargo.toml"), "[workspace"));
                let arguments =
                    "check --workspace --all-targets --keep-going --message-format short --color never";
                Self::new(
                    "cargo check",
                    "cargo",
                    arguments,
                    workspace.or(nearest("Cargo.toml")).unwrap_or(root),
                )
            }
            Preset::GoVet => Self::new("go vet", "go", "vet ./...", nearest("go.mod").unwrap_or(root)),
            Preset::Mypy => {
                let python = PythonProject::around(folder, root);
                let settings = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"]
                    .map(|name| python.root.join(name));
                let lists_files =
                    settings.iter().any(|file| holds(file, "mypy]") && holds(file, "\nfiles ="));
                let target = if lists_files { "" } else { "." };
                let arguments = format!("--show-column-numbers --no-pretty --no-color-output {target}");
                Self::new(
                    "mypy",
                    python.tool("mypy").unwrap_or_else(|| "mypy".into()),
                    &arguments,
                    &python.root,
                )
            }
        }
    }

    /// The command line of a checker whose server will not run.
    pub fn in_place_of(install: &Install, file: &Path) -> Self {
        let folder = locate::tsconfig_folder(file).unwrap_or(file);
        let config = if has_any(folder, &["tsconfig.json"]) { "tsconfig.json" } else { "jsconfig.json" };
        // A tsconfig that only lists references checks nothing unless it is built.
        let mode = if holds(&folder.join(config), "\"references\"")
            && holds(&folder.join(config), "\"files\": []")
        {
            "--build"
        } else {
            "--project"
        };
        let tsc = format!("{mode} {config} --noEmit --pretty false");
        let by_node = |script: PathBuf, mut invocation: Self| {
            invocation.arguments.insert(0, script.into());
            invocation
        };
        let with_interpreter = |flag: &str, python: &PythonProject, mut invocation: Self| {
            invocation
                .arguments
                .extend(python.interpreter().into_iter().flat_map(|path| [flag.into(), path.into()]));
            invocation
        };
        match install {
            Install::Native(program) => Self::new("tsc", program, &tsc, folder),
            Install::Tsserver(package) => {
                by_node(package.join("lib/tsc.js"), Self::new("tsc", "node", &tsc, folder))
            }
            Install::Ty(program, python) => {
                let ty =
                    Self::new("ty", program, "check --output-format concise --color never", &python.root);
                with_interpreter("--python", python, ty)
            }
            Install::Pyright(package, python) => {
                let pyright =
                    by_node(package.join("index.js"), Self::new("pyright", "node", "", &python.root));
                with_interpreter("--pythonpath", python, pyright)
            }
        }
    }

    pub fn is_installed(&self) -> bool {
        self.program.is_absolute() || locate::on_path(paths::file_name(&self.program)).is_some()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // Else rustup and Go fetch the toolchain that a project names.
        command.envs([("NO_COLOR", "1"), ("RUSTUP_AUTO_INSTALL", "0"), ("GOTOOLCHAIN", "local")]);
        command.args(&self.arguments).current_dir(&self.folder);
        command
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{}`", self.name)
    }
}
