//! Takes text files from one set of parts to another. All are worked out before any is written.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use project::{files, paths};
use tempfile::NamedTempFile;

use super::binaries::is_executable;
use super::journal::Journal;
use super::parts::{Content, Part};

pub struct Rewrite {
    /// With links followed, so that a linked file stays linked.
    pub file: PathBuf,
    before: Option<String>,
    after: Option<String>,
    /// The file without our parts, while it has any.
    bare: Option<Option<String>>,
    executable: bool,
}

pub fn plan(old: &[Part], new: &[Part], journal: &Journal) -> Result<Vec<Rewrite>> {
    let mut by_file: BTreeMap<PathBuf, (Vec<&Part>, Vec<&Part>)> = BTreeMap::new();
    for part in old {
        by_file.entry(paths::resolve(&part.file)).or_default().0.push(part);
    }
    for part in new {
        by_file.entry(paths::resolve(&part.file)).or_default().1.push(part);
    }
    let plan = |(file, (old, new)): (PathBuf, (Vec<_>, Vec<_>))| {
        let failed = format!("nothing was changed, because {} cannot be edited", file.display());
        Rewrite::plan(file, &old, &new, journal).context(failed)
    };
    by_file.into_iter().map(plan).collect()
}

impl Rewrite {
    pub fn new(file: &Path, after: Option<String>) -> Result<Self> {
        let before = read(file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Self { file: paths::resolve(file), before, after, bare: None, executable: false })
    }

    fn plan(file: PathBuf, old: &[&Part], new: &[&Part], journal: &Journal) -> Result<Self> {
        let before = read(&file)?;
        let bare = match before.as_ref().and_then(|text| journal.bare(&file, text)) {
            Some(bare) => bare,
            None => {
                let mut ours = old.iter().chain(new.iter().filter(|part| !part.is_guidance()));
                ours.try_fold(before.clone(), |text, part| part.remove_from(text))?
            }
        };
        let Some(first) = new.first() else {
            return Ok(Self { file, before, after: bare, bare: None, executable: false });
        };
        let start = match first.content {
            // An older release's copy makes way for this one's.
            Content::Document(_) if !first.dormant => bare.clone(),
            _ => {
                let mut obsolete = old.iter().filter(|part| !new.iter().any(|kept| kept.is_like(part)));
                obsolete.try_fold(before.clone(), |text, part| part.remove_from(text))?
            }
        };
        let after =
            new.iter().filter(|part| !part.dormant).try_fold(start, |text, part| part.add_to(text))?;
        let executable = matches!(first.content, Content::Launcher { executable: true, .. });
        Ok(Self { file, before, after, bare: Some(bare), executable })
    }

    pub fn is_needed(&self) -> bool {
        self.before != self.after || (self.executable && !is_executable(&self.file))
    }

    pub fn record_in(&self, journal: &mut Journal) {
        match (&self.after, &self.bare) {
            (Some(text), Some(bare)) => journal.note(&self.file, text, bare.clone()),
            _ => journal.forget(&self.file),
        }
    }

    /// Writes the new text beside the file, so that a full disk or a closed folder shows before anything changes.
    pub fn stage(&self) -> Result<Draft<'_>> {
        let copy = self.after.as_deref().map(|text| self.write_beside(text)).transpose();
        Ok(Draft {
            file: &self.file,
            copy: copy.with_context(|| format!("cannot write {}", self.file.display()))?,
        })
    }

    fn write_beside(&self, text: &str) -> io::Result<NamedTempFile> {
        let folder = self.file.parent().unwrap_or(&self.file);
        fs::create_dir_all(folder)?;
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if self.executable {
            0o777
        } else {
            0o666
        }));
        let mut copy = builder.tempfile_in(folder)?;
        if let Some(existing) = fs::metadata(&self.file).ok().filter(|_| !self.executable) {
            copy.as_file().set_permissions(existing.permissions())?;
        }
        copy.write_all(text.as_bytes())?;
        Ok(copy)
    }
}

pub struct Draft<'r> {
    file: &'r Path,
    copy: Option<NamedTempFile>,
}

impl Draft<'_> {
    /// A deleted file takes along the folders below `root` that it leaves empty.
    pub fn commit(self, root: &Path) -> Result<()> {
        match self.copy {
            Some(copy) => copy.persist(self.file).map(drop).map_err(io::Error::from),
            None => fs::remove_file(self.file).map(|()| remove_empty_folders(self.file, root)),
        }
        .with_context(|| format!("cannot write {}", self.file.display()))
    }
}

pub fn remove_empty_folders(around: &Path, root: &Path) {
    let folders = around.ancestors().skip(1).take_while(|folder| folder.starts_with(root) && *folder != root);
    let _ = folders.into_iter().try_for_each(fs::remove_dir);
}

/// Strict, unlike a guard's reading: what is read here is written back.
pub fn read(file: &Path) -> io::Result<Option<String>> {
    let text = files::read(file)?.map(String::from_utf8).transpose();
    text.map_err(|_| io::Error::new(ErrorKind::InvalidData, "it is not UTF-8; save it as UTF-8"))
}
