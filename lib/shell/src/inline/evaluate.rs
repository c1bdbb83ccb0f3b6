//! The state of a script as it is followed. The two grammars name their nodes apart, so one walk serves both.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::value::{Trace, Value, Verified};
use super::{Language, Launch, Reading, Step};
use crate::{Command, Content, Editor, Effect, MOST_LEVELS, Piece, Word};

pub struct Evaluator<'t> {
    pub launch: &'t Launch,
    pub command: &'t Command,
    source: &'t str,
    pub cwd: Word,
    pub home: Word,
    pub variables: BTreeMap<&'t str, Value<'t>>,
    /// What the enclosing `if`s looked at.
    pub condition: Trace,
    /// The same, for those before here that left by `break` or `return`.
    pub escaped: Trace,
    pub loops: usize,
    pub returned: Option<Value<'t>>,
    pub verified: Verified,
    /// The first is stdout.
    pub drafts: Vec<Draft>,
    /// Where `print` goes: `fileinput` can point it at a file.
    pub stdout: usize,
    pub steps: Vec<Planned>,
    depth: usize,
    fuel: usize,
}

pub enum Planned {
    Step(Step),
    /// A write, by the number of its draft.
    Draft(usize),
}

/// A file being written. Whether its patterns are checked is known only once the script has ended.
pub struct Draft {
    pub target: Word,
    pub append: bool,
    pub in_loop: bool,
    pub content: Content,
    pub trace: Trace,
}

impl Draft {
    pub fn new(target: Word, append: bool, in_loop: bool) -> Self {
        Self { target, append, in_loop, content: Content::new(), trace: Trace::default() }
    }
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

impl<'t> Evaluator<'t> {
    pub fn new(launch: &'t Launch, source: &'t str, command: &'t Command, home: Word) -> Self {
        Self {
            launch,
            command,
            source,
            cwd: command.cwd.clone(),
            home,
            variables: BTreeMap::new(),
            condition: Trace::default(),
            escaped: Trace::default(),
            loops: 0,
            returned: None,
            verified: Verified::default(),
            drafts: vec![Draft::new(Word::exact("-"), false, false)],
            stdout: 0,
            steps: Vec::new(),
            depth: 0,
            fuel: 20_000 + source.len(),
        }
    }

    pub fn run(mut self, script: Node<'t>) -> Reading {
        self.value(script);
        let by = if self.is_python() { Editor::Python } else { Editor::Node };
        let filtered = |draft: &Draft| {
            let can_miss = draft.trace.needles.iter().any(|needle| !self.verified.covers(needle));
            let piece = Piece::Filtered { by: by.clone(), inputs: draft.trace.files.clone(), can_miss };
            (!draft.trace.files.is_empty()).then(|| vec![piece])
        };
        let write = |number: usize| {
            let draft = &self.drafts[number];
            let content = filtered(draft).unwrap_or_else(|| draft.content.clone());
            let effect = Effect::Write { target: draft.target.clone(), append: draft.append, content };
            Step::Effect { effect, in_loop: draft.in_loop }
        };
        let printed = filtered(&self.drafts[0]).unwrap_or_else(|| vec![Piece::Unknown]);
        let settle = |planned| match planned {
            Planned::Step(step) => step,
            Planned::Draft(number) => write(number),
        };
        let steps = self.steps.into_iter().map(settle).collect();
        Reading { steps, printed, understood: self.fuel > 0 }
    }

    pub fn is_python(&self) -> bool {
        self.launch.language == Language::Python
    }

    pub fn source(&self, node: Node) -> &'t str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn text_after(&self, node: Node) -> &'t str {
        self.source.get(node.end_byte()..).unwrap_or_default()
    }

    pub fn value(&mut self, node: Node<'t>) -> Value<'t> {
        self.fuel = if self.depth < MOST_LEVELS { self.fuel.saturating_sub(1) } else { 0 };
        if self.fuel == 0 {
            return Value::default();
        }
        self.depth += 1;
        let value = self.statement(node).unwrap_or_else(|| self.expression(node));
        self.depth -= 1;
        // Building long strings costs too, or `s = s + s` would never run out.
        self.fuel = self.fuel.saturating_sub(value.word().map_or(0, |word| word.text().len() / 64));
        value
    }

    pub fn field_value(&mut self, node: Node<'t>, names: &[&str]) -> Value<'t> {
        field(node, names).map(|child| self.value(child)).unwrap_or_default()
    }

    pub fn values(&mut self, nodes: &[Node<'t>]) -> Vec<Value<'t>> {
        nodes.iter().map(|node| self.value(*node)).collect()
    }
}
