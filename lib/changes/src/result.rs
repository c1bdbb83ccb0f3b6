//! What a file will hold, kept as a recipe so that nothing is read unless a guard asks.

use std::path::PathBuf;
use std::rc::Rc;

use hook::Replacement;
use project::files;

/// `cat f >> f`, over and over, must not double a recipe without end.
const MOST_PARTS: usize = 2000;

#[derive(Debug, Clone, PartialEq)]
pub enum After {
    Text(String),
    Gone,
    /// To be measured once the call has run.
    Unknown,
}

#[derive(Debug, Clone)]
pub enum Recipe {
    /// These parts, run together.
    Parts(Vec<Part>),
    Gone,
    Unknown,
}

#[derive(Debug, Clone)]
pub enum Part {
    Text(Rc<str>),
    /// Stands for text with unknown parts, and is no longer than it.
    Outline(Rc<str>),
    /// A file as it is before the call; nothing, if it is not there.
    Disk(PathBuf),
    /// Applies to all the parts before it.
    Edits(Rc<[Replacement]>),
}

impl Recipe {
    pub fn text(text: &str) -> Self {
        Self::Parts(vec![Part::Text(text.into())])
    }

    /// The lines of text such as `- $(date): done`, each cut to one character. `None` if they cannot be counted.
    pub fn outline(written: &str) -> Option<Self> {
        let ends_its_expansions = |line: &str| {
            let count = |mark| line.matches(mark).count();
            count('(') == count(')') && count('{') == count('}') && count('`') % 2 == 0
        };
        let cut = |line: &str| {
            let end = if line.ends_with('\n') { "\n" } else { "" };
            ends_its_expansions(line).then(|| line.trim().chars().take(1).collect::<String>() + end)
        };
        let outline: String = written.split_inclusive('\n').map(cut).collect::<Option<_>>()?;
        Some(Self::Parts(vec![Part::Outline(outline.into())]))
    }

    pub fn followed_by(self, more: Self) -> Self {
        match (self, more) {
            (Self::Gone, only) | (only, Self::Gone) => only,
            (Self::Parts(mut parts), Self::Parts(more)) if parts.len() + more.len() <= MOST_PARTS => {
                if !parts.is_empty() && more.iter().any(|part| matches!(part, Part::Edits(_))) {
                    return Self::Unknown;
                }
                parts.extend(more);
                Self::Parts(parts)
            }
            _ => Self::Unknown,
        }
    }

    pub fn edited(self, replacements: Vec<Replacement>) -> Self {
        match self {
            Self::Parts(mut parts) if !replacements.is_empty() && parts.len() < MOST_PARTS => {
                parts.push(Part::Edits(replacements.into()));
                Self::Parts(parts)
            }
            _ => Self::Unknown,
        }
    }

    pub fn result(&self) -> After {
        match self {
            Self::Gone => After::Gone,
            Self::Parts(parts) if parts.iter().any(|part| matches!(part, Part::Outline(_))) => After::Unknown,
            _ => self.least().map_or(After::Unknown, After::Text),
        }
    }

    pub fn least(&self) -> Option<String> {
        let Self::Parts(parts) = self else { return None };
        parts.iter().try_fold(String::new(), add)
    }
}

fn add(text: String, part: &Part) -> Option<String> {
    let text = match part {
        Part::Text(more) | Part::Outline(more) => text + more,
        Part::Disk(path) => text + &files::read_text(path).ok()?.unwrap_or_default(),
        Part::Edits(replacements) => replacements.iter().try_fold(text, replace)?,
    };
    fits(text.len()).then_some(text)
}

/// `None` if the old text is not there: hosts differ in how loosely they match it.
fn replace(text: String, Replacement { old, new, all }: &Replacement) -> Option<String> {
    if old.is_empty() {
        return Some(text + new);
    }
    // Agents write `\n` whatever the file has, and hosts keep the file's line endings.
    let (old, new) = match text.contains("\r\n") && !old.contains('\r') {
        true => (&old.replace('\n', "\r\n"), &new.replace('\n', "\r\n")),
        false => (old, new),
    };
    let count = text.matches(old.as_str()).take(if *all { usize::MAX } else { 1 }).count();
    (count > 0 && fits(count.saturating_mul(new.len()))).then(|| text.replacen(old.as_str(), new, count))
}

fn fits(bytes: usize) -> bool {
    bytes as u64 <= files::MOST_BYTES
}
