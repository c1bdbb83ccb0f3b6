//! Windsurf's Cascade, from its documentation. Its only reply is exit code 2 with text on stderr.

use anyhow::Result;
use serde_json::{Value, json};

use super::fields::{self, text};
use super::tools::Shape;
use super::{Abilities, Facts, Host, Installable, Reply, Setup, Wiring};
use crate::{Call, Event, Level, Moment, Outcome, Report, Stage, Status, Tool};

#[derive(Debug)]
pub struct Windsurf;

const FILE: &str = ".windsurf/hooks.json";

const FACTS: Facts = Facts {
    name: "windsurf",
    title: "Windsurf",
    events: &[
        ("pre_run_command", Stage::Before),
        ("pre_write_code", Stage::Before),
        ("post_run_command", Stage::After),
        ("post_write_code", Stage::After),
    ],
    mark: "agent_action_name",
    // An event's name is the stage, then the tool.
    tools: &[
        ("run_command", Shape::Shell { command: "command_line" }),
        ("write_code", Shape::Edits { path: "file_path" }),
        ("write_code", Shape::Change { path: "file_path" }),
    ],
    can: Abilities { notify: true, ..Abilities::NONE },
    signs: &[".windsurf", ".windsurfrules"],
    skills_folder: ".windsurf/skills",
    user_rules_file: Some(".codeium/windsurf/memories/global_rules.md"),
    user_skills_folder: ".codeium/windsurf/skills",
    notes: &["The Windsurf wiring is for Cascade, follows its documentation and was not run in Windsurf."],
    ..Facts::USUAL
};

impl Host for Windsurf {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        payload["agent_action_name"].is_string()
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let (name, input) = (text(payload, "agent_action_name")?, &payload["tool_info"]);
        let Some((stage, (_, tool))) = FACTS.stage_of(&name).zip(name.split_once('_')) else {
            return Ok(None);
        };
        let call = Call { id: None, tool: self.tool(tool, input)? };
        // It gives neither a command's output nor its exit code.
        let status = if call.is_shell() { Status::Unknown } else { Status::Succeeded };
        let moment = match stage {
            Stage::Before => Moment::Before(call),
            _ => Moment::After(call, Outcome::new(status, Vec::new())),
        };
        // Hooks start at the workspace's root, which no field names.
        let event = fields::event_in(&Windsurf, &payload["trajectory_id"], &input["cwd"], moment)?;
        Ok(Some(Event { root: fields::launch_folder(&event.cwd, FILE), ..event }))
    }

    fn render(&self, stage: Stage, _: &Value, report: &Report) -> Reply {
        let is_heard =
            report.level() == Level::Deny || (stage == Stage::After && report.level() > Level::Pass);
        let (stderr, exit_code) = if is_heard { (report.text(), 2) } else { (String::new(), 0) };
        Reply { stdout: report.notices.join("\n"), stderr, exit_code }
    }
}

impl Installable for Windsurf {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut call = event.moment.call()?.clone();
        if let Tool::Write { path, content } = &call.tool {
            call.tool = Tool::edit(path, "", content);
        }
        let (tool, mut input) = fields::rendered_call(event, &call)?;
        input["cwd"] = json!(event.cwd);
        let name = format!("{}_{tool}", if event.moment.stage() == Stage::Before { "pre" } else { "post" });
        FACTS.stage_of(&name)?;
        Some(json!({ "agent_action_name": name, "trajectory_id": event.session, "tool_info": input }))
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        let hooks =
            setup.hooks(&FACTS, |stage| json!({ "command": setup.line(self, stage), "show_output": true }));
        vec![Wiring::json(setup.file(FILE, ".codeium/windsurf/hooks.json"), hooks)]
    }
}
