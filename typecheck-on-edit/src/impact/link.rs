//! Where an import may lead. Unless it is relative, files are told apart by name alone. That can only add
//! suspects, and spares a second implementation of each checker's module resolution.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use project::{files, paths};
use serde_json::Value;

use crate::kind::{self, Language};

/// An identifier or a file's name, as a digest. A collision costs a needless check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub u32);

impl Name {
    pub fn of(text: &str) -> Self {
        Self(project::digest(text.as_bytes()) as u32)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Only a file of that name: an installed package, which `paths` may shadow, an asset or a Python module.
    Namesake,
    /// `./cart`
    Path,
    /// `@/lib/cart`
    AliasedPath,
    /// `@shop/core`, when that is no installed package.
    Package,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub file: Name,
    pub reach: Reach,
}

/// What a relative import calls this file, and what any other does.
pub fn names_of(path: &Path) -> [Name; 2] {
    let module = kind::module_path(path);
    [Name::of(&module.to_string_lossy()), Name::of(paths::file_name(&module))]
}

pub fn is_entry_point(path: &Path) -> bool {
    matches!(kind::stem(path), "index" | "main" | "mod" | "lib")
}

pub fn is_asset(specifier: &str) -> bool {
    const ASSETS: [&str; 12] =
        ["css", "scss", "less", "svg", "png", "jpg", "webp", "md", "html", "vue", "svelte", "astro"];
    ASSETS.contains(&paths::extension(Path::new(specifier)))
}

/// Remembers which `node_modules` entries hold another party's code.
#[derive(Default)]
pub struct Packages {
    foreign: HashMap<PathBuf, bool>,
    /// By folder, what its `package.json` takes from a registry.
    declared: HashMap<PathBuf, HashSet<PathBuf>>,
}

impl Packages {
    pub fn link(&mut self, importer: &Path, specifier: &str) -> Link {
        let folder = importer.parent().unwrap_or(importer);
        let is_relative = specifier.starts_with('.');
        let target = if is_relative { paths::normalize(&folder.join(specifier)) } else { specifier.into() };
        let is_scoped = specifier.starts_with('@') && !specifier.starts_with("@/");
        let package: PathBuf = specifier.split('/').take(1 + usize::from(is_scoped)).collect();
        let reach = if is_asset(specifier) || specifier.contains(':') {
            Reach::Namesake
        } else if is_relative {
            Reach::Path
        } else if self.is_installed(folder, &package) || self.is_missing(folder, &package) {
            Reach::Namesake
        } else if package == target && Language::of(&target).is_none() {
            Reach::Package
        } else {
            Reach::AliasedPath
        };
        let [by_path, by_name] = names_of(&target);
        Link { file: if reach == Reach::Path { by_path } else { by_name }, reach }
    }

    fn is_installed(&mut self, folder: &Path, package: &Path) -> bool {
        let built_in = Path::new("@types/node").join(package).with_added_extension("d.ts");
        folder.ancestors().any(|folder| {
            let modules = folder.join("node_modules");
            self.is_foreign(&modules, |_| true)
                && [package, &built_in].iter().any(|name| {
                    // A workspace's own package is a link that leads out of `node_modules`.
                    self.is_foreign(&modules.join(name), |real| {
                        real.iter().any(|name| name == "node_modules")
                    })
                })
        })
    }

    /// A dependency that nobody installed, as in a folder of examples. It leads to no file of the project.
    fn is_missing(&mut self, folder: &Path, package: &Path) -> bool {
        let is_declared = |folder: &Path| {
            self.declared
                .entry(folder.into())
                .or_insert_with(|| registry_dependencies(folder))
                .contains(package)
        };
        folder.ancestors().any(is_declared)
            && folder.ancestors().all(|folder| !folder.join("node_modules").join(package).exists())
    }

    fn is_foreign(&mut self, path: &Path, test: fn(PathBuf) -> bool) -> bool {
        *self.foreign.entry(path.into()).or_insert_with(|| path.canonicalize().is_ok_and(test))
    }
}

fn registry_dependencies(folder: &Path) -> HashSet<PathBuf> {
    let text = files::read_text(&folder.join("package.json")).ok().flatten().unwrap_or_default();
    let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
    let tables =
        ["dependencies", "devDependencies"].into_iter().filter_map(|table| manifest[table].as_object());
    // `workspace:`, `file:` and `*` are how a project names its own packages.
    let is_version =
        |range: &str| range.trim_start_matches(['^', '~', '>', '=']).starts_with(char::is_numeric);
    tables
        .flatten()
        .filter(|(_, range)| range.as_str().is_some_and(is_version))
        .map(|(name, _)| name.into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declared_package_that_is_not_installed_is_still_another_party_s() {
        let folder = tempfile::tempdir().unwrap();
        let manifest = r#"{"devDependencies": {"zod": "^3.0.0", "@shop/core": "workspace:*"}}"#;
        std::fs::write(folder.path().join("package.json"), manifest).unwrap();
        let reach = |specifier| Packages::default().link(&folder.path().join("src/a.ts"), specifier).reach;
        assert_eq!([reach("zod"), reach("@shop/core")], [Reach::Namesake, Reach::Package]);
    }
}
