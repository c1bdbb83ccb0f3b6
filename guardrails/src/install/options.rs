//! The command line that `install` and `uninstall` share.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use hook::hosts::{Host, Scope};
use lexopt::prelude::*;
use project::{Project, paths};

use crate::arguments;

#[derive(Default)]
pub struct Options {
    pub guards: Vec<&'static str>,
    pub all: bool,
    pub hosts: Vec<&'static dyn Host>,
    pub scope: Option<Scope>,
    pub no_rules: bool,
    pub replace_shell_hooks: bool,
    /// The data folder of the Claude Code plugin, which brings its own wiring.
    pub plugin: Option<PathBuf>,
    project: Option<PathBuf>,
}

impl Options {
    pub fn parse(parser: &mut lexopt::Parser) -> Result<Self> {
        let mut options = Self::default();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("all") => options.all = true,
                Long("project") => options.project = Some(arguments::folder(parser.value()?)?),
                Long("host") => options.hosts.extend(arguments::hosts(parser.value()?)?),
                Long("shared") => options.choose(Scope::Shared)?,
                Long("user") => options.choose(Scope::User)?,
                Long("no-rules") => options.no_rules = true,
                Long("replace-shell-hooks") => options.replace_shell_hooks = true,
                Long("plugin") => options.plugin = Some(parser.value()?.into()),
                Value(name) => options.guards.push(arguments::guard(name)?),
                other => return Err(other.unexpected().into()),
            }
        }
        Ok(options)
    }

    fn choose(&mut self, scope: Scope) -> Result<()> {
        let earlier = self.scope.replace(scope);
        ensure!(earlier.is_none_or(|earlier| earlier == scope), "choose one of --shared and --user");
        Ok(())
    }

    /// The project, or the home directory.
    pub fn root(&self) -> Result<PathBuf> {
        let home = paths::home().map(|home| paths::resolve(&home));
        if self.scope == Some(Scope::User) {
            ensure!(self.project.is_none(), "--user is for every project, so it takes no --project");
            return home.context("HOME is not set");
        }
        let root = match &self.project {
            Some(folder) => folder.clone(),
            None => Project::here()?.root().into(),
        };
        ensure!(
            Some(&root) != home.as_ref(),
            "your home directory is no project; give --project DIR, or --user"
        );
        ensure!(root.to_str().is_some(), "settings files cannot name {root:?}, which is not valid Unicode");
        Ok(root)
    }
}
