//! tdd-guard, called as a host calls it.

use hook::Tool;
use testkit::{Answer, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_tdd-guard");
const NO_TEST: &str = "tdd-guard/no-test";
const TS: &str = "export function taxRate() {\n  return 1;\n}\n";
const PY: &str = "def tax_rate():\n    return 1\n";
const RS: &str = "pub fn tax_rate() -> u8 {\n    1\n}\n";
const CLASS: &str = "public class Tax {\n  int rate() { return 1; }\n}\n";
const CHECK: &str = "check();\n";

fn writing(path: &str, text: &str, others: &[(&str, &str)]) -> Answer {
    let project = others.iter().fold(Sandbox::new(BINARY), |project, (path, text)| project.file(path, text));
    project.before(Tool::write(path, text))
}

#[test]
fn it_holds_to_its_description() {
    Sandbox::check_description(BINARY);
}

#[test]
fn each_language_is_refused_until_the_test_that_it_names_is_written() {
    for (source, text, test) in [
        ("src/tax.ts", TS, "src/tax.test.ts"),
        ("src/Tax.vue", "<template><p /></template>\n", "src/Tax.test.ts"),
        ("src/lib/Tax.svelte", "<p>1</p>\n", "src/lib/Tax.test.ts"),
        ("shop/tax.py", PY, "tests/test_tax.py"),
        ("tax/rate.go", "package tax\n\nfunc Rate() int { return 1 }\n", "tax/rate_test.go"),
        ("src/tax.rs", RS, "tests/tax.rs"),
        ("src/main/java/com/example/Tax.java", CLASS, "src/test/java/com/example/TaxTest.java"),
        ("app/src/main/kotlin/Tax.kt", "class Tax\n", "app/src/test/kotlin/TaxTest.kt"),
        ("src/Shop/Tax.cs", CLASS, "tests/TaxTests.cs"),
        ("app/models/tax.rb", "class Tax\nend\n", "spec/tax_spec.rb"),
        ("src/Tax.php", "<?php class Tax {}\n", "tests/TaxTest.php"),
        ("ops/Get-Tax.ps1", "function Get-Tax { 1 }\n", "ops/Get-Tax.Tests.ps1"),
    ] {
        writing(source, text, &[]).denies(NO_TEST).saying(test);
        writing(source, text, &[(test, "\n/* later\n */\n")]).denies(NO_TEST);
        writing(source, text, &[(test, CHECK)]).is_silent();
    }
}

#[test]
fn a_test_counts_by_its_name_or_by_what_it_imports() {
    for (source, text, test, content) in [
        ("src/a/tax.js", TS, "src/a/__tests__/tax.js", CHECK),
        ("src/a/tax/index.ts", TS, "test/unit/a/tax.spec.tsx", CHECK),
        ("packages/a/src/tax.ts", TS, "packages/a/test/tax.test.ts", CHECK),
        ("src/a/tax.ts", TS, "tests/cart.test.ts", "import {\n  other,\n} from '../src/a/tax.js';\n"),
        ("src/a/tax.ts", TS, "tests/cart.test.ts", "import x from '@/a/tax';\n"),
        ("src/a/tax.ts", TS, "tests/cart.test.ts", "import { taxRate } from '../src';\n"),
        ("src/shop/tax.py", PY, "tests/test_cart.py", "from shop import cart, tax\n"),
        ("shop/tax.py", PY, "shop/tests.py", "from .tax import other\n"),
        ("shop/tax.py", PY, "tests/test_cart.py", "import shop\nshop.tax_rate()\n"),
        ("rate.go", "package tax\n\nfunc Rate() {}\n", "other_test.go", "package tax\n"),
        ("src/tax.rs", RS, "tests/cart.rs", "use shop::tax::other;\n"),
        (
            "src/tax.rs",
            RS,
            "src/lib.rs",
            "mod tax;\n#[cfg(test)]\nmod tests {\n    fn a() { tax_rate(); }\n}\n",
        ),
        ("src/main.rs", "fn main() {}\n", "tests/cli.rs", CHECK),
        ("src/Shop/Billing/Tax.cs", CLASS, "test/Shop.Tests/CartTests.cs", "new Tax();\n"),
    ] {
        writing(source, text, &[(test, content)]).is_silent();
    }
}

#[test]
fn another_file_s_test_does_not_count() {
    let rival = ("src/b/tax.ts", TS);
    for others in [
        &[rival, ("src/b/tax.test.ts", "import { taxRate } from './tax';\n")][..],
        &[rival, ("tests/b/tax.test.ts", CHECK)],
        &[("node_modules/x/tax.test.ts", CHECK), ("dist/tax.test.js", CHECK)],
        &[("tests/syntax.test.ts", "// import '../src/a/tax'\nimport { taxRate } from '../src/levy';\n")],
        &[("tests/test_tax.py", CHECK)],
    ] {
        writing("src/a/tax.ts", TS, others).denies(NO_TEST);
    }
    writing("packages/a/src/tax.ts", TS, &[("packages/b/test/tax.test.ts", CHECK)]).denies(NO_TEST);
}

#[test]
fn an_internal_file_is_tested_through_its_user() {
    let others = [("shop/cart.py", "from ._tax import tax_rate\n"), ("tests/test_cart.py", CHECK)];
    writing("shop/_tax.py", PY, &others).is_silent();
    writing("shop/_tax.py", PY, &others[..1]).denies(NO_TEST);
}

#[test]
fn a_rust_file_of_impls_is_tested_through_the_type_or_its_methods() {
    let shown = "impl Display for Rate {\n    fn fmt(&self) {}\n}\n";
    writing("src/shown.rs", shown, &[("tests/cart.rs", "Rate::new();\n")]).is_silent();
    writing("src/shown.rs", shown, &[("tests/cart.rs", CHECK)]).denies(NO_TEST);
    writing("src/shown.rs", &shown.replace("Rate", "String"), &[("tests/cart.rs", "String::new();\n")])
        .denies(NO_TEST);
    let methods = "impl Rate {\n    pub fn doubled(&self) {}\n}\n";
    writing("src/more.rs", methods, &[("tests/cart.rs", "rate.doubled();\n")]).is_silent();
    writing("src/more.rs", methods, &[("tests/cart.rs", "Rate::new();\n")]).denies(NO_TEST);
}

#[test]
fn a_change_to_comments_alone_needs_no_test() {
    let changing = |path, before: &str, after: &str| writing(path, after, &[(path, before)]);
    changing("src/tax.ts", TS, &format!("/** The rate. */\n{TS}")).is_silent();
    changing("src/tax.rs", RS, &format!("// The rate.\n\n{RS}")).is_silent();
    changing("src/tax.ts", TS, &TS.replace("  return", "  // return")).denies(NO_TEST);
    let documented = "def rate():\n    \"\"\"One.\"\"\"\n    return 1\n";
    changing("shop/tax.py", documented, &documented.replace("One", "Two")).is_silent();
    for data in [
        "def f():\n    return \"\"\"\n# One\n\"\"\"\n",
        "def f():\n    run(\n        \"\"\"One\"\"\"\n    )\n",
    ] {
        changing("shop/tax.py", data, &data.replace("One", "Two")).denies(NO_TEST);
    }
}

#[test]
fn a_codemod_fed_by_grep_is_about_the_files_that_match() {
    let project = Sandbox::new(BINARY).file("src/a.ts", TS).file("src/b.ts", TS.replace("taxRate", "levy"));
    let rename = "grep -rl taxRate src | xargs sed -i s/taxRate/rate/";
    project.before_bash(rename).saying("src/a.ts").not_saying("src/b.ts");
    project.write("src/a.test.ts", CHECK);
    project.before_bash(rename).is_silent();
    project.before_bash("grep -rli LEVY src | xargs sed -i s/1/2/").saying("src/b.ts");
}

#[test]
fn undoing_a_change_needs_no_test() {
    let project = Sandbox::new(BINARY).file("src/tax.ts", TS).committed();
    for command in [
        "git restore src/tax.ts",
        "git checkout main -- src/*.ts",
        "git stash push -- src/tax.ts",
        "git show HEAD~:src/tax.ts > src/tax.ts",
        "git diff --name-only | xargs git checkout --",
        "cp src/tax.ts /tmp/keep && npm run fix; cp /tmp/keep src/tax.ts",
    ] {
        project.before_bash(command).is_silent();
    }
    project.before_bash("git restore src/tax.ts && sed -i s/1/2/ src/tax.ts").denies(NO_TEST);
}

#[test]
fn a_test_is_found_in_a_tree_large_enough_to_share_out() {
    let project =
        (0..300).fold(Sandbox::new(BINARY), |it, at| it.file(&format!("tests/{at}/a.test.ts"), CHECK));
    project.before(Tool::write("src/tax.ts", TS)).denies(NO_TEST);
    project.write("tests/299/a.test.ts", "import { taxRate } from '../../src/tax';\n");
    project.before(Tool::write("src/tax.ts", TS)).is_silent();
}

#[test]
fn files_that_need_no_test_are_silent() {
    let table = format!("RATES = [\n{}]\n", "    1,\n".repeat(30));
    for (path, text) in [
        ("tests/helpers.ts", TS),
        ("README.md", TS),
        ("vite.config.ts", TS),
        (".eslintrc.js", TS),
        ("src/env.d.ts", TS),
        ("app/(shop)/[id]/not-found.tsx", TS),
        ("src/components/ui/badge.tsx", TS),
        ("src/index.ts", "export * from './a';\nexport {\n  b,\n} from './b';\n"),
        ("src/shapes.ts", "export interface Shape {\n  area: () => number;\n}\n"),
        ("shop/__init__.py", "\"\"\"The shop.\n\nMore.\n\"\"\"\nfrom .tax import rate\n"),
        ("shop/rates.py", &table),
        ("src/client.ts", &format!("// @generated\n{TS}")),
        ("shop/migrations/0001_start.py", PY),
        ("scripts/backfill.py", PY),
        ("reproduce_issue.py", PY),
        ("try-rate.ts", TS),
        ("probe.rs", RS),
        ("prisma/seed.ts", TS),
        ("features/steps/login.py", PY),
        ("features/step_definitions/login.js", TS),
        ("../other/src/tax.py", PY),
    ] {
        writing(path, text, &[]).is_silent();
    }
}

#[test]
fn a_test_that_arrives_with_the_change_counts() {
    let project = Sandbox::new(BINARY).file("src/tax.rs", RS).file("src/tax.ts", TS);
    project.before_bash("cat >> src/tax.rs <<'E'\n#[cfg(test)]\nmod tests {}\nE").is_silent();
    project.before_bash("sed -i '$a #[test] fn a() {}' src/tax.rs").is_silent();
    project.before_bash("echo 'fn f() {} // #[test]' >> src/tax.rs").denies(NO_TEST);
    project.before_bash("echo 'f();' >> src/tax.ts; echo 'check();' > src/tax.test.ts").is_silent();
}

#[test]
fn the_shell_is_held_to_the_rule_but_codemods_renames_and_formatters_are_not_stranded() {
    let project = Sandbox::new(BINARY).file("src/a.ts", TS).file("src/b.ts", TS).file("~/draft.ts", TS);
    project.before_bash("cd src && sed -i s/1/2/ a.ts").denies(NO_TEST);
    project.before_bash("mv ~/draft.ts src/c.ts").denies(NO_TEST);
    project.before_bash("sed -i s/1/2/ src/*.ts").advises("tdd-guard/untested-in-bulk");
    project.before_bash("grep -rl 1 src | xargs sed -i s/1/2/").advises("tdd-guard/untested-in-bulk");
    project.before_bash("git mv src/a.ts src/c.ts; rm src/b.ts").is_silent();
    project.before_bash("npx prettier --write src/a.ts").is_silent();
}

#[test]
fn the_test_to_write_follows_the_project_s_habit() {
    writing("src/a/tax.ts", TS, &[("src/b/cart.spec.ts", CHECK)]).saying("src/a/tax.spec.ts");
    writing("shop/_tax.py", PY, &[("tests/test_cart.py", CHECK)]).saying("tests/test_tax.py");
    writing("src/a/tax.ts", TS, &[("test/a/cart.test.ts", CHECK)]).saying("test/a/tax.test.ts");
}

#[test]
fn a_remembered_test_stops_counting_once_it_no_longer_imports_the_file() {
    let project = Sandbox::new(BINARY).file("tests/cart.test.ts", "import '../src/tax';\n");
    project.before(Tool::write("src/tax.ts", TS)).is_silent();
    project.write("tests/cart.test.ts", CHECK);
    project.before(Tool::write("src/tax.ts", TS)).denies(NO_TEST);
}

#[test]
fn config_narrows_the_sources_and_adds_places_for_tests() {
    let config = "[tdd-guard]\nsources = [\"src/**\", \"qa/**\"]\nskip = [\"src/legacy/**\"]\ntests = [\"qa/{stem}.check.{ext}\"]\n";
    let project = Sandbox::new(BINARY).config(config).file("qa/tax.check.ts", CHECK);
    for path in ["lib/a.ts", "src/legacy/a.ts", "src/tax.ts", "qa/cart.check.ts"] {
        project.before(Tool::write(path, TS)).is_silent();
    }
    project.before(Tool::write("src/cart.ts", TS)).denies(NO_TEST).saying("qa/cart.check.ts");
}

#[test]
fn installing_counts_the_refusals_and_only_new_spares_what_is_in_git() {
    let project = Sandbox::new(BINARY)
        .file("src/a.ts", TS)
        .file("src/b.ts", TS)
        .file("src/b.test.ts", CHECK)
        .committed();
    let examined = String::from_utf8(project.run(&["--examine"]).stdout).unwrap();
    assert!(examined.contains("1 of 2 source files") && examined.contains("only-new"), "{examined}");

    let project = project.config("[tdd-guard]\nonly-new = true\n").file("src/new.ts", TS);
    project.before(Tool::write("src/a.ts", TS)).is_silent();
    project.before(Tool::write("src/new.ts", TS)).denies(NO_TEST);
}
