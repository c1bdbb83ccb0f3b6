//! Cline CLI. Its one way to refuse ends the whole run, so a refused call is swapped for a harmless one.

use std::path::PathBuf;

use anyhow::{Context, Result};
use project::State;
use serde_json::{Value, json};

use super::fields::{self, optional_text, text};
use super::tools::{self, Shape};
use super::wiring::quoted;
use super::{Abilities, Facts, Host, Installable, Reply, Setup, Wiring};
use crate::{Call, Event, Level, Moment, Outcome, Report, Stage, Status, Tool};

#[derive(Debug)]
pub struct Cline;

/// The key that marks a swapped input.
const STAND_IN: &str = "refused_by_guardrails";

const FACTS: Facts = Facts {
    name: "cline",
    title: "Cline",
    events: &[("tool_call", Stage::Before), ("tool_result", Stage::After)],
    mark: "hookName",
    tools: &[
        ("run_commands", Shape::Shell { command: "commands" }),
        ("editor", Shape::Edit { path: "path", old: "old_text", new: "new_text", all: "replace_all" }),
        ("editor", Shape::Write { path: "path", content: "new_text" }),
        ("apply_patch", Shape::BarePatch),
        ("apply_patch", Shape::Patch { text: "input" }),
        ("read_files|search_codebase", Shape::Read { path: "path" }),
        ("ask_question", Shape::AskUser),
    ],
    edit_tool: "editor",
    can: Abilities { advise_before: true, ..Abilities::NONE },
    signs: &[".cline", ".clinerules"],
    user_skills_folder: ".cline/skills",
    notes: &["This wires the Cline CLI. The editor extension was not tried."],
    ..Facts::USUAL
};

impl Host for Cline {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        payload["hookName"].is_string()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let Some(stage) = fields::stage(self, &payload["hookName"]) else { return Ok(None) };
        let record = &payload[if stage == Stage::Before { "tool_call" } else { "tool_result" }];
        let input = &record["input"];
        if stage == Stage::After && !input[STAND_IN].is_null() {
            return Ok(None);
        }
        let call = Call { id: optional_text(record, "id"), tool: self.tool(&text(record, "name")?, input)? };
        let moment =
            if stage == Stage::Before { Moment::Before(call) } else { Moment::After(call, outcome(record)) };
        let session = Some(&payload["sessionContext"]["rootSessionId"]).filter(|id| id.is_string());
        let mut event = fields::event_in(
            &Cline,
            session.unwrap_or(&payload["taskId"]),
            &payload["workspaceRoots"][0],
            moment,
        )?;

        // The payload names only the workspace. Commands run where Cline was started, as hooks do.
        if let Some(started_in) = std::env::current_dir().ok().filter(|folder| folder.starts_with(&event.cwd))
        {
            event.root = Some(std::mem::replace(&mut event.cwd, started_in));
        }
        event.agent.id =
            optional_text(payload, "agent_id").filter(|_| payload["parent_agent_id"].is_string());
        if let Moment::Before(call) = &mut event.moment
            && let Some(result) = after_insertion(input, event.cwd.clone())
        {
            call.tool = result;
        }
        Ok(Some(event))
    }

    fn tool(&self, name: &str, input: &Value) -> Result<Tool> {
        Ok(match (name, name.split_once("__")) {
            ("run_commands", _) => Tool::bash(&one_line(input)?),
            ("editor", _) if input["insert_line"].is_number() => {
                Tool::Edit { path: text(input, "path")?.into(), replacements: Vec::new() }
            }
            ("read_files", _) => {
                Tool::Read { path: optional_text(&input["files"][0], "path").map(PathBuf::from) }
            }
            (_, Some((server, name))) => {
                Tool::Mcp { server: server.into(), name: name.into(), input: input.clone() }
            }
            _ => tools::parse(FACTS.tools, name, input)?,
        })
    }

    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        if stage != Stage::Before || report.level() != Level::Deny {
            return json!({ "contextModification": report.text() }).into();
        }
        let context =
            format!("This call was refused and did not run; its result is a stand-in's.\n{}", report.text());
        match stand_in(payload) {
            Some(input) => json!({ "overrideInput": input, "contextModification": context }),
            None => json!({ "cancel": true, "errorMessage": report.text() }),
        }
        .into()
    }
}

impl Installable for Cline {
    fn payload(&self, event: &Event) -> Option<Value> {
        let (name, call) = (FACTS.event_name(event.moment.stage())?, event.moment.call()?);
        let (tool, input) = fields::rendered_call(event, call)?;
        let mut record = json!({ "id": call.id, "name": tool, "input": input });
        if let Moment::After(_, outcome) = &event.moment {
            record["output"] =
                json!([{ "result": outcome.text(), "success": outcome.status != Status::Failed }]);
        }
        Some(
            json!({ "hookName": name, "taskId": event.session, "workspaceRoots": [event.cwd], name: record }),
        )
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let script = |(_, stage)| {
            let event = if stage == Stage::Before { "PreToolUse" } else { "PostToolUse" };
            // With an extension, it runs beside a hook of the user's own for the same event.
            let (extension, opening) =
                if cfg!(windows) { ("ps1", "$input | ") } else { ("sh", "#!/bin/sh\n") };
            let text = format!("{opening}{}\n", setup.line(self, stage));
            Wiring::Whole { file: format!(".cline/hooks/{event}.{extension}").into(), text, executable: true }
        };
        setup.events(&FACTS).map(script).collect()
    }
}

/// The call's commands as one line that succeeds if they all do. Each has a shell of its own.
fn one_line(input: &Value) -> Result<String> {
    // Cline forgives a model several other spellings.
    let given = ["commands", "cmd"].iter().find_map(|key| input.get(key)).unwrap_or(input);
    let line = |command: &Value| {
        let mut line = command.as_str().or(command["command"].as_str())?.to_string();
        let arguments = command["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        line.extend(arguments.map(|argument| format!(" {}", quoted(argument))));
        Some(line)
    };
    let commands = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
    let lines: Vec<_> =
        commands.iter().map(line).collect::<Option<_>>().context("the payload has no text in `commands`")?;
    Ok(match &lines[..] {
        [only] => only.clone(),
        several => several.iter().map(|line| format!("(\n{line}\n)")).collect::<Vec<_>>().join(" && "),
    })
}

/// An insertion by line number, as the write that it amounts to.
fn after_insertion(input: &Value, mut path: PathBuf) -> Option<Tool> {
    let index = usize::try_from(input["insert_line"].as_u64()?.checked_sub(1)?).ok()?;
    path.push(input["path"].as_str()?);
    let before = project::files::read_text(&path).ok()??;
    let mut lines: Vec<_> = before.split('\n').collect();
    lines.insert(index.min(lines.len()), input["new_text"].as_str()?);
    Some(Tool::Write { path, content: lines.join("\n") })
}

fn outcome(record: &Value) -> Outcome {
    let results = record["output"].as_array().map_or(std::slice::from_ref(&record["output"]), Vec::as_slice);
    let failed = record["error"].is_string() || results.iter().any(|result| result["success"] == false);
    let output =
        results.iter().flat_map(|result| fields::shown(result.get("result").unwrap_or(result))).collect();
    Outcome::new(if failed { Status::Failed } else { Status::Succeeded }, output)
}

/// An input for the same tool that touches nothing of the user's. It must succeed and differ from the one
/// before, since Cline ends a run on three failures in a row, or on a call that keeps coming back.
fn stand_in(payload: &Value) -> Option<Value> {
    let call = &payload["tool_call"];
    let id =
        format!("{:016x}", project::digest(format!("{}{}", payload["timestamp"], call["id"]).as_bytes()));
    let mut input = match call["name"].as_str()? {
        "run_commands" => json!({ "commands": ["echo refused"] }),
        "apply_patch" => json!({ "input": "*** Begin Patch\n*** End Patch" }),
        "editor" => {
            let session = payload["taskId"].as_str().unwrap_or_default();
            let store = State::locate().ok()?.session(session, &format!("refused-{id}"));
            // Cline would make the folders readable by all.
            store.in_folder(|| store.path().with_file_name("").metadata()).ok()?;
            json!({ "path": store.path().to_str()?, "new_text": "" })
        }
        // These fail for want of arguments. Any other tool might run without them.
        "read_files" | "search_codebase" | "ask_question" => json!({}),
        _ => return None,
    };
    input[STAND_IN] = id.into();
    Some(input)
}
