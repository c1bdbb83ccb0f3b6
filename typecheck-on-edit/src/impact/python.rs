//! Outlines a Python file. Any module-level name can be imported, so a module changes as a whole.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::{Node, Parser};

use super::link::{Link, Name, Reach};
use super::outline::Outline;

/// A syntax tree takes about forty times its text.
const MOST_PARSED_BYTES: usize = 200_000;

/// Every word of an import may be a module: `from shop import cart` does not say.
pub fn outline(path: &Path, text: &str) -> Outline {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]*([^ \t\n]+)[ \t\\\r\n]+)?import[ \t]*(\([^)]*\)|(?:\\\r?\n|.)*)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut modules = Vec::new();
    for import in IMPORT.captures_iter(text) {
        let (from, names) = (import.get(1).map_or("", |from| from.as_str()), &import[2]);
        if !from.is_empty() && from.bytes().all(|byte| byte == b'.') {
            let package = path.ancestors().nth(from.len()).map(project::paths::file_name);
            modules.extend(package.map(Name::of));
        }
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let words = from.rsplit('.').take(1).chain(names.split(is_separator));
        modules.extend(words.filter(|word| !word.is_empty()).map(Name::of));
    }
    Outline::opaque(0, modules.into_iter().map(|file| Link { file, reach: Reach::Namesake }))
}

/// Whether the two texts differ only in comments and in bodies that no type is inferred from.
pub fn same_interface(before: &Option<String>, after: &Option<String>) -> bool {
    let interface = |text: &Option<String>| {
        let text = text.as_deref().filter(|text| text.len() <= MOST_PARSED_BYTES)?;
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
