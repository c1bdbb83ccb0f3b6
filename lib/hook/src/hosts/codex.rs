//! OpenAI Codex CLI. It discards a whole reply over one field that it does not know.

use std::path::Path;

use anyhow::Result;
use project::{files, paths};
use serde_json::Value;

use super::fields::{self, optional_text, text};
use super::tools::{self, Shape};
use super::wiring::{self, TIMEOUT_SECONDS};
use super::{Abilities, Facts, Host, Installable, Reply, Scope, Setup, Wiring, claude};
use crate::{Call, Event, Moment, Outcome, Problem, Report, Stage, Status, Tool};

#[derive(Debug)]
pub struct Codex;

const FILE: &str = ".codex/hooks.json";

const FACTS: Facts = Facts {
    name: "codex",
    title: "Codex",
    events: &[
        ("SessionStart", Stage::SessionStart),
        ("UserPromptSubmit", Stage::Prompt),
        ("PreToolUse", Stage::Before),
        ("PostToolUse", Stage::After),
        ("Stop", Stage::Stop),
    ],
    mark: "turn_id",
    tools: &[
        ("Bash", Shape::SHELL),
        ("apply_patch", Shape::Patch { text: "command" }),
        ("request_user_input", Shape::AskUser),
    ],
    edit_tool: "apply_patch",
    can: Abilities {
        ask: false,
        advise_before: true,
        replace_output: true,
        replace_failed_output: true,
        notify: true,
    },
    signs: &[".codex"],
    user_rules_file: Some(".codex/AGENTS.md"),
    notes: &[
        "Codex skips hooks without a word until you trust the project and approve each hook: start \
         `codex` there, accept the trust question, then approve the guardrails hooks under /hooks.",
        "Codex gives hooks no exit code, so whether a command failed is read from its output.",
        "No hook sees what a command prints while Codex leaves it running, so pii-scrub cannot mask that.",
    ],
    ..Facts::USUAL
};

impl Host for Codex {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, payload: &Value) -> bool {
        // A session's start comes before any turn.
        let transcript = Path::new(payload["transcript_path"].as_str().unwrap_or_default());
        payload["turn_id"].is_string() || paths::file_name(transcript).starts_with("rollout-")
    }

    fn event(&self, payload: &Value) -> Result<Option<Event>> {
        let Some(stage) = fields::stage(self, &payload["hook_event_name"]) else { return Ok(None) };
        // A patch in a heredoc is announced as the shell call and then as itself, and ends only as itself.
        let parent = optional_text(payload, "parent_tool_use_id");
        let announced = parent.is_some() && stage == Stage::Before;
        let call = || fields::call(self, payload).map(|call| Call { id: parent.or(call.id), ..call });
        let moment = match stage {
            Stage::SessionStart => Moment::SessionStart,
            Stage::Prompt => Moment::Prompt(text(payload, "prompt")?),
            Stage::Before => Moment::Before(call()?),
            Stage::After => {
                let call = call()?;
                let status = if call.is_shell() { Status::Unknown } else { Status::Succeeded };
                Moment::After(call, Outcome::new(status, fields::shown(&payload["tool_response"])))
            }
            Stage::Stop => Moment::Stop(fields::stop(payload)),
        };
        let event = fields::event(&Codex, payload, moment)?;
        Ok(Some(Event { root: fields::launch_folder(&event.cwd, FILE), announced, ..event }))
    }

    fn render(&self, stage: Stage, payload: &Value, report: &Report) -> Reply {
        let reply = claude::reply(&FACTS, stage, payload, report);
        match &report.output {
            // The reason takes the place of the output, and must not be blank.
            Some(output) => claude::blocking(reply, format!("Output:\n{}", output.join("\n"))).into(),
            None => reply.into(),
        }
    }
}

impl Installable for Codex {
    fn payload(&self, event: &Event) -> Option<Value> {
        let mut event = event.clone();
        if let Moment::Before(call) | Moment::After(call, _) = &mut event.moment {
            call.tool = with_own_tools(call.tool.clone());
        }
        let mut payload = fields::payload(&event)?;
        payload["turn_id"] = "1".into();
        if let Moment::After(_, outcome) = &event.moment {
            payload["tool_response"] = outcome.text().into();
        }
        Some(payload)
    }

    fn wiring(&self, setup: &Setup) -> Vec<Wiring> {
        // No matchers: adding a guard would change them, and a changed hook must be approved again.
        let hooks = setup.hooks(&FACTS, |stage| {
            let line = match setup.scope {
                // Codex uses the login shell, which may be fish.
                Scope::Shared => format!("exec sh -c {}", wiring::quoted(&setup.posix_line(self, stage))),
                _ => setup.line(self, stage),
            };
            wiring::group(line, TIMEOUT_SECONDS)
        });
        vec![Wiring::json(FILE, hooks)]
    }

    fn trust_problems(&self, root: &Path, scope: Scope) -> Vec<Problem> {
        let home = paths::home().unwrap_or_default();
        let config = paths::from_env("CODEX_HOME").unwrap_or_else(|| home.join(".codex")).join("config.toml");
        let config = files::read_text(&config).ok().flatten().and_then(|text| toml::from_str(&text).ok());
        let config: Value = config.unwrap_or_default();

        let mut problems = Vec::new();
        if scope != Scope::User && config["projects"][&*root.to_string_lossy()]["trust_level"] != "trusted" {
            problems.push(Problem::warning(
                "Codex does not trust this project yet, so it skips every guard without a word.",
                "Start `codex` in the project and accept its trust question.",
            ));
        }
        let file = if scope == Scope::User { &home } else { root }.join(FILE);
        let waiting = unapproved(&file, &config["hooks"]["state"]);
        if !waiting.is_empty() {
            problems.push(Problem::warning(
                format!("Codex skips hooks that you have not approved: {}.", waiting.join(", ")),
                "Start `codex`, type /hooks and approve those that run guardrails-hook.",
            ));
        }
        problems
    }
}

/// Codex changes files only by patches, and reads them only through the shell.
fn with_own_tools(tool: Tool) -> Tool {
    match tool {
        Tool::Write { .. } | Tool::Edit { .. } | Tool::Delete { .. } => tools::as_patch([tool]),
        Tool::Read { path: Some(path) } => {
            Tool::bash(&format!("cat {}", wiring::quoted(&path.to_string_lossy())))
        }
        other => other,
    }
}

/// The events in `file` whose hook of ours has no approval in `state`, or was switched off there.
fn unapproved(file: &Path, state: &Value) -> Vec<&'static str> {
    let wired = fields::json_file(file).unwrap_or_default();
    let is_waiting = |event: &&str| {
        let groups = wired["hooks"][event].as_array().into_iter().flatten();
        let mut ours = groups.enumerate().filter(|(_, group)| group.to_string().contains("guardrails-hook"));
        ours.any(|(index, _)| {
            let approval = &state[format!("{}:{}:{index}:0", file.display(), snake_case(event))];
            approval["trusted_hash"].is_null() || approval["enabled"] == false
        })
    };
    FACTS.events.iter().map(|(name, _)| *name).filter(is_waiting).collect()
}

fn snake_case(name: &str) -> String {
    let parts =
        name.chars().flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain([letter]));
    parts.skip(1).collect::<String>().to_lowercase()
}
