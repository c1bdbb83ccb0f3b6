//! How far the last label of a dotted name says "this is a mail domain".

use crate::word::is_among;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Nothing but a domain ends like this.
    Classic,
    /// A top-level domain in common use, which may also be a field or a method.
    Known,
    /// There are over a thousand top-level domains, and private ones besides.
    Unknown,
}

const GENERIC: &str = "mil int info biz pro name dev app xyz email online site tech cloud shop store blog club \
    live space agency studio digital systems software solutions company team eus cat local internal corp lan \
    example test invalid";

/// For each first letter, the second letters that make a country code with it.
const COUNTRIES: [&str; 26] = [
    "cdefgilmoqrstuwxz",
    "abdefghijmnorstwyz",
    "acdfghiklmnoruvwxyz",
    "ejkmoz",
    "cegrstu",
    "ijkmor",
    "adefghilmnpqrstuwy",
    "kmnrtu",
    "delmnoqrst",
    "emop",
    "eghimnprwyz",
    "abcikrstuvy",
    "acdeghklmnopqrstuvwxyz",
    "acefgilopruz",
    "m",
    "aefghklmnrstwy",
    "a",
    "eosuw",
    "abcdeghiklmnorstuvxyz",
    "cdfghjklmnortvwz",
    "agksyz",
    "aceginu",
    "fs",
    "",
    "et",
    "amw",
];

const FILE_TYPES: &str = "png jpg jpeg gif webp avif svg ico bmp tif tiff heic pdf psd woff ttf otf wav mov webm \
    mjs cjs jsx tsx mts cts vue svelte css scss less html htm xml json jsonl yaml yml toml ini conf cfg csv txt \
    log lock map mdx rst zip tar tgz jar war whl gem deb rpm dll exe dylib bin wasm node java cpp hpp php swift \
    dart lua sql patch diff snap bak tmp pem key crt pub mod sum service socket timer target mount slice scope \
    device path plist";

impl Ending {
    /// The ending of `host.label`, or nothing if no mail domain ends so.
    pub fn of(host: &[u8], label: &[u8]) -> Option<Self> {
        if let &[first, second] = label {
            return is_country(host, first, second).then_some(Self::Known);
        }
        if is_classic(label) {
            Some(Self::Classic)
        } else if is_among(label, GENERIC) {
            Some(Self::Known)
        } else {
            let is_word = (3..=24).contains(&label.len()) && label.iter().all(u8::is_ascii_lowercase);
            (is_word && !is_among(label, FILE_TYPES)).then_some(Self::Unknown)
        }
    }
}

fn is_classic(label: &[u8]) -> bool {
    [b"com", b"org", b"net", b"edu", b"gov"].iter().any(|classic| label.eq_ignore_ascii_case(*classic))
}

fn is_country(host: &[u8], first: u8, second: u8) -> bool {
    let same_case = first.is_ascii_uppercase() == second.is_ascii_uppercase();
    let code = [first, second].map(|letter| letter.to_ascii_lowercase());
    let seconds = COUNTRIES.get(usize::from(code[0].wrapping_sub(b'a')));
    // Far more often a file type, unless under `com.py` or the like.
    let is_file = matches!(&code, b"py" | b"md") && !host.rsplit(|&byte| byte == b'.').any(is_classic);
    same_case && !is_file && seconds.is_some_and(|seconds| seconds.as_bytes().contains(&code[1]))
}
