//! The syntax tree, which bash is parsed into and PowerShell translated into.

use std::cell::OnceCell;
use std::rc::Rc;

/// Enough to recognise an expansion by, and nested ones must not each copy all that they hold.
const LONGEST_SOURCE: usize = 200;

pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub struct Chain {
    pub pipelines: Vec<Pipeline>,
    pub background: bool,
}

#[derive(Debug)]
pub struct Pipeline {
    /// It follows `||`.
    pub is_fallback: bool,
    pub negated: bool,
    pub stages: Vec<Statement>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug)]
pub enum Kind {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Parts>,
    },
    Group(List),
    Subshell(List),
    /// `if` and `case`: of the `branches`, any one may run after the `tests`.
    Choice {
        tests: List,
        branches: Vec<List>,
    },
    While {
        condition: List,
        body: List,
    },
    /// Without `items`, it runs over the arguments.
    For {
        variable: String,
        items: Option<Vec<Parts>>,
        body: List,
    },
    Function {
        name: String,
        body: Rc<Statement>,
    },
    /// `[[ ]]` and `(( ))`, in which only substitutions run.
    Test(Parts),
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub append: bool,
    pub is_array: bool,
    pub values: Vec<Parts>,
}

#[derive(Debug)]
pub enum Redirect {
    Input(Parts),
    /// A heredoc's body comes later in the text than its operator.
    Text(Rc<OnceCell<Parts>>),
    Output {
        target: Parts,
        append: bool,
        is_stdout: bool,
    },
    /// `>&2`: stdout no longer reaches the pipe.
    StdoutElsewhere,
}

/// One word as it was written.
pub type Parts = Vec<Part>;

#[derive(Debug)]
pub enum Part {
    Bare(String),
    Quoted(String),
    Expansion(Box<Expansion>),
}

#[derive(Debug)]
pub struct Expansion {
    pub source: String,
    pub quoted: bool,
    pub kind: Expands,
}

#[derive(Debug)]
pub enum Expands {
    /// `${name[index]OPERAND}`, where the operand opens with its operator, as in `:-default`.
    Parameter {
        name: String,
        index: Option<String>,
        operand: Parts,
    },
    Command(List),
    /// `<( )` and `>( )`.
    Process(List),
    /// Arithmetic and extended globs: the value is unknown, and substitutions inside still run.
    Opaque(Parts),
}

impl Chain {
    /// One pipeline, in the foreground.
    pub fn of(stages: Vec<Statement>) -> Self {
        Self { pipelines: vec![Pipeline { is_fallback: false, negated: false, stages }], background: false }
    }
}

impl From<Kind> for Statement {
    fn from(kind: Kind) -> Self {
        Self { kind, redirects: Vec::new() }
    }
}

impl Part {
    pub fn expansion(source: &str, quoted: bool, kind: Expands) -> Self {
        let source = source[..source.floor_char_boundary(LONGEST_SOURCE)].into();
        Self::Expansion(Box::new(Expansion { source, quoted, kind }))
    }
}

/// The text of a word that has no quote or expansion in it.
pub fn bare(word: &Parts) -> Option<&str> {
    if let [Part::Bare(text)] = &word[..] { Some(text) } else { None }
}
