//! Databases and volumes that exist to be thrown away, known by their names.

/// `shop_test`, `compose.test.yml` or `postgres://db/test_shop`, but not `latest` or a user named `test`.
pub fn is_test_name(name: &str) -> bool {
    let name = name.split('?').next().unwrap_or(name);
    let last = name.rsplit(['/', '@']).next().unwrap_or(name);
    last.split(['_', '-', '.']).any(|word| {
        ["test", "tests", "testing", "testdb", "e2e", "tmp", "temp", "scratch"]
            .iter()
            .any(|throwaway| word.eq_ignore_ascii_case(throwaway))
    })
}
