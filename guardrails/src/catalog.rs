//! Which guards there are to ask: those installed for a project, and those that could be.

use anyhow::{Context, Result};
use hook::Trigger;
use project::Project;
use project::config::{GUARDS, nearest};

use crate::install::sources;
pub use crate::install::sources::Source as Guard;
use crate::installation::{Installation, describe};

impl Guard {
    pub fn name(&self) -> &str {
        self.description.name()
    }

    /// Some guards are commands, which no host calls.
    pub fn is_hook(&self) -> bool {
        !self.description.registration.triggers.is_empty()
    }

    pub fn hears(&self, trigger: Trigger) -> bool {
        self.description.registration.triggers.contains(&trigger)
    }
}

/// The name of a guard of the pack, as the user typed it.
pub fn known(name: &str) -> Result<&'static str> {
    let meant = || nearest(name, GUARDS).unwrap_or_default();
    let found = GUARDS.into_iter().find(|guard| *guard == name);
    found.with_context(|| format!("there is no guard `{name}`; did you mean `{}`?", meant()))
}

pub fn installation(project: &Project) -> Result<Installation> {
    Installation::serving(project)?.context("no guards are installed here; `guardrails install` adds them")
}

/// Every installed guard. One that cannot describe itself is an error.
pub fn installed(installation: &Installation) -> Result<Vec<Guard>> {
    let load = |name| {
        let path = installation.binary(name);
        let description = describe(&path).context("`guardrails doctor` has the remedy")?;
        Ok(Guard { path, description })
    };
    installation.guards().map(load).collect()
}

/// The guard as installed, else from beside this program or `PATH`.
pub fn find(installation: Option<&Installation>, name: &str) -> Option<Guard> {
    installation.and_then(|found| sources::in_folder(&found.folder, name)).or_else(|| sources::search(name))
}

/// Every guard whose binary is to be found, installed or not.
pub fn available(installation: Option<&Installation>) -> Vec<Guard> {
    GUARDS.into_iter().filter_map(|name| find(installation, name)).collect()
}
