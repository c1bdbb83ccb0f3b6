//! Brace expansion.

/// `{1..1000000}` is one unknown word rather than a million known ones.
pub const MOST_ALTERNATIVES: usize = 256;

/// What `a{b,c}` and `{1..3}` stand for, or `None` if that is more than `most` texts.
pub fn alternatives(text: &str, most: usize) -> Option<Vec<String>> {
    let Some((open, close, choices)) = first_braces(text) else { return Some(vec![text.into()]) };
    if text.len() > 1024 || choices.len() > most {
        return None;
    }
    let mut texts = Vec::new();
    for choice in &choices {
        texts.extend(alternatives(
            &format!("{}{choice}{}", &text[..open], &text[close + 1..]),
            most / choices.len(),
        )?);
    }
    Some(texts)
}

/// The first pair of braces to close that holds a list or a range. Inner pairs thus come first.
fn first_braces(text: &str) -> Option<(usize, usize, Vec<String>)> {
    let mut opens = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => opens.push(at),
            b'}' => {
                let Some(open) = opens.pop() else { continue };
                let inner = &text[open + 1..at];
                if inner.len() > 1024 || inner.contains(',') {
                    return Some((open, at, inner.split(',').map(String::from).collect()));
                }
                if let Some(choices) = range(inner) {
                    return Some((open, at, choices));
                }
            }
            _ => {}
        }
    }
    None
}

fn range(text: &str) -> Option<Vec<String>> {
    let (first, last) = text.split_once("..")?;
    if let (Ok(from), Ok(to)) = (first.parse::<u32>(), last.parse::<u32>()) {
        let width = if first.starts_with('0') { first.len() } else { 0 };
        return Some(
            (from.min(to)..=from.max(to))
                .take(MOST_ALTERNATIVES + 1)
                .map(|n| format!("{n:0width$}"))
                .collect(),
        );
    }
    let (from, to) = (first.parse::<char>().ok()?, last.parse::<char>().ok()?);
    (from.is_ascii() && to.is_ascii()).then(|| (from.min(to)..=from.max(to)).map(String::from).collect())
}
