//! A credential among the parameters of a URL or a connection string: `?password=…`, `;Pwd=…`.

use crate::url::is_stand_in;
use crate::word::{byte_at, looks_generated, run};
use crate::{Finding, token};

const LONGEST: usize = 2048;
const SHORTEST_TOKEN: usize = 20;
const PASSWORD: &str = "PASSWORD";
const TOKEN: &str = "URL_TOKEN";

/// The scan looks for a name together with one of these: `pri` and `ref` alone are everywhere in code.
pub const SEPARATORS: [u8; 3] = *b"?&;";

/// Each parameter, with the kind of its value.
pub const NAMES: [(&[u8], &str); 13] = [
    (b"password=", PASSWORD),
    (b"Password=", PASSWORD),
    (b"pwd=", PASSWORD),
    (b"Pwd=", PASSWORD),
    (b"PWD=", PASSWORD),
    (b"access_token=", TOKEN),
    (b"refresh_token=", TOKEN),
    (b"private_token=", TOKEN),
    (b"client_secret=", TOKEN),
    (b"api_key=", TOKEN),
    (b"apikey=", TOKEN),
    (b"sig=", TOKEN),
    (b"X-Amz-Signature=", TOKEN),
];

/// The value of the parameter after the separator at `at`, unless it reads as code that fills one in.
pub fn at(text: &[u8], at: usize) -> Option<Finding<'static>> {
    let at = SEPARATORS.contains(&text[at]).then_some(at + 1)?;
    let &(name, kind) = NAMES.iter().find(|(name, _)| text[at..].starts_with(name))?;
    let start = at + name.len();
    let in_value = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~%+/=!@#$^*".contains(&byte);
    let end = start + run(text, start, LONGEST, in_value);
    let value = &text[start..end];
    let is_secret = match kind {
        // Minified code has `;password=e.value`, so a bare name or path is not enough.
        PASSWORD => {
            value.len() >= 6 && value.iter().any(|byte| byte.is_ascii_digit() || b"!@#^".contains(byte))
        }
        _ => value.len() >= SHORTEST_TOKEN && looks_generated(value),
    };
    let is_code = matches!(byte_at(text, end), b'(' | b'[' | b'{') || matches!(value, [b'=' | b'$', ..]);
    // A value that tells its own kind is found under that kind.
    (is_secret && !is_code && !is_stand_in(value) && token::at(text, start).is_none())
        .then_some(Finding { span: start..end, kind })
}
