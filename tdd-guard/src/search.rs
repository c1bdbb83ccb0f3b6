//! Finds a source file's test: first where it usually is, then anywhere in the tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, thread};

use aho_corasick::AhoCorasick;
use project::{Class, files, paths};

use crate::languages::{Language, is_test_folder, lists, stem};
use crate::source::Source;

/// A home directory opened as a project is not searched to its end.
const MOST_ENTRIES: usize = 500_000;

pub struct Tree<'t> {
    pub root: &'t Path,
    /// The user's `tests` templates.
    pub templates: &'t [String],
    /// Files that the same call writes, with their text where it is known.
    pub pending: BTreeMap<PathBuf, Option<String>>,
}

/// A template with a source's own `{dir}`, `{stem}` and `{ext}` in it.
pub fn fill(template: &str, source: &Path) -> PathBuf {
    let dir = paths::slashed(source.parent().unwrap_or(Path::new("")));
    let filled = template
        .replace("{dir}", &dir)
        .replace("{stem}", stem(source))
        .replace("{ext}", paths::extension(source));
    filled.split('/').collect()
}

impl Tree<'_> {
    /// The text of a test, unless it is missing, blank or all comment.
    fn test_text(&self, test: &Path, language: &Language) -> Option<String> {
        let text = match self.pending.get(test) {
            Some(text) => text.clone().unwrap_or_else(|| "(not known yet)".into()),
            None => files::read_text(&self.root.join(test)).ok()??,
        };
        let has_code = language.code(&text).next().is_some();
        has_code.then_some(text)
    }

    /// Whether `test` is still the test of `source` that a search once found it to be.
    pub fn confirms(&self, source: &Source, test: &Path) -> bool {
        self.test_text(test, source.language)
            .is_some_and(|text| self.fit(source, test).is_some() || uses(source, test, &text))
    }

    fn fit(&self, source: &Source, test: &Path) -> Option<usize> {
        let matches = |template: &String| {
            let glob = paths::slashed(&fill(template, &source.path));
            fast_glob::glob_match(
                &glob,
                if template.contains('/') { paths::slashed(test) } else { paths::file_name(test).into() },
            )
        };
        match self.templates.iter().any(matches) {
            true => Some(usize::MAX),
            false => source.fit(test).filter(|_| is_test_in(source.language, test)),
        }
    }

    /// Looks beside the file and where a template points, which settles most calls with one listing.
    pub fn has_test_nearby(&self, source: &Source) -> bool {
        let (folder, name) = (source.folder(), stem(&source.path));
        let listed = [folder.into(), folder.join("__tests__")]
            .into_iter()
            .flat_map(|folder: PathBuf| self.entries(&folder));
        let alike = listed
            .map(|(path, _)| path)
            .filter(|path| source.language.tests_whole_package || paths::file_name(path).contains(name));
        let templated = self.templates.iter().map(|template| fill(template, &source.path));
        let mut nearby = templated.chain(self.pending.keys().cloned()).chain(alike);
        nearby.any(|test| {
            self.fit(source, &test).is_some_and(|fit| fit > 0)
                && self.test_text(&test, source.language).is_some()
        })
    }

    fn entries(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, bool)> + use<> {
        let (entries, folder) =
            (fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten(), folder.to_path_buf());
        entries.map(move |entry| {
            (folder.join(entry.file_name()), entry.file_type().is_ok_and(|kind| kind.is_dir()))
        })
    }

    /// Every file that is somebody's work, less those in hidden folders.
    pub fn files(&self) -> Vec<PathBuf> {
        let (mut files, mut folders) = (Vec::from_iter(self.pending.keys().cloned()), vec![PathBuf::new()]);
        while let Some(folder) = folders.pop().filter(|_| files.len() < MOST_ENTRIES) {
            for (path, is_folder) in self.entries(&folder) {
                if !is_folder {
                    files.push(path);
                } else if !paths::file_name(&path).starts_with('.')
                    && Class::below_root(&path) == Class::Ordinary
                {
                    folders.push(path);
                }
            }
        }
        files
    }

    /// The test of each source, if it has one among `files`.
    pub fn search(&self, sources: &[Source], files: &[PathBuf]) -> Vec<Option<PathBuf>> {
        let keywords = sources
            .iter()
            .enumerate()
            .flat_map(|(at, source)| source.keywords().into_iter().map(move |word| (word, at)));
        let (keywords, owners): (Vec<_>, Vec<_>) = keywords.unzip();
        let Ok(finder) = AhoCorasick::new(&keywords) else { return vec![None; sources.len()] };
        let mentioned_in = |text: &str| {
            finder.find_overlapping_iter(text).map(|found| owners[found.pattern()]).collect::<BTreeSet<_>>()
        };

        let mut alike = vec![Vec::new(); sources.len()];
        for file in files {
            mentioned_in(&file.to_string_lossy()).into_iter().for_each(|at| alike[at].push(file));
        }
        let mut found: Vec<_> =
            sources.iter().zip(alike).map(|(source, alike)| self.named_test(source, &alike)).collect();

        let languages: BTreeMap<_, _> = sources
            .iter()
            .zip(&found)
            .filter(|(_, test)| test.is_none())
            .map(|(it, _)| (it.language.extensions, it.language))
            .collect();
        let may_hold_tests = |file: &'_ PathBuf| {
            languages.values().copied().find(|language| {
                is_test_in(language, file) || (language.extensions == "rs" && paths::extension(file) == "rs")
            })
        };
        let read = |files: &[PathBuf]| {
            let mut found = found.clone();
            for (test, language) in files.iter().filter_map(|file| Some((file, may_hold_tests(file)?))) {
                let Some(text) = self.test_text(test, language) else { continue };
                for at in mentioned_in(&text) {
                    if found[at].is_none()
                        && std::ptr::eq(sources[at].language, language)
                        && uses(&sources[at], test, &text)
                    {
                        found[at] = Some(test.clone());
                    }
                }
                if found.iter().all(Option::is_some) {
                    break;
                }
            }
            found
        };
        let share =
            files.len().div_ceil(thread::available_parallelism().map_or(1, usize::from).min(8)).max(256);
        let shares: Vec<_> = thread::scope(|scope| {
            let readers: Vec<_> = files.chunks(share).map(|files| scope.spawn(|| read(files))).collect();
            readers.into_iter().flat_map(|reader| reader.join()).collect()
        });
        for (at, test) in shares.into_iter().flat_map(|share| share.into_iter().enumerate()) {
            found[at] = found[at].take().or(test);
        }
        found
    }

    /// A test named after `source`, unless another file of that name has the better claim to it.
    fn named_test(&self, source: &Source, alike: &[&PathBuf]) -> Option<PathBuf> {
        let is_namesake =
            |file: &&&PathBuf| file.file_name() == source.path.file_name() && !source.language.is_test(file);
        let namesakes: Vec<_> =
            alike.iter().filter(is_namesake).map(|file| Source::new(file, source.language, "")).collect();
        let is_its_test = |test: &&&PathBuf| {
            self.fit(source, test)
                .is_some_and(|fit| namesakes.iter().all(|other| self.fit(other, test) <= Some(fit)))
                && self.test_text(test, source.language).is_some()
        };
        alike.iter().find(is_its_test).map(|test| test.to_path_buf())
    }

    /// Where to write the test of `source`: as the nearest other test is placed and named, if there is one.
    pub fn suggestion(&self, source: &Source, files: &[PathBuf]) -> PathBuf {
        if let Some(template) = self.templates.iter().find(|template| !template.contains('*')) {
            return fill(template, &source.path);
        }
        let (language, name) = (source.language, stem(&source.path));
        let shared =
            |test: &Path| test.iter().zip(&source.path).take_while(|(theirs, ours)| theirs == ours).count();
        let tests = files.iter().filter(|file| {
            lists(language.extensions, paths::extension(file)) && language.subject(stem(file)).is_some()
        });
        let habit = tests
            .max_by_key(|test| (shared(test), std::cmp::Reverse(test.iter().count())))
            .filter(|_| !language.tests_whole_package);
        let usual = fill(language.usual_test, &source.path);
        let usual =
            if lists("vue svelte", paths::extension(&usual)) { usual.with_extension("ts") } else { usual };
        let (Some(habit), false) = (habit, paths::slashed(&usual).contains("src/main/")) else {
            return paths::slashed(&usual).replacen("src/main/", "src/test/", 1).into();
        };
        let test_stem = language
            .test_stems(name)
            .zip(language.test_stems(language.subject(stem(habit)).unwrap_or_default()));
        let test_stem = test_stem
            .filter(|(_, theirs)| theirs == stem(habit))
            .map(|(ours, _)| ours)
            .next()
            .unwrap_or_default();
        let folder = match paths::names(habit).position(is_test_folder) {
            Some(at) if paths::names(habit).nth(at) == Some("__tests__") => source.folder().join("__tests__"),
            Some(at) => habit.iter().take(at + 1).collect(),
            None => source.folder().into(),
        };
        folder.join(format!("{test_stem}.{}", paths::extension(&usual)))
    }
}

fn is_test_in(language: &Language, file: &Path) -> bool {
    let is_named = || language.subject(stem(file)).is_some();
    lists(language.extensions, paths::extension(file))
        && if language.tests_whole_package { is_named() } else { language.is_test(file) }
}

/// In a Rust file that is not all tests, only the test module counts.
fn uses(source: &Source, test: &Path, text: &str) -> bool {
    let tests = if source.language.is_test(test) {
        Some(text)
    } else {
        text.split_once("#[cfg(test)]\nmod ").map(|split| split.1)
    };
    tests.is_some_and(|tests| source.is_used_by(test, tests))
}
