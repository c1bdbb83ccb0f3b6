//! Mistral Vibe.

use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use super::fields::{self, optional_text};
use super::tools::{self, Shape};
use super::wiring::TIMEOUT_SECONDS;
use super::{Abilities, Facts, Host, Installable, Reply, Setup, Wiring, transcript};
use crate::{Call, Event, Level, Moment, Outcome, Report, Stage, Status, Stop, Tool};

#[derive(Debug)]
pub struct Vibe;

const FACTS: Facts = Facts {
    name: "vibe",
    title: "Mistral Vibe",
    events: &[("pre_tool", Stage::Before), ("post_tool", Stage::After), ("post_agent", Stage::Stop)],
    tools: &[
        ("bash|git_bash", Shape::SHELL),
        ("powershell", Shape::PowerShell { command: "command" }),
        ("write_file", Shape::WRITE),
        ("search_replace|edit", Shape::EDIT),
        ("read_file|grep", Shape::Read { path: "file_path" }),
        ("ask_user_question", Shape::AskUser),
    ],
    can: Abilities { replace_output: true, replace_failed_output: true, notify: true, ..Abilities::NONE },
    signs: &[".vibe"],
    user_rules_file: Some(".vibe/AGENTS.md"),
    user_skills_folder: ".vibe/skills",
    notes: &["Vibe runs a project's hooks only in a folder that you trust, and only when started at the \
         project's root."],
    ..Facts::USUAL
};

impl Host for Vibe {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        fields::stage(self, &payload["hook_event_name"]).is_some()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let call = || {
            Ok::<_, anyhow::Error>(Call {
                id: optional_text(payload, "tool_call_id"),
                ..fields::call(self, payload)?
            })
        };
        let parent = optional_text(payload, "parent_session_id");
        let moment = match fields::stage(self, &payload["hook_event_name"]) {
            Some(Stage::Before) => Moment::Before(call()?),
            Some(Stage::After) => Moment::After(call()?, outcome(payload)),
            Some(Stage::Stop) if parent.is_none() => {
                Moment::Stop(journalled_stop(payload).unwrap_or_else(|| fields::stop(payload)))
            }
            _ => return Ok(None),
        };
        let mut event = fields::event(&Vibe, payload, moment)?;
        if let Some(parent) = parent {
            event.agent.id = Some(std::mem::replace(&mut event.session, parent));
        }
        Ok(Some(event))
    }

    /// Payloads say `file_system.bash` where its documentation says `bash`.
    fn tool(&self, name: &str, input: &Value) -> Result<Tool> {
        tools::parse(FACTS.tools, name.strip_prefix("file_system.").unwrap_or(name), input)
    }

    fn render(&self, stage: Stage, _: &Value, report: &Report) -> Reply {
        let deny = |reason: String| json!({ "decision": "deny", "reason": reason });
        let mut reply = match (&report.output, stage, report.level()) {
            (Some(output), ..) => deny(format!("{}\n{}", output.join("\n"), report.text())),
            (_, _, Level::Pass) => json!({}),
            (_, Stage::Stop, _) | (_, Stage::Before, Level::Deny) => deny(report.text()),
            _ => json!({ "hook_specific_output": { "additional_context": report.text() } }),
        };
        if !report.notices.is_empty() {
            reply["system_message"] = report.notices.join("\n").into();
        }
        reply.into()
    }
}

impl Installable for Vibe {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut payload = fields::payload(event)?;
        payload["tool_call_id"] = payload["tool_use_id"].take();
        if let Moment::After(_, outcome) = &event.moment {
            payload["tool_status"] = "success".into();
            payload["tool_output"] = json!({ "returncode": fields::exit_code(outcome.status) });
            payload["tool_output_text"] = outcome.text().into();
        }
        Some(payload)
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let table = |(event, stage)| {
            // On Windows the line goes to cmd.exe. A JSON string is also a TOML string.
            let line = if cfg!(windows) {
                format!("\"{}\"", setup.dispatcher.display())
            } else {
                setup.line(self, stage)
            };
            format!(
                "[[hooks]]\nname = \"guardrails-{event}\"\ntype = \"{event}\"\n\
                 command = {}\ntimeout = {TIMEOUT_SECONDS}\n",
                json!(line)
            )
        };
        let text = setup.events(&FACTS).map(table).collect::<Vec<_>>().join("\n");
        vec![Wiring::Block { file: ".vibe/hooks.toml".into(), text }]
    }
}

fn outcome(payload: &Value) -> Outcome {
    let status = match payload["tool_status"].as_str() {
        Some("success") => {
            fields::status_of(payload["tool_output"]["returncode"].as_i64(), Status::Succeeded)
        }
        _ => Status::Failed,
    };
    Outcome::new(status, fields::shown(&payload["tool_output_text"]))
}

/// The stop event says nothing, but the session's journal records each call of it with the message in
/// question.
fn journalled_stop(payload: &Value) -> Option<Stop> {
    let files = fs::read_dir(fields::absolute(&payload["transcript_path"])?.join("journal")).ok()?;
    let mut files: Vec<_> = files.flatten().map(|file| file.path()).collect();
    files.sort_unstable();
    let records =
        files.iter().rev().take(2).flat_map(|file| transcript::latest(file, r#""hook":"post_agent_turn""#));
    let mut calls = records
        .map(|mut record| record["payload"]["request"].take())
        .filter(|call| call["input"].is_object());
    let call = calls.next()?;
    let parts = call["input"]["candidate"]["message"]["content"]
        .as_array()?
        .iter()
        .filter(|part| part["type"] == "text");
    Some(Stop {
        message: parts.filter_map(|part| part["text"].as_str()).collect(),
        repeated: calls.next().is_some_and(|earlier| earlier["turn_id"] == call["turn_id"]),
        background_work: false,
    })
}
