//! Folders outside the project: those that the host was given, and those that the user has agreed to.
//!
//! No hook hears the user's answer. But a refused call has no after-call event, so the folders that a
//! prompt named are noted before the call, and opened once it has run.

use std::path::{Path, PathBuf};

use anyhow::Result;
use hook::{Call, Context, ToolKind};
use project::{Project, paths};

const OPEN: &str = "open";

pub struct Place {
    pub path: PathBuf,
    pub is_folder: bool,
}

/// What the user must agree to before `call` may write to `places`, in words.
pub fn not_yet_open(context: &Context, call: &Call, mut places: Vec<Place>) -> Result<Vec<String>> {
    if places.is_empty() {
        return Ok(Vec::new());
    }
    let project = &context.project;
    let open: Vec<PathBuf> = context.session_store(OPEN)?.lines()?;
    places.retain(|place| !open.iter().any(|folder| place.is_opened_by(folder, project)));
    if !places.is_empty() {
        let added = context.event.added_folders();
        let added: Vec<_> = added.iter().map(|folder| paths::resolve(folder)).collect();
        places.retain(|place| !added.iter().any(|folder| place.path.starts_with(folder)));
    }
    let mut folders: Vec<PathBuf> = places.iter().map(|place| place.to_open(project).into()).collect();
    folders.sort();
    folders
        .dedup_by(|folder, kept| folder == kept || (folder.starts_with(&kept) && !is_broad(kept, project)));
    if folders.is_empty() {
        context.exempt("an added or agreed folder");
    } else {
        context.call_store(call)?.write(&folders)?;
    }
    let show = |folder: &PathBuf| {
        let plain = places.iter().find(|it| is_broad(folder, project) && it.is_opened_by(folder, project));
        match plain {
            Some(file) => format!("{} (and other plain files beside it)", project.show(&file.path)),
            None => project.show(folder),
        }
    };
    Ok(folders.iter().map(show).collect())
}

/// Opens the folders that were asked about for `call`, which has now run.
pub fn keep_open(context: &Context, call: &Call) -> Result<()> {
    if !matches!(call.tool.kind(), ToolKind::Shell | ToolKind::Edit) {
        return Ok(());
    }
    let agreed: Vec<PathBuf> = context.call_store(call)?.take()?.unwrap_or_default();
    agreed.iter().try_for_each(|folder| context.session_store(OPEN)?.append(folder))
}

/// The home, and any folder above it or above the project. A yes to `~/notes.txt` is no yes to `~/.ssh`.
fn is_broad(folder: &Path, project: &Project) -> bool {
    project.root().starts_with(folder) || project.home().is_some_and(|home| home.starts_with(folder))
}

impl Place {
    fn is_plain_file(&self) -> bool {
        !self.is_folder && !paths::file_name(&self.path).starts_with('.')
    }

    fn to_open(&self, project: &Project) -> &Path {
        let parent = self.path.parent().filter(|_| !self.is_folder);
        parent.filter(|parent| self.is_plain_file() || !is_broad(parent, project)).unwrap_or(&self.path)
    }

    /// A broad folder is open only for the plain files directly in it.
    fn is_opened_by(&self, folder: &Path, project: &Project) -> bool {
        if is_broad(folder, project) {
            self.is_plain_file() && self.path.parent() == Some(folder)
        } else {
            self.path.starts_with(folder)
        }
    }
}
