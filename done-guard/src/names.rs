//! Takes names apart.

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
