//! Where to write a missing test: placed and named as the project's nearest other test is.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use project::{lists, paths};

use crate::languages::{is_test_folder, stem};
use crate::search::fill;
use crate::source::{Source, topics};
use crate::tree::Listed;

const MOST_MODELS: usize = 1000;

pub fn test_for(source: &Source, templates: &[String], files: &[Listed]) -> PathBuf {
    if let Some(template) = templates.iter().find(|template| !template.contains('*')) {
        return fill(template, &source.path);
    }
    let mut usual = fill(source.language.usual_test, &source.path);
    if lists("vue svelte", paths::extension(&usual)) {
        usual.set_extension("ts");
    }
    if let Some((module, package)) = paths::slashed(&usual).split_once("src/main/") {
        return format!("{module}src/test/{package}").into();
    }
    let by_habit =
        (!source.language.tests_whole_package).then(|| by_habit(source, files, paths::extension(&usual)));
    by_habit.flatten().unwrap_or(usual)
}

fn by_habit(source: &Source, files: &[Listed], extension: &str) -> Option<PathBuf> {
    let (language, ours) = (source.language, topics(source.folder()));
    let shared_start =
        |file: &Path| file.iter().zip(&source.path).take_while(|(theirs, ours)| theirs == ours).count();
    let likeness = |test: &&PathBuf| {
        let theirs = topics(test.parent().unwrap_or(Path::new("")));
        (theirs.iter().all(|topic| ours.contains(topic)), theirs.len())
    };
    let is_peer = |file: &&Listed| file.is_test && file.language.is_some_and(|it| std::ptr::eq(it, language));
    let peers = files.iter().filter(is_peer).map(|file| &file.path);
    let mut tests: Vec<_> = peers.filter(|test| language.subject(stem(test)).is_some()).collect();
    tests.sort_by_cached_key(|test| Reverse(shared_start(test)));
    let nearest = shared_start(tests.first()?);
    let model = tests
        .into_iter()
        .take(MOST_MODELS)
        .take_while(|test| shared_start(test) == nearest)
        .max_by_key(likeness)?;
    // `_tax.py` has `test_tax.py`, but `__init__.py` keeps its underscores.
    let own = stem(&source.path);
    let name = if own.ends_with('_') { own } else { own.trim_start_matches('_') };
    let mut names = language.test_stems(name).zip(language.test_stems(language.subject(stem(model))?));
    let (name, _) = names.find(|(_, theirs)| theirs == stem(model))?;
    let folder = match paths::names(model).position(is_test_folder) {
        _ if paths::names(model).any(|name| name == "__tests__") => source.folder().join("__tests__"),
        Some(_) if likeness(&model).0 => model.parent()?.into(),
        Some(at) => model.iter().take(at + 1).collect(),
        None => source.folder().into(),
    };
    Some(folder.join(format!("{name}.{extension}")))
}
