//! Finds a source file's test: first where it usually is, then anywhere in the tree.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use project::paths;

use crate::keywords::Keywords;
use crate::languages::{Language, stem};
use crate::source::Source;
use crate::tree::{Listed, Tree, shared_out};

/// How many users of an internal file are looked at for a test.
const MOST_USERS: usize = 8;

/// Where a use of a source counts.
#[derive(Clone, Copy)]
enum Among {
    Tests,
    OtherCode,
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
    /// Whether the file that a search once found for `source` still names or uses it.
    pub fn confirms(&self, source: &Source, found: &Path) -> bool {
        let text = self.code_in(found, source.language);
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
        let beside = folder.join("__tests__");
        let listed = self.entries(folder).chain(self.entries(&beside));
        let alike = listed
            .map(|(path, _)| path)
            .filter(|path| source.language.tests_whole_package || paths::file_name(path).contains(name));
        let templated = self.templates.iter().map(|template| fill(template, &source.path));
        let mut nearby = templated.chain(self.pending.keys().cloned()).chain(alike);
        nearby.any(|test| {
            self.fit(source, &test).is_some_and(|fit| fit > 0)
                && self.code_in(&test, source.language).is_some()
        })
    }

    /// For each source, the file that shows it is tested, if one is among `files`.
    pub fn search(&self, sources: &[Source], files: &[Listed]) -> Vec<Option<PathBuf>> {
        let mut found = self.own_tests(sources, files);
        let is_open = |at: &usize| found[*at].is_none() && sources[*at].is_internal;
        let open: Vec<_> = (0..sources.len()).filter(is_open).collect();
        let internal: Vec<_> = open.iter().map(|at| &sources[*at]).collect();
        let users = self.referrers(&internal, files, MOST_USERS, Among::OtherCode);
        let tested = self.tested_among(users.iter().flatten().collect(), files);
        for (at, users) in open.into_iter().zip(&users) {
            found[at] = users.iter().find(|user| tested.contains(*user)).cloned();
        }
        found
    }

    /// The `users` that have a test of their own.
    fn tested_among(&self, users: BTreeSet<&PathBuf>, files: &[Listed]) -> BTreeSet<PathBuf> {
        let (mut tested, mut others) = (BTreeSet::new(), Vec::new());
        for (user, language) in users.into_iter().filter_map(|user| Some((user, Language::of(user)?))) {
            match self.code_in(user, language) {
                Some(text) if language.has_inline_test(&text) => drop(tested.insert(user.clone())),
                Some(text) => others.push(Source::new(user, language, &text)),
                None => {}
            }
        }
        let tests = self.own_tests(&others, files);
        tested.extend(others.into_iter().zip(tests).filter_map(|(user, test)| test.map(|_| user.path)));
        tested
    }

    fn own_tests(&self, sources: &[Source], files: &[Listed]) -> Vec<Option<PathBuf>> {
        let Some(keywords) = Keywords::of(sources) else { return Vec::new() };
        let mut alike = vec![Vec::new(); sources.len()];
        for file in files {
            let named = keywords.sources_in(file.path.as_os_str().as_encoded_bytes());
            named.into_iter().for_each(|at| alike[at].push(&file.path));
        }
        let mut found: Vec<_> =
            sources.iter().zip(alike).map(|(source, alike)| self.named_test(source, &alike)).collect();
        let open: Vec<_> =
            sources.iter().zip(&found).filter(|(_, test)| test.is_none()).map(|(source, _)| source).collect();
        let importers = self.referrers(&open, files, 1, Among::Tests);
        for (test, importers) in found.iter_mut().filter(|test| test.is_none()).zip(importers) {
            *test = importers.into_iter().next();
        }
        found
    }

    /// For each source, about `most` of the files that use it.
    fn referrers(
        &self,
        sources: &[&Source],
        files: &[Listed],
        most: usize,
        among: Among,
    ) -> Vec<Vec<PathBuf>> {
        let Some(keywords) = Keywords::of(sources.iter().copied()) else { return Vec::new() };
        let read = |files: &[Listed]| {
            let mut found = vec![Vec::new(); sources.len()];
            for file in files {
                let Some(language) = file.language else { continue };
                let Some(marker) = among.start_in(file, language) else { continue };
                let is_wanted = |at: usize| {
                    found[at].len() < most
                        && std::ptr::eq(sources[at].language, language)
                        && sources[at].path != file.path
                };
                let text =
                    (0..sources.len()).any(is_wanted).then(|| self.code_in(&file.path, language)).flatten();
                let Some((_, text)) = text.as_ref().and_then(|text| text.split_once(marker)) else {
                    continue;
                };
                let uses = |at: &usize| is_wanted(*at) && sources[*at].is_used_by(&file.path, text);
                let used: Vec<_> = keywords.sources_in(text.as_bytes()).into_iter().filter(uses).collect();
                used.into_iter().for_each(|at| found[at].push(file.path.clone()));
            }
            found
        };
        let mut found = vec![Vec::new(); sources.len()];
        for share in shared_out(files, read) {
            found.iter_mut().zip(share).for_each(|(all, more)| all.extend(more));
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
                && self.code_in(test, source.language).is_some()
        };
        alike.iter().find(is_its_test).map(|test| test.to_path_buf())
    }
}

fn is_test_in(language: &Language, file: &Path) -> bool {
    let is_named = || language.subject(stem(file)).is_some();
    language.is_for(paths::extension(file))
        && if language.tests_whole_package { is_named() } else { language.is_test(file) }
}

impl Among {
    /// The text after which `file` counts: empty if all of it does, and `None` if none can.
    fn start_in(self, file: &Listed, language: &Language) -> Option<&'static str> {
        match self {
            Self::OtherCode => (!file.is_test).then_some(""),
            Self::Tests if file.is_test && is_test_in(language, &file.path) => Some(""),
            Self::Tests => language.test_module,
        }
    }
}
