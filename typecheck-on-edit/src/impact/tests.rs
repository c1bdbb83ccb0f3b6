use super::*;

/// The files, other than the first, that are affected when `from` in the first becomes `to`.
fn affected(files: &[(&str, &str)], from: &str, to: &str) -> Vec<String> {
    let (root, mut graph) = (Path::new("/nowhere/shop"), Graph::default());
    for (name, text) in files {
        graph.add(&root.join(name), text);
    }
    let (path, text) = (root.join(files[0].0), files[0].1);
    assert!(text.contains(from), "{text}");
    let affected = graph
        .apply([Ok(Edit { path: &path, before: Some(text.into()), after: Some(text.replace(from, to)) })])
        .unwrap();
    affected.keys().filter(|file| **file != path).map(|file| project::paths::file_name(file).into()).collect()
}

fn reaches_importer(text: &str) -> bool {
    !affected(&[("a.ts", text), ("b.ts", "import { f } from './a'")], "1", "'one'").is_empty()
}

#[test]
fn an_edit_that_cannot_change_a_type_stays_in_its_file() {
    for text in [
        "export function f(): unknown { return 1 }",
        "export function f() { console.log(1) }",
        "export const f = (): unknown => 1",
        "export const f: unknown = 1",
        "export interface f { /** 1 */ a: string }",
        "export class f { a: unknown = 1; constructor() { this.a = 1 } m(): unknown { return 1 } }",
        "const hidden = 1; export function f(): unknown { return hidden }",
        "export const other = 1; export const f = 2",
    ] {
        assert!(!reaches_importer(text), "{text}");
    }
}

#[test]
fn an_edit_that_can_change_a_type_reaches_the_importer() {
    for text in [
        "export function f() { return 1 }",
        "export function* f() { yield 1 }",
        "export function f(a = 1): void {}",
        "export class f { a; constructor() { this.a = 1 } }",
        "const a = 1; const b = () => a; export { b as f }",
        "const a: string | number = 1; export const f = a",
        "export const a: string | number = 1; export const f = () => a",
        "export function f(): void {}\nf.extra = 1",
        "declare const a: unknown; if (a !== 1) throw a; export const f = a",
        "export const { f } = { f: 1 }",
        "export namespace f { export const a = 1 }",
        "export const f = 2; declare global { type G = 1 }",
        "export const f = (1",
        "export = 1",
        "type Global = 1",
    ] {
        assert!(reaches_importer(text), "{text}");
    }
}

#[test]
fn a_change_is_followed_by_name_through_every_kind_of_import() {
    let files = [
        ("lib/price.ts", "export type Price = number; export type Other = 0"),
        ("lib/index.ts", "export * from './price.js'"),
        (
            "cart.ts",
            "import * as lib from './lib'; export const total = (p: lib.Price) => p; export const n = 0",
        ),
        ("renamed.ts", "export { total as sum } from '@/cart'"),
        ("page.tsx", "import { sum } from '@shop/anything'; export default () => <b>{sum(1)}</b>"),
        ("lazy.ts", "export const page = import('./page')"),
        ("old.js", "/** @type {import('./lazy').page} */ let a"),
        ("other-name.ts", "import { n } from './cart'; import * as lib from './lib'; let a: lib.Other"),
        ("other-default.ts", "import cart from '@/cart'"),
    ];
    let expected = ["cart.ts", "lazy.ts", "index.ts", "old.js", "page.tsx", "renamed.ts"];
    assert_eq!(affected(&files, "number", "string"), expected);
}

#[test]
fn python_importers_are_reached_unless_only_an_annotated_body_changed() {
    let reached = |text| {
        let files = [
            ("pkg/a.py", text),
            ("pkg/__init__.py", "from .a import f"),
            ("pkg/b.py", "from . import (\n  f,\n)"),
            ("c.py", "if True: import pkg.b as b"),
            ("d.py", "import os"),
        ];
        affected(&files, "1", "'one'")
    };
    for text in ["def f() -> int:\n    return 1\n", "x = 2  # 1\n"] {
        assert!(reached(text).is_empty(), "{text}");
    }
    for text in
        ["def f():\n    return 1\n", "class f:\n    def m(self) -> None:\n        self.a = 1\n", "f = 1"]
    {
        assert_eq!(reached(text), ["c.py", "__init__.py", "b.py"], "{text}");
    }
}

#[test]
fn a_python_import_is_read_however_it_is_laid_out() {
    let reaches =
        |importer| affected(&[("pkg/cart.py", "total = 1"), ("page.py", importer)], "1", "''") == ["page.py"];
    for importer in [
        "from pkg import (\n    tax,  # (old)\n    cart,\n)\n",
        "from pkg import tax, \\\r\n    cart\r\n",
        "from pkg.cart \\\n    import total",
        "from importlib import util\nx = 0; import pkg.cart",
        "def f():\n\tfrom.cart import total",
    ] {
        assert!(reaches(importer), "{importer}");
    }
    for importer in ["from pkg import tax\ncart = 0", "from cart.tax import rate", "print('import cart')"] {
        assert!(!reaches(importer), "{importer}");
    }
}

#[test]
fn a_workspace_package_s_entry_may_have_any_name() {
    let importer = ("web/page.ts", "import main, { price } from '@shop/core'");
    assert_eq!(
        affected(&[("core/api.ts", "export * from './price'"), importer], "price", "tax"),
        ["page.ts"]
    );
    assert_eq!(affected(&[("core/api.ts", "export default 1"), importer], "1", "''"), ["page.ts"]);
}
