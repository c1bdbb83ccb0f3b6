//! Which files an edit can give other errors.
//!
//! Checking every importer after every edit is what makes an incremental compiler slow. So each file is
//! reduced to an [`Outline`], and a change is followed name by name from declaration to declaration.
//! Every doubt is settled by checking more: this decides what to ask the checker, never what is wrong.

mod link;
mod outline;
mod python;
mod python_interface;
mod surface;
mod typescript;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use self::link::{Link, Name, Packages, Reach};
use self::outline::{ALL, AMBIENT, EXISTENCE, EXPORTS, Outline, STATEMENT, Symbol, Take};
use crate::kind::{self, Language};

#[derive(Default)]
pub struct Graph {
    outlines: BTreeMap<PathBuf, Outline>,
    packages: Packages,
}

/// A file's text on both sides of an edit. `None` is a file that is not there.
pub struct Edit<'e> {
    pub path: &'e Path,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    Edited,
    /// It uses a changed export itself.
    Near,
    Far,
}

pub type Affected = BTreeMap<PathBuf, Distance>;

impl Graph {
    pub fn add(&mut self, path: &Path, text: &str) {
        let outline = self.outline(path, text);
        self.outlines.insert(path.into(), outline);
    }

    /// Takes in the edits, and returns the edited files with all that they affect.
    pub fn apply<'e>(
        &mut self,
        edits: impl IntoIterator<Item = io::Result<Edit<'e>>>,
    ) -> io::Result<Affected> {
        let (mut affected, mut spread, mut changed) = (Affected::new(), Spread::default(), HashMap::new());
        for edit in edits {
            let Edit { path, before, after } = edit?;
            let old = self.outlines.remove(path).unwrap_or_default();
            let new = after.as_ref().map(|text| self.outline(path, text)).unwrap_or_default();
            let mut symbols = old.differences(&new);
            if Language::of(path) == Some(Language::Python)
                && !python_interface::is_same(before.as_deref(), after.as_deref())
            {
                symbols.insert(Symbol(EXPORTS, ALL));
            }
            if before.is_none() || after.is_none() {
                symbols.insert(Symbol(EXPORTS, EXISTENCE));
            }
            new.close_over(&mut symbols);
            spread.publish(path, &symbols);
            changed.insert(path.to_owned(), symbols);
            affected.insert(path.to_owned(), Distance::Edited);
            if after.is_some() {
                self.outlines.insert(path.into(), new);
            }
        }
        if spread.grew {
            // Compiled declarations stand in for sources under another name, so they identify nothing.
            let sources = self.outlines.keys().filter(|path| !kind::is_declaration(path));
            spread.known = sources.flat_map(|path| link::names_of(path)).collect();
            for (path, _) in self.outlines.iter().filter(|(_, outline)| !spread.reach(outline).is_empty()) {
                affected.entry(path.clone()).or_insert(Distance::Near);
            }
        }
        while std::mem::take(&mut spread.grew) && !spread.is_global {
            for (path, outline) in &self.outlines {
                let reached = spread.reach(outline);
                if reached.is_empty() {
                    continue;
                }
                let symbols = changed.entry(path.clone()).or_default();
                let count = symbols.len();
                symbols.extend(reached);
                if symbols.len() > count {
                    outline.close_over(symbols);
                    spread.publish(path, symbols);
                    affected.entry(path.clone()).or_insert(Distance::Far);
                }
            }
        }
        if spread.is_global {
            for path in self.outlines.keys() {
                affected.entry(path.clone()).or_insert(Distance::Far);
            }
        }
        Ok(affected)
    }

    fn outline(&mut self, path: &Path, text: &str) -> Outline {
        match Language::of(path) {
            Some(Language::Python) => python::outline(path, text),
            _ => typescript::outline(path, text, &mut self.packages),
        }
    }
}

/// The exports that have changed so far.
#[derive(Default)]
struct Spread {
    /// By each name that the exporting file goes by.
    by_file: HashMap<Name, HashSet<Name>>,
    of_entry_points: HashSet<Name>,
    /// Less `EXISTENCE`, or each new file would have all importers of a package checked.
    anywhere: HashSet<Name>,
    /// Less `ALL` and `default` too.
    named: HashSet<Name>,
    /// The names that the project's files go by.
    known: HashSet<Name>,
    is_global: bool,
    grew: bool,
}

impl Spread {
    fn publish(&mut self, path: &Path, symbols: &HashSet<Symbol>) {
        self.is_global |= symbols.contains(&AMBIENT);
        let (files, is_entry_point) = (link::names_of(path), link::is_entry_point(path));
        for &Symbol(_, export) in symbols.iter().filter(|symbol| symbol.0 == EXPORTS) {
            for file in files {
                self.grew |= self.by_file.entry(file).or_default().insert(export);
            }
            self.grew |= is_entry_point && self.of_entry_points.insert(export);
            if export != EXISTENCE {
                self.anywhere.insert(export);
                self.named.extend((export != ALL && export != Name::of("default")).then_some(export));
            }
        }
    }

    /// The changed exports of the files that a link may lead to.
    fn behind(&self, link: Link) -> impl Iterator<Item = &HashSet<Name>> {
        let is_lost = match link.reach {
            Reach::Namesake => false,
            Reach::Path | Reach::AliasedPath => !self.known.contains(&link.file),
            Reach::Package => true,
        };
        // An alias can rename a file, so there a changed export's own name is evidence enough.
        let is_alias = link.reach == Reach::AliasedPath;
        let guesses = [
            (is_lost, &self.anywhere),
            (is_lost || is_alias, &self.of_entry_points),
            (is_alias, &self.named),
        ];
        guesses
            .into_iter()
            .filter_map(|(applies, names)| applies.then_some(names))
            .chain(self.by_file.get(&link.file))
    }

    /// The symbols of a file that stand for changed exports of others.
    fn reach(&self, outline: &Outline) -> Vec<Symbol> {
        let mut reached = Vec::new();
        for import in &outline.imports {
            let mut behind = self.behind(import.link);
            match import.take {
                Take::One(name, local) => {
                    let is_hit = behind
                        .any(|changed| [name, ALL, EXISTENCE].iter().any(|name| changed.contains(name)));
                    reached.extend(is_hit.then_some(local));
                }
                Take::Whole(local) => {
                    reached.extend(behind.any(|changed| !changed.is_empty()).then_some(local))
                }
                Take::Reexport => {
                    let passed_on = |&name| if name == EXISTENCE { STATEMENT } else { Symbol(EXPORTS, name) };
                    reached.extend(behind.flatten().map(passed_on));
                }
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests;
