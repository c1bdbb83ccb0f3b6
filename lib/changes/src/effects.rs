//! A script's effects → changes, with patterns matched against the disk.

use std::path::{Path, PathBuf};

use shell::{Certainty, Editor, Effect, Piece, Script, Word};

use crate::ledger::Ledger;
use crate::result::Recipe;
use crate::{After, Kind, Unresolved};

impl Ledger<'_> {
    pub fn follow(&mut self, script: &Script) {
        for (position, command) in
            script.commands.iter().enumerate().filter(|(_, command)| command.remote.is_none())
        {
            self.command = Some(position);
            command.effects.iter().for_each(|effect| self.apply(effect));
        }
        (self.command, self.in_bulk, self.is_rewrite) = (None, false, false);
        if !script.understood {
            self.cannot_tell(
                &Word::unknown("(a part of the command that could not be read)"),
                Kind::Write,
                None,
            );
        }
    }

    fn apply(&mut self, effect: &Effect) {
        self.is_rewrite = matches!(effect, Effect::Rewrite { .. });
        match effect {
            Effect::Write { target, append, content } => {
                let new = self.recipe_for(content);
                self.each(target, Kind::Write, None, |ledger, path| {
                    ledger
                        .write(path, |old| if *append { old.followed_by(new.clone()) } else { new.clone() });
                });
            }
            Effect::Rewrite { target, by, can_miss } => {
                let unchecked_by = can_miss.then_some(by);
                self.each(target, Kind::Write, unchecked_by, |ledger, path| {
                    ledger.rewrite(path, unchecked_by)
                });
            }
            Effect::Format { target } => {
                self.each(target, Kind::Format, None, |it, path| it.groom(path, Kind::Format, false))
            }
            Effect::Touch { target } => {
                self.each(target, Kind::Touch, None, |it, path| it.groom(path, Kind::Touch, false))
            }
            Effect::MakeFolder { target } => {
                self.each(target, Kind::Touch, None, |it, path| it.groom(path, Kind::Touch, true))
            }
            Effect::Remove { target, .. } => self.each(target, Kind::Remove, None, Self::remove),
            Effect::Copy { from, to, exactly_to } => self.carry(from, to, *exactly_to, false),
            Effect::Move { from, to, exactly_to } => self.carry(from, to, *exactly_to, true),
            Effect::Link { source, at, exactly_at } => {
                let at = self.destination(source, at, *exactly_at);
                self.each(&at, Kind::Write, None, |ledger, at| {
                    ledger.link(source.known().map(Path::new), at)
                });
            }
            Effect::Patch { content, folder, strip } => {
                match (self.recipe_for(content).result(), folder.known()) {
                    (After::Text(text), Some(folder)) => self.patch(&text, Path::new(folder), *strip),
                    _ => self.cannot_tell(&folder.join(&inside("(patched files)")), Kind::Write, None),
                }
            }
        }
    }

    /// Changes each file that `target` stands for, or notes that they cannot be told.
    fn each(
        &mut self,
        target: &Word,
        kind: Kind,
        unchecked_by: Option<&Editor>,
        change: impl Fn(&mut Self, &Path),
    ) {
        // A pattern that matches nothing deletes nothing, but only a folder on this disk can show that.
        let deletes_nothing =
            || kind == Kind::Remove && target.within().is_some_and(|folder| folder.is_dir());
        match self.files_for(target) {
            Some(files) if !files.is_empty() || deletes_nothing() => {
                files.iter().for_each(|path| change(self, path))
            }
            _ => self.cannot_tell(target, kind, unchecked_by),
        }
    }

    fn files_for(&mut self, word: &Word) -> Option<Vec<PathBuf>> {
        self.in_bulk = false;
        match word.certainty() {
            Certainty::Exact => Some(vec![word.text().into()]),
            Certainty::Glob => {
                let matches = self.walk.matches(word)?;
                // With no match the shell passes the word on, which is how `app/[id]/page.tsx` works unquoted.
                let is_name = matches.is_empty() && !word.text().contains(['*', '?']);
                self.in_bulk = !is_name;
                Some(if is_name { vec![word.literal().as_ref().into()] } else { matches })
            }
            Certainty::Among | Certainty::Unknown { .. } => None,
        }
    }

    fn cannot_tell(&mut self, target: &Word, kind: Kind, unchecked_by: Option<&Editor>) {
        let within = if is_in_tmpdir(target) { Some(std::env::temp_dir()) } else { target.within() };
        let within = within.map(|folder| self.resolve(&folder));
        self.changes.unresolved.push(Unresolved {
            target: target.clone(),
            within,
            kind,
            unchecked_edit: unchecked_by.cloned(),
            command: self.command,
        });
    }

    fn carry(&mut self, from: &Word, to: &Word, exactly: bool, is_rename: bool) {
        let Some(sources) = self.files_for(from).filter(|sources| !sources.is_empty()) else {
            if is_rename {
                self.cannot_tell(from, Kind::Remove, None);
            }
            let to = self.destination(from, to, exactly);
            return self.each(&to, Kind::Write, None, |ledger, path| ledger.rewrite(path, None));
        };
        let in_bulk = self.in_bulk;
        for source in sources {
            let to = self.destination(&Word::exact(&source.to_string_lossy()), to, exactly);
            if is_rename && to.known().is_none() {
                self.remove(&source);
            }
            self.each(&to, Kind::Write, None, |ledger, path| {
                ledger.in_bulk |= in_bulk;
                ledger.transfer(&source, path, is_rename);
            });
        }
    }

    /// `to` itself or, if that is a folder, the name of `from` in it.
    fn destination(&self, from: &Word, to: &Word, exactly: bool) -> Word {
        let is_folder = || to.known().is_some_and(|to| self.is_folder(Path::new(to)));
        // `cp -r a new/` makes `new` the copy.
        let is_new_folder =
            || from.known().is_some_and(|from| self.is_folder(Path::new(from))) && to.known().is_some();
        if exactly || !(is_folder() || (to.text().ends_with('/') && !is_new_folder())) {
            return to.clone();
        }
        let name = from.text().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        match from.certainty() {
            Certainty::Exact => to.join(&Word::exact(name)),
            _ => to.join(&inside(name)),
        }
    }

    fn recipe_for(&self, content: &[Piece]) -> Recipe {
        content.iter().fold(Recipe::Parts(Vec::new()), |recipe, piece| {
            let more = match piece {
                Piece::Text(text) => text.known().map(Recipe::text).or_else(|| Recipe::outline(text.text())),
                Piece::File(file) => file.known().map(|file| self.content(Path::new(file))),
                _ => None,
            };
            recipe.followed_by(more.unwrap_or(Recipe::Unknown))
        })
    }
}

/// Whether `word` is below `$TMPDIR`, which a host may set for its commands and not for its hooks.
pub fn is_in_tmpdir(word: &Word) -> bool {
    let below = ["$TMPDIR/", "${TMPDIR}/"].iter().find_map(|folder| word.text().strip_prefix(folder));
    // Were the variable unset, this would be some name in `/`, which is harmless unless it is a wildcard.
    below.is_some_and(|below| below.starts_with(char::is_alphanumeric) && !below.contains(".."))
}

/// An unknown name that is sure to be relative.
fn inside(name: &str) -> Word {
    Word::new(&format!("./{name}"), Certainty::Unknown { known: 2 })
}
