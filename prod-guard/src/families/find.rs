//! Deleting what `find` finds, by `-delete`, `-exec rm` or `| xargs rm`.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use fast_glob::glob_match;
use project::{lists, paths};
use shell::{Certainty, Word};

use crate::line::Step;
use crate::loss;

pub struct Search<'a> {
    step: Step<'a>,
    /// Such as `/shop/src/**/*.log`.
    found: &'a Word,
    /// The arguments of `find`, where all its tests must hold; none if it has an `-o`.
    tests: &'a [Word],
}

impl<'a> Search<'a> {
    /// The search that `target` comes from, if it is one.
    pub fn behind(step: Step<'a>, target: &'a Word) -> Option<Self> {
        let is_fed = step.command.wrappers.iter().any(|wrapper| lists("find xargs parallel", wrapper));
        let find = match step.command.program() {
            "find" => Some(step.command),
            _ => step
                .earlier
                .iter()
                .rev()
                .find(|it| it.program() == "find")
                .filter(|_| is_fed && target.known().is_none()),
        };
        if find.is_none() && !target.text().contains("/**/") {
            return None;
        }
        let arguments = find.map_or(&[][..], |find| find.arguments());
        let has_alternatives = arguments.iter().any(|word| lists("-o -or (", word.text()));
        Some(Self { step, found: target, tests: if has_alternatives { &[] } else { arguments } })
    }

    /// With `takes_folders`, a folder that matches goes with all that is in it.
    pub fn loss(&self, takes_folders: bool) -> Result<Option<String>> {
        let kind = self.tests().find(|(test, _, holds)| *test == "-type" && *holds).map(|(_, kind, _)| kind);
        let only_empty = self.tests().any(|(test, _, holds)| test == "-empty" && holds);
        let takes_folders = takes_folders && kind != Some("f");
        if only_empty || kind == Some("l") || (kind == Some("d") && !takes_folders) {
            return Ok(self.step.spared("only empty files, folders or links"));
        }
        if loss::is_disposable_target(self.step, self.found) {
            return Ok(self.step.spared("scratch or build output"));
        }
        let text = self.found.text();
        let split = text.find("/**/").or_else(|| text.rfind('/')).filter(|_| self.found.is_pattern());
        let Some((start, pattern)) = split.map(|at| text.split_at(at)) else {
            return loss::of_deleting(self.step, std::slice::from_ref(self.found), &|_| true);
        };
        let start = Word::new(&format!("{start}/"), Certainty::Glob);
        let folder = start.within().map(|folder| paths::resolve(&folder)).unwrap_or_default();
        // Where the starting points are themselves a pattern, only the names are compared.
        let is_plain = start.within().is_some_and(|within| within == Path::new(&*start.literal()));
        let (start, pattern) = match is_plain {
            true => (Word::exact(&start.literal()), pattern.to_owned()),
            false => {
                (Word::new(start.text().trim_end_matches('/'), Certainty::Glob), format!("/**{pattern}"))
            }
        };
        let reaches = |file: &Path| {
            let candidates = file.ancestors().take(if takes_folders { usize::MAX } else { 1 });
            candidates.filter_map(|path| Some((path, path.strip_prefix(&folder).ok()?))).any(
                |(path, below)| {
                    let below = format!("/{}", paths::slashed(below));
                    glob_match(&pattern, &below) && self.passes_tests(path, &below)
                },
            )
        };
        loss::of_deleting(self.step, &[start], &reaches)
    }

    /// Each word with the next, and whether it must hold or is negated.
    fn tests(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        let text = |at: Option<usize>| at.and_then(|at| self.tests.get(at)).map_or("", Word::text);
        (0..self.tests.len())
            .map(move |at| (text(Some(at)), text(Some(at + 1)), !lists("! -not", text(at.checked_sub(1)))))
    }

    /// The common tests. Any other is taken to match, which errs toward asking.
    fn passes_tests(&self, path: &Path, below: &str) -> bool {
        let name = paths::file_name(path);
        let is_older = |units: &str, seconds: u64| {
            let least =
                Duration::from_secs(units.strip_prefix('+')?.parse::<u64>().ok()?.saturating_mul(seconds));
            Some(path.metadata().ok()?.modified().ok()?.elapsed().ok()? > least)
        };
        self.tests().all(|(test, value, holds)| {
            let outcome = match test {
                "-name" => Some(glob_match(value, name)),
                "-iname" => Some(glob_match(value.to_lowercase(), name.to_lowercase())),
                // In `-path` a star crosses slashes, so they are hidden from the matcher.
                "-path" if value.starts_with('*') || (value.starts_with("./") && self.tests[0] == *".") => {
                    Some(glob_match(value.replace('/', "\n"), format!(".{below}").replace('/', "\n")))
                }
                "-mtime" => is_older(value, 24 * 60 * 60),
                "-mmin" => is_older(value, 60),
                _ => None,
            };
            outcome.is_none_or(|matches| matches == holds)
        })
    }
}
