//! What a file held before a call, for a guard that only hears of the call afterwards.

use std::path::Path;
use std::time::Duration;

use git::Git;
use hook::Replacement;
use project::{files, paths};

pub struct Earlier {
    /// `None` if the file was not there.
    pub bytes: Option<Vec<u8>>,
    /// It was worked out from the edit. Otherwise it is git's staged version, which may be older.
    pub is_sure: bool,
}

impl Earlier {
    pub fn of(file: &Path, edit: &[Replacement]) -> Self {
        match undo(file, edit) {
            Some(text) => Self { bytes: Some(text.into_bytes()), is_sure: true },
            None => Self { bytes: staged(file), is_sure: false },
        }
    }
}

fn undo(file: &Path, edit: &[Replacement]) -> Option<String> {
    let text = files::read_text(file).ok()?.filter(|_| !edit.is_empty())?;
    edit.iter().rev().try_fold(text, |text, Replacement { old, new, .. }| {
        (text.matches(new.as_str()).count() == 1).then(|| text.replacen(new.as_str(), old, 1))
    })
}

fn staged(file: &Path) -> Option<Vec<u8>> {
    let git = Git::unattended(file.parent()?, Duration::from_secs(2));
    let ran = git.output(&["cat-file", "blob", &format!(":./{}", paths::file_name(file))]).ok()?;
    ran.status.success().then_some(ran.stdout)
}
