//! Codex: `~/.codex/sessions/YEAR/MONTH/DAY/rollout-*.jsonl`.
//!
//! A call is recorded as the model made it, as a finished item, or both. In code mode there is only the
//! item, and older releases have only the call.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hook::{Outcome, Status, Tool};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Format, Transcript, decode, text_of};

pub const FORMAT: Format = Format { host: "codex", place: ("CODEX_HOME", ".codex", "sessions"), read_line };

#[derive(Deserialize)]
struct Line<'l> {
    r#type: &'l str,
    timestamp: Option<&'l str>,
    #[serde(borrow)]
    payload: Option<Payload<'l>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'l> {
    r#type: &'l str,
    cwd: Option<PathBuf>,
    call_id: Option<&'l str>,
    name: Option<&'l str>,
    arguments: Option<&'l RawValue>,
    input: Option<&'l RawValue>,
    output: Option<&'l RawValue>,
    message: Option<&'l RawValue>,
    last_agent_message: Option<&'l RawValue>,
    item: Option<&'l RawValue>,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Item {
    UserMessage {
        content: Vec<Value>,
    },
    CommandExecution {
        id: String,
        command: Value,
        cwd: String,
        aggregated_output: Option<String>,
    },
    FileChange {
        id: String,
        changes: BTreeMap<String, Change>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Change {
    Add { content: String },
    Update { unified_diff: String, move_path: Option<String> },
    Delete,
}

fn read_line(text: &str, transcript: &mut Transcript) -> Result<()> {
    let line: Line = serde_json::from_str(text)?;
    let Some(payload) = line.payload else { return Ok(()) };
    transcript.set_time(line.timestamp);
    let (time, id) = (line.timestamp.unwrap_or_default(), payload.call_id.unwrap_or_default());
    let string = |raw: Option<&RawValue>| raw.map(text_of).transpose().map(Option::unwrap_or_default);
    match (line.r#type, payload.r#type, payload.name) {
        ("session_meta" | "turn_context", ..) => transcript.set_cwd(&payload.cwd.unwrap_or_default()),
        (_, "user_message", _) => transcript.prompt(time, string(payload.message)?),
        (_, "task_complete", _) => {
            transcript.reply(time, &string(payload.last_agent_message)?);
            transcript.end_turn();
        }
        (_, "function_call", Some("exec_command" | "shell" | "shell_command")) => {
            // Codex turns down arguments that are not JSON before any hook sees them.
            let arguments: Value = serde_json::from_str(&string(payload.arguments)?).unwrap_or_default();
            if let Some(command) = shell_line(&arguments["cmd"]).or_else(|| shell_line(&arguments["command"]))
            {
                transcript.call(
                    id,
                    &command,
                    Tool::bash(&command),
                    arguments["workdir"].as_str().map(Path::new),
                );
            }
        }
        (_, "custom_tool_call", Some("apply_patch")) => patch(id, string(payload.input)?, transcript),
        (_, "function_call_output" | "custom_tool_call_output", _) if transcript.running(id).is_some() => {
            let output = string(payload.output)?;
            transcript
                .result(id, Some(outcome(output.split_once("Output:\n").map_or(&output, |parts| parts.1))));
        }
        (_, "item_completed", _) => {
            payload.item.map(decode).transpose()?.into_iter().for_each(|it| item(time, it, transcript))
        }
        _ => {}
    }
    Ok(())
}

fn item(time: &str, item: Item, transcript: &mut Transcript) {
    match item {
        Item::UserMessage { content } => {
            let parts: Vec<_> = content.iter().filter_map(|part| part["text"].as_str()).collect();
            transcript.prompt(time, parts.join("\n"));
        }
        Item::CommandExecution { id, command, cwd, aggregated_output } => {
            let Some(command) = shell_line(&command) else { return };
            let folder =
                percent_encoding::percent_decode_str(cwd.trim_start_matches("file://")).decode_utf8_lossy();
            transcript.call(&id, &command, Tool::bash(&command), Some(Path::new(&*folder)));
            transcript.result(&id, Some(outcome(&aggregated_output.unwrap_or_default())));
        }
        Item::FileChange { id, changes } => {
            let sections = changes.iter().map(|(path, change)| change.as_patch(path));
            patch(
                &id,
                format!("*** Begin Patch\n{}*** End Patch\n", sections.collect::<String>()),
                transcript,
            );
            transcript.result(&id, Some(Outcome::new(Status::Succeeded, Vec::new())));
        }
        Item::Other => {}
    }
}

/// A patch's two records differ in text, so it is known by its id and by the names of its files.
fn patch(id: &str, text: String, transcript: &mut Transcript) {
    let paths =
        text.lines().filter_map(|line| Some(line.strip_prefix("*** ")?.split_once(" File: ")?.1.trim()));
    let mut names: Vec<_> = paths.map(|path| project::paths::file_name(Path::new(path))).collect();
    names.sort_unstable();
    transcript.call(id, &names.join("/"), Tool::Patch { text: text.clone() }, None);
}

impl Change {
    fn as_patch(&self, path: &str) -> String {
        match self {
            Self::Add { content } => content
                .lines()
                .fold(format!("*** Add File: {path}\n"), |patch, line| patch + "+" + line + "\n"),
            Self::Update { unified_diff, move_path } => {
                let moved = move_path.as_ref().map(|to| format!("*** Move to: {to}\n")).unwrap_or_default();
                let lines = unified_diff.lines().map(|line| if line.starts_with("@@") { "@@" } else { line });
                lines.fold(format!("*** Update File: {path}\n{moved}"), |patch, line| patch + line + "\n")
            }
            Self::Delete => format!("*** Delete File: {path}\n"),
        }
    }
}

/// From a string, or from words such as `["bash", "-lc", LINE]`.
fn shell_line(command: &Value) -> Option<String> {
    let Value::Array(words) = command else { return command.as_str().map(String::from) };
    match &words.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?[..] {
        [_, "-c" | "-lc", line] => Some((*line).into()),
        words => Some(words.iter().map(|word| crate::screen::quoted(word)).collect::<Vec<_>>().join(" ")),
    }
}

/// The transcript has the exit code, but Codex does not give it to hooks.
fn outcome(output: &str) -> Outcome {
    Outcome::new(Status::Unknown, vec![output.into()])
}
