//! Finds a source file's test: first where it usually is, then anywhere in the tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, thread};

use aho_corasick::AhoCorasick;
use project::{Class, files, paths};

use crate::languages::{Language, stem};
use crate::source::Source;

/// A home directory opened as a project is not searched to its end.
const MOST_ENTRIES: usize = 500_000;
/// How many users of an internal file are looked at for a test.
const MOST_USERS: usize = 8;
const INLINE_TESTS: &str = "#[cfg(test)]\nmod ";

/// The part of a file's text that counts, if any does.
type Part = for<'t> fn(&Language, &Path, &'t str) -> Option<&'t str>;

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

    /// Whether the file that a search once found for `source` still names or uses it.
    pub fn confirms(&self, source: &Source, found: &Path) -> bool {
        let text = self.test_text(found, source.language);
        text.is_some_and(|text| self.fit(source, found).is_some() || source.is_used_by(found, &text))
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

    /// For each source, the file that shows it is tested, if one is among `files`.
    pub fn search(&self, sources: &[Source], files: &[PathBuf]) -> Vec<Option<PathBuf>> {
        let mut found = self.own_tests(sources, files);
        let is_open = |at: &usize| found[*at].is_none() && sources[*at].is_internal;
        let open: Vec<_> = (0..sources.len()).filter(is_open).collect();
        let internal: Vec<_> = open.iter().map(|at| &sources[*at]).collect();
        let users = self.referrers(&internal, files, MOST_USERS, |language, file, text| {
            (!language.is_test(file)).then_some(text)
        });

        let (mut tested, mut others) = (BTreeSet::new(), Vec::new());
        for user in users.iter().flatten().collect::<BTreeSet<_>>() {
            let Some((language, text)) =
                Language::of(user).and_then(|it| Some((it, self.test_text(user, it)?)))
            else {
                continue;
            };
            if language.has_inline_test(&text) {
                tested.insert(user);
            } else {
                others.push(Source::new(user, language, &text));
            }
        }
        tested.extend(
            others
                .iter()
                .zip(self.own_tests(&others, files))
                .filter(|(_, test)| test.is_some())
                .map(|(it, _)| &it.path),
        );
        for (at, users) in open.into_iter().zip(&users) {
            found[at] = users.iter().find(|user| tested.contains(user)).cloned();
        }
        found
    }

    fn own_tests(&self, sources: &[Source], files: &[PathBuf]) -> Vec<Option<PathBuf>> {
        let Some(keywords) = Keywords::of(sources) else { return Vec::new() };
        let mut alike = vec![Vec::new(); sources.len()];
        for file in files {
            keywords.sources_in(&file.to_string_lossy()).into_iter().for_each(|at| alike[at].push(file));
        }
        let mut found: Vec<_> =
            sources.iter().zip(alike).map(|(source, alike)| self.named_test(source, &alike)).collect();
        let open: Vec<_> =
            sources.iter().zip(&found).filter(|(_, test)| test.is_none()).map(|(source, _)| source).collect();
        let importers = self.referrers(&open, files, 1, test_part);
        for (test, importers) in found.iter_mut().filter(|test| test.is_none()).zip(importers) {
            *test = importers.into_iter().next();
        }
        found
    }

    /// For each source, about `most` of the files whose `part` uses it. Reading them is the slow step, so it is shared out.
    fn referrers(
        &self,
        sources: &[&Source],
        files: &[PathBuf],
        most: usize,
        part: Part,
    ) -> Vec<Vec<PathBuf>> {
        let Some(keywords) = Keywords::of(sources.iter().copied()) else { return Vec::new() };
        let read = |files: &[PathBuf]| {
            let mut found = vec![Vec::new(); sources.len()];
            for (file, language) in files.iter().filter_map(|file| Some((file, Language::of(file)?))) {
                let is_wanted = |at: usize| {
                    found[at].len() < most
                        && std::ptr::eq(sources[at].language, language)
                        && sources[at].path != *file
                };
                let is_worth_reading =
                    (0..sources.len()).any(is_wanted) && part(language, file, INLINE_TESTS).is_some();
                let Some(text) = is_worth_reading.then(|| self.test_text(file, language)).flatten() else {
                    continue;
                };
                let text = part(language, file, &text).unwrap_or_default();
                let uses = |at: &usize| is_wanted(*at) && sources[*at].is_used_by(file, text);
                let used: Vec<_> = keywords.sources_in(text).into_iter().filter(uses).collect();
                used.into_iter().for_each(|at| found[at].push(file.clone()));
            }
            found
        };
        let share =
            files.len().div_ceil(thread::available_parallelism().map_or(1, usize::from).min(8)).max(256);
        thread::scope(|scope| {
            let readers: Vec<_> = files.chunks(share).map(|files| scope.spawn(|| read(files))).collect();
            let mut found = vec![Vec::new(); sources.len()];
            for share in readers.into_iter().flat_map(|reader| reader.join()) {
                found.iter_mut().zip(share).for_each(|(all, more)| all.extend(more));
            }
            found
        })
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
}

fn is_test_in(language: &Language, file: &Path) -> bool {
    let is_named = || language.subject(stem(file)).is_some();
    language.is_for(paths::extension(file))
        && if language.tests_whole_package { is_named() } else { language.is_test(file) }
}

/// The part of a file that is tests. In a Rust source file, that is its test module.
fn test_part<'t>(language: &Language, file: &Path, text: &'t str) -> Option<&'t str> {
    match is_test_in(language, file) {
        true => Some(text),
        false if language.is_for("rs") => text.split_once(INLINE_TESTS).map(|split| split.1),
        false => None,
    }
}

/// Finds in one pass which of many sources a text may be about.
struct Keywords {
    finder: AhoCorasick,
    owners: Vec<usize>,
}

impl Keywords {
    /// `None` if there are no sources.
    fn of<'s>(sources: impl IntoIterator<Item = &'s Source>) -> Option<Self> {
        let owned =
            |(at, source): (usize, &Source)| source.keywords().into_iter().map(move |word| (word, at));
        let (words, owners): (Vec<_>, Vec<_>) = sources.into_iter().enumerate().flat_map(owned).unzip();
        Some(Self { finder: AhoCorasick::new(&words).ok().filter(|_| !words.is_empty())?, owners })
    }

    fn sources_in(&self, text: &str) -> BTreeSet<usize> {
        self.finder.find_overlapping_iter(text).map(|found| self.owners[found.pattern()]).collect()
    }
}
