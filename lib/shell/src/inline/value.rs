//! What an expression in a script is known to be, and where its text came from.

use std::rc::Rc;

use tree_sitter::Node;

use crate::Word;

const MOST_TRACED: usize = 64;

#[derive(Clone, Default)]
pub struct Value<'t> {
    pub shape: Shape<'t>,
    pub trace: Trace,
}

#[derive(Clone, Default)]
pub enum Shape<'t> {
    #[default]
    Opaque,
    /// A string, a path or a regular expression.
    Text(Word),
    List(Rc<[Value<'t>]>),
    /// A file open for writing, by the number of its draft.
    Handle(usize),
    Function(Node<'t>),
}

#[derive(Clone, Default)]
pub struct Trace {
    /// The files whose text this was made from.
    pub files: Vec<Word>,
    /// What was looked for in that text on the way. Any of it may not have been there.
    pub needles: Vec<Needle>,
}

#[derive(Clone, PartialEq)]
pub enum Needle {
    Pattern {
        sought: Word,
        replacement: Option<Word>,
    },
    /// A line number, taken on trust.
    Position,
}

impl<'t> Value<'t> {
    pub fn text(word: Word) -> Self {
        Self::of(Shape::Text(word))
    }

    pub fn of(shape: Shape<'t>) -> Self {
        Self { shape, trace: Trace::default() }
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let items: Rc<[Self]> = items.into_iter().collect();
        Self { trace: Self::from_all(&items).trace, shape: Shape::List(items) }
    }

    pub fn traced(trace: Trace) -> Self {
        Self { shape: Shape::Opaque, trace }
    }

    pub fn content_of(file: Word) -> Self {
        Self::traced(Trace { files: vec![file], needles: Vec::new() })
    }

    /// Something unknown that was made from all of `values`.
    pub fn from_all(values: &[Self]) -> Self {
        let mut trace = Trace::default();
        values.iter().for_each(|value| trace.merge(&value.trace));
        Self::traced(trace)
    }

    pub fn word(&self) -> Option<&Word> {
        if let Shape::Text(word) = &self.shape { Some(word) } else { None }
    }

    /// The text, or an unknown word in its place.
    pub fn as_word(&self) -> Word {
        self.word().cloned().unwrap_or_else(|| Word::unknown("(computed)"))
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Shape::List(items) = &self.shape { Some(items) } else { None }
    }

    pub fn is_from_file(&self) -> bool {
        !self.trace.files.is_empty()
    }

    /// The trace of looking for `sought` in this text of a file. What was cut from that text is sure to be there.
    pub fn probe(&self, sought: &Self) -> Trace {
        let needles = match sought.is_from_file() && sought.word().is_none() {
            true => sought.trace.needles.clone(),
            false => vec![Needle::Pattern { sought: sought.as_word(), replacement: None }],
        };
        Trace { files: self.trace.files.clone(), needles }
    }
}

impl Trace {
    pub fn merge(&mut self, other: &Self) {
        other.files.iter().for_each(|file| add(&mut self.files, file));
        other.needles.iter().for_each(|needle| self.seek(needle));
    }

    pub fn seek(&mut self, needle: &Needle) {
        add(&mut self.needles, needle);
    }
}

fn add<T: PartialEq + Clone>(set: &mut Vec<T>, item: &T) {
    if set.len() < MOST_TRACED && !set.contains(item) {
        set.push(item.clone());
    }
}

/// What the script makes sure of: it fails if one of these is not there.
#[derive(Default)]
pub struct Verified {
    patterns: Vec<Word>,
    any_text: bool,
}

impl Verified {
    pub fn add(&mut self, condition: &Trace) {
        self.any_text |= !condition.files.is_empty();
        for needle in &condition.needles {
            if let Needle::Pattern { sought, .. } = needle {
                add(&mut self.patterns, sought);
            }
        }
    }

    /// A check counts if it looks for the pattern, a part of it, or afterwards for its replacement.
    pub fn covers(&self, needle: &Needle) -> bool {
        let Needle::Pattern { sought, replacement } = needle else { return self.any_text };
        let overlaps = |checked: &Word| {
            let holds_it =
                |word: &Word| !checked.text().trim().is_empty() && word.text().contains(checked.text());
            checked.text().contains(sought.text())
                || holds_it(sought)
                || replacement.as_ref().is_some_and(holds_it)
        };
        self.patterns.len() == MOST_TRACED || self.patterns.iter().any(overlaps)
    }
}
