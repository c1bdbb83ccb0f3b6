//! The `user:password@` part of a URL.

use memchr::memmem;

use crate::Finding;
use crate::word::{byte_at, byte_before, is_among, looks_generated, run, run_back};

pub const OPENING: &[u8] = b"://";

const LONGEST_USER: usize = 256;
const LONGEST_PASSWORD: usize = 2048;

/// In these people leave a password's `/` unescaped; anywhere else it starts the path.
const CONNECTION_SCHEMES: &str = "postgres postgresql mysql mariadb mssql sqlserver mongodb srv redis rediss \
    amqp amqps smtp smtps psycopg psycopg2 asyncpg pymysql";

/// What documentation writes where the password goes.
const STAND_INS: &str = "pass passwd password pwd pw mypassword yourpassword your_password your-password token \
    access_token x-oauth-basic redacted";

pub struct Login {
    /// Where the `@` before the host is.
    pub sign: usize,
    pub password: Option<Finding<'static>>,
}

/// The login of the URL whose `://` is at `at`, if it has one.
pub fn login(text: &[u8], at: usize) -> Option<Login> {
    let user_start = at + OPENING.len();
    // The ranges are those of Latin, Greek and Cyrillic letters in UTF-8.
    let in_user = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || matches!(byte, 0x80..=0xBF | 0xC3..=0xD3)
            || b"._-+%@${}<>[]*~".contains(&byte)
    };
    let user_end = user_start + run(text, user_start, LONGEST_USER, in_user);
    let user = &text[user_start..user_end];
    let is_ipv6 = user.starts_with(b"[") && !user.contains(&b']');
    let scheme = &text[at - run_back(text, at, 16, |byte| byte.is_ascii_alphanumeric())..at];

    let start = user_end + 1;
    let has_colon = byte_at(text, user_end) == b':' && !is_ipv6;
    let Some(sign) = has_colon.then(|| password_end(text, start, scheme)).flatten() else {
        let name = &user[..memchr::memrchr(b'@', user)?];
        let sign = user_start + name.len();
        // Git hosts take a token in the user's place. Sentry's public key, of 32 digits, stands there too.
        let is_token =
            name.len() >= 40 && name.iter().all(u8::is_ascii_alphanumeric) && looks_generated(name);
        let password = is_token.then_some(Finding { span: user_start..sign, kind: "URL_TOKEN" });
        return Some(Login { sign, password });
    };
    let password = &text[start..sign];
    if !is_stand_in(password) {
        return Some(Login { sign, password: Some(Finding { span: start..sign, kind: "PASSWORD" }) });
    }
    // `http://localhost:${port}?to=ann@...` has a port and a query, not a password.
    (!password.contains(&b'=')).then_some(Login { sign, password: None })
}

/// The last `@` before the host: a password may hold one too.
fn password_end(text: &[u8], start: usize, scheme: &[u8]) -> Option<usize> {
    let digits = run(text, start, 6, |byte| byte.is_ascii_digit());
    let follower = byte_at(text, start + digits);
    if follower == b'/' || (digits > 0 && b"?#,;|)]".contains(&follower)) {
        return None; // a port, or a drive letter
    }
    let mut sign = None;
    for (at, &byte) in text.iter().enumerate().skip(start).take(LONGEST_PASSWORD) {
        match byte {
            b'@' if byte_before(text, at) != b'/' => sign = Some(at),
            b'/' | b'?' | b',' | b';' | b'|' | b')' if sign.is_some() => break,
            b'/' if byte_before(text, at) == b':' || !is_among(scheme, CONNECTION_SCHEMES) => break,
            ..=b' ' | b'"' | b'\'' | b'`' | b'\\' => break,
            _ => {}
        }
    }
    // `docker://alpine:3.20@sha256:...` has a tag and a digest.
    sign.filter(|&sign| !text[sign..].starts_with(b"@sha256:"))
}

/// A variable, a template slot, a mask or the word "password".
pub fn is_stand_in(password: &[u8]) -> bool {
    match password {
        [] | [b'$', b'{' | b'(', ..] | [b'{' | b'<' | b'[', ..] | [b'#', b'{', ..] => true,
        [b'$', name @ ..] => {
            !looks_generated(name) && name.iter().all(|&b| b.is_ascii_alphanumeric() || b == b'_')
        }
        [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => false,
        [b'%', ..] => true,
        _ => {
            password.iter().all(|byte| b"*xX.".contains(byte))
                || is_among(password.strip_suffix(b"]").unwrap_or(password), STAND_INS)
                || memmem::find(password, b"${").is_some()
        }
    }
}
