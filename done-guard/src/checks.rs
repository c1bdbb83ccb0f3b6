//! Which commands test, build, lint or run a project.

use project::lists;

use crate::ledger::Kind;
use crate::names::name_parts;

/// Options with which a checker checks nothing, or never finishes.
const NO_CHECK: &str = "--version --help -h --list -list --listTests --collect-only --co --dry-run --init \
    --showConfig --watch --watchAll --fixtures";
const SKIPS_TESTS: &str = "--no-run -DskipTests -DskipTests=true -Dmaven.test.skip=true";
/// Options of task runners and launchers whose value is neither a task nor a program.
const TAKES_VALUE: &str = "--filter -F --workspace -w --prefix --cwd --dir -C -f --file --package \
    -p -pl --project --manifest-path --directory -x --exclude-task";

const TEST_RUNNERS: &str = "pytest py.test unittest doctest nose2 tox nox behave jest vitest mocha ava tap uvu \
    jasmine karma cucumber cucumber-js rspec phpunit pest paratest ctest gotestsum ginkgo bats shellspec prove busted";
const COMPILERS: &str = "tsc tsgo vue-tsc svelte-check mypy pyright basedpyright py_compile compileall gcc g++ cc \
    c++ clang clang++ rustc javac kotlinc swiftc ghc ninja msbuild webpack esbuild rollup tsup phpstan psalm \
    nix-build sphinx-build";
const LINTERS: &str = "eslint oxlint stylelint flake8 pylint rubocop golangci-lint staticcheck shellcheck \
    actionlint hadolint yamllint tflint swiftlint ktlint phpcs clang-tidy pre-commit prek json.tool";
const INTERPRETERS: &str = "python node tsx ts-node bun deno ruby php perl bash sh zsh pwsh lua Rscript julia \
    elixir java";
/// Programs whose first operand names a task.
const TASK_RUNNERS: &str = "npm pnpm yarn bun deno turbo nx lerna rush moon just task mise cargo cargo-nextest go \
    dotnet swift zig mix dart flutter stack cabal lein bazel bazelisk buck2 meson composer hatch pdm poe rye \
    invoke rails artisan manage.py ng next nuxt vite astro playwright cypress react-scripts ruff biome \
    ultracite ty pyrefly terraform tofu helm nix dune gleam forge xcodebuild";
/// Programs that take several tasks.
const BUILD_TOOLS: &str = "make gmake rake gradle gradlew mvn mvnw sbt ant";
/// Programs that may start another, beyond the wrappers that the shell reader takes off.
const LAUNCHERS: &str =
    "pnpm yarn bun coverage c8 nyc nix hatch rye pixi devbox rustup corepack fnm volta asdf rtk wsl";
const MANAGES_PACKAGES: &str =
    "install i ci add remove uninstall update upgrade view info why list ls outdated";
/// Scripts with these words in their name do something other than try the code.
const CHORES: &str = "format fmt deploy release publish setup install bootstrap clean cleanup gen generate codegen \
    bump commit push sync patch edit apply replace rename fix";

/// A recognised command: how much it proves, and a name for it that holds none of its arguments.
pub type Found = (Kind, String);

/// `words` is a command with the shell's own wrappers already taken off.
pub fn recognise(words: &[&str]) -> Option<Found> {
    if words.iter().any(|word| lists(NO_CHECK, word)) {
        return None;
    }
    // Every launcher has its own options, so try each word after one as the program.
    let starts = if launches_another(words) { words.len().min(16) } else { 1 };
    let starts = (0..starts).filter(|&at| at == 0 || !lists(TAKES_VALUE, words[at - 1]));
    // An operand such as `src/tax.ts` looks like a program too, so a path only counts as the first word.
    let programs = starts.filter(|&at| at == 0 || !words[at].contains('/') || words[at - 1] == "run");
    let (kind, name) =
        programs.rev().filter_map(|at| started_directly(&words[at..])).max_by_key(|found| found.0)?;
    let skips_tests = words.iter().any(|word| lists(SKIPS_TESTS, word)) || words.ends_with(&["-x", "test"]);
    Some((if skips_tests { kind.min(Kind::Build) } else { kind }, name))
}

fn launches_another(words: &[&str]) -> bool {
    let [program, arguments @ ..] = words else { return false };
    lists(LAUNCHERS, program_name(program))
        && !operands(arguments).next().is_some_and(|first| lists(MANAGES_PACKAGES, first))
}

fn started_directly(words: &[&str]) -> Option<Found> {
    let (path, arguments) = words.split_first()?;
    let program = program_name(path);
    let named = |kind| Some((kind, program.to_owned()));
    let has = |option: &str| arguments.contains(&option);
    let task = || operands(arguments).find(|word| !lists("run run-script run-many task compose flake", word));
    match program {
        _ if lists(TEST_RUNNERS, program) => named(Kind::Test).filter(|_| !has("list") && !has("watch")),
        _ if lists(COMPILERS, program) => named(Kind::Build),
        _ if lists(LINTERS, program) => named(Kind::Lint).filter(|_| !has("version") && !has("install")),
        _ if lists(BUILD_TOOLS, program) => build_tool(program, arguments),
        "cmake" if has("--build") => named(Kind::Build),
        "docker" | "podman" | "docker-compose"
            if matches!(task(), Some("build" | "buildx" | "config" | "up")) =>
        {
            named(Kind::Build)
        }
        "xcodebuild" if has("test") => named(Kind::Test),
        "node" | "tsx" if has("--test") => named(Kind::Test),
        "node" if has("--run") => by_task(program, task()?),
        "node" | "bash" | "sh" | "php" if has("--check") || has("-n") || has("-l") => named(Kind::Lint),
        "python" if has("-m") => {
            let module = &arguments[arguments.iter().position(|word| *word == "-m")? + 1..];
            started_directly(module).or_else(|| named(Kind::Run).filter(|_| runs_own_module(module)))
        }
        "cargo" | "go" | "dotnet" | "swift" | "dart" | "mix" | "stack" | "cabal" | "zig"
            if operands(arguments).next() == Some("run") =>
        {
            Some((Kind::Run, format!("{program} run")))
        }
        _ if lists(TASK_RUNNERS, program) => {
            let task = if has("workspace") { operands(arguments).last() } else { task() }?;
            let is_script = lists(INTERPRETERS, program) && task.contains('.');
            if is_script { by_script(task) } else { by_task(program, task) }
        }
        _ if lists(INTERPRETERS, program) => {
            let at = arguments.iter().position(|word| !word.starts_with('-') || is_inline(word))?;
            let script = Some(arguments[at]).filter(|word| !is_inline(word))?;
            started_directly(&arguments[at..]).or_else(|| by_script(script))
        }
        _ if path.contains('/') && !path.contains("bin/") && !path.starts_with('-') => by_script(path),
        _ if path.trim_start_matches("./").starts_with("bin/") => by_script(path),
        _ => None,
    }
}

/// The option by which an interpreter takes its program from the command line or from its input.
fn is_inline(word: &str) -> bool {
    matches!(word, "-" | "-c" | "-e" | "--eval" | "-p" | "-r")
        || word.starts_with("-pi")
        || word.starts_with("-i")
}

pub fn is_interpreter(path: &str) -> bool {
    lists(INTERPRETERS, program_name(path))
}

fn runs_own_module(module: &[&str]) -> bool {
    module.first().is_some_and(|name| !lists("pip venv black isort ruff build twine http.server pydoc", name))
}

fn build_tool(program: &str, arguments: &[&str]) -> Option<Found> {
    let is_task = |word: &&str| !word.contains('=') && word.parse::<u32>().is_err();
    let mut tasks = operands(arguments).filter(is_task).peekable();
    if arguments.contains(&"-n") {
        return None;
    } else if tasks.peek().is_none() {
        return Some((Kind::Build, program.into()));
    }
    let found = tasks.filter_map(|task| match (program, task) {
        ("make" | "gmake" | "gradle" | "gradlew", "check") | ("gradle" | "gradlew", "build") => {
            Some((Kind::Test, format!("{program} {task}")))
        }
        ("mvn" | "mvnw", "package" | "install") | (_, "all") => {
            Some((Kind::Build, format!("{program} {task}")))
        }
        _ => by_task(program, task),
    });
    found.max_by_key(|found| found.0)
}

fn by_task(program: &str, task: &str) -> Option<Found> {
    let kind = match (program, task) {
        ("npm", "ci") => return None,
        ("npm" | "cargo", "t") | ("cypress", _) => Kind::Test,
        ("ruff" | "biome" | "ultracite", "check" | "ci") => Kind::Lint,
        ("terraform" | "tofu", "plan") | ("helm", "template") | ("nix", "eval") => Kind::Build,
        (_, "start" | "run" | "bench") => Kind::Run,
        _ => kind_in_name(task)?,
    };
    Some((kind, format!("{program} {task}")))
}

fn by_script(path: &str) -> Option<Found> {
    let name = path.rsplit('/').next()?;
    let is_chore = || name_parts(name).any(|part| lists(CHORES, &part));
    // `test_the_bug.py` is as often a reproduction as a suite. A tally in its output tells which.
    let kind = match kind_in_name(name) {
        Some(Kind::Test) if name.ends_with(".sh") || !name.contains('.') || name.starts_with("run") => {
            Kind::Test
        }
        Some(Kind::Test) => Kind::Run,
        Some(kind) => kind,
        None if is_chore() || name.is_empty() => return None,
        None => Kind::Run,
    };
    Some((kind, name.into()))
}

/// What a task or script does, by its name: `test:unit`, `type-check`, `compileKotlin`.
fn kind_in_name(name: &str) -> Option<Kind> {
    let kinds = name_parts(name).filter_map(|part| match part.as_str() {
        "test" | "tests" | "spec" | "specs" | "e2e" | "runtests" | "nextest" | "coverage" => Some(Kind::Test),
        "build" | "compile" | "assemble" | "typecheck" | "tsc" | "types" | "check" | "verify"
        | "validate" | "ci" | "clippy" | "vet" | "analyze" => Some(Kind::Build),
        "lint" => Some(Kind::Lint),
        _ => None,
    });
    let has = |list| name_parts(name).any(|part| lists(list, &part));
    let kind = kinds.max().filter(|_| !has("format fmt prettier watch clean generate"))?;
    Some(match kind {
        _ if has("lint") => Kind::Lint,
        Kind::Test if has("build compile typecheck") => Kind::Build,
        kind => kind,
    })
}

fn operands<'a>(arguments: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let own = arguments.iter().take_while(|word| **word != "--").enumerate();
    own.filter(|(at, word)| {
        !word.starts_with(['-', '+']) && (*at == 0 || !lists(TAKES_VALUE, arguments[at - 1]))
    })
    .map(|(_, word)| *word)
}

/// `.venv/bin/python3.12` is `python`, and `vitest@2` is `vitest`.
fn program_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = name.split('@').next().unwrap_or(name);
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "py" | "pypy" => "python",
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_kinds(expected: Option<Kind>, commands: &str) {
        for command in commands.split(';') {
            let words: Vec<_> = command.split_whitespace().collect();
            assert_eq!(recognise(&words).map(|found| found.0), expected, "{command}");
        }
    }

    #[test]
    fn test_runs() {
        assert_kinds(
            Some(Kind::Test),
            "npm t; npm --prefix web run test:unit -- tax; pnpm --filter api test; yarn workspace web test; \
             yarn jest; bun test a.test.ts; deno task test; node --test; vitest@2 run; turbo run test; \
             .venv/bin/python3.12 -m pytest -x; nix develop -c pytest; python manage.py test shop; \
             coverage run -m unittest; cargo +nightly nextest run; go test -run Tax ./...; ./gradlew :app:testDebug; \
             mvn -q clean test; rspec; bin/rails test; php artisan test; vendor/bin/phpunit; \
             dotnet test; mix test; make -j 4 check; just e2e; ./scripts/test.sh; bash run_tests.sh; \
             playwright test; tox -e py312",
        );
    }

    #[test]
    fn builds_lints_and_runs() {
        assert_kinds(
            Some(Kind::Build),
            "tsc --noEmit; npm run type-check; cargo check -p test-utils; cargo test --no-run; go vet ./...; \
             make -C tests; mvn package -DskipTests; gradle build -x test; cmake --build out; mypy src; \
             terraform validate; docker build .; pnpm build:tests",
        );
        assert_kinds(Some(Kind::Lint), "npm run lint:tests; ruff check; pnpm eslint .; bash -n a.sh");
        assert_kinds(
            Some(Kind::Run),
            "python /tmp/repro.py; python test_bug.py; node src/cli.js; tsx src/tax.ts; bun src/a.ts; \
             cargo run -- test; go run ./cmd/shop; ./target/debug/shop; python -m shop.cli; bin/shop",
        );
    }

    #[test]
    fn look_alikes() {
        assert_kinds(
            None,
            "echo npm test; cat pytest.ini; which pytest; pytest --version; pytest --collect-only; npm ci; \
             pnpm add -D vitest; npm view jest; pip install pytest; python -m pip install pytest; uv add pytest; \
             git commit -m test; test -f a; make -n test; make clean; npm run format:check; cargo fmt; \
             ruff format; pnpm prettier --write src/tax.ts; ./deploy.sh; python fix_imports.py; /usr/bin/ls; \
             python -c print(1); docker ps; npm run test:watch; perl -pi -e s/a/b/ a.pl",
        );
    }
}
