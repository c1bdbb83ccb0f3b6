//! Turning a path as written into the file that it means.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

/// Linux gives up after as many links, so a longer chain cannot be written through.
const MOST_LINKS: u32 = 40;

/// Whether this system's usual file system ignores letter case.
pub const FOLDS_CASE: bool = cfg!(any(target_os = "macos", windows));

pub fn home() -> Option<PathBuf> {
    from_env("HOME").or_else(|| from_env("USERPROFILE"))
}

/// An absolute path from the environment. The XDG specification has relative ones ignored.
pub fn from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Removes `.` and `..` without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}

/// The file that a write to `path` would reach: `..` and every link are followed, dangling ones too.
pub fn resolve(path: &Path) -> PathBuf {
    let (mut resolved, mut links_left) = (PathBuf::new(), MOST_LINKS);
    follow(
        git_bash_drive(path).filter(|_| cfg!(windows)).as_deref().unwrap_or(path),
        &mut resolved,
        &mut links_left,
    );
    resolved
}

/// Git Bash spells `C:/code` as `/c/code`.
fn git_bash_drive(path: &Path) -> Option<PathBuf> {
    let (drive, rest) =
        path.to_str()?.strip_prefix('/')?.split_once('/').filter(|(drive, _)| drive.len() == 1)?;
    Some(format!("{}:/{rest}", drive.to_ascii_uppercase()).into())
}

/// Like [`resolve`], for deleting or renaming, which act on a final link itself.
pub fn resolve_parent(path: &Path) -> PathBuf {
    let enters_folder =
        [b"/".as_slice(), b"/."].iter().any(|end| path.as_os_str().as_encoded_bytes().ends_with(end));
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if !enters_folder => resolve(parent).join(name),
        _ => resolve(path),
    }
}

fn follow(path: &Path, resolved: &mut PathBuf, links_left: &mut u32) {
    // Nothing below a missing folder can be a link, until `..` has led back out of it.
    let mut missing_levels = 0_usize;
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                resolved.pop();
                missing_levels = missing_levels.saturating_sub(1);
            }
            Component::Prefix(_) | Component::RootDir => resolved.push(part),
            Component::Normal(name) => {
                resolved.push(name);
                if missing_levels > 0 {
                    missing_levels += 1;
                } else if *links_left > 0 && !is_stream(resolved) {
                    match fs::read_link(&resolved) {
                        Ok(target) => {
                            *links_left -= 1;
                            resolved.pop();
                            follow(&target, resolved, links_left);
                        }
                        Err(error) => missing_levels = usize::from(error.kind() == ErrorKind::NotFound),
                    }
                }
            }
        }
    }
}

/// A device that swallows or shows what is written to it. Some are links to the asking process's own streams.
pub fn is_stream(path: &Path) -> bool {
    const STREAMS: [&str; 9] = ["null", "zero", "stdin", "stdout", "stderr", "tty", "fd", "pts", "tcp"];
    path.strip_prefix("/dev").is_ok_and(|rest| STREAMS.iter().any(|name| rest.starts_with(name)))
        || path
            .strip_prefix("/proc/self")
            .is_ok_and(|rest| rest.as_os_str().is_empty() || rest.starts_with("fd"))
}

/// The top of the git work tree around `path`.
pub fn work_tree_top(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A path's components as text.
pub fn names(path: &Path) -> impl DoubleEndedIterator<Item = &str> {
    path.iter().filter_map(OsStr::to_str)
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// A path with `/` between its parts on every system, as globs and messages spell it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn links_are_followed_as_the_kernel_would() {
        let folder = tempfile::tempdir().unwrap();
        let top = resolve(folder.path());
        fs::create_dir_all(top.join("a/b")).unwrap();
        symlink("a/b", top.join("deep")).unwrap();
        symlink("../not-yet", top.join("a/dangling")).unwrap();
        symlink("loop", top.join("loop")).unwrap();

        assert_eq!(resolve(&top.join("deep/../x")), top.join("a/x"));
        assert_eq!(resolve(&top.join("no/such/../../deep")), top.join("a/b"));
        assert_eq!(resolve(&top.join("a/dangling")), top.join("not-yet"));
        assert_eq!(resolve(&top.join("loop/x")), top.join("loop/x"));
        assert_eq!(resolve_parent(&top.join("deep")), top.join("deep"));
        assert_eq!(resolve_parent(&top.join("deep/")), top.join("a/b"));
        assert_eq!(resolve(Path::new("/dev/stderr")), Path::new("/dev/stderr"));
    }
}
