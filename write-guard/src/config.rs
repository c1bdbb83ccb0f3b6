//! The `[write-guard]` table, and what doctor says about it.

use hook::Problem;
use project::{Globs, Project};
use serde::Deserialize;

pub const SAMPLE: &str = r#"[write-guard]
allow = ["src/**", "tests/**"] # only these, and scratch; by default the whole project
deny = ["db/migrations/**"]    # never these
"#;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub allow: Option<Globs>,
    pub deny: Globs,
}

impl Config {
    pub fn problems(&self, project: &Project) -> Vec<Problem> {
        let lists = self.allow.iter().map(|allow| ("allow", allow)).chain([("deny", &self.deny)]);
        let idle = lists.flat_map(|(key, globs)| Problem::unmatched(project, key, globs));
        idle.chain(self.forbids_tests(project)).collect()
    }

    /// tdd-guard would then demand a test that this guard refuses.
    fn forbids_tests(&self, project: &Project) -> Option<Problem> {
        let allow = self.allow.as_ref()?;
        let tdd_guard = format!("tdd-guard{}", std::env::consts::EXE_SUFFIX);
        std::env::current_exe().ok().filter(|binary| binary.with_file_name(tdd_guard).exists())?;
        let folder = ["tests", "test", "spec", "__tests__"].into_iter().find(|name| {
            let folder = project.root().join(name);
            folder.is_dir()
                && allow.file_in(project, &folder, &folder).is_none()
                && allow.find_for_all_in(project, &folder).is_none()
        })?;
        Some(Problem::warning(
            format!("`allow` leaves out {folder}/, where tdd-guard will ask for tests."),
            format!("Add \"{folder}/**\" to `allow`."),
        ))
    }
}
