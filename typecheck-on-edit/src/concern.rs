//! Whether a tool call can change a checked file.

use std::path::PathBuf;

use anyhow::Result;
use changes::Changes;
use hook::{Context, Stage, Tool};
use project::{Class, paths};
use shell::Effect;

use crate::config::Config;
use crate::kind::{self, Language};
use crate::protocol::{Agent, Call, Targets};
use crate::{checker, client};

pub struct Concern {
    /// The checkout whose server is to be told.
    pub root: PathBuf,
    pub config: Config,
    pub call: Call,
}

impl Concern {
    pub fn of(context: &Context, call: &hook::Call) -> Result<Option<Self>> {
        let (project, event) = (&context.project, context.event);
        let place = Place::of(context);
        // Most commands in a project of another language need not even be parsed.
        if let Tool::Shell { command, .. } = &call.tool
            && !names_code(command)
            && !place.has_code()
            && !Config::of(project)?.has_commands()
        {
            return Ok(None);
        }
        let changes = changes::of(event, project)?;
        let is_open = changes.may_write_more(event);
        let (folders, files): (Vec<_>, Vec<_>) = changes.authored().partition(|change| change.is_folder);
        // A deleted folder, or the files that a pattern matched, can no longer be seen afterwards.
        let has_removed =
            event.moment.stage() == Stage::After && removes(&changes) && client::was_started(&place.root);
        if files.is_empty() && folders.is_empty() && !is_open && !has_removed {
            return Ok(None);
        }

        let config = Config::of(project)?;
        let mut paths: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
        paths.retain(|path| config.checks(project, path));
        let of_file = paths.first().and_then(|path| project.root_of(path)).map(PathBuf::from);
        let is_source =
            |path: &PathBuf| project.relative(path).is_some() && project.class(path) == Class::Ordinary;
        paths.extend(folders.iter().map(|folder| folder.path.clone()).filter(is_source));
        let may_matter = is_open || has_removed || !paths.is_empty();
        if of_file.is_none() && !(may_matter && (config.has_commands() || place.has_code())) {
            context.exempt("no checked file");
            return Ok(None);
        }
        let call = Call {
            agent: Agent::of(event),
            key: call.key(),
            cwd: place.cwd,
            targets: Targets { paths, is_open },
        };
        Ok(Some(Self { root: of_file.unwrap_or(place.root), config, call }))
    }
}

/// Where the agent is.
pub struct Place {
    /// The checkout.
    pub root: PathBuf,
    pub cwd: PathBuf,
}

impl Place {
    pub fn of(context: &Context) -> Self {
        let (project, cwd) = (&context.project, &context.event.cwd);
        let cwd = if cwd == project.root() { cwd.clone() } else { paths::resolve(cwd) };
        Self { root: project.root_of(&cwd).unwrap_or(project.root()).into(), cwd }
    }

    /// Whether there is reason to think that the checkout holds TypeScript or Python.
    pub fn has_code(&self) -> bool {
        let languages = [Language::TypeScript, Language::Python];
        let is_project =
            |folder| languages.into_iter().any(|language| checker::is_project_of(language, folder));
        is_project(&self.root)
            || self.cwd != self.root && is_project(&self.cwd)
            || client::was_started(&self.root)
    }
}

fn names_code(command: &str) -> bool {
    let mut endings =
        command.split('.').skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric()).next());
    endings.any(|ending| kind::CODE.contains(&ending))
}

fn removes(changes: &Changes) -> bool {
    let commands = changes.script.iter().flat_map(|script| &script.commands);
    commands
        .flat_map(|command| &command.effects)
        .any(|effect| matches!(effect, Effect::Remove { .. } | Effect::Move { .. }))
}
