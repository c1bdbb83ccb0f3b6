//! The locks of one project, as they are stored.

use std::path::Path;

use anyhow::Result;
use project::{Globs, Project, State, Store};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Lock {
    pub agent: String,
    /// Relative to the root of any checkout.
    pub glob: String,
    pub reason: Option<String>,
}

/// Holds a `Vec<Lock>`, which is replaced whole: a process killed halfway leaves the old one.
pub fn store(project: &Project) -> Result<Store> {
    Ok(State::locate()?.project(project, "review-lockout.locks"))
}

pub fn read(project: &Project) -> Result<Vec<Lock>> {
    Ok(store(project)?.read()?.unwrap_or_default())
}

impl Lock {
    pub fn is_against(&self, agent: &str) -> bool {
        self.agent.eq_ignore_ascii_case(agent)
    }

    pub fn globs(&self) -> Globs {
        Globs::of(&[&self.glob])
    }

    /// Only in the project: a glob without a slash would also match a copy in a temporary folder.
    pub fn covers(&self, project: &Project, path: &Path) -> bool {
        project.relative(path).is_some() && self.globs().matches(project, path)
    }

    /// The path as a person would type it in the project's root.
    pub fn path(&self) -> String {
        self.glob.trim_start_matches("./").replace('\\', "")
    }
}
