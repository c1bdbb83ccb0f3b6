use testkit::tools;

use crate::shop::{PATIENT, Shop, listed};

fn shop_with(package: &str, settings: &str) -> Shop {
    let shop = Shop::new(&[
        ("pyproject.toml", settings),
        ("shop/__init__.py", ""),
        ("shop/price.py", "def price() -> int:\n    return 1\n\nold: str = 1\n"),
        ("shop/cart.py", "from .price import price as price\n"),
        ("page.py", "from shop import cart\n\nold: bytes = 1\nn: int = cart.price()\n"),
    ]);
    shop.link(tools::pypi(&[package]).root(), ".venv");
    shop
}

fn check(shop: &Shop, [assignment, returned, import]: [&str; 3]) {
    let answer = shop.edit("shop/price.py", "-> int", "-> str");
    assert_eq!(listed(&answer), [format!("shop/price.py:2 {returned}"), format!("page.py:4 {assignment}")]);
    shop.edit("shop/price.py", "def price() -> str", "# Every line moves.\ndef price() -> int").is_silent();

    shop.write("shop/tax.py", "rate = 'high'\n");
    let answer = shop.save("shop/bill.py", "from shop.tax import rate\nn: int = rate\n");
    assert_eq!(listed(&answer), [format!("shop/bill.py:2 {assignment}")]);
    shop.write("shop/tax.py", "rate = 1\n");
    let answer = shop.edit("shop/bill.py", "n: int", "m: int = rate\nn: str");
    assert_eq!(listed(&answer), [format!("shop/bill.py:3 {assignment}")]);
    // The server has a baseline for this file from the disk, so it is opened with its new text.
    shop.edit("shop/price.py", "def price", "def other() -> None: ...\ndef price").is_silent();
    assert_eq!(
        listed(&shop.save("shop/cart.py", "def price() -> str:\n    return ''\n")),
        [format!("page.py:4 {assignment}")]
    );
    assert_eq!(listed(&shop.run_bash("rm shop/tax.py")), [format!("shop/bill.py:1 {import}")]);
    for skipped in ["legacy/a.py", "test_price.py"] {
        shop.save(skipped, "n: int = ''\n").is_silent();
    }
}

#[test]
fn ty_tells_new_errors_in_importers() {
    let shop = shop_with("ty==1.5.0", "[tool.ty.src]\nexclude = ['legacy']\n");
    check(&shop, ["invalid-assignment", "invalid-explicit-return", "import-not-found"]);
}

#[test]
fn pyright_tells_new_errors_in_importers() {
    let shop = shop_with("pyright==1.1.414", "[tool.pyright]\nexclude = ['legacy', '.venv']\n");
    check(&shop, ["reportAssignmentType", "reportReturnType", "reportMissingImports"]);
}

#[test]
fn pyright_is_found_in_node_modules_too() {
    let settings = "{\n  // Comments are allowed here.\n  \"exclude\": [\"legacy\", \"node_modules\"],\n}";
    let shop = Shop::new(&[("pyrightconfig.json", settings), ("a.py", "old: str = 1\n")]);
    shop.install("node_modules", "pyright@1.1.414");
    assert_eq!(listed(&shop.edit("a.py", "old", "n: int = ''\nold")), ["a.py:1 reportAssignmentType"]);
    shop.save("legacy/a.py", "n: int = ''\n").is_silent();
}

#[test]
fn the_mypy_preset_tells_new_errors_in_importers() {
    let shop = shop_with("mypy==2.5.0", "");
    shop.write("guardrails.toml", format!("{PATIENT}presets = ['mypy']"));
    let answer = shop.edit("shop/price.py", "def price() -> int", "\ndef price() -> str");
    assert_eq!(listed(&answer), ["shop/price.py:3 return-value", "page.py:4 assignment"]);
}
