//! The `[tdd-guard]` table: which files need a test, and what doctor says about them.

use std::path::Path;

use hook::{Problem, list_of};
use project::{Class, Globs, Project, paths};
use serde::Deserialize;

use crate::exemptions;
use crate::languages::Language;
use crate::source::Source;
use crate::tree::{Listed, Tree, text_on_disk};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    sources: Option<Globs>,
    skip: Globs,
    pub tests: Vec<String>,
    pub only_new: bool,
}

impl Config {
    /// The file as something to find a test for, or the reason that it needs none.
    pub fn source(
        &self,
        project: &Project,
        path: &Path,
        text: impl FnOnce() -> String,
    ) -> Result<Source, &'static str> {
        let language = Language::of(path).ok_or("not source")?;
        let relative = project.relative(path).ok_or("outside the project")?;
        let is_own_test = |template: &String| {
            let glob = template.replace("{dir}", "**").replace("{stem}", "*").replace("{ext}", "*");
            Globs::of(&[&glob]).matches(project, path)
        };
        match project.class(path) {
            Class::Ordinary => {}
            other => return Err(other.name()),
        }
        if self.skip.matches(project, path)
            || self.sources.as_ref().is_some_and(|sources| !sources.matches(project, path))
        {
            return Err("skipped by config");
        }
        if let Some(reason) =
            exemptions::by_path(language, relative).or(self.tests.iter().any(is_own_test).then_some("a test"))
        {
            return Err(reason);
        }
        let text = text();
        match exemptions::by_content(language, &text) {
            Some(reason) => Err(reason),
            None if language.has_inline_test(&text) => Err("has a test"),
            None => Ok(Source::new(relative, language, &text)),
        }
    }

    pub fn problems(&self, project: &Project) -> Vec<Problem> {
        let lists = self.sources.iter().map(|sources| ("sources", sources)).chain([("skip", &self.skip)]);
        let idle = lists.flat_map(|(key, globs)| Problem::unmatched(project, key, globs));
        idle.chain((!self.only_new).then(|| self.refusals_to_come(project)).flatten()).collect()
    }

    fn refusals_to_come(&self, project: &Project) -> Option<Problem> {
        let tree = Tree { root: project.root(), templates: &self.tests, pending: Default::default() };
        let files = tree.files();
        let source = |file: &Listed| {
            let path = project.root().join(&file.path);
            self.source(project, &path, || text_on_disk(&path)).ok()
        };
        let sources: Vec<_> = files.iter().filter_map(source).collect();
        let untested = sources.iter().zip(tree.search(&sources, &files)).filter(|(_, test)| test.is_none());
        let mut untested: Vec<_> = untested.map(|(source, _)| paths::slashed(&source.path)).collect();
        untested.sort();
        let (refused, all, names) = (untested.len(), sources.len(), list_of(&untested));
        let fact = format!(
            "changes to {refused} of {all} source files would be refused, as they have no test: {names}"
        );
        let remedy =
            "To hold only new files to the rule, set `only-new = true` under [tdd-guard] in guardrails.toml.";
        (refused > 0).then(|| Problem::warning(fact, remedy))
    }
}
