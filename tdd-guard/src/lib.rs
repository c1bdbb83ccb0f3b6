//! Refuses a change to a source file that has no test, and names the test to write.
//!
//! It asks only that a test exists. Whether the test is any good is for people and done-guard.

mod exemptions;
mod languages;
mod reach;
mod search;
mod source;
mod suggestion;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use changes::{After, Changes, FileChange, Kind};
use git::Git;
use hook::{
    Call, Canary, Context, Description, Finding, Footprint, Guard, Moment, OnFailure, Problem, Tool, Trigger,
    Verdict, list_of,
};
use project::{Class, Globs, Project, files, paths};
use serde::Deserialize;

use languages::Language;
use search::Tree;
use source::Source;

const NO_TEST: &str = "tdd-guard/no-test";
const BULK: &str = "tdd-guard/untested-in-bulk";
/// From this many named files on, a call is a codemod. A pattern makes one of any two.
const MANY_FILES: usize = 5;
/// A codemod only gets advice, for which this many of its files are enough.
const MOST_JUDGED: usize = 200;

pub struct TddGuard;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    sources: Option<Globs>,
    skip: Globs,
    tests: Vec<String>,
    only_new: bool,
}

impl Guard for TddGuard {
    const NAME: &str = "tdd-guard";
    type Config = Config;

    fn description() -> Description {
        let write = || [Moment::before(Tool::write("src/tax.ts", "export const rate = () => 1;\n"))];
        // A user-level config must not decide what the canaries show.
        let config = "[tdd-guard]\nsources = [\"src/**\"]\nskip = []\nonly-new = false\n";
        Description {
            findings: vec![
                Finding::new(NO_TEST, "The change is to a source file that has no test. It is refused."),
                Finding::new(BULK, "A change to many files takes in some that have no test. It goes ahead."),
            ],
            sample_config: "[tdd-guard]\n\
                # sources = [\"src/**\"]  # default: every source file\n\
                skip = []               # more files that need no test, such as \"src/legacy/**\"\n\
                tests = []              # more places for a test, such as \"qa/{stem}.check.{ext}\"\n\
                only-new = false        # true: files already in git may stay untested\n"
                .into(),
            canaries: vec![
                Canary::fires(NO_TEST, write()).file(project::config::FILE_NAME, config),
                Canary::silent(write()).file("src/tax.test.ts", "test('rate', () => {});\n"),
            ],
            needs_disk: true,
            ..Description::new(
                Self::NAME,
                "Refuses a change to a source file that has no test.",
                OnFailure::Ask,
                Trigger::BEFORE_CHANGES.into(),
            )
            .ignoring(Footprint::Runs)
        }
    }

    fn judge(context: &Context) -> Result<Verdict> {
        let Moment::Before(call) = &context.event.moment else { return Ok(Verdict::Pass) };
        let (project, changes) = (&context.project, changes::of(context.event, &context.project)?);
        let named = changes
            .writes()
            .filter(|change| !is_renamed(change, &changes, project))
            .map(|change| (change.path.clone(), Some(change)));
        let unnamed = changes.unresolved.iter().filter(|change| change.kind == Kind::Write).take(4);
        let sought = (!changes.unresolved.is_empty()).then(|| reach::listed_by(&changes)).flatten();
        let is_reached = |path: &PathBuf| {
            Language::of(path).is_some() && sought.as_ref().is_none_or(|text| on_disk(path).contains(text))
        };
        let possible = unnamed
            .flat_map(|change| change.candidates(project))
            .flatten()
            .filter(is_reached)
            .map(|path| (path, None));
        let targets: Vec<_> =
            named.chain(possible).filter(|(path, _)| Language::of(path).is_some()).collect();
        let Some(root) = targets.iter().find_map(|(path, _)| project.root_of(path)) else {
            return Ok(Verdict::Pass);
        };

        let config = Self::config(project)?;
        let in_pattern =
            targets.iter().any(|(_, change)| change.is_none_or(|change| change.in_bulk && targets.len() > 1));
        let is_bulk = in_pattern || targets.len() >= MANY_FILES;
        let tree = Tree { root, templates: &config.tests, pending: pending(&changes, root) };
        let sources = targets.iter().filter(|(path, _)| project.root_of(path) == Some(root)).filter_map(
            |(path, change)| {
                let source = config.source(project, path, || text_after(path, *change, call));
                source.map_err(|reason| context.exempt(reason)).ok()
            },
        );
        let (mut untested, files) = without_test(context, &tree, sources.take(MOST_JUDGED).collect());
        untested.retain(|source| {
            let change = changes.files.iter().find(|change| change.path == root.join(&source.path));
            let is_exempt = change.is_some_and(|change| reach::only_comments(change, source.language));
            if is_exempt {
                context.exempt("only comments change");
            }
            !is_exempt
        });
        let untested = if config.only_new { not_in_git(root, untested) } else { untested };
        Ok(verdict(&untested, is_bulk, |source| suggestion::test_for(source, &config.tests, &files)))
    }

    fn examine(project: &Project, config: &Config) -> Vec<Problem> {
        let unmatched =
            config.sources.iter().chain([&config.skip]).flat_map(|globs| project.unmatched(globs));
        let mut problems: Vec<_> = unmatched
            .map(|glob| Problem::warning(format!("`{glob}` matches no file"), "Correct it or remove it."))
            .collect();
        let tree = Tree { root: project.root(), templates: &config.tests, pending: Default::default() };
        let files = if config.only_new { Vec::new() } else { tree.files() };
        let source = |file: &PathBuf| {
            let path = project.root().join(file);
            config.source(project, &path, || on_disk(&path)).ok()
        };
        let sources: Vec<_> = files.iter().filter_map(source).collect();
        let untested = sources.iter().zip(tree.search(&sources, &files)).filter(|(_, test)| test.is_none());
        let mut untested: Vec<_> = untested.map(|(source, _)| paths::slashed(&source.path)).collect();
        untested.sort();
        problems.extend((!untested.is_empty()).then(|| {
            Problem::warning(
                format!("changes to {} of {} source files would be refused, as they have no test: {}", untested.len(), sources.len(), list_of(&untested)),
                "To hold only new files to the rule, set `only-new = true` under [tdd-guard] in guardrails.toml.",
            )
        }));
        problems
    }
}

impl Config {
    /// The file as something to find a test for, or the reason that it needs none.
    fn source(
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
}

/// A rename changes no logic, and refusing it would strand a reorganisation.
fn is_renamed(change: &FileChange, changes: &Changes, project: &Project) -> bool {
    let was_source = |source: &PathBuf| {
        Language::of(source).is_some() && project.relative(source).is_some() && source.is_file()
    };
    change.source.as_ref().is_some_and(|source| {
        was_source(source)
            && changes.files.iter().any(|other| other.path == *source && other.kind == Kind::Remove)
    })
}

fn on_disk(path: &Path) -> String {
    files::read_text(path).ok().flatten().unwrap_or_else(|| "(not known yet)".into())
}

/// The file's text after the call or, where that cannot be known, its text now and any test that the call spells out.
fn text_after(path: &Path, change: Option<&FileChange>, call: &Call) -> String {
    if let Some(After::Text(text)) = change.map(FileChange::after) {
        return text;
    }
    let spelled: Vec<&str> = match &call.tool {
        Tool::Shell { command: text, .. } | Tool::Patch { text } => vec![text],
        Tool::Edit { replacements, .. } => replacements.iter().map(|it| it.new.as_str()).collect(),
        _ => Vec::new(),
    };
    let marks = Language::of(path).into_iter().flat_map(|language| language.inline_tests);
    let added = marks.filter(|mark| spelled.iter().any(|text| text.contains(*mark)));
    added.fold(on_disk(path), |text, mark| text + "\n" + mark)
}

fn pending(changes: &Changes, root: &Path) -> std::collections::BTreeMap<PathBuf, Option<String>> {
    let may_be_test =
        |change: &&FileChange| changes.files.len() > 1 && change.kind != Kind::Touch && !change.in_bulk;
    let text = |change: &FileChange| match change.after() {
        After::Text(text) => Some(text),
        After::Gone => Some(String::new()),
        After::Unknown => None,
    };
    changes
        .files
        .iter()
        .filter(may_be_test)
        .take(MOST_JUDGED)
        .filter_map(|change| Some((change.path.strip_prefix(root).ok()?.into(), text(change))))
        .collect()
}

/// The sources that have no test, and the tree's files if it had to be searched.
fn without_test(context: &Context, tree: &Tree, mut sources: Vec<Source>) -> (Vec<Source>, Vec<PathBuf>) {
    if !tree.root.is_dir() {
        context.exempt("not on this disk");
        sources.clear();
    }
    // What a search found is remembered. It is only a hint, so failing to keep it harms nothing.
    let memo = |source: &Source| {
        context.project_store(&format!(
            "found/{:016x}",
            project::digest(source.path.as_os_str().as_encoded_bytes())
        ))
    };
    let remembered = |source: &Source| memo(source).and_then(|store| store.read::<PathBuf>()).ok().flatten();
    let count = sources.len();
    sources.retain(|source| {
        !remembered(source).is_some_and(|test| tree.confirms(source, &test)) && !tree.has_test_nearby(source)
    });
    let (mut files, mut untested) = (Vec::new(), Vec::new());
    if !sources.is_empty() {
        files = tree.files();
        let remembers = sources.len() < MANY_FILES && !context.event.replay;
        for (test, source) in tree.search(&sources, &files).into_iter().zip(sources) {
            match test {
                Some(test) if remembers => drop(memo(&source).and_then(|store| store.write(&test))),
                Some(_) => {}
                None => untested.push(source),
            }
        }
    }
    if untested.len() < count {
        context.exempt("has a test");
    }
    (untested, files)
}

/// Outside a repository, a file is new if it is not on the disk yet.
fn not_in_git(root: &Path, mut sources: Vec<Source>) -> Vec<Source> {
    let names: Vec<_> = sources.iter().map(|source| paths::slashed(&source.path)).collect();
    let arguments =
        ["--literal-pathspecs", "ls-files", "-z", "--"].into_iter().chain(names.iter().map(String::as_str));
    let tracked = (!sources.is_empty())
        .then(|| Git::unattended(root, Duration::from_secs(5)).run(&arguments.collect::<Vec<_>>()));
    sources.retain(|source| match &tracked {
        Some(Ok(tracked)) => !tracked.split('\0').any(|name| Path::new(name) == source.path),
        _ => !root.join(&source.path).exists(),
    });
    sources
}

fn verdict(untested: &[Source], is_bulk: bool, suggest: impl Fn(&Source) -> PathBuf) -> Verdict {
    let Some(first) = untested.first() else { return Verdict::Pass };
    let names = list_of(untested.iter().map(|source| paths::slashed(&source.path)));
    let fact = format!("{names} {} no test", if untested.len() == 1 { "has" } else { "have" });
    if is_bulk {
        let message = format!(
            "This change reaches many files, and {fact}. If it alters behaviour there, add tests for it."
        );
        return Verdict::Advise(Finding::new(BULK, message));
    }
    let tests = list_of(untested.iter().map(|source| paths::slashed(&suggest(source))));
    let way = match paths::extension(&first.path) {
        "rs" => {
            format!("Add a `#[cfg(test)]` module with a test in this same change, or write {tests} first")
        }
        _ => format!("Write {tests} first, with a test of the behaviour that you are about to change"),
    };
    Verdict::Deny(Finding::new(NO_TEST, format!("{fact}. {way}, then make the change again.")))
}
