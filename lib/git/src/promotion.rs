//! The `[promote-gate]` table. prod-guard and session-sync read it too, to leave its target alone.

use anyhow::Result;
use project::Project;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Promotion {
    pub source: String,
    pub target: String,
    pub remote: String,
    /// A shell line, run in the project root.
    pub harness: Option<String>,
}

impl Default for Promotion {
    fn default() -> Self {
        Self { source: "main".into(), target: "stable".into(), remote: "origin".into(), harness: None }
    }
}

impl Promotion {
    /// `None` where the project has no such table.
    pub fn of(project: &Project) -> Result<Option<Self>> {
        project.config("promote-gate")
    }

    /// Whether a branch, by its short or its full name, is the target.
    pub fn is_target(&self, branch: &str) -> bool {
        let short = branch.strip_prefix("refs/heads/").or_else(|| branch.strip_prefix("heads/"));
        short.unwrap_or(branch) == self.target
    }
}
