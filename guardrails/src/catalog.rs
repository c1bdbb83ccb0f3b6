//! Which guards there are to ask: those installed for a project, and those that could be.

use anyhow::{Context, Result};
use project::Project;
use project::config::GUARDS;

use crate::guard::Guard;
use crate::installation::Installation;

pub fn installation(project: &Project) -> Result<Installation> {
    Installation::serving(project)?.context("no guards are installed here; `guardrails install` adds them")
}

/// Every installed guard. One that cannot describe itself is an error.
pub fn installed(installation: &Installation) -> Result<Vec<Guard>> {
    let load = |name| Guard::at(installation.binary(name)).context("`guardrails doctor` has the remedy");
    installation.guards().map(load).collect()
}

/// The guard as installed, else from beside this program or `PATH`.
pub fn find(installation: Option<&Installation>, name: &str) -> Result<Guard> {
    let installed = installation.and_then(|found| Guard::in_folder(&found.folder, name));
    installed.or_else(|| Guard::search(name)).with_context(|| {
        format!(
            "{name} is not installed here, and its binary is not at hand. The pack's `install.sh {name}` adds \
             it; to look first, read {name}/README.md in the repository."
        )
    })
}

/// Every guard whose binary is to be found, installed or not.
pub fn available(installation: Option<&Installation>) -> Vec<Guard> {
    GUARDS.into_iter().filter_map(|name| find(installation, name).ok()).collect()
}
