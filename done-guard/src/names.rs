//! Looks names up, whole or word by word.

/// Whether a space-separated `list` holds `word`.
pub fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of a name in any casing style, in lower case.
pub fn name_parts(name: &str) -> impl Iterator<Item = String> {
    let is_one_word = |a: &u8, b: &u8| {
        a.is_ascii_alphanumeric()
            && b.is_ascii_alphanumeric()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let parts = name.as_bytes().chunk_by(is_one_word).filter(|part| part[0].is_ascii_alphanumeric());
    parts.map(|part| String::from_utf8_lossy(part).to_ascii_lowercase())
}
