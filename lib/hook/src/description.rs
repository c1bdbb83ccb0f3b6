//! What a guard says about itself. Install, dispatch and doctor all read this one description.

use project::{Globs, Project};
use serde::{Deserialize, Serialize};

use crate::{Finding, Moment, Stage, ToolKind};

/// Printed as JSON by `GUARD --describe`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Description {
    pub registration: Registration,
    pub version: String,
    /// One line.
    pub summary: String,
    /// The guard's own command line, if it has one, for `--help`.
    pub usage: String,
    /// Each code with what it means.
    pub findings: Vec<Finding>,
    /// The guard's table with every key explained, as valid TOML.
    pub sample_config: String,
    /// At least one that fires and one that does not.
    pub canaries: Vec<Canary>,
    /// It judges the disk as it is, so old history says little about it.
    pub needs_disk: bool,
    /// It runs a project's own programs, so it is never installed for every project.
    pub runs_project_programs: bool,
    /// It wraps the host's shell commands.
    pub shell_prefix: bool,
}

impl Description {
    pub fn new(name: &str, summary: &str, on_failure: OnFailure, triggers: Vec<Trigger>) -> Self {
        Self {
            registration: Registration::new(name, on_failure, triggers),
            version: env!("CARGO_PKG_VERSION").into(),
            summary: summary.into(),
            ..Self::default()
        }
    }

    pub fn following_up_only(mut self) -> Self {
        self.registration.follows_up_only = true;
        self
    }

    pub fn watching_for(mut self, signs: impl IntoIterator<Item = Sign>) -> Self {
        self.registration.signs.extend(signs);
        self
    }

    pub fn name(&self) -> &str {
        &self.registration.name
    }
}

/// The part of a description that the dispatcher reads on every call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub name: String,
    pub on_failure: OnFailure,
    pub triggers: Vec<Trigger>,
    /// After a call it only acts on what it put in its call store before, so without that it need not start.
    #[serde(default)]
    pub follows_up_only: bool,
    /// If there are any, it does nothing before a shell call that shows none of them, so it need not start.
    #[serde(default)]
    pub signs: Vec<Sign>,
}

impl Registration {
    pub fn new(name: &str, on_failure: OnFailure, triggers: Vec<Trigger>) -> Self {
        Self { name: name.into(), on_failure, triggers, ..Self::default() }
    }
}

/// Something that the text of a shell call gives away.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// It writes, moves or deletes a file.
    Change,
    /// It puts a file through an editor or a filter, and keeps the result.
    Rewrite,
    /// It runs a program that may write files which it does not name.
    Opaque,
    /// It runs the program of this name.
    Program(String),
}

/// What becomes of a call that the guard could not judge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnFailure {
    /// The call goes on, and the user is told once.
    #[default]
    Notify,
    /// A gate: the user decides on a call that it could have refused.
    Ask,
    /// The tool's output is withheld.
    Withhold,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trigger {
    SessionStart,
    Prompt,
    Before(ToolKind),
    /// Failed calls too.
    After(ToolKind),
    Stop,
}

impl Trigger {
    pub const BEFORE_CHANGES: [Self; 2] = [Self::Before(ToolKind::Shell), Self::Before(ToolKind::Edit)];
    pub const AFTER_CHANGES: [Self; 2] = [Self::After(ToolKind::Shell), Self::After(ToolKind::Edit)];

    pub fn of(moment: &Moment) -> Self {
        match moment {
            Moment::SessionStart => Self::SessionStart,
            Moment::Prompt(_) => Self::Prompt,
            Moment::Before(call) => Self::Before(call.tool.kind()),
            Moment::After(call, _) => Self::After(call.tool.kind()),
            Moment::Stop(_) => Self::Stop,
        }
    }

    pub fn stage(self) -> Stage {
        match self {
            Self::SessionStart => Stage::SessionStart,
            Self::Prompt => Stage::Prompt,
            Self::Before(_) => Stage::Before,
            Self::After(_) => Stage::After,
            Self::Stop => Stage::Stop,
        }
    }

    pub fn tool(self) -> Option<ToolKind> {
        match self {
            Self::Before(kind) | Self::After(kind) => Some(kind),
            _ => None,
        }
    }
}

/// A few moments, played in a throwaway project, that prove a guard is reached.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Canary {
    /// Paths and contents to lay out first, `guardrails.toml` among them if it needs one.
    pub files: Vec<(String, String)>,
    /// If not empty, the guard is first run in that project with these arguments.
    #[serde(default)]
    pub prepare: Vec<String>,
    /// Variables to set for the hook.
    #[serde(default)]
    pub env: Vec<(String, String)>,
    pub moments: Vec<Moment>,
    /// The code that the last moment must raise. `None`: the guard must stay silent.
    pub expects: Option<String>,
}

impl Canary {
    pub fn fires(code: &str, moments: impl Into<Vec<Moment>>) -> Self {
        Self { expects: Some(code.into()), ..Self::silent(moments) }
    }

    pub fn silent(moments: impl Into<Vec<Moment>>) -> Self {
        Self {
            files: Vec::new(),
            prepare: Vec::new(),
            env: Vec::new(),
            moments: moments.into(),
            expects: None,
        }
    }

    pub fn file(mut self, path: &str, content: &str) -> Self {
        self.files.push((path.into(), content.into()));
        self
    }
}

/// Something that `GUARD --examine` found in a project, for install and doctor to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// It keeps the guard from working. The rest are warnings.
    pub fatal: bool,
    pub fact: String,
    pub remedy: String,
}

impl Problem {
    pub fn fatal(fact: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { fatal: true, fact: fact.into(), remedy: remedy.into() }
    }

    pub fn warning(fact: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { fatal: false, ..Self::fatal(fact, remedy) }
    }

    /// A warning for each of the `globs` under `key` that matches no file of the project.
    pub fn unmatched(project: &Project, key: &str, globs: &Globs) -> Vec<Self> {
        let remedy = "Globs start at the project root. Correct it, unless those files are yet to come.";
        let warning = |glob| Self::warning(format!("`{glob}` in `{key}` matches no file."), remedy);
        project.unmatched(globs).into_iter().map(warning).collect()
    }
}
