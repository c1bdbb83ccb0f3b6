//! What a file declares and what each declaration rests on.

use std::collections::{HashMap, HashSet};

use super::link::{Link, Name};

/// `Symbol(a, b)` is `a.b`, and `Symbol(a, SOME)` is a bare `a`. In a set of changes, `Symbol(a, ALL)` covers both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub Name, pub Name);

pub const ALL: Name = Name(0);
pub const SOME: Name = Name(1);
/// The holder of a file's exports.
pub const EXPORTS: Name = Name(2);
/// A made-up export, which changes when the file appears or goes.
pub const EXISTENCE: Name = Name(3);
/// An import statement itself, on which no declaration rests.
pub const STATEMENT: Symbol = Symbol(Name(5), ALL);
/// What a file declares for files that do not import it.
pub const AMBIENT: Symbol = Symbol(Name(4), ALL);

#[derive(Debug, Default)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    pub imports: Vec<Import>,
}

#[derive(Debug)]
pub struct Declaration {
    pub symbol: Symbol,
    /// A digest of the text that its type can depend on.
    pub surface: u64,
    pub needs: Box<[Symbol]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub link: Link,
    pub take: Take,
}

/// What is imported, and the symbol that stands for it here.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Take {
    One(Name, Symbol),
    Whole(Symbol),
    /// `export * from`
    Reexport,
}

impl Outline {
    /// A file whose exports may all depend on anything in it.
    pub fn opaque(surface: u64, links: impl IntoIterator<Item = Link>) -> Self {
        let symbol = Symbol(EXPORTS, ALL);
        let mut imports: Vec<_> =
            links.into_iter().map(|link| Import { link, take: Take::Whole(symbol) }).collect();
        imports.sort_unstable();
        imports.dedup();
        Self { declarations: vec![Declaration { symbol, surface, needs: Box::default() }], imports }
    }

    /// The symbols that were added, removed or declared otherwise.
    pub fn differences(&self, other: &Self) -> HashSet<Symbol> {
        // Overloads and merged declarations share a symbol, and their order matters.
        let mut surfaces = HashMap::<_, [Vec<u64>; 2]>::new();
        for (side, outline) in [self, other].into_iter().enumerate() {
            for declaration in &outline.declarations {
                surfaces.entry(declaration.symbol).or_default()[side].push(declaration.surface);
            }
        }
        surfaces.into_iter().filter(|(_, [old, new])| old != new).map(|(symbol, _)| symbol).collect()
    }

    /// Adds to `changed` every declaration that rests on something in it.
    pub fn close_over(&self, changed: &mut HashSet<Symbol>) {
        loop {
            let count = changed.len();
            for declaration in &self.declarations {
                let has_changed =
                    |need: &Symbol| changed.contains(need) || changed.contains(&Symbol(need.0, ALL));
                if !changed.contains(&declaration.symbol) && declaration.needs.iter().any(has_changed) {
                    changed.insert(declaration.symbol);
                }
            }
            if changed.len() == count {
                return;
            }
        }
    }
}
