//! Where an import may lead. Unless it is relative, files are told apart by name alone. That can only add
//! suspects, and spares a second implementation of each checker's module resolution.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use project::paths;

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
pub struct Packages(HashMap<PathBuf, bool>);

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
        } else if self.is_installed(folder, &package) {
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

    fn is_foreign(&mut self, path: &Path, test: fn(PathBuf) -> bool) -> bool {
        *self.0.entry(path.into()).or_insert_with(|| path.canonicalize().is_ok_and(test))
    }
}
