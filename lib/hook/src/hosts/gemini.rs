//! Gemini CLI.

use anyhow::Result;
use serde_json::{Value, json};

use super::fields::{self, optional_text, text};
use super::tools::Shape;
use super::wiring::{self, TIMEOUT_SECONDS};
use super::{Abilities, Facts, Host, Installable, Reply, Setup, Wiring, claude, transcript};
use crate::{Call, Event, Level, Moment, Outcome, Report, Stage, Status, Stop, Tool};

#[derive(Debug)]
pub struct Gemini;

const FACTS: Facts = Facts {
    name: "gemini",
    title: "Gemini CLI",
    events: &[
        ("SessionStart", Stage::SessionStart),
        ("BeforeAgent", Stage::Prompt),
        ("BeforeTool", Stage::Before),
        ("AfterTool", Stage::After),
        ("AfterAgent", Stage::Stop),
    ],
    mark: "timestamp",
    tools: &[
        ("run_shell_command", Shape::SHELL),
        ("write_file", Shape::WRITE),
        (
            "replace",
            Shape::Edit { path: "file_path", old: "old_string", new: "new_string", all: "allow_multiple" },
        ),
        ("read_file", Shape::Read { path: "file_path" }),
        ("grep_search|glob|list_directory|read_many_files", Shape::Read { path: "dir_path" }),
        ("ask_user", Shape::AskUser),
    ],
    edit_tool: "replace",
    can: Abilities { replace_output: true, replace_failed_output: true, notify: true, ..Abilities::NONE },
    attaches_mentions: true,
    project_variable: Some("GEMINI_PROJECT_DIR"),
    signs: &[".gemini", "GEMINI.md"],
    rules_file: "GEMINI.md",
    user_rules_file: Some(".gemini/GEMINI.md"),
    notes: &["Gemini CLI runs a project's hooks only in a folder that you trust, and only when started at \
         the project's root."],
    ..Facts::USUAL
};

impl Host for Gemini {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        match fields::stage(self, &payload["hook_event_name"]) {
            // Claude Code sends no timestamp, Copilot no transcript, and VS Code calls the session "new".
            Some(Stage::SessionStart) => {
                payload["timestamp"].is_string()
                    && payload["transcript_path"].is_string()
                    && payload["source"] != "new"
            }
            stage => stage.is_some(),
        }
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let moment = match fields::stage(self, &payload["hook_event_name"]) {
            None => None,
            Some(Stage::SessionStart) => Some(Moment::SessionStart),
            Some(Stage::Prompt) => fields::prompt(without_hook_context(&text(payload, "prompt")?)),
            Some(Stage::Before) => Some(Moment::Before(call(payload)?)),
            Some(Stage::After) => {
                let mut outcome = outcome(&payload["tool_response"]);
                if payload["tool_input"]["is_background"] == true && outcome.status == Status::Succeeded {
                    outcome.status = Status::Background;
                }
                Some(Moment::After(call(payload)?, outcome))
            }
            Some(Stage::Stop) => {
                Some(Moment::Stop(Stop { message: final_message(payload), ..fields::stop(payload) }))
            }
        };
        let event = moment.map(|moment| fields::event(&Gemini, payload, moment)).transpose()?;
        Ok(event.map(|event| fields::in_folder(event, &payload["tool_input"]["dir_path"])))
    }

    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let with_notices = || claude::reply(&FACTS, stage, payload, &report.notices_only());
        match (&report.output, stage, report.level()) {
            // The model gets the reason as the tool's error, and no context beside it.
            (Some(output), ..) => {
                claude::blocking(with_notices(), format!("{}\n{}", report.text(), output.join("\n")))
            }
            (_, Stage::Before, Level::Deny) => claude::blocking(with_notices(), report.text()),
            _ => claude::reply(&FACTS, stage, payload, report),
        }
        .into()
    }
}

impl Installable for Gemini {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut payload = fields::payload(event)?;
        payload["timestamp"] = "".into();
        payload["transcript_path"] = "".into();
        match &event.moment {
            Moment::After(_, outcome) => {
                let failure = if outcome.status == Status::Failed { "\nExit Code: 1" } else { "" };
                payload["tool_response"] = json!({ "llmContent": outcome.text() + failure });
            }
            Moment::Stop(stop) => payload["prompt_response"] = stop.message.as_str().into(),
            _ => {}
        }
        Some(payload)
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let hooks = setup.hooks(&FACTS, |stage| {
            let mut entry = wiring::group(setup.line(self, stage), TIMEOUT_SECONDS * 1000);
            // Shown in place of the command line.
            entry["hooks"][0]["name"] = "guardrails".into();
            entry
        });
        vec![Wiring::json(".gemini/settings.json", hooks)]
    }
}

fn call(payload: &Value) -> Result<Call> {
    let mcp = &payload["mcp_context"];
    match optional_text(mcp, "server_name").zip(optional_text(mcp, "tool_name")) {
        Some((server, name)) => {
            Ok(Call { id: None, tool: Tool::Mcp { server, name, input: payload["tool_input"].clone() } })
        }
        None => fields::call(&Gemini, payload),
    }
}

/// A tool's response: `llmContent`, and perhaps `returnDisplay` and `error`.
pub fn outcome(response: &Value) -> Outcome {
    let output = fields::shown(&response["llmContent"]);
    let (content, printed) = (output.first().map_or("", String::as_str), response["returnDisplay"].as_str());
    // The host's own last lines name an exit code or a signal only on failure. A command may print the like.
    let reports_failure = |line: &str| {
        (line.starts_with("Exit Code: ") || line.starts_with("Signal: "))
            && !printed.is_some_and(|it| it.contains(line))
    };
    let opens_with = |words| content.lines().take(2).any(|line| line.starts_with(words));
    let status =
        if opens_with("Command moved to background") || opens_with("Command is running in background") {
            Status::Background
        } else if response["error"].is_object()
            || opens_with("Command was ")
            || content.lines().rev().take(5).any(reports_failure)
        {
            Status::Failed
        } else {
            Status::Succeeded
        };
    Outcome::new(status, output)
}

/// The first prompt opens with what hooks said when the session started.
fn without_hook_context(prompt: &str) -> &str {
    let rest = prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
    rest.map_or(prompt, |(_, prompt)| prompt.trim_start())
}

/// `prompt_response` joins all that was said since the prompt, a refused claim included.
fn final_message(payload: &Value) -> String {
    let all = optional_text(payload, "prompt_response").unwrap_or_default();
    let records = fields::absolute(&payload["transcript_path"])
        .map(|path| transcript::latest(&path, r#""type":"gemini""#));
    let last = records.and_then(|records| optional_text(records.first()?, "content"));
    last.filter(|last| !last.is_empty() && all.trim_end().ends_with(last.trim_end())).unwrap_or(all)
}
