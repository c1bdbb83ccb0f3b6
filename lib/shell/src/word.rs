//! A shell word after expansion, with how much of it is known.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const LONGEST_PATH: usize = 4096;
/// A chain of `cd`s must not grow a path without end.
const LONGEST_FOLDER: usize = 1024;
const WILDCARDS: [char; 3] = ['*', '?', '['];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Word {
    text: Rc<str>,
    certainty: Certainty,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Certainty {
    Exact,
    /// Every file that matches. A backslash escapes a wildcard, and `**` crosses folders.
    Glob,
    /// Some files that match such a pattern, as from `grep -l`.
    Among,
    /// Only the first `known` bytes are certain. The rest stands as written, such as `$OUT`.
    Unknown {
        known: usize,
    },
}

impl Word {
    pub fn new(text: &str, certainty: Certainty) -> Self {
        Self { text: text.into(), certainty }
    }

    pub fn exact(text: &str) -> Self {
        Self::new(text, Certainty::Exact)
    }

    pub fn unknown(text: &str) -> Self {
        Self::new(text, Certainty::Unknown { known: 0 })
    }

    /// Unquoted text, in which wildcards are live.
    pub(crate) fn bare(text: &str) -> Self {
        let has_class = text.find('[').is_some_and(|open| text[open..].contains(']'));
        Self::new(
            text,
            if has_class || text.contains(['*', '?']) { Certainty::Glob } else { Certainty::Exact },
        )
    }

    pub(crate) fn of_path(path: &Path) -> Self {
        Self::exact(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn certainty(&self) -> Certainty {
        self.certainty
    }

    /// The text, if it is all that the word can be.
    pub fn known(&self) -> Option<&str> {
        (self.certainty == Certainty::Exact).then_some(&self.text)
    }

    pub fn is_pattern(&self) -> bool {
        matches!(self.certainty, Certainty::Glob | Certainty::Among)
    }

    /// The text with a pattern's escapes taken out: what the shell passes on when nothing matches.
    pub fn literal(&self) -> Cow<'_, str> {
        if self.is_pattern() { unescape(&self.text).into() } else { self.text().into() }
    }

    /// The deepest folder that this absolute path is sure to be in.
    pub fn within(&self) -> Option<PathBuf> {
        let certain = self.certain_start();
        certain.rfind('/').map(|slash| certain[..slash.max(1)].into()).filter(|_| self.is_absolute())
    }

    pub(crate) fn program(&self) -> &str {
        let name = &self.text
            [self.text.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |slash| slash + 1)..];
        name.strip_suffix(".exe").unwrap_or(name)
    }

    pub(crate) fn is_absolute(&self) -> bool {
        self.text.starts_with('/')
            || self.text.get(1..3) == Some(":/")
            || Path::new(self.text()).is_absolute()
    }

    fn certain_start(&self) -> Cow<'_, str> {
        match self.certainty {
            Certainty::Exact => self.text().into(),
            Certainty::Unknown { known } => self.text[..known].into(),
            Certainty::Glob | Certainty::Among => {
                let mut escaped = false;
                let is_wild = |character| {
                    let wild = !escaped && WILDCARDS.contains(&character);
                    escaped = !escaped && character == '\\';
                    wild
                };
                unescape(&self.text[..self.text.find(is_wild).unwrap_or(self.text.len())]).into()
            }
        }
    }

    /// The words run together. The least certain of them decides what the whole is.
    pub(crate) fn concat(words: &[Self]) -> Self {
        if let [only] = words {
            return only.clone();
        }
        let any = |certainty| words.iter().any(|word| word.certainty == certainty);
        if words.iter().any(|word| matches!(word.certainty, Certainty::Unknown { .. })) {
            let doubt = words.iter().position(|word| word.known().is_none()).unwrap_or_default();
            let known = words[..=doubt].iter().map(|word| word.certain_start().len()).sum();
            return Self::new(
                &words.iter().map(Self::literal).collect::<String>(),
                Certainty::Unknown { known },
            );
        }
        let Some(certainty) = [Certainty::Among, Certainty::Glob].into_iter().find(|pattern| any(*pattern))
        else {
            return Self::exact(&words.iter().map(Self::text).collect::<String>());
        };
        let as_pattern =
            |word: &Self| if word.is_pattern() { word.text().into() } else { escape(&word.text) };
        Self::new(&words.iter().map(as_pattern).collect::<String>(), certainty)
    }

    /// The words with a space between each two.
    pub(crate) fn spaced(words: &[Self]) -> Self {
        let space = Self::exact(" ");
        Self::concat(&words.iter().flat_map(|word| [&space, word]).skip(1).cloned().collect::<Vec<_>>())
    }

    /// `path` as seen from this folder. `..` stays, since what it means depends on links.
    pub fn join(&self, path: &Self) -> Self {
        if path.text.len() > LONGEST_PATH {
            return Self::unknown("(a path too long for any system)");
        }
        if path.is_absolute() || path.certainty == (Certainty::Unknown { known: 0 }) {
            return path.clone();
        }
        let mut below = path.text();
        while let Some(rest) = below.strip_prefix("./") {
            below = rest.trim_start_matches('/');
        }
        if below == "." || below.is_empty() {
            return self.clone();
        }
        let slash = Self::exact(if self.text.ends_with('/') { "" } else { "/" });
        Self::concat(&[self.clone(), slash, path.after(path.text.len() - below.len())])
    }

    /// Where `cd path` leads from here. Unlike other programs, `cd` takes `..` by the text.
    pub(crate) fn enter(&self, path: &Self) -> Self {
        let joined = self.join(path);
        if joined.text.len() > LONGEST_FOLDER {
            return Self::unknown("$PWD");
        }
        let Some(text) = joined.known() else { return joined };
        let mut names: Vec<&str> = Vec::new();
        for (index, name) in text.split('/').enumerate() {
            match name {
                ".." if names.len() > 1 => drop(names.pop()),
                "" | "." | ".." if index > 0 => {}
                _ => names.push(name),
            }
        }
        Self::exact(&if names == [""] { "/".into() } else { names.join("/") })
    }

    /// The word without its first `bytes`.
    pub(crate) fn after(&self, bytes: usize) -> Self {
        let certainty = match self.certainty {
            Certainty::Unknown { known } => Certainty::Unknown { known: known.saturating_sub(bytes) },
            same => same,
        };
        Self::new(&self.text[bytes..], certainty)
    }

    /// The word cut off after `bytes`.
    pub(crate) fn before(&self, bytes: usize) -> Self {
        match self.certainty {
            Certainty::Unknown { known } if known >= bytes => Self::exact(&self.text[..bytes]),
            same => Self::new(&self.text[..bytes], same),
        }
    }

    /// The word with `text` after it.
    pub(crate) fn with(&self, text: &str) -> Self {
        Self::concat(&[self.clone(), Self::exact(text)])
    }

    /// The word with `item` wherever it has `placeholder`.
    pub(crate) fn replace(&self, placeholder: &str, item: &Self) -> Self {
        if self == placeholder {
            return item.clone();
        }
        let Some(text) = self.known().filter(|text| text.contains(placeholder)) else { return self.clone() };
        let segments = text.splitn(16, placeholder).flat_map(|between| [item.clone(), Self::exact(between)]);
        let word = Self::concat(&segments.skip(1).collect::<Vec<_>>());
        if word.is_pattern() { word.some() } else { word }
    }

    /// Some of the files that this word stands for.
    pub(crate) fn some(&self) -> Self {
        Self::concat(&[self.clone(), Self::new("", Certainty::Among)])
    }

    /// Some of the files anywhere below this folder whose names match `pattern`.
    pub(crate) fn some_below(&self, pattern: &str) -> Self {
        self.join(&Self::new(&format!("**/{pattern}"), Certainty::Among))
    }
}

impl fmt::Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.literal())
    }
}

impl PartialEq<str> for Word {
    fn eq(&self, text: &str) -> bool {
        self.text() == text
    }
}

fn escape(text: &str) -> String {
    let backslash =
        |character: char| (WILDCARDS.contains(&character) || "\\{}".contains(character)).then_some('\\');
    text.chars().flat_map(|character| backslash(character).into_iter().chain([character])).collect()
}

fn unescape(pattern: &str) -> String {
    let mut characters = pattern.chars();
    std::iter::from_fn(|| {
        characters.next().and_then(|next| if next == '\\' { characters.next() } else { Some(next) })
    })
    .collect()
}
