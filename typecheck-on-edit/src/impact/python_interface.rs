//! The part of a Python file that its importers' types can depend on.

use tree_sitter::{Node, Parser};

/// A syntax tree takes about forty times its text.
const MOST_PARSED_BYTES: usize = 200_000;

/// Whether the two texts differ only in comments and in bodies that no type is inferred from.
pub fn is_same(before: Option<&str>, after: Option<&str>) -> bool {
    let interface = |text: Option<&str>| {
        let text = text.filter(|text| text.len() <= MOST_PARSED_BYTES)?;
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).ok()?;
        let tree = parser.parse(text, None).filter(|tree| !tree.root_node().has_error())?;
        Some(interface(tree.root_node(), text))
    };
    interface(before).is_some_and(|before| Some(before) == interface(after))
}

fn interface(module: Node, text: &str) -> String {
    let (mut kept, mut nodes) = (String::new(), vec![module]);
    while let Some(node) = nodes.pop() {
        if node.child_count() == 0 || node.kind() == "string" {
            kept += &text[node.byte_range()];
            kept.push(' ');
            continue;
        }
        let body = node.child_by_field_name("return_type").and(node.child_by_field_name("body"));
        let hidden = body.filter(|body| !shapes_types(*body));
        let mut cursor = node.walk();
        let children =
            node.children(&mut cursor).filter(|child| Some(*child) != hidden && child.kind() != "comment");
        let count = nodes.len();
        nodes.extend(children);
        // Blocks have no closing token, so their sizes keep the nesting apart.
        kept += &(nodes.len() - count).to_string();
    }
    kept
}

/// Whether a body declares attributes or globals, makes a generator, or is a stub, which marks a method abstract.
fn shapes_types(body: Node) -> bool {
    let last = body.named_children(&mut body.walk()).filter(|child| child.kind() != "comment").last();
    let is_stub = last.is_none_or(|last| {
        matches!(last.kind(), "pass_statement" | "raise_statement") && body.named_child_count() <= 2
            || last.child(0).is_some_and(|only| matches!(only.kind(), "ellipsis" | "string"))
    });
    let mut nodes = vec![(body, false)];
    while let Some((node, is_target)) = nodes.pop() {
        if matches!(node.kind(), "global_statement" | "yield") || is_target && node.kind() == "attribute" {
            return true;
        }
        let assigns = matches!(node.kind(), "assignment" | "augmented_assignment" | "for_statement");
        let target = node.child_by_field_name("left").filter(|_| assigns);
        let is_target = is_target && node.kind() != "subscript" || node.kind() == "as_pattern_target";
        nodes.extend(
            node.named_children(&mut node.walk()).map(|child| (child, is_target || Some(child) == target)),
        );
    }
    is_stub
}
