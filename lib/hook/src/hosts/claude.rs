//! Claude Code.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::fields::{self, optional_text, text};
use super::tools::Shape;
use super::wiring::{self, TIMEOUT_SECONDS};
use super::{Abilities, Facts, Host, Installable, Reply, Scope, Setup, Wiring, transcript};
use crate::{Event, Level, Moment, Outcome, Report, Stage, Status, Stop, ToolKind, Trigger};

#[derive(Debug)]
pub struct Claude;

const FAILURE: &str = "PostToolUseFailure";

/// Copilot has the same events.
pub(super) const EVENTS: &[(&str, Stage)] = &[
    ("SessionStart", Stage::SessionStart),
    ("UserPromptSubmit", Stage::Prompt),
    ("PreToolUse", Stage::Before),
    ("PostToolUse", Stage::After),
    (FAILURE, Stage::After),
    ("Stop", Stage::Stop),
];

const FACTS: Facts = Facts {
    name: "claude",
    title: "Claude Code",
    events: EVENTS,
    tools: &[
        ("Bash", Shape::SHELL),
        ("PowerShell", Shape::PowerShell { command: "command" }),
        ("Write", Shape::WRITE),
        ("Edit", Shape::EDIT),
        ("MultiEdit", Shape::Edits { path: "file_path" }),
        ("NotebookEdit", Shape::Notebook { path: "notebook_path", source: "new_source" }),
        ("Read", Shape::Read { path: "file_path" }),
        ("Grep|Glob", Shape::Read { path: "path" }),
        ("AskUserQuestion", Shape::AskUser),
    ],
    edit_tool: "Edit",
    can: Abilities {
        ask: true,
        advise_before: true,
        replace_output: true,
        replace_failed_output: false,
        notify: true,
    },
    cwd_follows_cd: true,
    attaches_mentions: true,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    signs: &["CLAUDE.md", ".claude/settings.json", ".claude/settings.local.json"],
    rules_file: "CLAUDE.md",
    rules_folder: Some(".claude/rules"),
    skills_folder: ".claude/skills",
    user_rules_file: Some(".claude/CLAUDE.md"),
    user_skills_folder: ".claude/skills",
    ..Facts::USUAL
};

impl Host for Claude {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        payload["hook_event_name"].is_string()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let name = text(payload, "hook_event_name")?;
        let Some(stage) = FACTS.stage_of(&name) else { return Ok(None) };
        let moment = match stage {
            Stage::SessionStart => Moment::SessionStart,
            Stage::Prompt => Moment::Prompt(text(payload, "prompt")?),
            Stage::Before => Moment::Before(fields::call(self, payload)?),
            Stage::After if name == FAILURE => {
                Moment::After(fields::call(self, payload)?, failure(payload, "error"))
            }
            Stage::After => Moment::After(fields::call(self, payload)?, outcome(payload)),
            Stage::Stop => {
                let background_work =
                    payload["background_tasks"].as_array().is_some_and(|tasks| !tasks.is_empty());
                Moment::Stop(Stop { background_work, ..fields::stop(payload) })
            }
        };
        fields::event(&Claude, payload, moment).map(Some)
    }

    /// With permissions waived, the host drops the question and runs the call if it touches a path that the
    /// host itself deems sensitive, such as `.git` or its own settings.
    fn can_ask(&self, payload: &Value) -> bool {
        payload["permission_mode"] != "bypassPermissions"
    }

    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let mut reply = reply(&FACTS, stage, payload, report);
        if let Some(output) = &report.output {
            // The host lets the original through unless the replacement has its very shape.
            reply["hookSpecificOutput"]["updatedToolOutput"] = match &payload["tool_response"] {
                Value::Null => shell_response(&output.join("\n")),
                response => fields::with_shown(response, output),
            };
        }
        reply.into()
    }
}

impl Installable for Claude {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut payload = fields::payload(event)?;
        payload["permission_mode"] = "default".into();
        match &event.moment {
            Moment::After(_, outcome) if outcome.status == Status::Failed => {
                payload["hook_event_name"] = FAILURE.into();
                payload["error"] = outcome.text().into();
            }
            Moment::After(_, outcome) => {
                payload["tool_response"] = shell_response(&outcome.text());
                if outcome.status == Status::Background {
                    payload["tool_response"]["backgroundTaskId"] = "1".into();
                }
            }
            Moment::Stop(stop) if stop.background_work => {
                payload["background_tasks"] = json!([{ "status": "running" }])
            }
            _ => {}
        }
        Some(payload)
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        // A session always opens with a check that the binaries are there.
        let opening = setup.triggers.first().map(|_| Trigger::SessionStart);
        let triggers = &[setup.triggers, opening.as_slice()].concat();
        let setup = &Setup { triggers, ..*setup };
        let hooks = setup.hooks(&FACTS, |stage| {
            let mut entry = if uses_shell(setup, stage) {
                wiring::group(setup.posix_line(self, stage), TIMEOUT_SECONDS)
            } else {
                safe_for_copilot(direct(&setup.dispatcher.to_string_lossy()), setup)
            };
            add_matcher(&mut entry, setup.triggers, stage);
            entry
        });
        // Only the local file loads in a subdirectory. A handler that both files hold runs once.
        let files: &[&str] = match setup.scope {
            Scope::Local => &[".claude/settings.local.json"],
            Scope::Shared => &[".claude/settings.json", ".claude/settings.local.json"],
            Scope::User => &[".claude/settings.json"],
        };
        files.iter().map(|file| Wiring::json(file, hooks.clone())).collect()
    }

    fn command(&self, setup: &Setup, stage: Stage) -> Vec<String> {
        if uses_shell(setup, stage) {
            vec!["sh".into(), "-c".into(), setup.posix_line(self, stage)]
        } else {
            vec![setup.dispatcher.to_string_lossy().into()]
        }
    }
}

/// The folders named in `additionalDirectories` and by `--add-dir`.
pub(crate) fn added_folders(event: &Event) -> Vec<PathBuf> {
    let project = event.project();
    let in_project =
        ["settings.json", "settings.local.json"].map(|name| project.root().join(".claude").join(name));
    let files = in_project.into_iter().chain(project.home().map(|home| home.join(".claude/settings.json")));
    let settings = files.filter_map(|file| fields::json_file(&file));
    let configured = settings.map(|mut settings| settings["permissions"]["additionalDirectories"].take());
    // `--add-dir` leaves no trace but in the transcript.
    let given = event
        .transcript
        .as_ref()
        .and_then(|path| transcript::last_value(path, "additionalWorkingDirectories"));
    let folders = configured
        .chain(given)
        .flat_map(|list| serde_json::from_value::<Vec<PathBuf>>(list).unwrap_or_default());
    let expand = |folder: PathBuf| match (folder.strip_prefix("~"), project.home()) {
        (Ok(below), Some(home)) => home.join(below),
        _ => project.root().join(&folder),
    };
    folders.map(expand).collect()
}

/// A reply in Claude Code's form, less any replaced output. Codex and Gemini share most of it.
pub(super) fn reply(host: &Facts, stage: Stage, payload: &Value, report: &Report) -> Value {
    let mut reply = json!({});
    if !report.notices.is_empty() {
        reply["systemMessage"] = report.notices.join("\n").into();
    }
    let mut specific = match (stage, report.level()) {
        (_, Level::Pass) => return reply,
        (Stage::Stop, _) | (Stage::Prompt, Level::Deny) => return blocking(reply, report.text()),
        (Stage::Before, level @ (Level::Ask | Level::Deny)) => {
            json!({ "permissionDecision": level, "permissionDecisionReason": report.text() })
        }
        _ => json!({ "additionalContext": report.text() }),
    };
    specific["hookEventName"] = payload["hook_event_name"].as_str().or(host.event_name(stage)).into();
    reply["hookSpecificOutput"] = specific;
    reply
}

pub(super) fn blocking(mut reply: Value, reason: String) -> Value {
    reply["decision"] = "block".into();
    reply["reason"] = reason.into();
    reply
}

/// The outcome of a failure event, whose only text is under `key`.
pub(super) fn failure(payload: &Value, key: &str) -> Outcome {
    Outcome::new(Status::Failed, vec![optional_text(payload, key).unwrap_or_default()])
}

/// The `hooks` object of a settings file that starts `program` on `triggers`.
pub fn hooks(triggers: &[Trigger], program: &str) -> Map<String, Value> {
    Setup { scope: Scope::Local, root: "".as_ref(), dispatcher: program.as_ref(), triggers }.hooks(
        &FACTS,
        |stage| {
            let mut entry = direct(program);
            add_matcher(&mut entry, triggers, stage);
            entry
        },
    )
}

/// With `args` the host starts the program itself, which is faster than a shell and safe with spaces.
fn direct(program: &str) -> Value {
    let mut entry = wiring::group(program.into(), TIMEOUT_SECONDS);
    entry["hooks"][0]["args"] = json!([]);
    entry
}

/// Only a shell can look for the binaries, and name a remedy when they are gone.
fn uses_shell(setup: &Setup, stage: Stage) -> bool {
    setup.scope == Scope::Shared || (cfg!(unix) && stage == Stage::SessionStart)
}

/// Copilot reads these files too, and would hand the bare path to a shell. It prefers a key of its own.
fn safe_for_copilot(mut entry: Value, setup: &Setup) -> Value {
    let program = wiring::quoted(&setup.dispatcher.to_string_lossy());
    if cfg!(windows) {
        entry["hooks"][0]["powershell"] = setup.powershell_line(&FACTS).into();
    } else {
        entry["hooks"][0]["bash"] = format!("test ! -x {program} || exec {program}").into();
    }
    entry
}

fn add_matcher(entry: &mut Value, triggers: &[Trigger], stage: Stage) {
    let is_wanted =
        |kind: &ToolKind| triggers.iter().any(|it| it.stage() == stage && it.tool() == Some(*kind));
    let names: Option<Vec<_>> = ToolKind::ALL.into_iter().filter(is_wanted).map(tool_names).collect();
    if let Some(names) = names.filter(|names| !names.is_empty()) {
        entry["matcher"] = format!("^({})$", names.join("|")).into();
    }
}

fn tool_names(kind: ToolKind) -> Option<&'static str> {
    match kind {
        ToolKind::Shell => Some("Bash|PowerShell"),
        ToolKind::Edit => Some("Write|Edit|MultiEdit|NotebookEdit"),
        ToolKind::Read => Some("Read|Grep|Glob"),
        ToolKind::AskUser => Some("AskUserQuestion"),
        ToolKind::Mcp => Some("mcp__.*"),
        ToolKind::Other => None,
    }
}

fn outcome(payload: &Value) -> Outcome {
    let response = &payload["tool_response"];
    let status = match response {
        _ if response["backgroundTaskId"].is_string() => Status::Background,
        _ if payload["tool_input"]["run_in_background"] == true => Status::Background,
        _ if response["interrupted"] == true => Status::Failed,
        _ => Status::Succeeded,
    };
    let changed = response["bashEditDiff"]["changedFiles"].as_array().into_iter().flatten();
    let changed_files = changed.filter_map(Value::as_str).map(PathBuf::from).collect();
    Outcome { status, output: fields::shown(response), changed_files }
}

fn shell_response(stdout: &str) -> Value {
    json!({ "stdout": stdout, "stderr": "", "interrupted": false })
}
