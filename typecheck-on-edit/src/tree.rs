//! Finds what changed on disk since the last look, whoever changed it.
//!
//! It compares file stamps on every call. A file watcher would be cheaper, but reports late or not at all.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use project::{Class, Project, files, paths};

use crate::config::Config;
use crate::kind::{self, Language};
use crate::snapshot::{Archive, Snapshot};

const MOST_FILES: usize = 50_000;
const MOST_ENTRIES: usize = 1_000_000;
/// Larger files are data or bundles. Their changes are noticed, but their text is not kept.
pub const MOST_BYTES: u64 = 4 << 20;
/// The coarsest clock of a file system: a file this young can change again and keep its stamp.
const CLOCK_TICK: Duration = Duration::from_secs(2);
const NEVER_ENTERED: [&str; 8] =
    [".git", ".hg", ".jj", ".claude", ".cache", ".yarn", ".pnpm-store", "__pycache__"];
/// What an install touches in `node_modules`.
const INSTALL_SIGNS: [&str; 5] =
    ["", "@types", ".package-lock.json", ".modules.yaml", ".prisma/client/index.d.ts"];

#[derive(Debug, Clone)]
pub struct Change {
    pub path: PathBuf,
    pub before: Option<Snapshot>,
    pub after: Option<Snapshot>,
    /// The last moment when the disk was known to hold `before`.
    pub since: SystemTime,
    /// The file configures a checker, or stands for the installed packages.
    pub is_setup: bool,
    pub is_oversized: bool,
}

impl Change {
    /// The file was written, but holds what it held.
    pub fn is_touch(&self) -> bool {
        self.before.as_ref().map(|text| text.digest) == self.after.as_ref().map(|text| text.digest)
    }
}

/// Size, modification time and, on Unix, the change time, which `cp -p` and `mv` cannot keep.
#[derive(Debug, PartialEq, Eq)]
struct Stamp(u64, Option<SystemTime>, (i64, i64));

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = (0, 0);
        Self(metadata.len(), metadata.modified().ok(), changed)
    }
}

struct Known {
    stamp: Stamp,
    text: Snapshot,
    is_setup: bool,
    is_young: bool,
    /// The scan that is under way has found it.
    is_seen: bool,
}

pub struct Tree {
    project: Project,
    config: Config,
    archive: Archive,
    /// Keyed by text, which is much quicker to look up than a path.
    known: HashMap<Box<OsStr>, Known>,
    last_scan: SystemTime,
}

/// One pass over the disk.
struct Scan {
    started: SystemTime,
    entries: usize,
    changes: Vec<Change>,
}

impl Tree {
    pub fn new(project: Project, config: Config, archive: Archive) -> Self {
        Self { project, config, archive, known: HashMap::new(), last_scan: SystemTime::UNIX_EPOCH }
    }

    /// Everything that differs from the last scan. The first one finds every file new.
    pub fn scan(&mut self) -> Result<Vec<Change>> {
        let mut scan = Scan { started: SystemTime::now(), entries: 0, changes: Vec::new() };
        self.walk(&workspace_around(self.project.root()), &mut scan)?;
        let gone = self.known.extract_if(|_, known| !std::mem::take(&mut known.is_seen));
        scan.changes.extend(gone.map(|(path, known)| Change {
            path: path.into_os_string().into(),
            before: Some(known.text),
            after: None,
            since: self.last_scan,
            is_setup: known.is_setup,
            is_oversized: false,
        }));
        self.last_scan = scan.started;
        Ok(scan.changes)
    }

    /// Makes the next scan find that `path` changed from `text`, or from not being there.
    pub fn pretend_it_held(&mut self, path: &Path, text: Option<&[u8]>) -> Result<Option<Change>> {
        let Some(mut known) = self.known.remove(path.as_os_str()) else { return Ok(None) };
        let (before, after) = (Some(known.text), text.map(|text| self.archive.keep(text)).transpose()?);
        if let Some(text) = after.clone() {
            (known.text, known.is_young) = (text, true);
            self.known.insert(path.as_os_str().into(), known);
        }
        // Nothing that a checker has said so far is about the pretended text.
        self.last_scan = SystemTime::UNIX_EPOCH;
        Ok(Some(Change {
            path: path.into(),
            before,
            after,
            since: self.last_scan,
            is_setup: false,
            is_oversized: false,
        }))
    }

    /// Of each type of checked file under `folder`, the one written last: the best guess at the next edit.
    pub fn latest_under(&self, folder: &Path) -> Vec<PathBuf> {
        let mut latest = BTreeMap::<_, (_, &Path)>::new();
        let files = self.known.iter().map(|(path, known)| (Path::new(path), known));
        for (path, known) in files.filter(|(path, _)| path.starts_with(folder)) {
            let is_later = latest.get(paths::extension(path)).is_none_or(|(time, _)| known.stamp.1 > *time);
            if is_later && paths::extension(path) != "json" && self.config.checks(&self.project, path) {
                latest.insert(paths::extension(path), (known.stamp.1, path));
            }
        }
        latest.into_values().map(|(_, path)| path.into()).collect()
    }

    /// Ignore files do not count here: generated types are ignored by git and read by the checker.
    fn walk(&mut self, folder: &Path, scan: &mut Scan) -> Result<()> {
        let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
        scan.entries += entries.len();
        ensure!(
            scan.entries <= MOST_ENTRIES && self.known.len() <= MOST_FILES,
            "the project has over {MOST_FILES} source files or {MOST_ENTRIES} files in all"
        );
        let names: Vec<_> = entries.iter().map(fs::DirEntry::file_name).collect();
        let has = |wanted: &str| folder != self.project.root() && names.iter().any(|name| *name == *wanted);
        if has("pyvenv.cfg") || has("conda-meta") {
            let installed = crate::checker::site_packages(folder);
            return installed.into_iter().try_for_each(|packages| self.look_at_install_sign(&packages, scan));
        }
        if has("CACHEDIR.TAG") || has(".git") && self.project.root_of(folder) == Some(folder) {
            return Ok(());
        }
        let below_root = folder.strip_prefix(self.project.root());
        let class = below_root.map_or_else(|_| self.project.class(folder), Class::below_root);
        let is_generated = matches!(class, Class::BuildOutput | Class::Vendored);
        for (entry, name) in entries.iter().zip(&names) {
            let path = entry.path();
            if name == "node_modules" {
                INSTALL_SIGNS
                    .iter()
                    .try_for_each(|sign| self.look_at_install_sign(&path.join(sign), scan))?;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !NEVER_ENTERED.iter().any(|never| name == never) {
                    self.walk(&path, scan)?;
                }
            } else if self.matters(&path, is_generated)
                && let Ok(metadata) = metadata_of(entry)
            {
                self.look_at(&path, &metadata, false, scan)?;
            }
        }
        Ok(())
    }

    fn matters(&self, path: &Path, is_generated: bool) -> bool {
        if is_generated {
            return kind::is_code(path) && !kind::is_javascript(path);
        }
        Language::of(path).is_some()
            || kind::is_setup(path)
            || self.config.has_command_for(&self.project, path)
    }

    fn look_at_install_sign(&mut self, path: &Path, scan: &mut Scan) -> Result<()> {
        fs::metadata(path).map_or(Ok(()), |metadata| self.look_at(path, &metadata, true, scan))
    }

    fn look_at(
        &mut self,
        path: &Path,
        metadata: &Metadata,
        is_install_sign: bool,
        scan: &mut Scan,
    ) -> Result<()> {
        let stamp = Stamp::of(metadata);
        let mut old = self.known.get_mut(path.as_os_str());
        if let Some(old) = old.as_mut().filter(|old| old.stamp == stamp && !old.is_young) {
            old.is_seen = true;
            return Ok(());
        }
        let is_oversized = metadata.len() > MOST_BYTES;
        let bytes = if is_install_sign || is_oversized {
            format!("{stamp:?}").into_bytes()
        } else {
            let Ok(Some(bytes)) = files::read(path) else { return Ok(()) };
            bytes
        };
        let text = match &old {
            Some(old) if old.text.digest == project::digest(&bytes) => old.text.clone(),
            _ => self.archive.keep(&bytes)?,
        };
        // A tsconfig can extend a file of any name.
        let is_base_config = paths::extension(path) == "json"
            && memchr::memmem::find(&bytes, b"\"compilerOptions\"").is_some();
        let is_setup = is_install_sign || is_base_config || kind::is_setup(path);
        if old.as_ref().is_none_or(|old| old.stamp != stamp || old.text.digest != text.digest) {
            let (before, after) = (old.map(|old| old.text.clone()), Some(text.clone()));
            let since = self.last_scan;
            scan.changes.push(Change { path: path.into(), before, after, since, is_setup, is_oversized });
        }
        let is_young = stamp.1.is_none_or(|written| written + CLOCK_TICK > scan.started);
        self.known.insert(path.as_os_str().into(), Known { stamp, text, is_setup, is_young, is_seen: true });
        Ok(())
    }
}

/// Asking the entry spares the system a walk down the whole path.
fn metadata_of(entry: &fs::DirEntry) -> io::Result<Metadata> {
    if entry.file_type()?.is_symlink() { fs::metadata(entry.path()) } else { entry.metadata() }
}

/// A project that is one package of a JavaScript workspace imports from the others.
fn workspace_around(root: &Path) -> PathBuf {
    let has = |folder: &Path, name: &str| folder.join(name).exists();
    let is_top = |folder: &&Path| kind::JAVASCRIPT_LOCKFILES.iter().any(|lockfile| has(folder, lockfile));
    let is_package = has(root, "package.json") && !has(root, ".git");
    let top = root.ancestors().take(4).filter(|_| is_package).find(is_top);
    top.filter(|top| has(top, ".git")).unwrap_or(root).into()
}
