//! Holds the files that a call writes against the tests that will be there after it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use changes::{After, Changes, FileChange, Kind};
use git::Git;
use hook::{Call, Context, Finding, Guard, Verdict, list_of};
use project::paths;

use crate::reach::{self, Target};
use crate::source::Source;
use crate::tree::{Listed, NOT_KNOWN, Tree};
use crate::{BULK, NO_TEST, TddGuard, suggestion};

/// From this many named files on, a call is a codemod. A pattern makes one of any two.
const MANY_FILES: usize = 5;
/// A codemod only gets advice, for which this many of its files are enough.
const MOST_JUDGED: usize = 200;

pub fn before(context: &Context, call: &Call) -> Result<Verdict> {
    let (project, changes) = (&context.project, changes::of(context.event, &context.project)?);
    let targets = reach::targets(&changes, project);
    let Some(root) = targets.iter().find_map(|target| project.root_of(&target.path)) else {
        return Ok(Verdict::Pass);
    };
    let config = TddGuard::config(project)?;
    let as_source = |target: &Target| {
        let source = config.source(project, &target.path, || target.text_after(call));
        source.map_err(|reason| context.exempt(reason)).ok()
    };
    let in_checkout = targets.iter().filter(|target| project.root_of(&target.path) == Some(root));
    let sources = in_checkout.filter_map(as_source).take(MOST_JUDGED).collect();

    let tree = Tree { root, templates: &config.tests, pending: pending(&changes, root) };
    let (mut untested, files) = without_test(context, &tree, sources);
    let changes_only_comments = |source: &mut Source| {
        let change = changes.files.iter().find(|change| change.path == root.join(&source.path));
        change.is_some_and(|change| reach::only_comments(change, source.language))
    };
    untested.extract_if(.., changes_only_comments).for_each(|_| context.exempt("only comments change"));
    let untested = if config.only_new { not_in_git(root, untested) } else { untested };
    Ok(verdict(&untested, is_bulk(&targets), |source| suggestion::test_for(source, &config.tests, &files)))
}

fn is_bulk(targets: &[Target]) -> bool {
    let is_one_of_many = |target: &Target| target.change.is_none_or(|it| it.in_bulk && targets.len() > 1);
    targets.len() >= MANY_FILES || targets.iter().any(is_one_of_many)
}

/// What the call leaves in the files that it names, any of which may be a test.
fn pending(changes: &Changes, root: &Path) -> BTreeMap<PathBuf, String> {
    let may_be_test =
        |change: &&FileChange| changes.files.len() > 1 && change.kind != Kind::Touch && !change.in_bulk;
    let text = |change: &FileChange| match change.after() {
        After::Text(text) => text,
        After::Gone => String::new(),
        After::Unknown => NOT_KNOWN.into(),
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
fn without_test(context: &Context, tree: &Tree, mut sources: Vec<Source>) -> (Vec<Source>, Vec<Listed>) {
    if !tree.root.is_dir() {
        context.exempt("not on this disk");
        sources.clear();
    }
    // What a search found is remembered. It is only a hint, so failing to keep it harms nothing.
    let memo = |source: &Source| {
        let digest = project::digest(source.path.as_os_str().as_encoded_bytes());
        context.project_store(&format!("found/{digest:016x}"))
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
