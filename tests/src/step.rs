//! One reply of the scripted model, and what must come of it.

use serde_json::{Value, json};

use crate::Seen;

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Shell(String),
    Read(String),
    Write { path: String, text: String },
    Edit { path: String, old: String, new: String },
    Patch(String),
    Tool { name: String, input: Value },
    Say(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Check {
    Sees(String),
    SeesOnce(String),
    NeverSees(String),
    Quiet,
    Prompts(String),
    NoPrompt,
    TellsUser(String),
}

#[derive(Clone, Debug)]
#[must_use]
pub struct Step {
    pub(crate) action: Action,
    pub(crate) checks: Vec<Check>,
    pub(crate) user_refuses: bool,
    pub(crate) subagent: Vec<Step>,
}

fn step(action: Action) -> Step {
    Step { action, checks: Vec::new(), user_refuses: false, subagent: Vec::new() }
}

pub fn shell(command: impl Into<String>) -> Step {
    step(Action::Shell(command.into()))
}

/// A relative path, here and below, starts at the root of the checkout that the host runs in.
pub fn read(path: impl Into<String>) -> Step {
    step(Action::Read(path.into()))
}

/// Claude Code overwrites or edits only a file that it has [`read`].
pub fn write(path: impl Into<String>, text: impl Into<String>) -> Step {
    step(Action::Write { path: path.into(), text: text.into() })
}

/// For Codex, which patches, `old` and `new` must be whole lines.
pub fn edit(path: impl Into<String>, old: impl Into<String>, new: impl Into<String>) -> Step {
    step(Action::Edit { path: path.into(), old: old.into(), new: new.into() })
}

/// An `apply_patch` call, given what stands between `*** Begin Patch` and `*** End Patch`.
pub fn patch(body: impl Into<String>) -> Step {
    step(Action::Patch(body.into()))
}

/// Any tool, as the host offers it.
pub fn tool(name: &str, input: Value) -> Step {
    step(Action::Tool { name: name.into(), input })
}

/// Ends the turn. What the model sees next is the reason for a refused stop, or the user's next prompt.
pub fn say(text: impl Into<String>) -> Step {
    step(Action::Say(text.into()))
}

/// Has a Claude Code subagent of this type play `steps`. It is known by `task`, so keep that unique.
pub fn subagent(kind: &str, task: &str, steps: impl IntoIterator<Item = Step>) -> Step {
    let input =
        json!({ "description": "A task", "prompt": task, "subagent_type": kind, "run_in_background": false });
    Step { subagent: steps.into_iter().collect(), ..tool("Agent", input) }
}

impl Step {
    /// The model is shown `text`, in the tool's result or beside it.
    pub fn sees(self, text: impl Into<String>) -> Self {
        self.check(Check::Sees(text.into()))
    }

    pub fn sees_once(self, text: impl Into<String>) -> Self {
        self.check(Check::SeesOnce(text.into()))
    }

    pub fn never_sees(self, text: impl Into<String>) -> Self {
        self.check(Check::NeverSees(text.into()))
    }

    /// The model is shown no finding. In Claude Code, no hook printed anything or failed, either.
    pub fn quiet(self) -> Self {
        self.check(Check::Quiet)
    }

    /// Claude Code asks the user for permission, giving a reason that holds `reason` (which may be empty).
    pub fn prompts(self, reason: impl Into<String>) -> Self {
        self.check(Check::Prompts(reason.into()))
    }

    pub fn no_prompt(self) -> Self {
        self.check(Check::NoPrompt)
    }

    /// Claude Code shows the user a notice that holds `text`.
    pub fn tells_user(self, text: impl Into<String>) -> Self {
        self.check(Check::TellsUser(text.into()))
    }

    /// The user turns down this call's permission prompt. Every other prompt is accepted.
    pub fn user_refuses(self) -> Self {
        Self { user_refuses: true, ..self }
    }

    fn check(mut self, check: Check) -> Self {
        self.checks.push(check);
        self
    }

    /// Describes each check that does not hold, a subagent's included.
    pub(crate) fn failures(&self, seen: Option<&Seen>) -> Vec<String> {
        let Some(seen) = seen else { return vec![format!("{:?} was never played", self.action)] };
        let is_call = !matches!(self.action, Action::Say(_));
        if is_call && !seen.answered {
            return vec![format!("the run ended at {:?}", self.action)];
        }
        let broken = self.checks.iter().filter(|check| !check.holds(seen));
        let own = broken.map(|check| format!("{check:?} does not hold after {:?}: {seen:#?}", self.action));
        let nested =
            self.subagent.iter().enumerate().flat_map(|(i, step)| step.failures(seen.subagent.get(i)));
        own.chain(nested).collect()
    }
}

impl Check {
    fn holds(&self, seen: &Seen) -> bool {
        let any_holds = |texts: &[String], text: &str| texts.iter().any(|each| each.contains(text));
        match self {
            Self::Sees(text) => seen.text().contains(text),
            Self::SeesOnce(text) => seen.text().matches(text).count() == 1,
            Self::NeverSees(text) => !seen.text().contains(text),
            Self::Quiet => seen.codes().is_empty() && seen.hook_output.is_empty(),
            Self::Prompts(reason) => any_holds(&seen.permission_prompts, reason),
            Self::NoPrompt => seen.permission_prompts.is_empty(),
            Self::TellsUser(text) => any_holds(&seen.notices, text),
        }
    }
}
