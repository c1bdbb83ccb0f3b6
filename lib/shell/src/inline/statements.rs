//! Statements: assignments, branches, loops, and the ways in which a script can fail.

use tree_sitter::Node;

use super::evaluate::{Evaluator, children, field};
use super::value::{Shape, Value};

impl<'t> Evaluator<'t> {
    /// `None` if `node` is no statement.
    pub fn statement(&mut self, node: Node<'t>) -> Option<Value<'t>> {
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
                let function = Value::of(Shape::Function(node));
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
}
