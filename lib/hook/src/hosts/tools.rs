//! Hosts offer much the same tools under different names. One table per host both reads and writes its calls.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::fields::text;
use crate::{Dialect, Replacement, Tool};

/// Names, with `|` between alternatives, and the shape of their input. A name may have several shapes:
/// the first that fits is taken.
pub(super) type Table = &'static [(&'static str, Shape)];

/// Each field holds the key under which the host gives that part of the input.
#[derive(Debug, Clone, Copy)]
pub(super) enum Shape {
    Shell {
        command: &'static str,
    },
    PowerShell {
        command: &'static str,
    },
    Write {
        path: &'static str,
        content: &'static str,
    },
    Edit {
        path: &'static str,
        old: &'static str,
        new: &'static str,
        all: &'static str,
    },
    /// Several replacements, listed under `edits`.
    Edits {
        path: &'static str,
    },
    /// An edit whose content the host does not describe.
    Change {
        path: &'static str,
    },
    Notebook {
        path: &'static str,
        source: &'static str,
    },
    Patch {
        text: &'static str,
    },
    /// The whole input is the patch.
    BarePatch,
    Delete {
        path: &'static str,
    },
    Read {
        path: &'static str,
    },
    AskUser,
}

impl Shape {
    pub const SHELL: Self = Self::Shell { command: "command" };
    pub const WRITE: Self = Self::Write { path: "file_path", content: "content" };
    pub const EDIT: Self =
        Self::Edit { path: "file_path", old: "old_string", new: "new_string", all: "replace_all" };

    fn parse(self, input: &Value) -> Result<Tool> {
        let file = |key| text(input, key).map(PathBuf::from);
        Ok(match self {
            Self::Shell { command } => Tool::Shell { command: text(input, command)?, dialect: Dialect::Bash },
            Self::PowerShell { command } => {
                Tool::Shell { command: text(input, command)?, dialect: Dialect::PowerShell }
            }
            Self::Write { path, content } => {
                Tool::Write { path: file(path)?, content: text(input, content)? }
            }
            Self::Edit { path, old, new, all } => {
                Tool::Edit { path: file(path)?, replacements: vec![replacement(input, old, new, all)?] }
            }
            Self::Edits { path } => {
                let edits = super::fields::list(input, "edits")?.iter();
                let edits = edits.map(|edit| replacement(edit, "old_string", "new_string", "replace_all"));
                Tool::Edit { path: file(path)?, replacements: edits.collect::<Result<_>>()? }
            }
            Self::Change { path } => Tool::Edit { path: file(path)?, replacements: Vec::new() },
            Self::Notebook { path, source } => {
                Tool::Notebook { path: file(path)?, source: text(input, source).unwrap_or_default() }
            }
            Self::Patch { text: key } => Tool::Patch { text: text(input, key)? },
            Self::BarePatch => Tool::Patch { text: serde_json::from_value(input.clone())? },
            Self::Delete { path } => Tool::Delete { path: file(path)? },
            Self::Read { path } => Tool::Read { path: file(path).ok() },
            Self::AskUser => Tool::AskUser,
        })
    }

    /// The input for `tool`, if it has this shape.
    fn render(self, tool: &Tool, cwd: &Path) -> Option<Value> {
        Some(match (self, tool) {
            (Self::Shell { command: key }, Tool::Shell { command, dialect: Dialect::Bash })
            | (Self::PowerShell { command: key }, Tool::Shell { command, dialect: Dialect::PowerShell }) => {
                json!({ key: command })
            }
            (Self::Write { path: at, content: key }, Tool::Write { path, content })
            | (Self::Notebook { path: at, source: key }, Tool::Notebook { path, source: content }) => {
                json!({ at: cwd.join(path), key: content })
            }
            (Self::Edit { path: at, old, new, all }, Tool::Edit { path, replacements }) => {
                let [only] = &replacements[..] else { return None };
                json!({ at: cwd.join(path), old: only.old, new: only.new, all: only.all })
            }
            (Self::Edits { path: at }, Tool::Edit { path, replacements }) => {
                let edit = |Replacement { old, new, all }: &Replacement| json!({ "old_string": old, "new_string": new, "replace_all": all });
                json!({ at: cwd.join(path), "edits": replacements.iter().map(edit).collect::<Value>() })
            }
            (Self::Patch { text: key }, Tool::Patch { text }) => json!({ key: text }),
            (Self::BarePatch, Tool::Patch { text }) => json!(text),
            (Self::Delete { path: at }, Tool::Delete { path }) => json!({ at: cwd.join(path) }),
            (Self::Read { path: at }, Tool::Read { path }) => {
                json!({ at: path.as_ref().map(|path| cwd.join(path)) })
            }
            (Self::AskUser, Tool::AskUser) => json!({ "questions": [] }),
            _ => return None,
        })
    }
}

fn replacement(edit: &Value, old: &str, new: &str, all: &str) -> Result<Replacement> {
    Ok(Replacement { old: text(edit, old)?, new: text(edit, new)?, all: edit[all] == true })
}

pub(super) fn parse(table: Table, name: &str, input: &Value) -> Result<Tool> {
    let shapes = table.iter().filter(|(names, _)| names.split('|').any(|known| known == name));
    let parsed = shapes.fold(None, |so_far: Option<Result<Tool>>, (_, shape)| match so_far {
        Some(Ok(_)) => so_far,
        _ => Some(shape.parse(input)),
    });
    parsed.unwrap_or_else(|| {
        Ok(match name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
            Some((server, name)) => {
                Tool::Mcp { server: server.into(), name: name.into(), input: input.clone() }
            }
            None => Tool::Other { name: name.into() },
        })
    })
}

/// The name and input of the call, if the host has such a tool.
pub(super) fn render(table: Table, tool: &Tool, cwd: &Path) -> Option<(String, Value)> {
    match tool {
        Tool::Mcp { server, name, input } => Some((format!("mcp__{server}__{name}"), input.clone())),
        Tool::Other { name } => Some((name.clone(), json!({}))),
        _ => table
            .iter()
            .find_map(|(names, shape)| Some((names.split('|').next()?.into(), shape.render(tool, cwd)?))),
    }
}

/// One patch that makes these writes, edits and deletions.
pub(super) fn as_patch(tools: impl IntoIterator<Item = Tool>) -> Tool {
    let marked = |mark, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    let section = |tool| match tool {
        Tool::Write { path, content } => {
            format!("*** Add File: {}\n{}", path.display(), marked('+', &content))
        }
        Tool::Edit { path, replacements } => {
            let hunks =
                replacements.iter().map(|it| format!("@@\n{}{}", marked('-', &it.old), marked('+', &it.new)));
            format!("*** Update File: {}\n{}", path.display(), hunks.collect::<String>())
        }
        Tool::Delete { path } => format!("*** Delete File: {}\n", path.display()),
        _ => String::new(),
    };
    let body: String = tools.into_iter().map(section).collect();
    Tool::Patch { text: format!("*** Begin Patch\n{body}*** End Patch\n") }
}
