//! The parts of payloads that most hosts spell alike.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use project::paths;
use serde_json::{Value, json};

use super::{Host, tools};
use crate::{Agent, Call, Dialect, Event, Moment, Stage, Status, Stop, Tool};

/// A string that the payload must have.
pub(super) fn text(object: &Value, key: &str) -> Result<String> {
    optional_text(object, key).with_context(|| format!("the payload has no text in `{key}`"))
}

pub(super) fn optional_text(object: &Value, key: &str) -> Option<String> {
    object[key].as_str().map(String::from)
}

pub(super) fn list<'a>(object: &'a Value, key: &str) -> Result<&'a Vec<Value>> {
    object[key].as_array().with_context(|| format!("the payload has no list in `{key}`"))
}

pub(super) fn absolute(path: &Value) -> Option<PathBuf> {
    path.as_str().map(PathBuf::from).filter(|path| path.has_root())
}

pub(super) fn json_file(path: &Path) -> Option<Value> {
    crate::payload::parse(&project::files::read(path).ok()??).ok()
}

/// The stage of the event that `name` names, if the host is wired for it.
pub(super) fn stage(host: &dyn Host, name: &Value) -> Option<Stage> {
    host.facts().stage_of(name.as_str()?)
}

/// The call in `tool_name`, `tool_input` and `tool_use_id`.
pub(super) fn call(host: &dyn Host, payload: &Value) -> Result<Call> {
    let tool = host.tool(&text(payload, "tool_name")?, &payload["tool_input"])?;
    Ok(Call { id: optional_text(payload, "tool_use_id"), tool })
}

pub(super) fn stop(payload: &Value) -> Stop {
    let message = optional_text(payload, "last_assistant_message").unwrap_or_default();
    Stop { message, repeated: payload["stop_hook_active"] == true, background_work: false }
}

/// A prompt, unless it is our own reason for refusing a stop, which some hosts send back as one.
/// It would reset the count that ends such refusals.
pub(super) fn prompt(text: &str) -> Option<Moment> {
    let code = text.strip_prefix('[').and_then(|rest| rest.split_once("] ")?.0.split_once('/'));
    let is_ours = code.is_some_and(|(guard, _)| guard.ends_with("-guard") || guard == "guardrails");
    (!is_ours).then(|| Moment::Prompt(text.into()))
}

pub(super) fn status_of(exit_code: Option<i64>, otherwise: Status) -> Status {
    exit_code.map_or(otherwise, |code| if code == 0 { Status::Succeeded } else { Status::Failed })
}

/// The exit code that a made-up payload gives for `status`.
pub(super) fn exit_code(status: Status) -> u8 {
    u8::from(status == Status::Failed)
}

/// The event of a payload that has `session_id` and `cwd`, and perhaps `agent_id` and `agent_type`.
pub(super) fn event(host: &'static dyn Host, payload: &Value, moment: Moment) -> Result<Event> {
    let agent = Agent { id: optional_text(payload, "agent_id"), kind: optional_text(payload, "agent_type") };
    let transcript = absolute(&payload["transcript_path"]);
    Ok(Event { agent, transcript, ..event_in(host, &payload["session_id"], &payload["cwd"], moment)? })
}

pub(super) fn event_in(
    host: &'static dyn Host,
    session: &Value,
    cwd: &Value,
    mut moment: Moment,
) -> Result<Event> {
    // On Windows, every host but Claude Code runs PowerShell, whatever it calls the tool.
    let is_on_windows = matches!(cwd.as_str().map(str::as_bytes), Some([_, b':', ..] | [b'\\', b'\\', ..]));
    if (is_on_windows || cfg!(windows))
        && !host.is_default()
        && let Moment::Before(call) | Moment::After(call, _) = &mut moment
        && let Tool::Shell { dialect, .. } = &mut call.tool
    {
        *dialect = Dialect::PowerShell;
    }
    let root = host.facts().project_variable.and_then(paths::from_env);
    let cwd = absolute(cwd).or_else(|| root.clone()).or_else(|| std::env::current_dir().ok());
    let event = Event::new(
        host,
        session.as_str().unwrap_or_default(),
        cwd.context("the payload has no `cwd`")?,
        moment,
    );
    Ok(Event { root, ..event })
}

/// Moves the event to the folder that its call names, if any. The project stays where it was.
pub(super) fn in_folder(mut event: Event, folder: &Value) -> Event {
    if let Some(folder) = folder.as_str().filter(|_| event.moment.call().is_some_and(Call::is_shell)) {
        event.root.get_or_insert_with(|| event.cwd.clone());
        event.cwd.push(folder);
    }
    event
}

/// Where the host started this hook, for hosts that name only a command's own folder, which may be outside
/// the project. It counts only below the `wiring` that would have made the host start it.
pub(super) fn launch_folder(cwd: &Path, wiring: &str) -> Option<PathBuf> {
    let folder = std::env::current_dir().ok().filter(|folder| folder != cwd)?;
    folder.ancestors().any(|above| above.join(wiring).exists()).then_some(folder)
}

/// The reverse of [`event`], [`call`] and [`stop`]: a payload that lacks only a call's result.
pub(super) fn payload(event: &Event) -> Option<Value> {
    let mut payload = match &event.moment {
        Moment::SessionStart => json!({ "source": "startup" }),
        Moment::Prompt(prompt) => json!({ "prompt": prompt }),
        Moment::Before(call) | Moment::After(call, _) => {
            let (name, input) = rendered_call(event, call)?;
            json!({ "tool_name": name, "tool_input": input, "tool_use_id": call.id })
        }
        Moment::Stop(stop) => {
            json!({ "last_assistant_message": stop.message, "stop_hook_active": stop.repeated })
        }
    };
    payload["hook_event_name"] = event.host.facts().event_name(event.moment.stage())?.into();
    payload["session_id"] = event.session.as_str().into();
    payload["cwd"] = json!(event.cwd);
    payload["agent_id"] = json!(event.agent.id);
    payload["agent_type"] = json!(event.agent.kind);
    Some(payload)
}

pub(super) fn rendered_call(event: &Event, call: &Call) -> Option<(String, Value)> {
    tools::render(event.host.facts().tools, &call.tool, &event.cwd)
}

/// The strings of a tool's response that the model may see.
pub(super) fn shown(response: &Value) -> Vec<String> {
    let mut output = Vec::new();
    visit_shown(&mut response.clone(), &mut |string| output.push(std::mem::take(string)));
    output
}

/// `response` in its own shape, with `output` in place of its [`shown`] strings.
pub(super) fn with_shown(response: &Value, output: &[String]) -> Value {
    let (mut response, mut output) = (response.clone(), output.iter());
    visit_shown(&mut response, &mut |string| *string = output.next().cloned().unwrap_or_default());
    response
}

/// Leaves out images, what the host keeps to itself, and the words that give a response its shape.
fn visit_shown(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    const UNSHOWN: [&str; 5] = ["base64", "inlineData", "originalFile", "structuredPatch", "bashEditDiff"];
    const TAGS: [&str; 4] = ["type", "mode", "mimeType", "media_type"];
    let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_/".contains(&byte));
    match value {
        Value::String(string) => visit(string),
        Value::Array(items) => items.iter_mut().for_each(|item| visit_shown(item, visit)),
        Value::Object(fields) if fields.get("type").is_some_and(|tag| tag == "image") => {}
        Value::Object(fields) => {
            for (mut key, mut field) in std::mem::take(fields) {
                let is_tag = TAGS.contains(&key.as_str()) && field.as_str().is_some_and(is_word);
                if !is_tag && !UNSHOWN.contains(&key.as_str()) {
                    // An MCP result may be keyed by data, such as addresses.
                    if !is_word(&key) {
                        visit(&mut key);
                    }
                    visit_shown(&mut field, visit);
                }
                // Masking can make two keys alike.
                while fields.contains_key(&key) {
                    key = format!("{key} {}", fields.len());
                }
                fields.insert(key, field);
            }
        }
        _ => {}
    }
}
