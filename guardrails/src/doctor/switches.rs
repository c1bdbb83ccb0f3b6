//! Settings that turn a host's hooks off while the wiring still looks right.

use std::path::{Path, PathBuf};

use hook::Problem;
use hook::hosts::Host;
use project::{Project, files, paths};
use serde_json::Value;

use super::settings;

struct Switch {
    host: &'static str,
    /// In the project, or in the home after `~/`. The first that has the key decides.
    files: &'static [&'static str],
    /// Dotted.
    key: &'static str,
    is_off: fn(&Value) -> bool,
}

const OF_GEMINI: &[&str] = &[".gemini/settings.json", "~/.gemini/settings.json"];

const SWITCHES: [Switch; 5] = [
    Switch {
        host: "claude",
        files: &[".claude/settings.local.json", ".claude/settings.json", "~/.claude/settings.json"],
        key: "disableAllHooks",
        is_off: |value| *value == true,
    },
    Switch {
        host: "copilot",
        files: &[
            ".github/copilot/settings.local.json",
            ".github/copilot/settings.json",
            ".claude/settings.local.json",
            ".claude/settings.json",
        ],
        key: "disableAllHooks",
        is_off: |value| *value == true,
    },
    Switch {
        host: "codex",
        files: &[".codex/config.toml", "~/.codex/config.toml"],
        key: "features.hooks",
        is_off: |value| *value == false,
    },
    Switch { host: "gemini", files: OF_GEMINI, key: "hooksConfig.enabled", is_off: |value| *value == false },
    Switch {
        host: "gemini",
        files: OF_GEMINI,
        key: "hooksConfig.disabled",
        is_off: |names| names.as_array().is_some_and(|names| names.contains(&"guardrails".into())),
    },
];

pub fn examine(host: &dyn Host, project: &Project) -> Vec<Problem> {
    let thrown = |switch: &Switch| {
        let setting = |path: PathBuf| {
            let value = switch.key.split('.').fold(read(&path, host)?, |mut table, key| {
                table.get_mut(key).map(Value::take).unwrap_or_default()
            });
            (!value.is_null()).then_some((path, value))
        };
        let (path, value) = switch.files.iter().flat_map(|file| places(file, project)).find_map(setting)?;
        let fact = format!("`{}` is {value} in {}, so no guard runs.", switch.key, project.show(&path));
        (switch.is_off)(&value).then(|| Problem::fatal(fact, "Take that setting out."))
    };
    SWITCHES.iter().filter(|switch| switch.host == host.facts().name).filter_map(thrown).collect()
}

fn places(file: &str, project: &Project) -> Vec<PathBuf> {
    match file.strip_prefix("~/") {
        Some(file) => project.home().iter().map(|home| home.join(file)).collect(),
        // A worktree also gets the main checkout's local settings.
        None if file.contains(".local.") => vec![project.root().join(file), project.main_root().join(file)],
        None => vec![project.root().join(file)],
    }
}

fn read(path: &Path, host: &dyn Host) -> Option<Value> {
    match paths::extension(path) {
        "toml" => toml::from_str(&files::read_text(path).ok()??).ok(),
        _ => settings::read(path, host).ok(),
    }
}
