//! GitHub Copilot CLI, and VS Code, which reads the same file.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use project::{files, paths};
use serde_json::{Value, json};

use super::fields::{self, optional_text, text};
use super::tools::{self, Shape};
use super::wiring::TIMEOUT_SECONDS;
use super::{Abilities, Facts, Host, Installable, Reply, Scope, Setup, Wiring, claude, gemini, transcript};
use crate::{Call, Event, Level, Moment, Outcome, Problem, Replacement, Report, Stage, Status, Stop, Tool};

#[derive(Debug)]
pub struct Copilot;

const FACTS: Facts = Facts {
    name: "copilot",
    title: "GitHub Copilot",
    events: claude::EVENTS,
    mark: "timestamp",
    tools: &[
        ("Bash|bash|run_in_terminal", Shape::SHELL),
        ("powershell", Shape::PowerShell { command: "command" }),
        ("Write|create", Shape::Write { path: "path", content: "file_text" }),
        ("Edit|apply_patch", Shape::BarePatch),
        ("Edit|edit", Shape::Edit { path: "path", old: "old_str", new: "new_str", all: "replace_all" }),
        ("Read|Grep|Glob|view|grep|rg|glob", Shape::Read { path: "path" }),
        ("AskUserQuestion|ask_user|vscode_askQuestions", Shape::AskUser),
        // VS Code's own engine.
        ("create_file", Shape::Write { path: "filePath", content: "content" }),
        (
            "replace_string_in_file",
            Shape::Edit { path: "filePath", old: "oldString", new: "newString", all: "replaceAll" },
        ),
        ("insert_edit_into_file|edit_notebook_file", Shape::Change { path: "filePath" }),
        ("apply_patch", Shape::Patch { text: "input" }),
        ("read_file", Shape::Read { path: "filePath" }),
    ],
    can: Abilities {
        ask: true,
        advise_before: true,
        replace_output: true,
        replace_failed_output: true,
        ..Abilities::NONE
    },
    project_variable: Some("COPILOT_PROJECT_DIR"),
    imports_claude_wiring: Some("COPILOT_CLI"),
    signs: &[".github/copilot-instructions.md", ".github/hooks", ".github/instructions"],
    user_rules_file: Some(".copilot/copilot-instructions.md"),
    notes: &[
        "Copilot runs a project's hooks only in a folder that you trust; `copilot -p` skips them silently.",
        "The same file serves VS Code, whose own engine cannot replace a tool's output.",
    ],
    ..Facts::USUAL
};

impl Host for Copilot {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        match &payload["timestamp"] {
            Value::String(_) => payload["hook_event_name"].is_string() && !gemini::Gemini.recognises(payload),
            stamp => stamp.is_number() && payload["sessionId"].is_string(),
        }
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let respelled = payload["hook_event_name"].is_null().then(|| from_camel_case(payload));
        let payload = respelled.as_ref().unwrap_or(payload);
        let moment = match fields::stage(self, &payload["hook_event_name"]) {
            None => None,
            Some(Stage::SessionStart) => Some(Moment::SessionStart),
            Some(Stage::Prompt) => {
                let prompt = text(payload, "prompt")?;
                fields::prompt(&prompt).filter(|_| !prompt.starts_with("<system_notification>"))
            }
            Some(Stage::Before) => Some(Moment::Before(call(payload)?)),
            Some(Stage::After) => Some(after(call(payload)?, payload)),
            Some(Stage::Stop) => {
                let stop = fields::stop(payload);
                Some(Moment::Stop(Stop { message: final_message(payload).unwrap_or(stop.message), ..stop }))
            }
        };
        moment.map(|moment| fields::event(&Copilot, payload, moment)).transpose()
    }

    fn tool(&self, name: &str, input: &Value) -> Result<Tool> {
        match name {
            "multi_replace_string_in_file" => several_replacements(fields::list(input, "replacements")?),
            _ => tools::parse(FACTS.tools, name, input),
        }
    }

    /// The CLI reads top-level fields and VS Code nested ones. Given both, each takes its own.
    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let mut reply = match (stage, report.level()) {
            (_, Level::Pass) => return Reply::default(),
            (Stage::Stop, _) => claude::blocking(json!({}), report.text()),
            (Stage::Before, level @ (Level::Ask | Level::Deny)) => {
                json!({ "permissionDecision": level, "permissionDecisionReason": report.text() })
            }
            _ => json!({ "additionalContext": report.text() }),
        };
        reply["hookSpecificOutput"] = reply.clone();
        reply["hookSpecificOutput"]["hookEventName"] =
            payload["hook_event_name"].as_str().or(FACTS.event_name(stage)).into();
        if let Some(output) = &report.output {
            reply["modifiedResult"] =
                json!({ "resultType": "success", "textResultForLlm": output.join("\n") });
        }
        reply.into()
    }
}

impl Installable for Copilot {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut payload = fields::payload(event)?;
        payload["timestamp"] = "".into();
        if let Moment::After(call, outcome) = &event.moment {
            let mut result = outcome.text();
            if call.is_shell() {
                result += &format!("\n<shellId: 0{EXIT_WORDS}{}>", fields::exit_code(outcome.status));
            }
            payload["tool_result"] = json!({ "result_type": "success", "text_result_for_llm": result });
        }
        Some(payload)
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let hooks = setup.hooks(&FACTS, |stage| {
            let mut handler = json!({ "type": "command", "timeoutSec": TIMEOUT_SECONDS });
            if cfg!(windows) || setup.scope == Scope::Shared {
                handler["powershell"] = setup.powershell_line(&FACTS).into();
            }
            handler["bash"] = setup.posix_line(self, stage).into();
            handler
        });
        let file = setup.file(".github/hooks/guardrails.json", ".copilot/hooks/guardrails.json");
        let text = format!("{:#}\n", json!({ "version": 1, "hooks": hooks }));
        vec![Wiring::Whole { file: file.into(), text, executable: false }]
    }

    fn trust_problems(&self, root: &Path, scope: Scope) -> Vec<Problem> {
        let folder = paths::from_env("COPILOT_HOME").or_else(|| Some(paths::home()?.join(".copilot")));
        let config =
            folder.and_then(|folder| files::read_text(&folder.join("config.json")).ok()?).unwrap_or_default();
        // The file opens with comment lines.
        let json: String = config.lines().skip_while(|line| line.starts_with("//")).collect();
        let config: Value = serde_json::from_str(&json).unwrap_or_default();
        let mut trusted = config["trustedFolders"].as_array().into_iter().flatten().filter_map(Value::as_str);
        if scope == Scope::User || trusted.any(|folder| root.starts_with(folder)) {
            return Vec::new();
        }
        vec![Problem::warning(
            "Copilot CLI does not trust this folder yet, so `copilot -p` skips every guard without a word.",
            "Start `copilot` in the project, and have it remember the folder when it asks.",
        )]
    }
}

/// Hooks registered under camelCase event names get other keys, and no event name.
fn from_camel_case(payload: &Value) -> Value {
    let events = [
        ("toolResult", "PostToolUse"),
        ("error", "PostToolUseFailure"),
        ("toolName", "PreToolUse"),
        ("stopReason", "Stop"),
        ("source", "SessionStart"),
        ("prompt", "UserPromptSubmit"),
    ];
    let mut respelled = payload.clone();
    respelled["hook_event_name"] =
        events.iter().find(|(key, _)| !payload[key].is_null()).map(|found| found.1).into();
    for (from, to) in
        [("sessionId", "session_id"), ("toolName", "tool_name"), ("transcriptPath", "transcript_path")]
    {
        respelled[to] = respelled[from].take();
    }
    let arguments = respelled["toolArgs"].take();
    respelled["tool_input"] =
        arguments.as_str().and_then(|json| serde_json::from_str(json).ok()).unwrap_or(arguments);
    respelled["tool_result"] = json!({ "text_result_for_llm": payload["toolResult"]["textResultForLlm"] });
    respelled
}

fn call(payload: &Value) -> Result<Call> {
    fields::call(&Copilot, payload)
}

fn after(call: Call, payload: &Value) -> Moment {
    let outcome = match payload["tool_result"]["text_result_for_llm"].as_str() {
        Some(result) if call.is_shell() => shell_outcome(result),
        Some(result) => Outcome::new(Status::Succeeded, vec![result.into()]),
        None if payload["error"].is_string() => claude::failure(payload, "error"),
        // VS Code gives no exit code.
        None => {
            let status = if call.is_shell() { Status::Unknown } else { Status::Succeeded };
            Outcome::new(status, fields::shown(&payload["tool_response"]))
        }
    };
    Moment::After(call, outcome)
}

const EXIT_WORDS: &str = " completed with exit code ";

/// A shell result's last line is the host's own, and says how the command ended or that it has not.
pub fn shell_outcome(result: &str) -> Outcome {
    let last = result.lines().next_back().unwrap_or_default();
    let exit_code = last.rsplit_once(EXIT_WORDS).and_then(|(_, code)| code.strip_suffix('>')?.parse().ok());
    let otherwise = if last.starts_with("<command ") { Status::Background } else { Status::Unknown };
    Outcome::new(fields::status_of(exit_code, otherwise), vec![result.into()])
}

/// Replacements in several files are one patch to us.
fn several_replacements(edits: &[Value]) -> Result<Tool> {
    let edit = |edit| {
        let replacement =
            Replacement { old: text(edit, "oldString")?, new: text(edit, "newString")?, all: false };
        Ok((text(edit, "filePath")?, replacement))
    };
    let edits = edits.iter().map(edit).collect::<Result<Vec<_>>>()?;
    let by_file: Vec<_> = edits.chunk_by(|a, b| a.0 == b.0).collect();
    let tool = |edits: &[(String, Replacement)]| Tool::Edit {
        path: edits[0].0.as_str().into(),
        replacements: edits.iter().map(|edit| edit.1.clone()).collect(),
    };
    Ok(match by_file[..] {
        [only] => tool(only),
        _ => tools::as_patch(by_file.into_iter().map(tool)),
    })
}

/// The stop event has no message, and the CLI's transcript lags by up to a tenth of a second.
/// It is whole once it records the start of this very hook.
fn final_message(payload: &Value) -> Option<String> {
    let path = fields::absolute(&payload["transcript_path"])?;
    let is_from_cli = path.ends_with("events.jsonl") && path.parent()?.is_dir();
    let deadline = Instant::now() + Duration::from_secs(2);
    let is_whole = || {
        let last = transcript::latest(&path, r#""type":"hook."#).into_iter().next().unwrap_or_default();
        last["type"] == "hook.start" && last["data"]["hookType"] == "agentStop"
    };
    while is_from_cli && !is_whole() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    optional_text(&transcript::latest(&path, r#""type":"assistant.message""#).first()?["data"], "content")
}
