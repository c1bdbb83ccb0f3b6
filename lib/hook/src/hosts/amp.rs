//! Amp, from its plugin reference. A payload is `{hook, cwd, amp: EVENT}`, as `amp.js` sends it.

use anyhow::Result;
use serde_json::{Value, json};

use super::fields::{self, optional_text, text};
use super::tools::Shape;
use super::{Abilities, Facts, Host, Installable, Reply, Setup, Wiring, plugin};
use crate::{Call, Event, Level, Moment, Outcome, Report, Stage, Status, Stop};

#[derive(Debug)]
pub struct Amp;

const FACTS: Facts = Facts {
    name: "amp",
    title: "Amp",
    events: &[
        ("agent.start", Stage::Prompt),
        ("tool.call", Stage::Before),
        ("tool.result", Stage::After),
        ("agent.end", Stage::Stop),
    ],
    mark: "amp",
    tools: &[
        ("Bash|shell_command", Shape::Shell { command: "cmd" }),
        ("Bash|shell_command", Shape::SHELL),
        ("create_file", Shape::Write { path: "path", content: "content" }),
        ("edit_file", Shape::Edit { path: "path", old: "old_str", new: "new_str", all: "replace_all" }),
        ("create_file|edit_file", Shape::Change { path: "path" }),
        ("apply_patch", Shape::Patch { text: "patchText" }),
        ("apply_patch", Shape::Patch { text: "patch" }),
        ("Read|Grep|glob", Shape::Read { path: "path" }),
    ],
    edit_tool: "edit_file",
    can: Abilities { replace_output: true, replace_failed_output: true, notify: true, ..Abilities::NONE },
    signs: &[".amp"],
    user_rules_file: Some(".config/amp/AGENTS.md"),
    user_skills_folder: ".config/agents/skills",
    notes: &[
        "The Amp plugin follows Amp's plugin reference and was not run in Amp.",
        "With `amp -x`, pass --plugin-ready-timeout, or the first calls may go unchecked.",
    ],
    ..Facts::USUAL
};

impl Host for Amp {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        payload["amp"].is_object()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let sent = &payload["amp"];
        let call = || -> Result<Call> {
            Ok(Call {
                id: optional_text(sent, "toolUseID"),
                tool: self.tool(&text(sent, "tool")?, &sent["input"])?,
            })
        };
        let moment = match fields::stage(self, &payload["hook"]) {
            Some(Stage::Prompt) => fields::prompt(&text(sent, "message")?),
            Some(Stage::Before) => Some(Moment::Before(call()?)),
            Some(Stage::After) => Some(Moment::After(call()?, outcome(sent))),
            Some(Stage::Stop) if sent["status"] == "done" => Some(Moment::Stop(stop(sent))),
            _ => None,
        };
        let event =
            moment.map(|moment| fields::event_in(&Amp, &sent["thread"]["id"], &payload["cwd"], moment));
        let folder = sent["input"].get("workdir").unwrap_or(&sent["input"]["cwd"]);
        Ok(event.transpose()?.map(|event| fields::in_folder(event, folder)))
    }

    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let mut reply = json!({});
        reply["result"] = match (stage, report.level()) {
            (Stage::Before, Level::Deny) => {
                json!({ "action": "reject-and-continue", "message": report.text() })
            }
            (_, Level::Pass) | (Stage::Before, _) => Value::Null,
            (Stage::After, _) => result(&payload["amp"], report),
            (Stage::Stop, _) => json!({ "action": "continue", "userMessage": report.text() }),
            _ => json!({ "message": { "content": report.text() } }),
        };
        if !report.notices.is_empty() {
            reply["notice"] = report.notices.join("\n").into();
        }
        reply.into()
    }
}

impl Installable for Amp {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut sent = match &event.moment {
            Moment::SessionStart => return None,
            Moment::Prompt(prompt) => json!({ "message": prompt }),
            Moment::Before(call) | Moment::After(call, _) => {
                let (tool, input) = fields::rendered_call(event, call)?;
                json!({ "tool": tool, "input": input, "toolUseID": call.id })
            }
            Moment::Stop(stop) => {
                let message =
                    json!({ "role": "assistant", "content": [{ "type": "text", "text": stop.message }] });
                json!({ "status": "done", "messages": [message] })
            }
        };
        if let Moment::After(_, outcome) = &event.moment {
            sent["status"] = "done".into();
            sent["output"] =
                json!({ "output": outcome.text(), "exitCode": fields::exit_code(outcome.status) });
        }
        sent["thread"] = json!({ "id": event.session });
        Some(json!({ "hook": FACTS.event_name(event.moment.stage())?, "cwd": event.cwd, "amp": sent }))
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let file = setup.file(".amp/plugins/guardrails.ts", ".config/amp/plugins/guardrails.ts");
        plugin::wiring(self, setup, file, include_str!("amp.js"))
    }

    fn command(&self, setup: &Setup, stage: Stage) -> Vec<String> {
        plugin::command(self, setup, stage)
    }
}

fn outcome(sent: &Value) -> Outcome {
    let status = match sent["status"].as_str() {
        Some("done") => fields::status_of(sent["output"]["exitCode"].as_i64(), Status::Succeeded),
        _ => Status::Failed,
    };
    Outcome::new(status, fields::shown(&sent["output"]))
}

fn result(sent: &Value, report: &Report) -> Value {
    let output = report
        .output
        .as_ref()
        .map_or_else(|| sent["output"].clone(), |new| fields::with_shown(&sent["output"], new));
    let output = output.as_str().map_or_else(|| output.to_string(), String::from);
    let mut result = json!({ "status": sent["status"], "output": format!("{output}\n\n{}", report.text()) });
    if let Some(error) = sent.get("error") {
        result["error"] = error.clone();
    }
    result
}

fn stop(sent: &Value) -> Stop {
    let last =
        sent["messages"].as_array().into_iter().flatten().rfind(|message| message["role"] == "assistant");
    let parts = last.and_then(|message| message["content"].as_array()).into_iter().flatten();
    Stop {
        message: parts.filter_map(|part| part["text"].as_str()).collect(),
        // `message` is what opened the turn.
        repeated: sent["message"].as_str().is_some_and(|opening| fields::prompt(opening).is_none()),
        background_work: false,
    }
}
