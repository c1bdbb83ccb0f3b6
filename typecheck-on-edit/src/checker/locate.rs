//! Finds the checker that a file's project has installed. Nothing is ever downloaded.

use std::env::{self, consts};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use project::{files, paths};

use crate::kind::{Language, PYTHON_SETUP};

const BIN: &str = if cfg!(windows) { "Scripts" } else { "bin" };

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Install {
    /// TypeScript 7: its native executable.
    Native(PathBuf),
    /// TypeScript 6 and before: its package.
    Tsserver(PathBuf),
    Ty(PathBuf, PythonProject),
    /// Its npm package, which its PyPI package holds too.
    Pyright(PathBuf, PythonProject),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PythonProject {
    pub root: PathBuf,
    pub environment: Option<PathBuf>,
}

/// Why a file has no checker.
#[derive(Clone, Copy)]
pub struct Lack {
    pub fact: &'static str,
    pub remedy: &'static str,
}

const NO_TYPESCRIPT: Lack =
    Lack { fact: "TypeScript is not installed", remedy: "Run `npm install -D typescript`." };
const NO_TSCONFIG: Lack = Lack { fact: "there is no tsconfig.json", remedy: "Run `npx tsc --init`." };
const NO_PYTHON_CHECKER: Lack = Lack {
    fact: "neither ty nor pyright is installed",
    remedy: "Add one to the project's environment, as with `pip install ty`.",
};

/// Whether `folder` shows itself to be the top of a project in this language.
pub fn is_project_of(language: Language, folder: &Path) -> bool {
    match language {
        Language::TypeScript => has_any(folder, &["tsconfig.json", "tsconfig.base.json"]),
        Language::Python => {
            has_any(folder, &PYTHON_SETUP) || has_any(folder, &["setup.py", "requirements.txt"])
        }
    }
}

impl fmt::Display for Install {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Native(_) | Self::Tsserver(_) => "TypeScript",
            Self::Ty(..) => "ty",
            Self::Pyright(..) => "pyright",
        })
    }
}

impl Install {
    /// The checker for files in `folder`.
    pub fn find(language: Language, folder: &Path, root: &Path) -> Result<Self, Lack> {
        match language {
            Language::TypeScript => {
                let install = typescript(folder).ok_or(NO_TYPESCRIPT)?;
                tsconfig_folder(folder).map(|_| install).ok_or(NO_TSCONFIG)
            }
            Language::Python => python(folder, root).ok_or(NO_PYTHON_CHECKER),
        }
    }
}

impl PythonProject {
    pub fn interpreter(&self) -> Option<PathBuf> {
        program(&self.environment.as_ref()?.join(BIN), "python")
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).envs(self.environment.iter().map(|folder| ("VIRTUAL_ENV", folder)));
        command
    }

    pub fn around(folder: &Path, project_root: &Path) -> Self {
        let within = folder.ancestors().take_while(|folder| folder.starts_with(project_root));
        let roots: Vec<_> = within.filter(|folder| has_any(folder, &PYTHON_SETUP)).collect();
        // A workspace member without settings of its own is checked with the workspace's.
        let configured = roots.iter().find(|root| configures(root, "ty") || configures(root, "pyright"));
        let environments =
            upwards(folder).flat_map(|folder| [".venv", "venv", "env"].map(|name| folder.join(name)));
        let environment = environments
            .chain(paths::from_env("VIRTUAL_ENV"))
            .find(|folder| folder.join("pyvenv.cfg").is_file());
        Self { root: configured.or(roots.first()).unwrap_or(&project_root).into(), environment }
    }

    /// A program from the project's environment, else from `PATH`.
    pub fn tool(&self, name: &str) -> Option<PathBuf> {
        self.environment
            .iter()
            .map(|folder| folder.join(BIN))
            .chain(path())
            .find_map(|bin| program(&bin, name))
    }
}

/// A folder and those above it, short of one like `/tmp`, where anybody could have put a program.
pub fn upwards(folder: &Path) -> impl Iterator<Item = &Path> {
    #[cfg(unix)]
    let is_public = |folder: &Path| {
        fs::metadata(folder)
            .is_ok_and(|found| std::os::unix::fs::MetadataExt::mode(&found) & 0o1002 == 0o1002)
    };
    #[cfg(not(unix))]
    let is_public = |folder: &Path| folder.parent().is_none();
    folder.ancestors().take_while(move |folder| !is_public(folder))
}

pub fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

pub fn holds(file: &Path, text: &str) -> bool {
    files::read_text(file).is_ok_and(|found| found.is_some_and(|found| found.contains(text)))
}

pub fn tsconfig_folder(folder: &Path) -> Option<&Path> {
    upwards(folder).find(|folder| has_any(folder, &["tsconfig.json", "jsconfig.json"]))
}

pub fn site_packages(environment: &Path) -> Vec<PathBuf> {
    let versions =
        fs::read_dir(environment.join("lib")).into_iter().flatten().flatten().map(|entry| entry.path());
    let candidates = versions.chain([environment.join("Lib")]).map(|folder| folder.join("site-packages"));
    candidates.filter(|folder| folder.is_dir()).collect()
}

fn path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    path().iter().find_map(|folder| program(folder, name))
}

fn program(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(format!("{name}{}", consts::EXE_SUFFIX))).filter(|program| program.is_file())
}

/// Where Node.js would find a package. pnpm keeps a package's dependencies beside its real folder.
fn package(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut candidates = upwards(folder).map(|folder| folder.join("node_modules").join(name));
    candidates.find(|package| package.join("package.json").is_file()).map(|package| paths::resolve(&package))
}

fn typescript(folder: &Path) -> Option<Install> {
    let global = || Some(paths::resolve(&on_path("tsc")?).parent()?.parent()?.to_owned());
    let package_folder = package(folder, "typescript").or_else(global)?;
    if package_folder.join("lib/tsserver.js").is_file() {
        return Some(Install::Tsserver(package_folder));
    }
    let system = match consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let processor = match consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    let native = package(&package_folder, &format!("@typescript/typescript-{system}-{processor}"))?;
    program(&native.join("lib"), "tsc").map(Install::Native)
}

fn configures(root: &Path, checker: &str) -> bool {
    has_any(root, &[&format!("{checker}.toml"), &format!("{checker}config.json")])
        || [']', '.'].iter().any(|end| holds(&root.join("pyproject.toml"), &format!("[tool.{checker}{end}")))
}

fn python(folder: &Path, project_root: &Path) -> Option<Install> {
    let project = PythonProject::around(folder, project_root);
    let ty = |bin: &Path| Some(Install::Ty(program(bin, "ty")?, project.clone()));
    // PyPI's `pyright` script downloads the latest release, so the copy that it ships with is run instead.
    let pyright = |bin: &Path| {
        let from_npm = paths::resolve(&bin.join("pyright")).parent().map(Path::to_owned);
        let installed = site_packages(bin.parent()?);
        let from_pypi = installed
            .iter()
            .flat_map(|folder| ["pyright/dist", "basedpyright"].map(|name| folder.join(name)));
        let mut packages = from_npm.into_iter().chain(from_pypi).chain([bin.with_file_name("pyright")]);
        let package = packages.find(|package| package.join("langserver.index.js").is_file())?;
        Some(Install::Pyright(paths::resolve(&package), project.clone()))
    };
    let of_npm = upwards(folder).map(|folder| folder.join("node_modules/.bin"));
    let bins: Vec<_> =
        project.environment.iter().map(|folder| folder.join(BIN)).chain(of_npm).chain(path()).collect();
    let wants_pyright = configures(&project.root, "pyright") && !configures(&project.root, "ty");
    let wanted = bins.iter().filter(|_| wants_pyright).find_map(|bin| pyright(bin));
    wanted.or_else(|| bins.iter().find_map(|bin| ty(bin).or_else(|| pyright(bin))))
}
