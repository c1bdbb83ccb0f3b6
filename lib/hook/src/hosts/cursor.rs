//! Cursor, from its documentation.

use std::path::{Path, PathBuf};

use anyhow::Result;
use project::{State, Store};
use serde_json::{Map, Value, json};

use super::fields::{self, optional_text, text};
use super::tools::{self, Shape};
use super::wiring::TIMEOUT_SECONDS;
use super::{Facts, Host, Installable, Reply, Setup, Wiring, claude};
use crate::{Event, Level, Moment, Outcome, Report, Stage, Status, Stop, Tool};

#[derive(Debug)]
pub struct Cursor;

const FAILURE: &str = "postToolUseFailure";
const RESPONSE: &str = "afterAgentResponse";

const FACTS: Facts = Facts {
    name: "cursor",
    title: "Cursor",
    // A reply to `beforeSubmitPrompt` can only block the prompt.
    events: &[
        ("sessionStart", Stage::SessionStart),
        ("preToolUse", Stage::Before),
        ("postToolUse", Stage::After),
        (FAILURE, Stage::After),
        ("stop", Stage::Stop),
        (RESPONSE, Stage::Stop),
    ],
    mark: "cursor_version",
    tools: &[
        ("Shell", Shape::SHELL),
        // `Write` also covers edits, and its input is not documented. Some releases may name the edit tool.
        ("Write", Shape::WRITE),
        ("Write|StrReplace", Shape::EDIT),
        ("Write|StrReplace", Shape::Change { path: "path" }),
        ("Write|StrReplace", Shape::Change { path: "file_path" }),
        ("Delete", Shape::Delete { path: "file_path" }),
        ("Delete", Shape::Delete { path: "path" }),
        ("Read|Grep", Shape::Read { path: "file_path" }),
    ],
    edit_tool: "StrReplace",
    imports_claude_wiring: Some("CURSOR_VERSION"),
    signs: &[".cursor", ".cursorrules"],
    user_skills_folder: ".cursor/skills",
    notes: &[
        "The Cursor wiring follows Cursor's documentation and was not run in Cursor.",
        "Cursor runs a project's hooks only in a workspace that you trust.",
    ],
    ..Facts::USUAL
};

impl Host for Cursor {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        payload["cursor_version"].is_string() || payload["workspace_roots"].is_array()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let name = &payload["hook_event_name"];
        let moment = match fields::stage(self, name) {
            Some(Stage::SessionStart) => Moment::SessionStart,
            Some(Stage::Before) => Moment::Before(fields::call(self, payload)?),
            Some(Stage::After) if name == FAILURE => {
                Moment::After(fields::call(self, payload)?, claude::failure(payload, "error_message"))
            }
            Some(Stage::After) => {
                Moment::After(fields::call(self, payload)?, outcome(&payload["tool_output"]))
            }
            // The stop event lacks the final message, which comes just before it.
            Some(Stage::Stop) if name == RESPONSE => {
                return last_response(payload)?.write(&text(payload, "text")?).map(|()| None);
            }
            Some(Stage::Stop) if payload["status"] == "completed" => Moment::Stop(Stop {
                message: last_response(payload)?.read()?.unwrap_or_else(|| fields::stop(payload).message),
                repeated: payload["loop_count"].as_u64().is_some_and(|count| count > 0),
                background_work: false,
            }),
            _ => return Ok(None),
        };
        let roots: Vec<_> =
            payload["workspace_roots"].as_array().into_iter().flatten().filter_map(folder).collect();
        let cwd = folder(&payload["cwd"]).or(roots.first().copied());
        // Of several roots, the project is the one that holds the call.
        let holding = roots.iter().find(|root| cwd.is_some_and(|cwd| Path::new(cwd).starts_with(root)));
        let root = holding.or(roots.first()).map(PathBuf::from);
        let event = fields::event_in(&Cursor, &payload["conversation_id"], &cwd.into(), moment)?;
        Ok(Some(fields::in_folder(Event { root, ..event }, &payload["tool_input"]["working_directory"])))
    }

    fn tool(&self, name: &str, input: &Value) -> Result<Tool> {
        match name.strip_prefix("MCP:") {
            Some(name) => Ok(Tool::Mcp { server: String::new(), name: name.into(), input: input.clone() }),
            None => tools::parse(FACTS.tools, name, input),
        }
    }

    fn render(&self, stage: Stage, _: &Value, report: &Report) -> Reply {
        match (stage, report.level()) {
            (Stage::Before, Level::Deny) => {
                let for_user = [&[report.text()], &report.notices[..]].concat().join("\n");
                json!({ "permission": "deny", "agent_message": report.text(), "user_message": for_user })
                    .into()
            }
            // Before a call, a reply outside its schema would block it.
            (_, Level::Pass) | (Stage::Before, _) => Reply::default(),
            (Stage::Stop, _) => json!({ "followup_message": report.text() }).into(),
            _ => json!({ "additional_context": report.text() }).into(),
        }
    }
}

impl Installable for Cursor {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut payload = fields::payload(event)?;
        payload["cursor_version"] = "".into();
        payload["conversation_id"] = event.session.as_str().into();
        payload["workspace_roots"] = json!([event.root.as_ref().unwrap_or(&event.cwd)]);
        match &event.moment {
            Moment::After(_, outcome) => {
                let output =
                    json!({ "exitCode": fields::exit_code(outcome.status), "stdout": outcome.text() });
                payload["tool_output"] = output.to_string().into();
            }
            Moment::Stop(stop) => {
                payload["status"] = "completed".into();
                payload["loop_count"] = u8::from(stop.repeated).into();
            }
            _ => {}
        }
        Some(payload)
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let hooks = setup
            .hooks(&FACTS, |stage| json!({ "command": setup.line(self, stage), "timeout": TIMEOUT_SECONDS }));
        let defaults = Map::from_iter([("version".into(), 1.into())]);
        vec![Wiring::JsonHooks { file: ".cursor/hooks.json".into(), hooks, defaults }]
    }
}

/// A folder may be empty text, and on Windows may be spelled `/c:/work`.
fn folder(path: &Value) -> Option<&str> {
    let path = path.as_str().filter(|path| !path.is_empty())?;
    Some(if matches!(path.as_bytes(), [b'/', _, b':', ..]) { &path[1..] } else { path })
}

fn last_response(payload: &Value) -> Result<Store> {
    Ok(State::locate()?
        .session(&optional_text(payload, "conversation_id").unwrap_or_default(), "cursor.response"))
}

/// The result is JSON inside a string.
fn outcome(output: &Value) -> Outcome {
    let inner: Option<Value> = output.as_str().and_then(|json| serde_json::from_str(json).ok());
    let output = inner.as_ref().unwrap_or(output);
    Outcome::new(fields::status_of(output["exitCode"].as_i64(), Status::Succeeded), fields::shown(output))
}
