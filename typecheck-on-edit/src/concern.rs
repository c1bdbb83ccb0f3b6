//! Whether a tool call can change a checked file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use changes::Changes;
use hook::{Context, Stage};
use project::{Class, paths};
use shell::Effect;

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
        let (project, event) = (&context.project, context.event);
        let changes = changes::of(event, project)?;
        let (is_open, named): (_, Vec<_>) = (changes.may_write_more(event), changes.authored().collect());
        // A deleted folder, or the files that a pattern matched, can no longer be seen afterwards.
        let is_after = event.moment.stage() == Stage::After;
        let has_removal = is_after && deletes(&changes);
        if named.is_empty() && !is_open && !has_removal {
            return Ok(None);
        }
        let config = Config::of(project)?;
        let is_source_folder =
            |path| project.relative(path).is_some() && project.class(path) == Class::Ordinary;
        let (folders, files): (Vec<_>, Vec<_>) = named.into_iter().partition(|change| change.is_folder);
        let mut paths: Vec<_> =
            files.iter().map(|file| file.path.clone()).filter(|path| config.checks(project, path)).collect();
        let of_file = paths.first().and_then(|path| project.root_of(path)).map(PathBuf::from);
        paths.extend(
            folders.iter().filter(|folder| is_source_folder(&folder.path)).map(|folder| folder.path.clone()),
        );
        let may_matter =
            is_open || !paths.is_empty() || has_removal && client::was_started(&checkout(context));
        let Some(root) = of_file.or_else(|| may_matter.then(|| checkout_worth_watching(context, &config))?)
        else {
            context.exempt("no checked file");
            return Ok(None);
        };
        let targets = Targets { paths, is_open };
        let (agent, cwd) = (Agent::of(context.event), paths::resolve(&context.event.cwd));
        Ok(Some(Self { root, config, call: Call { agent, key: call.key(), cwd, targets } }))
    }
}

/// The checkout that the agent is in, if there is reason to think that it holds checked files.
pub fn checkout_worth_watching(context: &Context, config: &Config) -> Option<PathBuf> {
    let (root, cwd) = (checkout(context), paths::resolve(&context.event.cwd));
    let languages = [Language::TypeScript, Language::Python];
    let is_project =
        |folder: &Path| languages.into_iter().any(|language| checker::is_project_of(language, folder));
    (config.has_commands() || client::was_started(&root) || is_project(&root) || is_project(&cwd))
        .then_some(root)
}

fn deletes(changes: &Changes) -> bool {
    let commands = changes.script.iter().flat_map(|script| &script.commands);
    commands
        .flat_map(|command| &command.effects)
        .any(|effect| matches!(effect, Effect::Remove { .. } | Effect::Move { .. }))
}

fn checkout(context: &Context) -> PathBuf {
    context.project.root_of(&paths::resolve(&context.event.cwd)).unwrap_or(context.project.root()).into()
}
