//! What a project's own files say about how to check it.

use std::collections::BTreeMap;
use std::path::Path;

use project::{files, lists, paths};
use serde::Deserialize;

/// A file that marks a project, the extensions that it answers for, and the command that tests it.
const ECOSYSTEMS: &[(&str, &str, &str)] = &[
    ("Cargo.toml", "rs", "cargo test"),
    ("go.mod", "go", "go test ./..."),
    ("manage.py", "py", "python manage.py test"),
    ("uv.lock", "py", "uv run pytest"),
    ("poetry.lock", "py", "poetry run pytest"),
    ("pyproject.toml", "py", "pytest"),
    ("pytest.ini", "py", "pytest"),
    ("setup.py", "py", "pytest"),
    ("gradlew", "java kt scala groovy", "./gradlew test"),
    ("build.gradle", "java kt scala groovy", "gradle test"),
    ("build.gradle.kts", "java kt scala groovy", "gradle test"),
    ("mvnw", "java kt", "./mvnw test"),
    ("pom.xml", "java kt", "mvn test"),
    ("build.sbt", "scala", "sbt test"),
    (".rspec", "rb", "bundle exec rspec"),
    ("Rakefile", "rb", "bundle exec rake test"),
    ("phpunit.xml", "php", "vendor/bin/phpunit"),
    ("phpunit.xml.dist", "php", "vendor/bin/phpunit"),
    ("mix.exs", "ex exs", "mix test"),
    ("Package.swift", "swift", "swift test"),
    ("pubspec.yaml", "dart", "dart test"),
    ("build.zig", "zig", "zig build test"),
    ("deno.json", "ts tsx js", "deno test"),
];
const PACKAGE_MANAGERS: &[(&str, &str)] =
    &[("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
const TASKS: [&str; 5] = ["test", "check", "typecheck", "build", "lint"];

#[derive(Deserialize)]
struct Package {
    #[serde(default)]
    scripts: BTreeMap<String, String>,
}

/// The scripts in a folder's `package.json`.
pub fn scripts_in(folder: &Path) -> Option<BTreeMap<String, String>> {
    let text = files::read_text(&folder.join("package.json")).ok()??;
    Some(serde_json::from_str::<Package>(text.trim_start_matches('\u{feff}')).ok()?.scripts)
}

/// How to check `file`, by the nearest folder that says: "`npm test`" or "`cargo test` in engine".
pub fn command_for(root: &Path, file: &Path) -> Option<String> {
    let extension = paths::extension(file);
    file.ancestors().skip(1).find_map(|relative| {
        let folder = root.join(relative);
        let of_ecosystem = |fits: &dyn Fn(&str) -> bool| {
            let found = ECOSYSTEMS
                .iter()
                .find(|(mark, extensions, _)| fits(extensions) && folder.join(mark).exists());
            found.map(|(.., command)| (*command).to_owned())
        };
        let command = of_ecosystem(&|extensions| lists(extensions, extension))
            .or_else(|| package_script(root, &folder))
            .or_else(|| task_in(&folder, "Makefile", "make"))
            .or_else(|| task_in(&folder, "justfile", "just"))
            .or_else(|| of_ecosystem(&|_| relative.as_os_str().is_empty()))?;
        Some(match paths::slashed(relative).as_str() {
            "" => format!("`{command}`"),
            place => format!("`{command}` in {place}"),
        })
    })
}

fn package_script(root: &Path, folder: &Path) -> Option<String> {
    let scripts = scripts_in(folder)?;
    let is_real =
        |task: &&str| scripts.get(*task).is_some_and(|script| !script.contains("no test specified"));
    let task = TASKS.into_iter().find(is_real)?;
    let is_locked_by = |lockfile| folder.join(lockfile).exists() || root.join(lockfile).exists();
    let manager =
        PACKAGE_MANAGERS.iter().find(|(lockfile, _)| is_locked_by(lockfile)).map_or("npm", |found| found.1);
    // `bun test` is Bun's own runner, not the script.
    Some(if task == "test" && manager != "bun" {
        format!("{manager} test")
    } else {
        format!("{manager} run {task}")
    })
}

fn task_in(folder: &Path, file: &str, program: &str) -> Option<String> {
    let text = files::read_text(&folder.join(file)).ok()??;
    let targets = || {
        text.trim_start_matches('\u{feff}')
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.0.trim_end()))
    };
    TASKS
        .into_iter()
        .find(|task| targets().any(|target| target == *task))
        .map(|task| format!("{program} {task}"))
}
