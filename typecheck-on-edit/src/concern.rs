//! Whether a tool call can change a checked file.

use std::path::PathBuf;

use anyhow::Result;
use hook::Context;
use project::paths;

use crate::checker;
use crate::client;
use crate::config::Config;
use crate::kind::Language;
use crate::protocol::{Agent, Call, Targets};

pub struct Concern {
    /// The checkout whose server is to be told.
    pub root: PathBuf,
    pub config: Config,
    pub call: Call,
}

impl Concern {
    pub fn of(context: &Context, call: &hook::Call) -> Result<Option<Self>> {
        let project = &context.project;
        let mut targets = match &call.tool {
            hook::Tool::Write { path, .. } | hook::Tool::Edit { path, .. } => {
                Targets { paths: vec![paths::resolve(&context.event.cwd.join(path))], is_open: false }
            }
            _ => Targets { paths: vec![], is_open: true },
        };
        let config = Config::of(project)?;
        targets.paths.retain(|path| config.checks(project, path));
        let named = targets.paths.first().and_then(|path| project.root_of(path)).map(PathBuf::from);
        let Some(root) =
            named.or_else(|| checkout_worth_watching(context, &config).filter(|_| targets.is_open))
        else {
            return Ok(None);
        };
        let (agent, cwd) = (Agent::of(context.event), paths::resolve(&context.event.cwd));
        Ok(Some(Self { root, config, call: Call { agent, key: call.key(), cwd, targets } }))
    }
}

/// The checkout that the agent is in, if there is reason to think that it holds checked files.
pub fn checkout_worth_watching(context: &Context, config: &Config) -> Option<PathBuf> {
    let cwd = paths::resolve(&context.event.cwd);
    let root = context.project.root_of(&cwd).unwrap_or(context.project.root());
    let languages = [Language::TypeScript, Language::Python];
    let is_project = |folder| languages.into_iter().any(|language| checker::is_project_of(language, folder));
    (config.has_commands() || client::was_started(root) || is_project(root) || is_project(&cwd))
        .then(|| root.into())
}
