//! Claude Code: `~/.claude/projects/PROJECT/SESSION.jsonl`, with its subagents' files below.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result};
use hook::{Outcome, Status, Trigger};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Format, Transcript, decode, text_of};

pub const FORMAT: Format =
    Format { host: "claude", place: ("CLAUDE_CONFIG_DIR", ".claude", "projects"), read_line };

/// Recorded as the user's words, but never shown to a prompt hook.
const NOT_PROMPTS: [&str; 3] = ["<local-command-", "<bash-", "<command-"];
const NEVER_RAN: [&str; 4] =
    ["<tool_use_error>", "The user doesn't want to", "PreToolUse:", "Permission to use"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'l> {
    r#type: &'l str,
    uuid: Option<&'l str>,
    timestamp: Option<&'l str>,
    cwd: Option<Cow<'l, str>>,
    agent_id: Option<String>,
    is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    is_api_error_message: bool,
    message: Option<Message<'l>>,
}

#[derive(Deserialize)]
struct Message<'l> {
    #[serde(borrow)]
    content: Option<&'l RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block<'l> {
    r#type: &'l str,
    text: Option<&'l RawValue>,
    id: &'l str,
    name: &'l str,
    input: Option<&'l RawValue>,
    tool_use_id: &'l str,
    content: Option<&'l RawValue>,
    is_error: Option<bool>,
}

fn read_line(text: &str, transcript: &mut Transcript) -> Result<()> {
    let line: Line = serde_json::from_str(text)?;
    let Some(content) = line.message.as_ref().and_then(|message| message.content) else { return Ok(()) };
    transcript.set_time(line.timestamp);
    transcript.set_cwd(Path::new(line.cwd.as_deref().unwrap_or_default()));
    transcript.agent.id = line.is_sidechain.then(|| line.agent_id.clone().unwrap_or_default());
    let id = line.uuid.or(line.timestamp).unwrap_or(text);
    let blocks: Vec<Block> =
        if content.get().starts_with('[') { serde_json::from_str(content.get())? } else { Vec::new() };

    if line.r#type == "user" && blocks.iter().all(|block| block.r#type != "tool_result") {
        return prompt(&line, id, content, transcript);
    }
    for block in blocks {
        match (block.r#type, block.text) {
            ("text", _) if line.is_api_error_message => transcript.interrupt(),
            ("text", Some(reply)) if line.r#type == "assistant" && transcript.wants(Trigger::Stop) => {
                transcript.reply(id, &decode::<String>(reply)?);
            }
            ("tool_use", _) => {
                let input = block.input.context("a call has no input")?;
                // The host turns down a call that lacks an argument before any hook sees it.
                if let Ok(tool) = transcript.host.tool(block.name, &decode(input)?) {
                    transcript.call(if block.id.is_empty() { id } else { block.id }, input.get(), tool, None);
                }
            }
            ("tool_result", _) if transcript.running(block.tool_use_id).is_some() => {
                transcript.result(block.tool_use_id, outcome(&block)?);
            }
            _ => {}
        }
    }
    Ok(())
}

fn prompt(line: &Line, id: &str, content: &RawValue, transcript: &mut Transcript) -> Result<()> {
    if line.is_sidechain || line.is_meta || line.is_compact_summary {
        return Ok(());
    }
    match text_of(content)? {
        text if text.starts_with("[Request interrupted") => transcript.interrupt(),
        text if NOT_PROMPTS.iter().any(|start| text.starts_with(start)) => transcript.end_turn(),
        text => transcript.prompt(id, text),
    }
    Ok(())
}

fn outcome(result: &Block) -> Result<Option<Outcome>> {
    let output = result.content.map(text_of).transpose()?.unwrap_or_default();
    let status = match result.is_error {
        Some(true) if NEVER_RAN.iter().any(|start| output.starts_with(start)) => return Ok(None),
        Some(true) => Status::Failed,
        _ if output.starts_with("Command running in background") => Status::Background,
        _ => Status::Succeeded,
    };
    Ok(Some(Outcome::new(status, vec![output])))
}
