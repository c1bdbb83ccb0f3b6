//! Giving names their values: by assignment, by a change to a list, and as a function's parameters.

use tree_sitter::Node;

use super::evaluate::{Evaluator, children, field};
use super::value::{Needle, Shape, Value};
use crate::Word;

impl<'t> Evaluator<'t> {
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
