//! The command line that `install` and `uninstall` share.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use hook::hosts::{self, Host, Scope};
use lexopt::prelude::*;
use project::config::{GUARDS, nearest};
use project::{Project, paths};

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
    pub fn parse(arguments: &mut lexopt::Parser) -> Result<Self> {
        let mut options = Self::default();
        while let Some(argument) = arguments.next()? {
            match argument {
                Long("all") => options.all = true,
                Long("project") => options.project = Some(arguments.value()?.into()),
                Long("host") => {
                    for name in arguments.value()?.string()?.split(',') {
                        options.hosts.push(host(name)?);
                    }
                }
                Long("shared") => options.choose(Scope::Shared)?,
                Long("user") => options.choose(Scope::User)?,
                Long("no-rules") => options.no_rules = true,
                Long("replace-shell-hooks") => options.replace_shell_hooks = true,
                Long("plugin") => options.plugin = Some(arguments.value()?.into()),
                Value(name) => options.guards.push(guard(&name.string()?)?),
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
            Some(folder) if !folder.is_dir() => bail!("{} is not a folder", folder.display()),
            Some(folder) => paths::resolve(&std::path::absolute(folder)?),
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

/// A shell completes a guard's name in a checkout to `memory-guard/`.
fn guard(name: &str) -> Result<&'static str> {
    GUARDS.into_iter().find(|guard| *guard == name.trim_end_matches('/')).with_context(|| {
        format!("there is no guard `{name}`; did you mean `{}`?", nearest(name, GUARDS).unwrap_or_default())
    })
}

fn host(name: &str) -> Result<&'static dyn Host> {
    hosts::named(&name.to_lowercase()).with_context(|| {
        let names: Vec<_> = hosts::ALL.iter().map(|host| host.facts().name).collect();
        format!("there is no host `{name}`; choose from {}", names.join(", "))
    })
}
