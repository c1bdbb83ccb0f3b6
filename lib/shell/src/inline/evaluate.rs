//! Statements and expressions. The two grammars name their nodes apart, so one walk serves both.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::value::{Needle, Shape, Trace, Value, Verified};
use super::{Language, Launch, Reading, Step};
use crate::syntax::unescape_c;
use crate::{Command, Content, Effect, MOST_LEVELS, Piece, Word};

pub struct Evaluator<'t> {
    pub launch: &'t Launch,
    pub command: &'t Command,
    source: &'t str,
    pub cwd: Word,
    pub home: Word,
    variables: BTreeMap<&'t str, Value<'t>>,
    /// What the enclosing `if`s looked at, and those before here that left by `break` or `return`.
    pub condition: Trace,
    escaped: Trace,
    pub loops: usize,
    returned: Option<Value<'t>>,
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

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

impl<'t> Evaluator<'t> {
    pub fn new(launch: &'t Launch, source: &'t str, command: &'t Command, home: Word) -> Self {
        let stdout = Draft {
            target: Word::exact("-"),
            append: false,
            in_loop: false,
            content: Content::new(),
            trace: Trace::default(),
        };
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
            drafts: vec![stdout],
            stdout: 0,
            steps: Vec::new(),
            depth: 0,
            fuel: 20_000 + source.len(),
        }
    }

    pub fn run(mut self, script: Node<'t>) -> Reading {
        self.value(script);
        let by = if self.is_python() { "a Python script" } else { "a Node script" };
        let filtered = |draft: &Draft| {
            let can_miss = draft.trace.needles.iter().any(|needle| !self.verified.covers(needle));
            let piece = Piece::Filtered { by: by.into(), inputs: draft.trace.files.clone(), can_miss };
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

    fn field_value(&mut self, node: Node<'t>, names: &[&str]) -> Value<'t> {
        field(node, names).map(|child| self.value(child)).unwrap_or_default()
    }

    pub fn values(&mut self, nodes: &[Node<'t>]) -> Vec<Value<'t>> {
        nodes.iter().map(|node| self.value(*node)).collect()
    }

    fn statement(&mut self, node: Node<'t>) -> Option<Value<'t>> {
        match node.kind() {
            "assignment" | "assignment_expression" | "variable_declarator" | "named_expression" => {
                let value = self.field_value(node, &["right", "value"]);
                self.bind(field(node, &["left", "name"])?, value.clone());
                return Some(value);
            }
            "augmented_assignment" | "augmented_assignment_expression" => {
                let value = self.operation(node);
                self.bind(field(node, &["left"])?, value);
            }
            "as_pattern" => {
                let value = self.value(node.named_child(0)?);
                self.bind(field(node, &["alias"])?.named_child(0)?, value);
            }
            "delete_statement" => self.bind(node.named_child(0)?, Value::default()),
            "if_statement" | "elif_clause" | "while_statement" => {
                let (test, outer) = (field(node, &["condition"])?, self.condition.clone());
                let tested = self.value(test);
                self.condition.merge(&tested.trace);
                let repeats = usize::from(node.kind() == "while_statement");
                self.loops += repeats;
                children(node)
                    .into_iter()
                    .filter(|child| *child != test)
                    .for_each(|branch| drop(self.value(branch)));
                self.loops -= repeats;
                self.condition = outer;
            }
            "for_statement" | "for_in_statement" if field(node, &["right"]).is_some() => {
                let (items, variable, body) =
                    (self.field_value(node, &["right"]), field(node, &["left"])?, field(node, &["body"])?);
                self.each(&items, |this, item| {
                    this.bind(variable, item);
                    this.value(body)
                });
                self.field_value(node, &["alternative"]);
            }
            "function_definition" | "function_declaration" => {
                let function = Value { shape: Shape::Function(node), trace: Trace::default() };
                self.variables.insert(self.source(field(node, &["name"])?), function);
            }
            "return_statement" | "break_statement" | "continue_statement" => {
                self.escaped.merge(&self.condition.clone());
                if let Some(result) = node.named_child(0) {
                    let mut value = self.value(result);
                    self.returned.iter().for_each(|earlier| value.trace.merge(&earlier.trace));
                    self.returned = Some(value);
                }
            }
            "assert_statement" => {
                let asserted = self.value(node.named_child(0)?);
                self.fail_unless(&asserted);
            }
            "raise_statement" | "throw_statement" => {
                let is_success =
                    ["SystemExit(0)", "SystemExit()"].iter().any(|exit| self.source(node).ends_with(exit));
                (!is_success).then(|| self.fail_unless(&Value::default()));
            }
            "class_definition" | "class_declaration" | "import_statement" | "import_from_statement" => {}
            _ => return None,
        }
        Some(Value::default())
    }

    /// The script can fail here, so whatever led here has been checked.
    pub fn fail_unless(&mut self, asserted: &Value) {
        [&asserted.trace, &self.condition, &self.escaped]
            .into_iter()
            .for_each(|trace| self.verified.add(trace));
    }

    fn expression(&mut self, node: Node<'t>) -> Value<'t> {
        match node.kind() {
            "identifier" => self.variables.get(self.source(node)).cloned().unwrap_or_default(),
            "string" | "template_string" | "concatenated_string" => self.string(node),
            "regex" => {
                Value::text(Word::exact(field(node, &["pattern"]).map_or("", |pattern| self.source(pattern))))
            }
            "call" | "call_expression" | "new_expression" => self.call(node).unwrap_or_default(),
            "attribute" | "member_expression" => self.attribute(node),
            "subscript" | "subscript_expression" => self.subscript(node),
            "binary_operator" | "binary_expression" | "comparison_operator" => self.operation(node),
            "lambda" | "arrow_function" | "function_expression" => {
                Value { shape: Shape::Function(node), trace: Trace::default() }
            }
            "list" | "tuple" | "set" | "array" | "expression_list" | "dictionary" | "object" | "pair" => {
                Value::list(self.values(&children(node)))
            }
            "list_comprehension"
            | "generator_expression"
            | "set_comprehension"
            | "dictionary_comprehension" => {
                let mut parts = children(node);
                parts.rotate_left(1);
                Value::from_all(&self.values(&parts))
            }
            "for_in_clause" => {
                let items = self.field_value(node, &["right"]);
                field(node, &["left"])
                    .into_iter()
                    .for_each(|variable| self.bind(variable, Value::traced(items.trace.clone())));
                Value::traced(items.trace)
            }
            "keyword_argument" => self.field_value(node, &["value"]),
            "parenthesized_expression" | "await_expression" | "template_substitution" | "interpolation" => {
                node.named_child(0).map(|inner| self.value(inner)).unwrap_or_default()
            }
            _ => children(node)
                .into_iter()
                .fold(Value::default(), |all, child| Value::from_all(&[all, self.value(child)])),
        }
    }

    fn string(&mut self, node: Node<'t>) -> Value<'t> {
        let (mut pieces, mut is_raw) = (Vec::new(), false);
        for child in children(node) {
            let text = self.source(child);
            match child.kind() {
                "string_start" => is_raw = text.contains(['r', 'R']),
                "string_end" => {}
                "string_content" | "string_fragment" | "escape_sequence" => {
                    pieces.push(Value::text(Word::exact(&if is_raw {
                        text.into()
                    } else {
                        unescape_c(text)
                    })));
                }
                _ => pieces.push(self.value(child)),
            }
        }
        concatenation(&pieces)
    }

    fn attribute(&mut self, node: Node<'t>) -> Value<'t> {
        match self.source(node) {
            "sys.argv" | "process.argv" => {
                return Value::list(self.launch.argv.iter().cloned().map(Value::text));
            }
            "sys.stdin" | "process.stdin" => return self.stdin(),
            "sys.stdout" | "process.stdout" => {
                return Value { shape: Shape::Handle(self.stdout), trace: Trace::default() };
            }
            other => {
                if let Some(name) = other.strip_prefix("process.env.") {
                    return self.environment(name);
                }
            }
        }
        Value::traced(self.field_value(node, &["object"]).trace)
    }

    pub fn stdin(&self) -> Value<'t> {
        let files = self
            .command
            .stdin
            .iter()
            .filter_map(|piece| if let Piece::File(file) = piece { Some(file) } else { None });
        Value::from_all(&files.cloned().map(Value::content_of).collect::<Vec<_>>())
    }

    pub fn environment(&self, name: &str) -> Value<'t> {
        Value::text(self.command.env(name).cloned().unwrap_or_else(|| Word::unknown(&format!("${name}"))))
    }

    fn subscript(&mut self, node: Node<'t>) -> Value<'t> {
        let (Some(container), Some(index)) =
            (field(node, &["value", "object"]), field(node, &["subscript", "index"]))
        else {
            return Value::default();
        };
        let both = self.values(&[container, index]);
        let (position, from) = (
            self.source(index).parse::<usize>(),
            self.source(index).strip_suffix(':').map(str::parse::<usize>),
        );
        let picked = match (both[0].items(), position, from) {
            _ if self.source(container) == "os.environ" => Some(self.environment(both[1].as_word().text())),
            (Some(items), Ok(position), _) => items.get(position).cloned(),
            (Some(items), _, Some(Ok(from))) => {
                items.get(from..).map(|rest| Value::list(rest.iter().cloned()))
            }
            _ => None,
        };
        picked.unwrap_or_else(|| Value::from_all(&both))
    }

    fn operation(&mut self, node: Node<'t>) -> Value<'t> {
        let operator = field(node, &["operator", "operators"]).map_or("", |operator| operator.kind());
        let operands = self.values(&children(node));
        match (operator, &operands[..]) {
            ("+" | "+=", [left, right]) if left.word().is_some() || right.word().is_some() => {
                concatenation(&operands)
            }
            ("/", [folder, name]) if name.word().is_some() => {
                Value::text(folder.as_word().join(&name.as_word()))
            }
            ("in" | "not in", [sought, text]) if text.is_from_file() => Value::traced(probe(text, sought)),
            ("==" | "!=" | "===" | "!==", [text, sought] | [sought, text])
                if text.is_from_file() && sought.word().is_some_and(|word| word.known().is_some()) =>
            {
                Value::traced(probe(text, sought))
            }
            _ => Value::from_all(&operands),
        }
    }

    /// Runs `body` for each of a short list's items, or else once for any item.
    pub fn each(
        &mut self,
        items: &Value<'t>,
        mut body: impl FnMut(&mut Self, Value<'t>) -> Value<'t>,
    ) -> Value<'t> {
        let any = [Value::traced(items.trace.clone())];
        let known = items.items().filter(|known| (1..=100).contains(&known.len()));
        self.loops += 1;
        let mut results: Vec<_> = known.unwrap_or(&any).iter().map(|item| body(self, item.clone())).collect();
        self.loops -= 1;
        results.extend(any);
        Value::from_all(&results)
    }

    pub fn bind(&mut self, target: Node<'t>, mut value: Value<'t>) {
        match target.kind() {
            "identifier" => {
                let name = self.source(target);
                // An unknown path must still equal itself when it is read and then written.
                if matches!(value.shape, Shape::Opaque) && !value.is_from_file() {
                    value.shape = Shape::Text(Word::unknown(name));
                }
                // A line changed, or a flag set, only where a test held depends on what that test sought.
                if self.loops > 0 || !value.is_from_file() {
                    value.trace.merge(&self.condition);
                }
                self.variables.insert(name, value);
            }
            "subscript" | "subscript_expression" => {
                let index = self.field_value(target, &["subscript", "index"]);
                field(target, &["value", "object"])
                    .into_iter()
                    .for_each(|list| self.change(list, Some(&index), &value));
            }
            "member_expression" if self.source(target) == "process.exitCode" => self.fail_unless(&value),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "array_pattern" => {
                for (position, part) in children(target)
                    .into_iter()
                    .enumerate()
                    .take(16)
                    .filter(|(_, part)| part.kind() == "identifier")
                {
                    let item = value.items().and_then(|items| items.get(position)).cloned();
                    self.bind(part, item.unwrap_or_else(|| Value::traced(value.trace.clone())));
                }
            }
            _ => {}
        }
    }

    /// A list held in a variable takes in `added`, at `index` or else at its end.
    pub fn change(&mut self, list: Node<'t>, index: Option<&Value<'t>>, added: &Value<'t>) {
        let Some(mut trace) = self.variables.get(self.source(list)).map(|list| list.trace.clone()) else {
            return;
        };
        if !trace.files.is_empty() && index.is_some_and(|index| !index.is_from_file()) {
            trace.seek(&Needle::Position);
        }
        index.into_iter().chain([added]).for_each(|value| trace.merge(&value.trace));
        self.bind(list, Value::traced(trace));
    }

    /// Calls a function that the script defines. Arguments with a name go to that parameter.
    pub fn apply(&mut self, function: Node<'t>, arguments: &[(Option<&'t str>, Value<'t>)]) -> Value<'t> {
        let Some(body) = field(function, &["body"]) else { return Value::default() };
        let parameters = field(function, &["parameters"])
            .map_or_else(|| Vec::from_iter(field(function, &["parameter"])), children);
        let outer_result = self.returned.take();
        let mut shadowed = Vec::new();
        for (position, parameter) in parameters.into_iter().enumerate() {
            let has_name_inside =
                parameter.kind().ends_with("_parameter") || parameter.kind() == "assignment_pattern";
            let variable = parameter.named_child(0).filter(|_| has_name_inside).unwrap_or(parameter);
            let name = self.source(variable);
            let positional = arguments.get(position).filter(|(given, _)| given.is_none());
            let given = arguments
                .iter()
                .find(|(given, _)| *given == Some(name))
                .or(positional)
                .map(|(_, value)| value.clone());
            shadowed.extend(self.variables.get(name).map(|value| (name, value.clone())));
            let value = given.unwrap_or_else(|| self.field_value(parameter, &["value", "right"]));
            self.bind(variable, value);
        }
        // Out of the table while it runs, so that recursion ends.
        let own = field(function, &["name"]).and_then(|name| self.variables.remove_entry(self.source(name)));
        let last = self.value(body);
        self.variables.extend(shadowed.into_iter().chain(own));
        let result = std::mem::replace(&mut self.returned, outer_result);
        result.unwrap_or(if body.kind().ends_with("block") { Value::default() } else { last })
    }
}

fn concatenation<'t>(pieces: &[Value<'t>]) -> Value<'t> {
    let whole = Value::from_all(pieces);
    if whole.is_from_file() {
        return whole;
    }
    Value {
        shape: Shape::Text(Word::concat(&pieces.iter().map(Value::as_word).collect::<Vec<_>>())),
        ..whole
    }
}

/// The trace of looking for `sought` in a file's `text`. What was cut from that text is sure to be there.
pub fn probe(text: &Value, sought: &Value) -> Trace {
    let needles = match sought.is_from_file() && sought.word().is_none() {
        true => sought.trace.needles.clone(),
        false => vec![Needle::Pattern { sought: sought.as_word(), replacement: None }],
    };
    Trace { files: text.trace.files.clone(), needles }
}
