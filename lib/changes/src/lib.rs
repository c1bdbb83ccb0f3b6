//! The only code that turns edits, patches and shell writes into [`FileChange`]s.
//!
//! A change has a resolved path and a result that is worked out only if a guard asks. A target
//! that cannot be resolved is listed as such: "no writes" and "cannot tell" differ.

mod earlier;
mod effects;
mod glob;
mod ledger;
mod patch;
mod reach;
mod result;
mod script;
mod signs;

use std::path::PathBuf;

use anyhow::{Context, Result};
use hook::{Event, Moment, Tool};
use project::{Project, config, files, paths};
use shell::{Command, Editor, GitCall, Script, Word};

pub use earlier::Earlier;
pub use effects::is_in_tmpdir;
pub use glob::Walk;
use ledger::Ledger;
pub use result::After;
use result::Recipe;
pub use script::script_of;
pub use signs::shows;

#[derive(Debug, Default)]
pub struct Changes {
    /// One for each path, with all that the call does to it.
    pub files: Vec<FileChange>,
    pub unresolved: Vec<Unresolved>,
    /// The commands, if the call is a shell's.
    pub script: Option<Script>,
}

#[derive(Debug, Clone)]
pub struct FileChange {
    /// With links followed, except a final one that is itself deleted, renamed or made.
    pub path: PathBuf,
    /// As the call spells it, made absolute.
    pub named: PathBuf,
    /// The last thing done to it, though a `Format` or `Touch` does not hide a `Write`.
    pub kind: Kind,
    /// A folder, with whatever is in it. Its files are not listed.
    pub is_folder: bool,
    /// A pattern led to it, rather than its own name.
    pub in_bulk: bool,
    /// The file that it is a renamed or copied version of, unchanged.
    pub source: Option<PathBuf>,
    /// Nothing happens to it but edits in place, as by `sed -i`.
    pub is_rewritten: bool,
    /// What edits it in a way that succeeds when the pattern misses.
    pub unchecked_edit: Option<Editor>,
    /// The commands that touch it, as positions in the script.
    pub commands: Vec<usize>,
    recipe: Recipe,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Created, or its content changed.
    Write,
    /// Deleted, or renamed to something else.
    Remove,
    /// A formatter runs over it.
    Format,
    /// Only its mode or times change, or it is made empty: `chmod`, `touch`, `mkdir`.
    Touch,
}

/// A change whose files cannot be listed before the call runs.
#[derive(Debug, Clone)]
pub struct Unresolved {
    /// As written, such as `$OUT`, or a pattern that the files are among.
    pub target: Word,
    /// The folder that they are in, if that much is sure.
    pub within: Option<PathBuf>,
    pub kind: Kind,
    pub unchecked_edit: Option<Editor>,
    /// Its position in the script. `None` stands for text that could not be read at all.
    pub command: Option<usize>,
}

/// What the call of `event` changes. After a call these are still the paths, but results are on the disk.
pub fn of(event: &Event, project: &Project) -> Result<Changes> {
    let Some(call) = event.moment.call() else { return Ok(Changes::default()) };
    let mut ledger = Ledger::new(project);
    let script = script_of(event, project)?;
    match &call.tool {
        Tool::Write { path, content } => ledger.write(&event.cwd.join(path), |_| Recipe::text(content)),
        Tool::Edit { path, replacements } => {
            ledger.write(&event.cwd.join(path), |old| old.edited(replacements.clone()))
        }
        Tool::Notebook { path, .. } => ledger.write(&event.cwd.join(path), |_| Recipe::Unknown),
        Tool::Delete { path } => ledger.remove(&event.cwd.join(path)),
        Tool::Patch { text } => ledger.patch(text, &event.cwd, None),
        _ => script.iter().for_each(|script| ledger.follow(script)),
    }
    if let Moment::After(_, outcome) = &event.moment {
        outcome.changed_files.iter().for_each(|path| ledger.observed(&event.cwd.join(path)));
    }
    Ok(Changes { script, ..ledger.changes })
}

/// What a script that has already been read changes.
pub fn of_script(script: Script, project: &Project) -> Changes {
    let mut ledger = Ledger::new(project);
    ledger.follow(&script);
    Changes { script: Some(script), ..ledger.changes }
}

/// The resolved folder that a git command works in, if that is known.
pub fn folder_of(git: &GitCall) -> Option<PathBuf> {
    git.folder.known().map(|folder| paths::resolve(folder.as_ref()))
}

impl Changes {
    /// The commands that run on this machine.
    pub fn local_commands(&self) -> impl Iterator<Item = &Command> {
        self.script.iter().flat_map(|script| &script.commands).filter(|command| command.remote.is_none())
    }

    /// The files written, less `guardrails.toml`: a gate that cannot read it must still let it be mended.
    pub fn writes(&self) -> impl Iterator<Item = &FileChange> {
        let is_judged =
            |change: &&FileChange| !change.is_folder && paths::file_name(&change.path) != config::FILE_NAME;
        self.files.iter().filter(|change| change.kind == Kind::Write).filter(is_judged)
    }
}

impl FileChange {
    /// The text now on the disk, if the file is there.
    pub fn on_disk(&self) -> Result<Option<String>> {
        files::read_text(&self.path).with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// What the file will hold. Ask before the call.
    pub fn after(&self) -> After {
        self.recipe.result()
    }

    /// The same, or where only parts of its lines are unknown, a text that is no longer than it will be.
    pub fn at_least(&self) -> Option<String> {
        self.recipe.least()
    }
}

impl Unresolved {
    /// The files now on the disk that it may mean, if it is a pattern and they are not too many to list.
    pub fn candidates(&self, project: &Project) -> Option<Vec<PathBuf>> {
        let mut files =
            glob::Walk::new(project).matches(self.target.is_pattern().then_some(&self.target)?)?;
        files.retain(|path| path.is_file());
        Some(files.iter().map(|path| paths::resolve(path)).collect())
    }
}
