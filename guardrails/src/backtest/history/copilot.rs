//! Copilot CLI: `~/.copilot/session-state/SESSION/events.jsonl`.

use std::path::Path;

use anyhow::Result;
use hook::hosts::copilot;
use hook::{Outcome, Status, Tool};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Format, Transcript, decode};

pub const FORMAT: Format =
    Format { host: "copilot", place: ("COPILOT_HOME", ".copilot", "session-state"), read_line };

#[derive(Deserialize)]
struct Line<'l> {
    r#type: &'l str,
    id: Option<&'l str>,
    timestamp: Option<&'l str>,
    data: &'l RawValue,
}

fn read_line(text: &str, transcript: &mut Transcript) -> Result<()> {
    let line: Line = serde_json::from_str(text)?;
    transcript.set_time(line.timestamp);
    let (id, data) = (line.id.or(line.timestamp).unwrap_or_default(), || decode::<Value>(line.data));
    let string = |value: &Value| value.as_str().unwrap_or_default().to_string();
    match line.r#type {
        "session.start" | "session.resume" => {
            transcript.set_cwd(Path::new(&string(&data()?["context"]["cwd"])))
        }
        "user.message" => transcript.prompt(id, string(&data()?["content"])),
        "assistant.message" => transcript.reply(id, &string(&data()?["content"])),
        "abort" => transcript.interrupt(),
        "tool.execution_start" => {
            let data = data()?;
            if let Ok(tool) = transcript.host.tool(&string(&data["toolName"]), &data["arguments"]) {
                transcript.call(&string(&data["toolCallId"]), &data["arguments"].to_string(), tool, None);
            }
        }
        "tool.execution_complete" => {
            let data = data()?;
            let id = string(&data["toolCallId"]);
            let outcome = data["result"]["content"].as_str().map(|output| match transcript.running(&id) {
                Some(Tool::Shell { .. }) => copilot::shell_outcome(output),
                _ => Outcome::new(Status::Succeeded, vec![output.into()]),
            });
            transcript.result(&id, outcome);
        }
        _ => {}
    }
    Ok(())
}
