//! Expressions other than calls: strings, lists, attributes, subscripts and operators.

use tree_sitter::Node;

use super::evaluate::{Evaluator, children, field};
use super::value::{Shape, Value};
use crate::syntax::unescape_c;
use crate::{Piece, Word};

impl<'t> Evaluator<'t> {
    pub fn expression(&mut self, node: Node<'t>) -> Value<'t> {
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
            "lambda" | "arrow_function" | "function_expression" => Value::of(Shape::Function(node)),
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
                return Value::of(Shape::Handle(self.stdout));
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
        let value = self.command.env(name).or((name == "HOME").then_some(&self.home));
        Value::text(value.cloned().unwrap_or_else(|| Word::unknown(&format!("${name}"))))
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

    pub fn operation(&mut self, node: Node<'t>) -> Value<'t> {
        let operator = field(node, &["operator", "operators"]).map_or("", |operator| operator.kind());
        let operands = self.values(&children(node));
        match (operator, &operands[..]) {
            ("+" | "+=", [left, right]) if left.word().is_some() || right.word().is_some() => {
                concatenation(&operands)
            }
            ("/", [folder, name]) if name.word().is_some() => {
                Value::text(folder.as_word().join(&name.as_word()))
            }
            ("in" | "not in", [sought, text]) if text.is_from_file() => Value::traced(text.probe(sought)),
            ("==" | "!=" | "===" | "!==", [text, sought] | [sought, text])
                if text.is_from_file() && sought.word().is_some_and(|word| word.known().is_some()) =>
            {
                Value::traced(text.probe(sought))
            }
            _ => Value::from_all(&operands),
        }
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
