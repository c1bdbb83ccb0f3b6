//! Each behaviour, with tsserver and with the native server.

use std::fs;

use hook::Moment;

use crate::shop::{NEW_ERRORS, PATIENT, Shop, TSCONFIG, TYPESCRIPT_5, TYPESCRIPT_7, listed};

const FILES: [(&str, &str); 3] = [
    ("src/price.ts", "export function price(): number {\n  return 1;\n}\nexport const old: string = 1;\n"),
    ("src/cart.ts", "import { price } from './price';\nexport const total = () => price();\n"),
    (
        "src/a-page.ts",
        "import { total } from './cart';\nexport const old: boolean = 1;\nexport const n: number = total();\n",
    ),
];

macro_rules! with_both_servers {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn typescript_5() {
                super::$test(super::TYPESCRIPT_5);
            }

            #[test]
            fn typescript_7() {
                super::$test(super::TYPESCRIPT_7);
            }
        }
    )*};
}

with_both_servers!(
    new_errors_are_told_and_old_ones_are_not,
    it_sees_files_come_and_go,
    it_sees_what_happens_outside_the_agent,
    errors_cross_project_references,
    a_first_call_can_move_or_delete_a_file,
);

fn new_errors_are_told_and_old_ones_are_not(version: &str) {
    let shop = Shop::typescript(version, &FILES);
    let answer = shop.edit("src/price.ts", "(): number", "(): string");
    assert_eq!(listed(&answer), ["src/price.ts:2 TS2322", "src/a-page.ts:3 TS2322"]);
    answer.saying("src/a-page.ts:3:14: TS2322 Type 'string' is not assignable to type 'number'.");
    shop.edit("src/price.ts", "export", "// Every line moves.\n\nexport").is_silent();
    shop.edit("src/price.ts", "(): string", "(): number").is_silent();
    assert_eq!(
        listed(&shop.edit("src/price.ts", "// Every", "export const same: string = 1; //")),
        ["src/price.ts:1 TS2322"]
    );
    assert_eq!(
        listed(&shop.edit("src/cart.ts", "export", "const unused = 1;\nexport")),
        ["src/cart.ts:2 TS6133"]
    );
    assert_eq!(listed(&shop.edit("src/cart.ts", "price();", "price(;")), ["src/cart.ts:3 TS1005"]);
    shop.edit("src/cart.ts", "price(;", "price();").is_silent();

    let wrong = "export const wrong: string = 1;\n";
    for skipped in
        ["src/cart.test.ts", "src/vite.config.ts", "src/types.d.ts", "outside/tsconfig.ts", "src/a.js"]
    {
        shop.save(skipped, wrong).is_silent();
    }
    let saved_on_windows = "\u{feff}// a\r\nexport const wrong: string = 1;\r\n";
    shop.save("src/windows.ts", saved_on_windows).saying("src/windows.ts:2:14: TS2322");
    let many: String = (0..18).map(|n| format!("export const a{n}: string = {n};\n")).collect();
    let answer = shop.save("src/many.ts", &many);
    assert_eq!(listed(&answer).len(), 15);
    answer.saying("introduced 18 type errors").saying("and 3 more");
}

fn it_sees_files_come_and_go(version: &str) {
    let shop = Shop::typescript(version, &FILES);
    let answer = shop.edit("src/cart.ts", "export", "export { tax } from './new/deep/tax';\nexport");
    assert_eq!(listed(&answer), ["src/cart.ts:2 TS2307"]);
    assert_eq!(
        listed(&shop.save("src/new/deep/tax.ts", "export const vat = 1;\n")),
        ["src/cart.ts:2 TS2305"]
    );
    shop.run_bash("sed -i.bak s/vat/tax/ src/new/deep/tax.ts").is_silent();
    assert_eq!(listed(&shop.run_bash("mv src/price.ts src/cost.ts")), ["src/cart.ts:1 TS2307"]);
    assert_eq!(listed(&shop.run_bash("rm -r src/new")), ["src/cart.ts:2 TS2307"]);
    shop.save("src/cart.ts", "export * from './cost';\n");
    assert_eq!(listed(&shop.run_bash("cd src && rm cos*.ts")), ["src/cart.ts:1 TS2307"]);
    shop.write("codemod.sh", "echo 'export const made: string = 1;' > src/made.ts; exit 1");
    assert_eq!(listed(&shop.run_bash("sh codemod.sh")), ["src/made.ts:1 TS2322"]);
}

fn it_sees_what_happens_outside_the_agent(version: &str) {
    let shop = Shop::typescript(version, &FILES);
    shop.write(".gitignore", "node_modules\n");
    for step in ["init -q -b main", "add .", "commit -qm One", "switch -qc other"] {
        shop.git(&step.split(' ').collect::<Vec<_>>());
    }
    shop.send(Moment::SessionStart).is_silent();
    shop.edit("src/price.ts", "return 1", "return 2").is_silent();

    shop.write("src/price.ts", "export const price = () => 'free';\nexport const theirs: number = '';\n");
    shop.write("src/theirs.ts", "export const rate = 1;\n");
    let uses_both = "import { rate } from './theirs';\nexport const sum: number = price() + rate;\nexport";
    assert_eq!(listed(&shop.edit("src/cart.ts", "export", uses_both)), ["src/cart.ts:3 TS2322"]);

    shop.git(&["add", "."]);
    shop.git(&["commit", "-qm", "Two"]);
    shop.run_bash("git switch -q main").is_silent();
    let answer = shop.edit("src/cart.ts", "export", uses_both);
    assert_eq!(listed(&answer), ["src/cart.ts:2 TS2307"]);

    shop.write("tsconfig.json", TSCONFIG.replace(r#""strict": true"#, r#""strict": false"#));
    shop.edit("src/price.ts", "price()", "price(untyped?)").is_silent();
    shop.write("tsconfig.json", TSCONFIG);
    assert_eq!(listed(&shop.edit("src/price.ts", "untyped?", "untyped?, too?")), ["src/price.ts:1 TS7006"]);

    shop.write("node_modules/late/index.d.ts", "export const late: string;\n");
    let answer = shop.save("src/late.ts", "import { late } from 'late';\nexport const n: number = late;\n");
    assert_eq!(listed(&answer), ["src/late.ts:2 TS2322"]);
}

fn errors_cross_project_references(version: &str) {
    let options = r#""composite": true, "strict": true, "lib": ["es5"], "types": [], "outDir": "dist",
        "rootDir": "src", "module": "nodenext""#;
    let shop = Shop::new(&[
        (
            "tsconfig.json",
            r#"{"files": [], "references": [{"path": "packages/core"}, {"path": "packages/web"}]}"#,
        ),
        ("packages/core/package.json", r#"{"name": "@shop/core", "types": "dist/api.d.ts"}"#),
        ("packages/core/tsconfig.json", &format!(r#"{{"compilerOptions": {{{options}}}}}"#)),
        ("packages/core/src/api.ts", "export const price = 1;\n"),
        ("packages/web/tsconfig.json", r#"{"files": [], "references": [{"path": "tsconfig.app.json"}]}"#),
        (
            "packages/web/tsconfig.app.json",
            &format!(r#"{{"compilerOptions": {{{options}}}, "references": [{{"path": "../core"}}]}}"#),
        ),
        (
            "packages/web/src/page.ts",
            "import { price } from '@shop/core';\nexport const n: number = price;\n",
        ),
    ]);
    shop.install("packages/core/node_modules", version);
    shop.install("packages/web/node_modules", version);
    shop.link(&shop.path("packages/core"), "packages/web/node_modules/@shop/core");
    shop.edit("packages/web/src/page.ts", "const n", "const m").is_silent();
    let answer = shop.edit("packages/core/src/api.ts", "1;", "'free';\nexport const own: string = 1;");
    assert_eq!(listed(&answer), ["packages/core/src/api.ts:2 TS2322", "packages/web/src/page.ts:2 TS2322"]);
}

fn a_first_call_can_move_or_delete_a_file(version: &str) {
    let shop = Shop::typescript(version, &FILES);
    let answer = shop.run_bash("mv src/price.ts src/cost.ts");
    assert_eq!((listed(&answer), answer.notice.as_str()), (vec!["src/cart.ts:1 TS2307".into()], ""));
}

#[test]
fn other_versions_work_too() {
    // The first has no watch events.
    for version in ["typescript@5.0.4", "typescript@6.0.3", "typescript@7.0.2"] {
        let shop = Shop::typescript(version, &FILES);
        assert_eq!(
            listed(&shop.edit("src/cart.ts", "price();", "`${price()}`;")),
            ["src/a-page.ts:3 TS2322"]
        );
        shop.write("src/theirs.ts", "export const rate = 1;\n");
        let answer = shop.edit("src/cart.ts", "export", "export { tax } from './theirs';\nexport");
        assert_eq!(listed(&answer), ["src/cart.ts:2 TS2305"]);
    }
}

#[test]
fn javascript_is_checked_where_the_project_asks_for_it() {
    let shop = Shop::typescript(TYPESCRIPT_7, &[("src/a.js", "/** @type {number} */\nexport let n = 1;\n")]);
    shop.write(
        "tsconfig.json",
        TSCONFIG.replace(r#""strict""#, r#""checkJs": true, "noEmit": true, "strict""#),
    );
    assert_eq!(listed(&shop.edit("src/a.js", "1", "''")), ["src/a.js:2 TS2322"]);
}

#[test]
fn the_lists_and_the_length_can_be_set() {
    let shop = Shop::typescript(TYPESCRIPT_7, &FILES);
    shop.write(
        "guardrails.toml",
        format!("{PATIENT}max-lines = 1\nskip = ['src/old/**']\ninclude = ['*.test.ts']"),
    );
    let wrong = "export const a: string = 1, b: string = 2;\n";
    shop.save("src/old/a.ts", wrong).is_silent();
    shop.save("src/a.test.ts", wrong).saying("src/a.test.ts:1:14").saying("and 1 more");
}

#[test]
fn the_command_line_takes_over_from_a_server_that_will_not_run() {
    let shop = Shop::new(&[&[("tsconfig.json", TSCONFIG)], &FILES[..]].concat());
    shop.install("real", TYPESCRIPT_5);
    shop.write("node_modules/typescript/package.json", "{}");
    shop.write("node_modules/typescript/lib/tsserver.js", "console.error('out of order')");
    shop.link(&shop.path("real/typescript/lib/tsc.js"), "node_modules/typescript/lib/tsc.js");
    let answer = shop.edit("src/cart.ts", "price();", "`${price()}`;");
    assert_eq!(listed(&answer), ["src/a-page.ts:3 TS2322"]);
    assert!(answer.notice.contains("out of order"), "{answer:?}");
}

#[test]
fn a_missing_checker_is_told_once_to_the_user_and_found_when_it_comes() {
    let shop = Shop::new(&[&[("tsconfig.json", TSCONFIG)], &FILES[..]].concat());
    // Keeps a global TypeScript out of sight.
    shop.write("node_modules/typescript/package.json", "{}");
    shop.edit("src/price.ts", "return 1", "return 2").notifies("TypeScript is not installed");
    shop.edit("src/price.ts", "return 2", "return 3").is_silent();
    assert!(String::from_utf8_lossy(&shop.run(&["--examine"]).stdout).contains("npm install -D typescript"));

    fs::remove_dir_all(shop.path("node_modules")).unwrap();
    shop.install("node_modules", TYPESCRIPT_7);
    shop.edit("src/price.ts", "return 3", "return ''").advises(NEW_ERRORS);
    assert_eq!(shop.run(&["--examine"]).stdout, b"[]\n");
}
