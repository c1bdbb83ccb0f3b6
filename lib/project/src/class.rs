//! What kind of file a path names. Whole components are compared, and only below the root.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::{Project, lists, paths};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// Somebody's work. [`Project::relative`] tells whether it is in the project.
    Ordinary,
    /// Temporary folders, device sinks and the host's own plan, memory and scratch folders.
    Scratch,
    BuildOutput,
    Vendored,
    Lockfile,
}

impl Class {
    /// The class of a path below the root, for walking a tree without a look at the disk for each entry.
    pub fn below_root(relative: &Path) -> Self {
        class_by_names(relative, true)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ordinary => "ordinary",
            Self::Scratch => "scratch",
            Self::BuildOutput => "build output",
            Self::Vendored => "vendored",
            Self::Lockfile => "a lockfile",
        }
    }
}

/// `/tmp` and `/var` are links into `/private` on macOS.
const TEMPORARY: &str =
    "/tmp /var/tmp /dev/shm /var/folders /private/tmp /private/var/tmp /private/var/folders";
const HOST_FOLDERS: &str = ".claude/plans .claude/todos .claude/tasks .claude/jobs .claude/agent-memory \
    .codex/memories .codex/tmp .gemini/tmp .copilot/session-state .vibe/plans .cursor/plans \
    .local/share/opencode/plans AppData/Local/Temp";
const VENDORED: &str =
    "node_modules bower_components site-packages dist-packages .venv venv Pods .pnpm-store";
const BUILT: &str = ".next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .vite .cache \
    .parcel-cache .nyc_output __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs \
    htmlcov .gradle .dart_tool .build .zig-cache zig-out DerivedData CMakeFiles storybook-static \
    playwright-report cdk.out";
/// Names that people also give to source folders, as in `src/build/` and `packages/coverage/`.
const MAYBE_BUILT: &str = "build _build dist out target coverage obj _site test-results";
const MAYBE_VENDORED: &str = "vendor third_party third-party";
const SOURCE_TREES: &str =
    "src lib app internal pkg cmd source sources Sources scripts tools test tests spec";
const PACKAGE_LISTS: &str = "packages crates apps libs services modules plugins";
const LOCKFILES: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum \
    packages.lock.json gradle.lockfile Package.resolved .terraform.lock.hcl";

impl Project {
    /// The class of a resolved path, be it a file or a folder.
    pub fn class(&self, path: &Path) -> Class {
        let (checkout, home) = (self.root_of(path), self.home().filter(|home| path.starts_with(home)));
        // The nearest enclosing folder decides: a project or a home under /tmp is not scratch.
        let nearest = [checkout, home].into_iter().flatten().max_by_key(|folder| folder.as_os_str().len());
        let in_scratch = self.scratch_around(path).is_some_and(|scratch| {
            nearest.is_none_or(|folder| scratch.starts_with(folder) && scratch != folder)
        });
        if in_scratch || paths::is_stream(path) {
            return Class::Scratch;
        }
        match checkout.and_then(|root| path.strip_prefix(root).ok()) {
            Some(relative) => class_by_names(relative, true),
            // Whatever folder a home is kept in says nothing about what is in the home.
            None => class_by_names(home.and_then(|home| path.strip_prefix(home).ok()).unwrap_or(path), false),
        }
    }

    fn scratch_around(&self, path: &Path) -> Option<PathBuf> {
        let of_host = self.home().and_then(|home| {
            let below = path.strip_prefix(home).ok()?;
            let names: Vec<_> = paths::names(below).take(4).collect();
            match names[..] {
                [".claude", "projects", _, "memory"] => Some(home.join(names.join("/"))),
                _ => HOST_FOLDERS
                    .split(' ')
                    .find(|folder| below.starts_with(folder))
                    .map(|folder| home.join(folder)),
            }
        });
        let temporary = TEMPORARY.split(' ').map(PathBuf::from);
        let chosen = std::iter::once_with(|| paths::resolve(&std::env::temp_dir()));
        of_host.or_else(|| temporary.chain(chosen).find(|folder| path.starts_with(folder)))
    }
}

/// Outside the project nobody knows where a root is, so `~/build/shop` must not pass for build output.
fn class_by_names(path: &Path, below_root: bool) -> Class {
    let (mut doubtful_names_count, mut parent) = (below_root, "");
    for name in paths::names(path) {
        let doubtful = |list| doubtful_names_count && !lists(PACKAGE_LISTS, parent) && lists(list, name);
        if lists(VENDORED, name) || doubtful(MAYBE_VENDORED) {
            return Class::Vendored;
        }
        let built_by_tool = name.ends_with(".egg-info") || name.starts_with("cmake-build-");
        if lists(BUILT, name) || doubtful(MAYBE_BUILT) || built_by_tool {
            return Class::BuildOutput;
        }
        doubtful_names_count &= !lists(SOURCE_TREES, name);
        parent = name;
    }
    match paths::extension(path) {
        "pyc" | "tsbuildinfo" => Class::BuildOutput,
        "lock" => Class::Lockfile,
        _ if lists(LOCKFILES, parent) => Class::Lockfile,
        _ => Class::Ordinary,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn paths_are_classed_by_whole_components_below_the_root() {
        for (root, path, class) in [
            ("/tmp/shop", "/tmp/shop/src/a.ts", Class::Ordinary),
            ("/tmp/shop", "/tmp/shop-copy/a.ts", Class::Scratch),
            ("/srv/build/shop", "/srv/build/shop/a.ts", Class::Ordinary),
            ("/srv/shop", "/srv/build/other/a.ts", Class::Ordinary),
            ("/srv/shop", "/srv/shop/src/build/a.ts", Class::Ordinary),
            ("/srv/shop", "/srv/shop/packages/build/index.ts", Class::Ordinary),
            ("/srv/shop", "/srv/shop/distance/a.ts", Class::Ordinary),
            ("/srv/shop", "/srv/shop/packages/web/dist/src/a.js", Class::BuildOutput),
            ("/srv/shop", "/srv/shop/src/__pycache__", Class::BuildOutput),
            ("/srv/shop", "/srv/other/node_modules/x/a.js", Class::Vendored),
            ("/srv/shop", "/srv/shop/vendor/x/a.go", Class::Vendored),
            ("/srv/shop", "/srv/shop/Cargo.lock", Class::Lockfile),
            ("/srv/shop", "/dev/null", Class::Scratch),
            ("/srv/shop", "/dev/sda", Class::Ordinary),
        ] {
            assert_eq!(Project::at(Path::new(root)).class(Path::new(path)), class, "{path}");
        }
    }
}
