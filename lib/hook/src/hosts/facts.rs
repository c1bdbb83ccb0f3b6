//! What is known of a host as plain data, and what follows from it for guards and their reports.

use super::tools::{Shape, Table};
use crate::{Description, Finding, Level, Moment, OnFailure, Outcome, Report, Stage, Status, Tool};

#[derive(Debug)]
pub struct Facts {
    /// As in `--host NAME`.
    pub name: &'static str,
    pub title: &'static str,
    /// The events that we wire: only those whose reply the host heeds.
    pub events: &'static [(&'static str, Stage)],
    /// A key by which its payloads are told from others when they are too damaged to parse.
    pub(super) mark: &'static str,
    pub(super) tools: Table,
    /// The tool that replaces text in a file and fails when it is not there.
    pub edit_tool: &'static str,
    pub can: Abilities,
    /// After a shell call, the event's `cwd` is where the command left the shell.
    pub cwd_follows_cd: bool,
    /// It reads a file that a prompt mentions as `@path`, with no tool call for a hook to see.
    pub attaches_mentions: bool,
    /// The variable in which it tells a hook the project's folder.
    pub project_variable: Option<&'static str>,
    /// It also runs the hooks in Claude Code's settings, and sets this variable for every hook.
    pub(super) imports_claude_wiring: Option<&'static str>,
    /// Paths in a project that show the host is used there.
    pub signs: &'static [&'static str],
    pub rules_file: &'static str,
    /// A folder whose every file is read as rules, in a project and in the home directory.
    pub rules_folder: Option<&'static str>,
    pub skills_folder: &'static str,
    /// Below the home directory.
    pub user_rules_file: Option<&'static str>,
    pub user_skills_folder: &'static str,
    /// What a user must be told on installing: trust steps and limits.
    pub notes: &'static [&'static str],
}

/// Every host with hooks can refuse a call and add context after one.
#[derive(Debug, Clone, Copy)]
pub struct Abilities {
    /// Hand a call to the user's permission prompt.
    pub ask: bool,
    /// Add context before a call without refusing it.
    pub advise_before: bool,
    pub replace_output: bool,
    /// Replace a failed shell command's output too.
    pub replace_failed_output: bool,
    /// Show the user a text that the model does not see.
    pub notify: bool,
}

impl Abilities {
    pub(super) const NONE: Self = Self {
        ask: false,
        advise_before: false,
        replace_output: false,
        replace_failed_output: false,
        notify: false,
    };
}

impl Facts {
    /// What most hosts have in common.
    pub(super) const USUAL: Self = Self {
        name: "",
        title: "",
        events: &[],
        mark: "hook_event_name",
        tools: &[],
        edit_tool: "edit",
        can: Abilities::NONE,
        cwd_follows_cd: false,
        attaches_mentions: false,
        project_variable: None,
        imports_claude_wiring: None,
        signs: &[],
        rules_file: "AGENTS.md",
        rules_folder: None,
        skills_folder: ".agents/skills",
        user_rules_file: None,
        user_skills_folder: ".agents/skills",
        notes: &[],
    };

    /// Whether a reply at this stage has any effect.
    pub fn hears(&self, stage: Stage) -> bool {
        self.event_name(stage).is_some()
    }

    /// Whether the host started this process from Claude Code's wiring rather than from its own.
    pub fn came_by_claude_wiring(&self) -> bool {
        let is_set = |name| std::env::var_os(name).is_some();
        self.imports_claude_wiring.is_some_and(is_set) && !is_set(super::wiring::OWN_WIRING)
    }

    pub(super) fn event_name(&self, stage: Stage) -> Option<&'static str> {
        self.events.iter().find(|(_, of)| *of == stage).map(|(name, _)| *name)
    }

    pub(super) fn stage_of(&self, event_name: &str) -> Option<Stage> {
        self.events.iter().find(|(name, _)| *name == event_name).map(|(_, stage)| *stage)
    }

    /// The nearest thing to `report` that this host can do. Adapting twice changes nothing more.
    pub fn adapt(&self, stage: Stage, mut report: Report) -> Report {
        if !self.hears(stage) {
            return Report::default();
        }
        if !self.can.replace_output {
            // The finding would claim that something was masked.
            report.findings.retain(|(level, _)| *level != Level::Redact);
            report.output = None;
        }
        // A notice beside a refusal says how to lift it, which is not for the model; at a stop, context would
        // refuse it.
        if !self.can.notify && report.level() < Level::Ask && stage != Stage::Stop {
            let relay = |notice| Finding::new("guardrails/notice", format!("Tell the user: {notice}"));
            report.findings.extend(report.notices.drain(..).map(|notice| (Level::Advise, relay(notice))));
        }
        report
    }

    /// Why `guard` cannot do its job in this host. Its first canary that fires stands for that job.
    pub fn lacks(&self, guard: &Description) -> Option<&'static str> {
        let triggers = &guard.registration.triggers;
        if self.events.is_empty() && !triggers.is_empty() {
            return Some("it has no hooks");
        }
        if guard.registration.on_failure == OnFailure::Withhold && !self.can.replace_output {
            return Some("a hook cannot replace a tool's output");
        }
        let canary = guard.canaries.iter().find(|canary| canary.expects.is_some());
        let last = canary.and_then(|canary| canary.moments.last());
        let can_ask_user = self.tools.iter().any(|(_, shape)| matches!(shape, Shape::AskUser));
        if last.and_then(Moment::call).is_some_and(|call| matches!(call.tool, Tool::AskUser)) && !can_ask_user
        {
            return Some("no hook sees the agent's questions");
        }
        match last.map(Moment::stage).or(triggers.first().map(|trigger| trigger.stage()))? {
            stage if self.hears(stage) => None,
            Stage::SessionStart => Some("a hook cannot add context when a session starts"),
            Stage::Prompt => Some("a hook cannot add context to a prompt"),
            Stage::Stop => Some("a hook cannot refuse a stop"),
            Stage::Before | Stage::After => Some("it has no hooks"),
        }
    }

    /// What to send so that the answer to the last of `moments` is heard.
    pub fn rehearsal(&self, moments: &[Moment]) -> Vec<Moment> {
        let mut moments = moments.to_vec();
        if let Some(Moment::Before(call)) = moments.last().filter(|_| !self.can.advise_before) {
            moments.push(Moment::After(call.clone(), Outcome::new(Status::Succeeded, Vec::new())));
        }
        moments
    }
}
