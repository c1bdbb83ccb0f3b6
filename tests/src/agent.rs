//! The hosts that can be run offline: their pinned releases, and the tools that each offers its model.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use testkit::tools;

use crate::step::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Vibe,
    Cline,
    OpenCode,
}

use Agent::*;

impl Agent {
    pub const ALL: [Self; 7] = [Claude, Codex, Gemini, Copilot, Vibe, Cline, OpenCode];

    /// What `--host` calls it, which is also the name of its program.
    pub fn name(self) -> &'static str {
        self.release().0
    }

    pub fn version(self) -> &'static str {
        self.release().2
    }

    fn release(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Claude => ("claude", "@anthropic-ai/claude-code", "2.1.358"),
            Codex => ("codex", "@openai/codex", "0.177.4"),
            Gemini => ("gemini", "@google/gemini-cli", "0.72.0"),
            Copilot => ("copilot", "@github/copilot", "1.0.102"),
            Vibe => ("vibe", "mistral-vibe", "3.0.2"),
            Cline => ("cline", "cline", "3.0.76"),
            OpenCode => ("opencode", "opencode-ai", "1.19.5"),
        }
    }

    /// The host's program, installed on first use.
    pub fn program(self) -> PathBuf {
        let (name, package, version) = self.release();
        match self {
            Vibe => tools::pypi_on(12, &[&format!("{package}=={version}")]).bin(name),
            _ => tools::npm(&[&format!("{package}@{version}")]).bin(name),
        }
    }

    /// The tool and input with which this host's model does `action`.
    pub(crate) fn call<'a>(self, action: &'a Action, root: &Path) -> (&'a str, Value) {
        match action {
            Action::Shell(command) => self.shell(command),
            Action::Read(path) => self.read(&root.join(path)),
            Action::Write { path, text } => self.write(&root.join(path), text),
            Action::Edit { path, old, new } => self.edit(&root.join(path), old, new),
            Action::Patch(body) => self.patch(body),
            Action::Tool { name, input } => (name, input.clone()),
            Action::Say(_) => unreachable!("saying something calls no tool"),
        }
    }

    fn shell(self, command: &str) -> (&'static str, Value) {
        match self {
            Claude => ("Bash", json!({ "command": command })),
            Codex => ("exec_command", json!({ "cmd": command, "login": false })),
            Gemini => ("run_shell_command", json!({ "command": command })),
            Copilot => ("bash", json!({ "command": command, "description": "Run it" })),
            Vibe | OpenCode => ("bash", json!({ "command": command })),
            Cline => ("run_commands", json!({ "commands": [command] })),
        }
    }

    fn read(self, path: &Path) -> (&'static str, Value) {
        match self {
            Claude => ("Read", json!({ "file_path": path })),
            Codex => self.shell(&format!("cat '{}'", path.display())),
            Gemini => ("read_file", json!({ "file_path": path })),
            Copilot => ("view", json!({ "path": path })),
            Vibe => ("read_file", json!({ "path": path })),
            Cline => ("read_files", json!({ "files": [{ "path": path }] })),
            OpenCode => ("read", json!({ "filePath": path })),
        }
    }

    fn write(self, path: &Path, text: &str) -> (&'static str, Value) {
        match self {
            Claude => ("Write", json!({ "file_path": path, "content": text })),
            Codex => self.patch(&format!("*** Add File: {}\n{}", path.display(), marked('+', text))),
            Gemini => ("write_file", json!({ "file_path": path, "content": text })),
            Copilot => ("create", json!({ "path": path, "file_text": text })),
            Vibe => ("write_file", json!({ "path": path, "content": text })),
            Cline => ("editor", json!({ "path": path, "new_text": text })),
            OpenCode => ("write", json!({ "filePath": path, "content": text })),
        }
    }

    fn edit(self, path: &Path, old: &str, new: &str) -> (&'static str, Value) {
        let plain = json!({ "file_path": path, "old_string": old, "new_string": new });
        match self {
            Claude => ("Edit", plain),
            Codex => {
                let (old, new) = (marked('-', old), marked('+', new));
                self.patch(&format!("*** Update File: {}\n@@\n{old}{new}", path.display()))
            }
            Gemini => {
                let input =
                    json!({ "file_path": path, "old_string": old, "new_string": new, "instruction": "Edit" });
                ("replace", input)
            }
            Copilot => ("edit", json!({ "path": path, "old_str": old, "new_str": new })),
            Vibe => ("edit", plain),
            Cline => ("editor", json!({ "path": path, "old_text": old, "new_text": new })),
            OpenCode => ("edit", json!({ "filePath": path, "oldString": old, "newString": new })),
        }
    }

    fn patch(self, body: &str) -> (&'static str, Value) {
        let text = format!("*** Begin Patch\n{body}*** End Patch\n");
        let input = match self {
            Codex | Copilot => json!(text),
            Cline => json!({ "input": text }),
            OpenCode => json!({ "patchText": text }),
            Claude | Gemini | Vibe => panic!("{self:?} has no patch tool"),
        };
        ("apply_patch", input)
    }
}

fn marked(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}
