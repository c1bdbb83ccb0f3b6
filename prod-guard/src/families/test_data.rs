//! Databases, tables and volumes that exist to be thrown away, known by their names.

use project::lists;

/// `shop_test`, `compose.test.yml` or `postgres://db/test_shop`, but not `latest` or a user named `test`.
pub fn is_test_name(name: &str) -> bool {
    let address = name.split('?').next().unwrap_or(name);
    let last = address.rsplit(['/', '@']).next().unwrap_or(address);
    has_word(last, "test tests testing testdb e2e") || is_scratch_name(last)
}

/// `import_tmp`. In a table's name "test" says nothing: `test_results` may be the product.
pub fn is_scratch_name(name: &str) -> bool {
    has_word(name, "tmp temp scratch")
}

fn has_word(name: &str, words: &str) -> bool {
    name.to_lowercase().split(|letter: char| !letter.is_alphanumeric()).any(|word| lists(words, word))
}
