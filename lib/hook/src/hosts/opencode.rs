//! OpenCode. A payload holds the arguments of a handler in `opencode.js`, with `hook` and `cwd` added.

use anyhow::Result;
use serde_json::{Value, json};

use super::fields::{self, optional_text, text};
use super::tools::Shape;
use super::{Abilities, Facts, Host, Installable, Reply, Setup, Wiring, plugin};
use crate::{Call, Event, Level, Moment, Outcome, Report, Stage, Status, Stop};

#[derive(Debug)]
pub struct OpenCode;

const FACTS: Facts = Facts {
    name: "opencode",
    title: "OpenCode",
    events: &[
        ("session.created", Stage::SessionStart),
        ("chat.message", Stage::Prompt),
        ("tool.execute.before", Stage::Before),
        ("tool.execute.after", Stage::After),
        ("session.idle", Stage::Stop),
    ],
    mark: "hook",
    tools: &[
        ("bash", Shape::SHELL),
        ("write", Shape::Write { path: "filePath", content: "content" }),
        ("edit", Shape::Edit { path: "filePath", old: "oldString", new: "newString", all: "replaceAll" }),
        ("apply_patch", Shape::Patch { text: "patchText" }),
        ("read", Shape::Read { path: "filePath" }),
        ("grep|glob", Shape::Read { path: "path" }),
        ("question", Shape::AskUser),
    ],
    can: Abilities { replace_output: true, replace_failed_output: true, notify: true, ..Abilities::NONE },
    signs: &[".opencode", "opencode.json", "opencode.jsonc"],
    user_rules_file: Some(".config/opencode/AGENTS.md"),
    notes: &["The plugin is for OpenCode 1.x. Version 2 has another plugin interface."],
    ..Facts::USUAL
};

impl Host for OpenCode {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        session(payload).is_string()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let (input, output) = (&payload["input"], &payload["output"]);
        let arguments = input.get("args").unwrap_or(&output["args"]);
        let call = || -> Result<Call> {
            Ok(Call {
                id: optional_text(input, "callID"),
                tool: self.tool(&text(input, "tool")?, arguments)?,
            })
        };
        let is = |event| payload["hook"] == event || payload["type"] == event;
        let moment = if !input["args"].is_null() {
            let status = fields::status_of(output["metadata"]["exit"].as_i64(), Status::Succeeded);
            // A command that was killed or timed out has a null exit code.
            let status =
                if output["metadata"].get("exit") == Some(&Value::Null) { Status::Failed } else { status };
            Moment::After(call()?, Outcome::new(status, fields::shown(&output[result_key(output)])))
        } else if input["tool"].is_string() {
            Moment::Before(call()?)
        } else if output["parts"].is_array() {
            let Some(prompt) = fields::prompt(&unquoted(&words(&output["parts"]))) else { return Ok(None) };
            prompt
        } else if is("session.created") {
            Moment::SessionStart
        } else if is("session.idle") {
            let (message, repeated) = (words(&payload["parts"]), payload["repeated"] == true);
            Moment::Stop(Stop { message, repeated, background_work: false })
        } else {
            return Ok(None);
        };
        let event = fields::event_in(&OpenCode, session(payload), &payload["cwd"], moment)?;
        Ok(Some(fields::in_folder(event, &arguments["workdir"])))
    }

    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let mut reply = match (stage, report.level()) {
            (_, Level::Pass) => json!({}),
            (Stage::Before, Level::Deny) | (Stage::Stop, _) => json!({ "refusal": report.text() }),
            (Stage::After, _) => json!({ "result": result(&payload["output"], report) }),
            _ => json!({ "context": report.text() }),
        };
        if !report.notices.is_empty() {
            reply["notice"] = report.notices.join("\n").into();
        }
        reply.into()
    }
}

impl Installable for OpenCode {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut payload = json!({
            "hook": FACTS.event_name(event.moment.stage())?,
            "cwd": event.cwd,
            "input": { "sessionID": event.session },
        });
        if let Moment::Prompt(prompt) = &event.moment {
            payload["output"] = json!({ "parts": [{ "type": "text", "text": prompt }] });
        }
        if let Moment::Stop(stop) = &event.moment {
            payload["parts"] = json!([{ "type": "text", "text": stop.message }]);
            payload["repeated"] = stop.repeated.into();
        }
        if let Some(call) = event.moment.call() {
            let (tool, arguments) = fields::rendered_call(event, call)?;
            payload["input"]["tool"] = tool.into();
            payload["input"]["callID"] = json!(call.id);
            if let Moment::After(_, outcome) = &event.moment {
                payload["input"]["args"] = arguments;
                payload["output"] = json!({ "output": outcome.text(), "metadata": { "exit": fields::exit_code(outcome.status) } });
            } else {
                payload["output"] = json!({ "args": arguments });
            }
        }
        Some(payload)
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let file = setup.file(".opencode/plugins/guardrails.js", ".config/opencode/plugins/guardrails.js");
        plugin::wiring(self, setup, file, include_str!("opencode.js"))
    }

    fn command(&self, setup: &Setup, stage: Stage) -> Vec<String> {
        plugin::command(self, setup, stage)
    }
}

fn session(payload: &Value) -> &Value {
    payload["input"].get("sessionID").unwrap_or(&payload["properties"]["sessionID"])
}

/// What a message's author wrote, less reasoning and what the host added.
fn words(parts: &Value) -> String {
    let parts = parts
        .as_array()
        .into_iter()
        .flatten()
        .filter(|part| part["type"] == "text" && part["synthetic"] != true);
    parts.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
}

/// `opencode run` puts its argument in quotes, which would make the user's own words read as a quotation.
fn unquoted(prompt: &str) -> String {
    let inner = prompt.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let inner = inner.filter(|inner| inner.matches('"').count() == inner.matches("\\\"").count());
    inner.map_or_else(|| prompt.into(), |inner| inner.replace("\\\"", "\""))
}

/// An MCP tool's result is a list of parts, and any other's is text.
fn result_key(output: &Value) -> &'static str {
    if output["content"].is_array() { "content" } else { "output" }
}

/// The fields that the plugin assigns to the tool's result.
fn result(output: &Value, report: &Report) -> Value {
    let key = result_key(output);
    let result = report
        .output
        .as_ref()
        .map_or_else(|| output[key].clone(), |new| fields::with_shown(&output[key], new));
    match result {
        Value::Array(mut parts) => {
            parts.push(json!({ "type": "text", "text": report.text() }));
            json!({ key: parts })
        }
        text => json!({ key: format!("{}\n\n{}", text.as_str().unwrap_or_default(), report.text()) }),
    }
}
