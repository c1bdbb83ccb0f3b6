//! Real programs for tests: pinned npm, PyPI and crates.io packages, installed on first use.
//!
//! They are kept in `guardrails-test-tools` under the user's cache directory, or in `$GUARDRAILS_TEST_TOOLS`.
//! A file lock makes parallel tests, in one process or in many, wait for a single install.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Packages that were installed together. Tests share the folder, so they only read it.
#[derive(Clone, Debug)]
pub struct Tool {
    root: PathBuf,
    bin_dir: PathBuf,
}

impl Tool {
    /// The folder that holds `node_modules` or `bin`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder of programs, to put on a `PATH`.
    pub fn bin_dir(&self) -> &Path {
        &self.bin_dir
    }

    /// One of the installed programs.
    pub fn bin(&self, name: &str) -> PathBuf {
        let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        let mut candidates = suffixes.iter().map(|suffix| self.bin_dir.join(format!("{name}{suffix}")));
        candidates.find(|path| path.exists()).unwrap_or_else(|| panic!("no {name} in {:?}", self.bin_dir))
    }
}

/// Installs npm packages, each written `name@version`, into one `node_modules`.
pub fn npm(packages: &[&str]) -> Tool {
    let root = cached("npm", packages, "@", |root| {
        // Without a manifest here, npm would install into whichever parent folder has one.
        fs::write(root.join("package.json"), "{}\n").expect("write package.json");
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let flags = ["--no-audit", "--no-fund", "--save-exact"];
        run(Command::new(npm).arg("install").args(flags).args(packages).current_dir(root));
    });
    Tool { bin_dir: root.join("node_modules/.bin"), root }
}

/// Installs PyPI packages, each written `name==version`, into one virtual environment.
pub fn pypi(packages: &[&str]) -> Tool {
    pypi_on(9, packages)
}

/// Like [`pypi`], for packages that need Python 3.`minor` or later.
pub fn pypi_on(minor: u32, packages: &[&str]) -> Tool {
    let scripts = if cfg!(windows) { "Scripts" } else { "bin" };
    let root = cached("pypi", packages, "==", |root| {
        run(Command::new(python(minor)).args(["-m", "venv"]).arg(root));
        let install = ["-m", "pip", "install", "--no-compile", "--disable-pip-version-check"];
        run(Command::new(root.join(scripts).join("python")).args(install).args(packages));
    });
    Tool { bin_dir: root.join(scripts), root }
}

/// Builds a program from crates.io, written `name@version`, unoptimised and with these `cargo install` options.
pub fn cargo(package: &str, options: &[&str]) -> Tool {
    let root = cached("cargo", &[package], "@", |root| {
        let mut install = Command::new(env!("CARGO"));
        install.args(["install", package, "--locked", "--debug", "--root", "."]).args(options);
        // Outside the checkout, whose static linking it need not have.
        run(install.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0").current_dir(root));
    });
    Tool { bin_dir: root.join("bin"), root }
}

/// The interpreter of Python 3.`minor` or later. It is the real file and no version manager's shim,
/// so it also runs in an empty environment.
pub fn python(minor: u32) -> PathBuf {
    let probe = format!("import sys; assert sys.version_info >= (3, {minor}); print(sys.executable)");
    let defaults = ["python3", "python"].map(Command::new);
    let numbered = (minor..minor + 8).map(|minor| {
        let mut command = Command::new(format!("python3.{minor}"));
        command.env("PYENV_VERSION", format!("3.{minor}")); // pyenv's shims run only a selected version.
        command
    });
    defaults
        .into_iter()
        .chain(numbered)
        .filter_map(|mut command| command.args(["-c", &probe]).output().ok())
        .find(|output| output.status.success())
        .map(|output| PathBuf::from(String::from_utf8_lossy(&output.stdout).trim()))
        .unwrap_or_else(|| panic!("this test needs Python 3.{minor} or later on the PATH"))
}

/// The folder for these packages, filled by `install` unless an earlier run finished doing so.
fn cached(registry: &str, packages: &[&str], pin: &str, install: impl FnOnce(&Path)) -> PathBuf {
    for package in packages {
        assert!(is_pinned(package, pin), "pin {package} to one version, as in name{pin}1.2.3");
    }
    let name = format!("{registry}-{}", packages.join("+").replace(['/', ':'], "_"));
    let cache = cache_dir();
    fs::create_dir_all(&cache).expect("create the tool cache");
    let lock = File::create(cache.join(format!("{name}.lock"))).expect("create the tool's lock");
    lock.lock().expect("lock the tool's folder");

    // A virtual environment cannot be moved, so it is built in place and marked when complete.
    let root = cache.join(name);
    let complete = root.join(".complete");
    if !complete.exists() {
        if root.exists() {
            fs::remove_dir_all(&root).expect("clear an interrupted install");
        }
        fs::create_dir(&root).expect("create the tool's folder");
        install(&root);
        File::create(complete).expect("mark the install as complete");
    }
    root
}

fn is_pinned(package: &str, pin: &str) -> bool {
    package.rsplit_once(pin).is_some_and(|(_, version)| version.starts_with(|c: char| c.is_ascii_digit()))
}

fn cache_dir() -> PathBuf {
    if let Some(chosen) = env::var_os("GUARDRAILS_TEST_TOOLS") {
        return std::path::absolute(chosen).expect("GUARDRAILS_TEST_TOOLS names a folder");
    }
    let user_cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let user_cache = user_cache.or_else(|| Some(env::home_dir()?.join(".cache")));
    user_cache.expect("a home directory for the tool cache").join("guardrails-test-tools")
}

fn run(command: &mut Command) {
    let output = command.stdin(Stdio::null()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
}

#[cfg(test)]
mod tests {
    use super::is_pinned;

    #[test]
    fn a_range_or_a_tag_is_not_a_pin() {
        assert!(is_pinned("@scope/name@1.2.3", "@") && is_pinned("ty==0.0.1", "=="));
        for loose in ["@scope/name", "name", "name@latest", "name@^5.1.0"] {
            assert!(!is_pinned(loose, "@"), "{loose}");
        }
    }
}
