//! Where words begin and end in tool output, which is full of escapes and colour codes.

/// The byte at `at`, or NUL outside the text.
pub fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

/// The byte before `at`, or NUL at the start.
pub fn byte_before(text: &[u8], at: usize) -> u8 {
    byte_at(text, at.wrapping_sub(1))
}

/// How many bytes from `at` on, up to `most`, pass `test`.
pub fn run(text: &[u8], at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
    text.iter().skip(at).take(most).take_while(|&&byte| test(byte)).count()
}

/// How many bytes before `at`, up to `most`, pass `test`.
pub fn run_back(text: &[u8], at: usize, most: usize, test: impl Fn(u8) -> bool) -> usize {
    text[..at].iter().rev().take(most).take_while(|&&byte| test(byte)).count()
}

/// Whether a word can begin at `at`: after a separator, or after `\n`, `%3D` or a colour code.
pub fn begins_word(text: &[u8], at: usize) -> bool {
    !byte_before(text, at).is_ascii_alphanumeric() || ends_in_escape(&text[..at])
}

/// `start`, moved past the letters and digits that belong to an escape which opened before it.
pub fn past_escape(text: &[u8], start: usize) -> usize {
    const LONGEST_TAIL: usize = "u003c".len();
    if !matches!(byte_before(text, start), b'\\' | b'%' | b'[' | b';') {
        return start;
    }
    let mut ends = start + 1..=text.len().min(start + LONGEST_TAIL);
    ends.find(|&end| ends_in_escape(&text[..end])).unwrap_or(start)
}

fn ends_in_escape(text: &[u8]) -> bool {
    match text {
        [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', high, low] | [.., b'\\', b'x', high, low] | [.., b'\\', b'u', _, _, high, low]
            if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
        {
            true
        }
        [code @ .., b'm' | b'K'] => {
            let numbers = run_back(code, code.len(), 24, |byte| byte.is_ascii_digit() || byte == b';');
            let opener = &code[..code.len() - numbers];
            [&b"\x1b["[..], b"\\u001b[", b"\\x1b[", b"\\033["].iter().any(|escape| opener.ends_with(escape))
        }
        _ => false,
    }
}

/// Whether `word`, in any letter case, is one of the space-separated words of `list`.
pub fn is_among(word: &[u8], list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.as_bytes().eq_ignore_ascii_case(word))
}

pub fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

pub fn is_base64url(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

/// Whether `bytes` change between capitals, small letters and digits as often as generated text does.
/// That is every second byte or so; `getUserByName2` and `sk-fading-circle` change far less.
pub fn looks_generated(bytes: &[u8]) -> bool {
    let class = |byte: &u8| (byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let sample = &bytes[..bytes.len().min(96)];
    // The underscores of `YOUR_API_KEY` are no small letters.
    let is_change = |pair: &&[u8]| class(&pair[0]) != class(&pair[1]) && !pair.contains(&b'_');
    let changes = sample.windows(2).filter(is_change).count();
    let has_digit = sample.iter().any(u8::is_ascii_digit);
    changes * if has_digit { 5 } else { 3 } >= sample.len()
}
