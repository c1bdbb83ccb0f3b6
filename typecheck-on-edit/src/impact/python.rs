//! Outlines a Python file. Any module-level name can be imported, so a module changes as a whole.

use std::path::Path;

use project::paths;

use super::link::{Link, Name, Reach};
use super::outline::Outline;

/// Every word of an import may be a module: `from shop import cart` does not say.
pub fn outline(path: &Path, text: &str) -> Outline {
    let mut modules = Vec::new();
    for Import { from, names } in imports(text) {
        if !from.is_empty() && from.bytes().all(|byte| byte == b'.') {
            let package = path.ancestors().nth(from.len()).map(paths::file_name);
            modules.extend(package.map(Name::of));
        }
        let words = from.rsplit('.').take(1).chain(names.split(|c| !is_in_name(c)));
        modules.extend(words.filter(|word| !word.is_empty()).map(Name::of));
    }
    Outline::opaque(0, modules.into_iter().map(|file| Link { file, reach: Reach::Namesake }))
}

struct Import<'t> {
    /// Empty in a plain `import`.
    from: &'t str,
    names: &'t str,
}

/// Read without a syntax tree, which would take seconds over a large project.
fn imports(mut text: &str) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    while !text.is_empty() {
        if let Some((import, rest)) = leading_import(text) {
            imports.push(import);
            text = rest;
        } else {
            let end = memchr::memchr3(b'\n', b';', b':', text.as_bytes());
            text = end.map_or("", |end| &text[end + 1..]);
        }
    }
    imports
}

/// The import that `text` opens with, and the text after it.
fn leading_import(text: &str) -> Option<(Import<'_>, &str)> {
    let is_gap = |c: char| c.is_whitespace() || c == '\\';
    let text = text.trim_start_matches([' ', '\t']);
    let (from, rest) = match text.strip_prefix("from").map(|rest| rest.trim_start_matches(is_gap)) {
        Some(rest) => {
            let (from, rest) = rest.split_at(rest.find(|c| !is_in_name(c) && c != '.')?);
            (from, rest.trim_start_matches(is_gap))
        }
        None => ("", text),
    };
    let rest = rest.strip_prefix("import")?.trim_start_matches(is_gap);
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        length += line.len();
        let code = line.split('#').next().unwrap_or_default().trim_end();
        let goes_on = if rest.starts_with('(') { !code.contains(')') } else { code.ends_with('\\') };
        if !goes_on {
            break;
        }
    }
    let (names, rest) = rest.split_at(length);
    Some((Import { from, names }, rest))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
