//! What the installer writes for a host, and the command line in it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Facts, Host};
use crate::{Report, Stage, Trigger};

/// Longer than the dispatcher waits for a guard: on its own timeout a host lets the call through.
pub(super) const TIMEOUT_SECONDS: u32 = 30;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// This project, on this machine.
    #[default]
    Local,
    /// This project, in files that a team commits. They name no path of this machine.
    Shared,
    /// Every project of this user.
    User,
}

#[derive(Debug, Clone, Copy)]
pub struct Setup<'a> {
    pub scope: Scope,
    /// The project, or for [`Scope::User`] the home.
    pub root: &'a Path,
    /// Absolute.
    pub dispatcher: &'a Path,
    pub triggers: &'a [Trigger],
}

/// One file that the installer writes. Its path is relative to the project, or for [`Scope::User`] to the
/// home.
#[derive(Debug, PartialEq)]
pub enum Wiring {
    /// Entries to add, by event, to the arrays in a JSON settings file's `hooks` object,
    /// and top-level `defaults` to add where the file lacks them.
    JsonHooks { file: PathBuf, hooks: Map<String, Value>, defaults: Map<String, Value> },
    /// TOML to add to a file that others also write, as a marked block.
    Block { file: PathBuf, text: String },
    /// A file that is ours alone.
    Whole { file: PathBuf, text: String, executable: bool },
}

impl Wiring {
    pub fn file(&self) -> &Path {
        let (Self::JsonHooks { file, .. } | Self::Block { file, .. } | Self::Whole { file, .. }) = self;
        file
    }

    pub(super) fn json(file: &str, hooks: Map<String, Value>) -> Self {
        Self::JsonHooks { file: file.into(), hooks, defaults: Map::new() }
    }
}

impl Setup<'_> {
    pub(super) fn file<'f>(&self, in_project: &'f str, in_home: &'f str) -> &'f str {
        if self.scope == Scope::User { in_home } else { in_project }
    }

    /// The host's events that the guards need.
    pub(super) fn events(&self, host: &Facts) -> impl Iterator<Item = (&'static str, Stage)> {
        let wants = |stage| self.triggers.iter().any(|trigger| trigger.stage() == stage);
        let gives_advice_late = !host.can.advise_before && wants(Stage::Before);
        let events = host.events.iter().copied();
        events.filter(move |(_, stage)| wants(*stage) || (*stage == Stage::After && gives_advice_late))
    }

    /// A `hooks` object with one `entry` for each event that is needed.
    pub(super) fn hooks(&self, host: &Facts, entry: impl Fn(Stage) -> Value) -> Map<String, Value> {
        self.events(host).map(|(name, stage)| (name.into(), json!([entry(stage)]))).collect()
    }

    /// The line that starts the dispatcher in this system's shell.
    pub(super) fn line(&self, host: &(impl Host + ?Sized), stage: Stage) -> String {
        if cfg!(windows) { self.powershell_line(host.facts()) } else { self.posix_line(host, stage) }
    }

    pub(super) fn powershell_line(&self, host: &Facts) -> String {
        let mark = host.imports_claude_wiring.map_or(String::new(), |_| format!("$env:{OWN_WIRING} = 1; "));
        let quoted = |word: &str| format!("'{}'", word.replace('\'', "''"));
        match self.scope {
            Scope::Shared => {
                format!("{mark}& ((git {COMMON_FOLDER}) + {})", quoted(&self.beside_git_folder()))
            }
            _ => format!("{mark}& {}", quoted(&self.dispatcher.to_string_lossy())),
        }
    }

    /// Without the binary it still exits 0, since Gemini and Copilot take a failed hook for a refusal.
    pub(super) fn posix_line(&self, host: &(impl Host + ?Sized), stage: Stage) -> String {
        let mark =
            host.facts().imports_claude_wiring.map_or(String::new(), |_| format!("export {OWN_WIRING}=1; "));
        let start = if self.scope == Scope::Shared {
            // From a subdirectory or a worktree, git leads to the checkout that has the binaries.
            // Only where the hook follows `cd` is the variable needed, and Gemini would paste it in with
            // quotes.
            let variable = host.facts().project_variable.filter(|_| host.facts().cwd_follows_cd);
            let here = variable.map_or(".".into(), |name| format!("${name}"));
            format!(
                "h=\"{here}/{IN_PROJECT}\"; test -x \"$h\" || \
                 h=$(git -C \"{here}\" {COMMON_FOLDER} 2>/dev/null){}; \
                 test -x \"$h\" && exec \"$h\"",
                quoted(&self.beside_git_folder())
            )
        } else {
            let program = quoted(&self.dispatcher.to_string_lossy());
            format!("test -x {program} && exec {program}")
        };
        match self.missing_reply(host, stage).trim_end() {
            "" => format!("{mark}{start}; true"),
            reply => format!("{mark}{start}; printf '%s\\n' {}", quoted(reply)),
        }
    }

    /// The dispatcher as seen from the repository's `.git`. The project may be a folder of its repository.
    fn beside_git_folder(&self) -> String {
        let top = project::paths::work_tree_top(self.root);
        let project = top.and_then(|top| self.root.strip_prefix(top).ok()).unwrap_or("".as_ref());
        format!("/../{}", project::paths::slashed(&project.join(IN_PROJECT)))
    }

    fn missing_reply(&self, host: &(impl Host + ?Sized), stage: Stage) -> String {
        let say = |stage, notice: &str| {
            let report = Report { notices: vec![notice.into()], ..Report::default() };
            host.reply(stage, &Value::Null, &report).stdout
        };
        if self.scope != Scope::Shared {
            return say(stage, GONE);
        }
        // A teammate has lost nothing, so one event is enough to tell them.
        let telling =
            self.events(host.facts()).map(|(_, stage)| stage).filter(|stage| !say(*stage, ABSENT).is_empty());
        if telling.min() == Some(stage) { say(stage, ABSENT) } else { String::new() }
    }
}

/// Set by a host's own wiring, where the host would also run Claude Code's.
pub(super) const OWN_WIRING: &str = "GUARDRAILS_OWN_WIRING";
const COMMON_FOLDER: &str = "rev-parse --path-format=absolute --git-common-dir";
const IN_PROJECT: &str = ".claude/hooks/guardrails-hook";
const GONE: &str = "[guardrails/missing] guardrails-hook is gone, so no guard runs. Run install.sh again.";
const ABSENT: &str = "[guardrails/missing] This project uses guardrails, and its binaries are not here, so \
                      no guard runs. To get them, run install.sh --shared --project DIR from the guardrails repository.";

pub(super) fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

pub(super) fn in_shell(line: String) -> Vec<String> {
    let shell: &[&str] =
        if cfg!(windows) { &["powershell", "-NoProfile", "-Command"] } else { &["sh", "-c"] };
    shell.iter().map(|word| word.to_string()).chain([line]).collect()
}

/// An entry in Claude Code's form, which Codex and Gemini share.
pub(super) fn group(command: String, timeout: u32) -> Value {
    json!({ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] })
}
