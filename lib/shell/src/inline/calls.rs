//! A call, taken apart and handed to the script's own function or to the library calls that are known.

use tree_sitter::Node;

use super::evaluate::{Evaluator, children, field};
use super::value::{Shape, Value};

pub struct Call<'t> {
    /// What stands before the last dot.
    pub module: &'t str,
    pub name: &'t str,
    pub object: Value<'t>,
    pub object_node: Option<Node<'t>>,
    pub arguments: Vec<(Option<&'t str>, Value<'t>)>,
    /// The text of the arguments.
    pub written: &'t str,
    /// `.join` follows.
    pub is_joined: bool,
}

impl<'t> Call<'t> {
    pub fn argument(&self, position: usize) -> Value<'t> {
        self.arguments
            .get(position)
            .filter(|(name, _)| name.is_none())
            .map(|(_, value)| value.clone())
            .unwrap_or_default()
    }

    pub fn named(&self, name: &str) -> Option<&Value<'t>> {
        self.arguments.iter().find(|(given, _)| *given == Some(name)).map(|(_, value)| value)
    }

    pub fn values(&self) -> Vec<Value<'t>> {
        self.arguments.iter().map(|(_, value)| value.clone()).collect()
    }
}

impl<'t> Evaluator<'t> {
    pub fn call(&mut self, node: Node<'t>) -> Option<Value<'t>> {
        let callee = field(node, &["function", "constructor"])?;
        let object_node = field(callee, &["object"]);
        let target = self.value(object_node.unwrap_or(callee));
        let list = field(node, &["arguments"])?;
        let nodes = if list.kind().starts_with("argument") { children(list) } else { vec![list] };
        let keyword = |node: &Node| {
            field(*node, &["name"])
                .filter(|_| node.kind() == "keyword_argument")
                .map(|name| self.source(name))
        };
        let names: Vec<_> = nodes.iter().map(keyword).collect();
        let arguments: Vec<_> = names.into_iter().zip(self.values(&nodes)).collect();
        if let (None, Shape::Function(function)) = (object_node, &target.shape) {
            return Some(self.apply(*function, &arguments));
        }
        let call = Call {
            module: object_node.map_or("", |object| module_name(self.source(object))),
            name: self.source(field(callee, &["attribute", "property"]).unwrap_or(callee)),
            object: if object_node.is_some() { target } else { Value::default() },
            object_node,
            arguments,
            written: self.source(list),
            is_joined: self.text_after(node).trim_start().starts_with(".join("),
        };
        let known =
            self.file_call(&call).or_else(|| self.process_call(&call)).or_else(|| self.text_call(&call));
        Some(
            known
                .or_else(|| self.path_call(&call))
                .unwrap_or_else(|| Value::from_all(&[vec![call.object.clone()], call.values()].concat())),
        )
    }
}

/// `require('node:os')` is `os`. Anything else stands as written.
fn module_name(written: &str) -> &str {
    let required = written.strip_prefix("require(").and_then(|rest| rest.strip_suffix(')'));
    required.map_or(written, |name| name.trim_matches(['\'', '"']).trim_start_matches("node:"))
}
