//! Reads shell text into the commands that it would run and their effects on files.
//!
//! Runs nothing and reads no files, so an old transcript gives the same answer on any machine.
//! What depends on run-time values is kept as an unknown [`Word`]: "no writes" and "cannot tell" differ.

mod args;
mod command;
mod git_call;
mod inline;
mod powershell;
mod programs;
mod syntax;
mod walk;
mod word;

use std::fmt;
use std::path::Path;

use project::lists;

pub use args::Args;
pub use command::{Command, Content, Editor, Effect, Piece, Script};
pub use git_call::GitCall;
pub use programs::{GREP_WITH_VALUE, RSYNC_WITH_VALUE};
pub use word::{Certainty, Word};

const MOST_BYTES: usize = 4 << 20;
const MOST_LEVELS: usize = 200;
const MOST_COMMANDS: usize = 200_000;

/// What is known of the shell before it runs the text.
#[derive(Debug, Clone, Copy)]
pub struct Start<'p> {
    pub cwd: &'p Path,
    pub home: Option<&'p Path>,
    /// `$TMPDIR`, if it is set.
    pub temp: Option<&'p Path>,
    /// The top of the repository around `cwd`.
    pub root: &'p Path,
}

/// Reads bash, or what sh and zsh share with it.
pub fn bash(text: &str, start: Start) -> Result<Script, Limit> {
    walk::read(text, start, walk::Language::Bash)
}

/// Reads the common writers and native commands of PowerShell. Anything else is not `understood`.
pub fn powershell(text: &str, start: Start) -> Result<Script, Limit> {
    walk::read(text, start, walk::Language::PowerShell)
}

/// A limit that the text went past.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Size,
    Nesting,
    Commands,
    Expansion,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Size => write!(out, "the command is longer than {} MB", MOST_BYTES >> 20),
            Self::Nesting => write!(out, "the command is nested more than {MOST_LEVELS} levels deep"),
            Self::Expansion => write!(out, "the command repeats or expands itself into too much text"),
            Self::Commands => write!(out, "the line holds more than {MOST_COMMANDS} commands"),
        }
    }
}

impl std::error::Error for Limit {}
