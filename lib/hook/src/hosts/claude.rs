//! Claude Code.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use project::paths;
use serde_json::{Map, Value, json};

use super::{Facts, Host, Reply, Wiring, optional_text, text};
use crate::{Agent, Call, Dialect, Event, Level, Moment, Outcome, Replacement, Report, Stage};
use crate::{Status, Stop, Tool, ToolKind, Trigger};

#[derive(Debug)]
pub struct Claude;

const FAILURE: &str = "PostToolUseFailure";

const FACTS: Facts = Facts {
    name: "claude",
    title: "Claude Code",
    events: &[
        ("SessionStart", Stage::SessionStart),
        ("UserPromptSubmit", Stage::Prompt),
        ("PreToolUse", Stage::Before),
        ("PostToolUse", Stage::After),
        (FAILURE, Stage::After),
        ("Stop", Stage::Stop),
    ],
    edit_tool: "Edit",
    rules_file: "CLAUDE.md",
    skills_folder: ".claude/skills",
    cwd_follows_cd: true,
};

/// Longer than the dispatcher waits for a guard: on its own timeout the host lets the call through.
const TIMEOUT_SECONDS: u32 = 30;

impl Host for Claude {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        payload["hook_event_name"].is_string()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let moment = match text(payload, "hook_event_name")?.as_str() {
            "SessionStart" => Moment::SessionStart,
            "UserPromptSubmit" => Moment::Prompt(text(payload, "prompt")?),
            "PreToolUse" => Moment::Before(call(payload)?),
            "PostToolUse" => Moment::After(call(payload)?, outcome(&payload["tool_response"])),
            FAILURE => {
                let error = optional_text(payload, "error").unwrap_or_default();
                Moment::After(call(payload)?, Outcome::new(Status::Failed, vec![error]))
            }
            "Stop" => Moment::Stop(Stop {
                message: optional_text(payload, "last_assistant_message").unwrap_or_default(),
                repeated: payload["stop_hook_active"] == true,
                background_work: payload["background_tasks"]
                    .as_array()
                    .is_some_and(|tasks| !tasks.is_empty()),
            }),
            _ => return Ok(None),
        };
        let root = paths::from_env("CLAUDE_PROJECT_DIR");
        let cwd = optional_text(payload, "cwd").map(PathBuf::from).filter(|cwd| cwd.has_root());
        let cwd = cwd.or_else(|| root.clone()).or_else(|| std::env::current_dir().ok());
        let session = optional_text(payload, "session_id").unwrap_or_default();
        let agent =
            Agent { id: optional_text(payload, "agent_id"), kind: optional_text(payload, "agent_type") };
        let event = Event::new(&Claude, &session, cwd.context("the payload has no `cwd`")?, moment);
        Ok(Some(Event { agent, root, ..event }))
    }

    fn reply(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let mut reply = json!({});
        if !report.notices.is_empty() {
            reply["systemMessage"] = report.notices.join("\n").into();
        }
        let mut specific = match (stage, report.level()) {
            (_, Level::Pass) => return reply.into(),
            (Stage::Stop, _) => {
                reply["decision"] = "block".into();
                reply["reason"] = report.text().into();
                return reply.into();
            }
            (Stage::Before, level @ (Level::Ask | Level::Deny)) => {
                json!({ "permissionDecision": level, "permissionDecisionReason": report.text() })
            }
            _ => json!({ "additionalContext": report.text() }),
        };
        specific["hookEventName"] = payload["hook_event_name"].as_str().unwrap_or(event_name(stage)).into();
        if let Some(output) = &report.output {
            specific["updatedToolOutput"] = with_output(&payload["tool_response"], output);
        }
        reply["hookSpecificOutput"] = specific;
        reply.into()
    }

    fn payload(&self, event: &Event) -> Option<Value> {
        let mut payload = match &event.moment {
            Moment::SessionStart => json!({ "source": "startup" }),
            Moment::Prompt(prompt) => json!({ "prompt": prompt }),
            Moment::Before(call) | Moment::After(call, _) => call_payload(call, &event.cwd)?,
            Moment::Stop(stop) => json!({
                "last_assistant_message": stop.message,
                "stop_hook_active": stop.repeated,
                "background_tasks": if stop.background_work { json!([{ "status": "running" }]) } else { json!([]) },
            }),
        };
        payload["hook_event_name"] = event_name(event.moment.stage()).into();
        payload["session_id"] = event.session.as_str().into();
        payload["cwd"] = json!(event.cwd);
        payload["permission_mode"] = "default".into();
        payload["agent_id"] = json!(event.agent.id);
        payload["agent_type"] = json!(event.agent.kind);
        if let Moment::After(_, outcome) = &event.moment {
            if outcome.status == Status::Failed {
                payload["hook_event_name"] = FAILURE.into();
                payload["error"] = outcome.text().into();
            } else {
                payload["tool_response"] = shell_response(&outcome.text());
            }
            if outcome.status == Status::Background {
                payload["tool_response"]["backgroundTaskId"] = "1".into();
            }
        }
        Some(payload)
    }

    fn wiring(&self, dispatcher: &Path, triggers: &[Trigger]) -> Vec<Wiring> {
        // Of the project's two settings files, only this one loads in a subdirectory or a worktree.
        let file = ".claude/settings.local.json".into();
        vec![Wiring::JsonHooks { file, hooks: hooks(triggers, &dispatcher.to_string_lossy()) }]
    }
}

/// The `hooks` object of a settings file that starts `program` on `triggers`.
pub fn hooks(triggers: &[Trigger], program: &str) -> Map<String, Value> {
    let mut hooks = Map::new();
    for (name, stage) in FACTS.events {
        let of_stage = || triggers.iter().filter(|trigger| trigger.stage() == *stage);
        if of_stage().next().is_none() {
            continue;
        }
        // With `args` the host starts the program itself, so spaces in its path are safe.
        let handler =
            json!({ "type": "command", "command": program, "args": [], "timeout": TIMEOUT_SECONDS });
        let mut entry = json!({ "hooks": [handler] });
        let kinds =
            ToolKind::ALL.into_iter().filter(|kind| of_stage().any(|trigger| trigger.tool() == Some(*kind)));
        if let Some(names) =
            kinds.map(tool_names).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
        {
            entry["matcher"] = format!("^({})$", names.join("|")).into();
        }
        hooks.insert((*name).into(), json!([entry]));
    }
    hooks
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

fn event_name(stage: Stage) -> &'static str {
    FACTS.events.iter().find(|(_, of)| *of == stage).map_or("", |(name, _)| name)
}

fn call(payload: &Value) -> Result<Call> {
    let tool = tool(&text(payload, "tool_name")?, &payload["tool_input"])?;
    Ok(Call { id: optional_text(payload, "tool_use_id"), tool })
}

/// A tool call as payloads and transcripts both record it.
pub fn tool(name: &str, input: &Value) -> Result<Tool> {
    let path = |key| text(input, key).map(PathBuf::from);
    Ok(match name {
        "Bash" => Tool::Shell { command: text(input, "command")?, dialect: Dialect::Bash },
        "PowerShell" => Tool::Shell { command: text(input, "command")?, dialect: Dialect::PowerShell },
        "Write" => Tool::Write { path: path("file_path")?, content: text(input, "content")? },
        "Edit" => Tool::Edit { path: path("file_path")?, replacements: vec![replacement(input)?] },
        "MultiEdit" => {
            let edits = input["edits"].as_array().context("the payload has no list in `edits`")?;
            Tool::Edit {
                path: path("file_path")?,
                replacements: edits.iter().map(replacement).collect::<Result<_>>()?,
            }
        }
        "NotebookEdit" => Tool::Notebook {
            path: path("notebook_path")?,
            source: text(input, "new_source").unwrap_or_default(),
        },
        "Read" | "Grep" | "Glob" => Tool::Read { path: path("file_path").or_else(|_| path("path")).ok() },
        "AskUserQuestion" => Tool::AskUser,
        _ => match name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
            Some((server, name)) => {
                Tool::Mcp { server: server.into(), name: name.into(), input: input.clone() }
            }
            None => Tool::Other { name: name.into() },
        },
    })
}

fn replacement(edit: &Value) -> Result<Replacement> {
    Ok(Replacement {
        old: text(edit, "old_string")?,
        new: text(edit, "new_string")?,
        all: edit["replace_all"] == true,
    })
}

fn outcome(response: &Value) -> Outcome {
    let status = match response {
        _ if response["backgroundTaskId"].is_string() => Status::Background,
        _ if response["interrupted"] == true => Status::Failed,
        _ => Status::Succeeded,
    };
    let mut output = Vec::new();
    visit_shown(&mut response.clone(), &mut |string| output.push(std::mem::take(string)));
    let changed = response["bashEditDiff"]["changedFiles"].as_array().into_iter().flatten();
    Outcome { status, output, changed_files: changed.filter_map(Value::as_str).map(PathBuf::from).collect() }
}

/// The host lets the original through unless the replacement has its very shape.
fn with_output(response: &Value, output: &[String]) -> Value {
    if response.is_null() {
        return shell_response(&output.join("\n"));
    }
    let (mut response, mut output) = (response.clone(), output.iter());
    visit_shown(&mut response, &mut |string| *string = output.next().cloned().unwrap_or_default());
    response
}

/// Visits the strings of a tool's response, less its tags, images and what the host keeps to itself.
fn visit_shown(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    const UNSHOWN: [&str; 8] = [
        "type",
        "mode",
        "mimeType",
        "media_type",
        "base64",
        "originalFile",
        "structuredPatch",
        "bashEditDiff",
    ];
    match value {
        Value::String(string) => visit(string),
        Value::Array(items) => items.iter_mut().for_each(|item| visit_shown(item, visit)),
        Value::Object(fields) if fields.get("type").is_some_and(|tag| tag == "image") => {}
        Value::Object(fields) => {
            let shown = fields.iter_mut().filter(|(key, _)| !UNSHOWN.contains(&key.as_str()));
            shown.for_each(|(_, field)| visit_shown(field, visit));
        }
        _ => {}
    }
}

fn shell_response(stdout: &str) -> Value {
    json!({ "stdout": stdout, "stderr": "", "interrupted": false })
}

fn call_payload(call: &Call, cwd: &Path) -> Option<Value> {
    let (name, input) = match &call.tool {
        Tool::Shell { command, dialect: Dialect::Bash } => ("Bash".into(), json!({ "command": command })),
        Tool::Shell { command, dialect: Dialect::PowerShell } => {
            ("PowerShell".into(), json!({ "command": command }))
        }
        Tool::Write { path, content } => {
            ("Write".into(), json!({ "file_path": cwd.join(path), "content": content }))
        }
        Tool::Edit { path, replacements } => {
            let edit = |it: &Replacement| json!({ "old_string": it.old, "new_string": it.new, "replace_all": it.all });
            let (name, mut input) = match &replacements[..] {
                [only] => ("Edit", edit(only)),
                several => ("MultiEdit", json!({ "edits": several.iter().map(edit).collect::<Value>() })),
            };
            input["file_path"] = json!(cwd.join(path));
            (name.into(), input)
        }
        Tool::Notebook { path, source } => {
            ("NotebookEdit".into(), json!({ "notebook_path": cwd.join(path), "new_source": source }))
        }
        Tool::Read { path } => {
            ("Read".into(), json!({ "file_path": path.as_ref().map(|path| cwd.join(path)) }))
        }
        Tool::AskUser => ("AskUserQuestion".into(), json!({ "questions": [] })),
        Tool::Mcp { server, name, input } => (format!("mcp__{server}__{name}"), input.clone()),
        Tool::Other { name } => (name.clone(), json!({})),
        Tool::Patch { .. } | Tool::Delete { .. } => return None,
    };
    Some(json!({ "tool_name": name, "tool_input": input, "tool_use_id": call.id }))
}
