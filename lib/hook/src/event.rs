//! What happened in the host, in words that every host shares.

use std::path::PathBuf;

use project::Project;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::hosts::{self, Host};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Event {
    #[serde(with = "hosts::by_name")]
    pub host: &'static dyn Host,
    /// Subagents share their parent's.
    pub session: String,
    pub agent: Agent,
    /// Absolute. Relative paths in a [`Tool`] start here.
    pub cwd: PathBuf,
    /// The project's folder, where the host names one.
    pub root: Option<PathBuf>,
    /// Recorded or made-up input. A guard then starts no server and touches no repository.
    pub replay: bool,
    pub moment: Moment,
    /// The host's own record of the session.
    #[serde(default)]
    pub transcript: Option<PathBuf>,
    /// An [`Ask`](crate::Verdict::Ask) will reach the user, rather than become a refusal.
    #[serde(default)]
    pub can_ask: bool,
    /// The call is part of a shell call that was announced just before.
    #[serde(skip)]
    pub announced: bool,
}

impl Event {
    /// An event of the main agent, in the repository around `cwd`.
    pub fn new(host: &'static dyn Host, session: &str, cwd: PathBuf, moment: Moment) -> Self {
        Self {
            host,
            session: session.into(),
            agent: Agent::default(),
            cwd,
            root: None,
            replay: false,
            moment,
            transcript: None,
            can_ask: host.facts().can.ask,
            announced: false,
        }
    }

    pub fn project(&self) -> Project {
        Project::new(self.root.clone(), &self.cwd)
    }

    /// Folders outside the project that the user has opened to the agent. Only Claude Code records them.
    pub fn added_folders(&self) -> Vec<PathBuf> {
        if self.host.is_default() { hosts::claude::added_folders(self) } else { Vec::new() }
    }

    /// What the host would send for this event, if it has one like it.
    pub fn payload(&self) -> Option<Value> {
        self.host.installable().payload(self)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Agent {
    /// Set for a subagent only.
    pub id: Option<String>,
    /// Such as `reviewer`. A main agent may have one too.
    pub kind: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    SessionStart,
    /// Hosts also send machine-made text this way.
    Prompt(String),
    Before(Call),
    After(Call, Outcome),
    Stop(Stop),
}

/// A [`Moment`] without its content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    SessionStart,
    Prompt,
    Before,
    After,
    Stop,
}

impl Moment {
    pub fn before(tool: Tool) -> Self {
        Self::Before(Call { id: None, tool })
    }

    /// A call that succeeded and printed `output`.
    pub fn after(tool: Tool, output: &str) -> Self {
        Self::After(Call { id: None, tool }, Outcome::new(Status::Succeeded, vec![output.into()]))
    }

    pub fn stop(message: &str) -> Self {
        Self::Stop(Stop { message: message.into(), ..Stop::default() })
    }

    pub fn stage(&self) -> Stage {
        match self {
            Self::SessionStart => Stage::SessionStart,
            Self::Prompt(_) => Stage::Prompt,
            Self::Before(_) => Stage::Before,
            Self::After(..) => Stage::After,
            Self::Stop(_) => Stage::Stop,
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Before(call) | Self::After(call, _) => Some(call),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Call {
    /// Not every host gives one.
    pub id: Option<String>,
    pub tool: Tool,
}

impl Call {
    pub fn is_shell(&self) -> bool {
        self.tool.kind() == ToolKind::Shell
    }

    /// The same before and after the call, and safe in a file name.
    pub fn key(&self) -> String {
        let digest = match &self.id {
            Some(id) => project::digest(id.as_bytes()),
            None => project::digest(&serde_json::to_vec(&self.tool).unwrap_or_default()),
        };
        format!("{digest:016x}")
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    Shell {
        command: String,
        dialect: Dialect,
    },
    Write {
        path: PathBuf,
        content: String,
    },
    /// With no replacements, the host did not say what changes.
    Edit {
        path: PathBuf,
        replacements: Vec<Replacement>,
    },
    Notebook {
        path: PathBuf,
        source: String,
    },
    /// Text in the `apply_patch` format.
    Patch {
        text: String,
    },
    Delete {
        path: PathBuf,
    },
    /// A read or a search.
    Read {
        path: Option<PathBuf>,
    },
    AskUser,
    Mcp {
        server: String,
        name: String,
        input: Value,
    },
    Other {
        name: String,
    },
}

impl Tool {
    pub fn bash(command: &str) -> Self {
        Self::Shell { command: command.into(), dialect: Dialect::Bash }
    }

    pub fn write(path: impl Into<PathBuf>, content: &str) -> Self {
        Self::Write { path: path.into(), content: content.into() }
    }

    pub fn edit(path: impl Into<PathBuf>, old: &str, new: &str) -> Self {
        let replacement = Replacement { old: old.into(), new: new.into(), all: false };
        Self::Edit { path: path.into(), replacements: vec![replacement] }
    }

    pub fn kind(&self) -> ToolKind {
        match self {
            Self::Shell { .. } => ToolKind::Shell,
            Self::Write { .. } | Self::Edit { .. } | Self::Notebook { .. } => ToolKind::Edit,
            Self::Patch { .. } | Self::Delete { .. } => ToolKind::Edit,
            Self::Read { .. } => ToolKind::Read,
            Self::AskUser => ToolKind::AskUser,
            Self::Mcp { .. } => ToolKind::Mcp,
            Self::Other { .. } => ToolKind::Other,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToolKind {
    Shell,
    /// Every tool but the shell that changes files.
    Edit,
    Read,
    AskUser,
    Mcp,
    Other,
}

impl ToolKind {
    pub const ALL: [Self; 6] = [Self::Shell, Self::Edit, Self::Read, Self::AskUser, Self::Mcp, Self::Other];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Bash,
    PowerShell,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// Every string of the result that the model may see, in order.
    pub output: Vec<String>,
    /// Files that the host itself saw a shell command change. Few hosts look.
    pub changed_files: Vec<PathBuf>,
}

impl Outcome {
    pub fn new(status: Status, output: Vec<String>) -> Self {
        Self { status, output, changed_files: Vec::new() }
    }

    pub fn text(&self) -> String {
        self.output.join("\n")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// For a shell, the line as a whole: `false | tail` succeeds.
    Succeeded,
    Failed,
    /// Still running.
    Background,
    /// The host gives no exit code.
    Unknown,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Stop {
    /// The agent's final message.
    pub message: String,
    /// The host says that a hook has already refused this stop.
    pub repeated: bool,
    pub background_work: bool,
}
