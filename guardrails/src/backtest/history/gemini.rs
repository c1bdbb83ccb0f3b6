//! Gemini CLI: `~/.gemini/tmp/PROJECT/chats/session-*.jsonl`. A message is written again as its calls proceed.

use std::path::Path;

use anyhow::Result;
use hook::hosts::gemini;
use hook::{Outcome, Status};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Format, Transcript, decode, text_of};

pub const FORMAT: Format = Format { host: "gemini", place: ("", ".gemini", "tmp"), read_line };

/// A message, or the session's header, which in older releases holds all its messages.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'l> {
    project_hash: Option<&'l str>,
    messages: Vec<Line<'l>>,
    id: &'l str,
    r#type: &'l str,
    timestamp: Option<&'l str>,
    content: Option<&'l RawValue>,
    tool_calls: Vec<ToolCall<'l>>,
}

#[derive(Deserialize)]
struct ToolCall<'l> {
    id: &'l str,
    name: &'l str,
    args: &'l RawValue,
    status: Option<&'l str>,
    result: Option<&'l RawValue>,
}

fn read_line(text: &str, transcript: &mut Transcript) -> Result<()> {
    let line: Line = serde_json::from_str(text)?;
    if line.project_hash.is_some() {
        // Only this file beside `chats` says where the project is.
        let mut marks =
            transcript.path.ancestors().skip(2).take(2).map(|folder| folder.join(".project_root"));
        let root = marks.find_map(|mark| project::files::read_text(&mark).ok().flatten());
        transcript.set_cwd(Path::new(root.unwrap_or_default().trim()));
    }
    line.messages.iter().chain([&line]).try_for_each(|line| message(line, transcript))
}

fn message(line: &Line, transcript: &mut Transcript) -> Result<()> {
    transcript.set_time(line.timestamp);
    let text = line.content.map(text_of).transpose()?.unwrap_or_default();
    match line.r#type {
        "user" if !text.is_empty() && !text.starts_with("<session_context>") => {
            transcript.prompt(line.id, text)
        }
        "gemini" => transcript.reply(line.id, &text),
        _ => {}
    }
    for call in &line.tool_calls {
        let input: Value = decode(call.args)?;
        let Ok(tool) = transcript.host.tool(call.name, &input) else { continue };
        let folder = input["dir_path"].as_str().filter(|_| call.name == "run_shell_command").map(Path::new);
        transcript.call(call.id, call.args.get(), tool, folder);
        if let Some(result) = call.result.filter(|_| transcript.running(call.id).is_some()) {
            transcript.result(call.id, outcome(call.status, &decode(result)?));
        }
    }
    Ok(())
}

fn outcome(status: Option<&str>, result: &Value) -> Option<Outcome> {
    let response = &result[0]["functionResponse"]["response"];
    match status? {
        "success" => Some(gemini::outcome(&json!({ "llmContent": response["output"] }))),
        "error" => Some(Outcome::new(Status::Failed, vec![response["error"].as_str()?.into()])),
        _ => None,
    }
}
