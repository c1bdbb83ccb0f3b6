//! What a file means to a type checker, by its name.

use std::fmt;
use std::path::{Path, PathBuf};

use project::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// With the JavaScript and JSON that it can import.
    TypeScript,
    Python,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match paths::extension(path) {
            "py" | "pyi" => Some(Self::Python),
            "json" => Some(Self::TypeScript),
            _ => (is_typescript(path) || is_javascript(path)).then_some(Self::TypeScript),
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

pub fn is_typescript(path: &Path) -> bool {
    matches!(paths::extension(path), "ts" | "tsx" | "mts" | "cts")
}

pub fn is_javascript(path: &Path) -> bool {
    matches!(paths::extension(path), "js" | "jsx" | "mjs" | "cjs")
}

pub const CODE: [&str; 10] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "py", "pyi"];

pub fn is_code(path: &Path) -> bool {
    CODE.contains(&paths::extension(path))
}

pub fn is_declaration(path: &Path) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| paths::file_name(path).ends_with(ending))
}

pub fn is_named_as_test(path: &Path) -> bool {
    paths::file_name(path).split('.').skip(1).any(|part| project::lists("test spec test-d", part))
}

pub const PYTHON_SETUP: [&str; 6] =
    ["pyrightconfig.json", "ty.toml", "pyproject.toml", "mypy.ini", ".mypy.ini", "setup.cfg"];
pub const JAVASCRIPT_LOCKFILES: [&str; 4] = ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];

/// Whether the file sets how a checker reads all the others.
pub fn is_setup(path: &Path) -> bool {
    let name = paths::file_name(path);
    ["package.json", "Cargo.toml", "go.mod"]
        .iter()
        .chain(&PYTHON_SETUP)
        .chain(&JAVASCRIPT_LOCKFILES)
        .any(|setup| *setup == name)
        || (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json")
}

/// The language that a setup file, or a folder of installed packages, is for.
pub fn set_up_by(path: &Path) -> Option<Language> {
    match paths::file_name(path) {
        "Cargo.toml" | "go.mod" => None,
        name if name == "site-packages" || PYTHON_SETUP.contains(&name) => Some(Language::Python),
        _ => Some(Language::TypeScript),
    }
}

pub fn stem(path: &Path) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
}

/// The path as an import spells it: without extensions, and a folder for its index.
pub fn module_path(path: &Path) -> PathBuf {
    let named = path.parent().filter(|_| matches!(stem(path), "index" | "__init__")).unwrap_or(path);
    named.with_file_name(stem(named))
}
