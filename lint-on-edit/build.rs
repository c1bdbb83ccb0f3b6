//! Writes out each character's ASCII form. Most of deunicode's half megabyte is gaps and the sounds of East Asian
//! syllables, which are no advice on what to write, so the binary does without them.

use std::ops::RangeInclusive;
use std::path::Path;
use std::{env, fs, io};

/// Ideographs and Yi, Hangul, and further ideographs.
const SYLLABLES: [RangeInclusive<char>; 3] =
    ['\u{3400}'..='\u{a4cf}', '\u{ac00}'..='\u{faff}', '\u{20000}'..=char::MAX];

fn main() -> io::Result<()> {
    let mut forms = String::new();
    for character in ('\u{80}'..=char::MAX).filter(|it| !SYLLABLES.iter().any(|range| range.contains(it))) {
        let form = deunicode::deunicode_char(character).unwrap_or_default().trim();
        if !form.is_empty() {
            forms.push(character);
            forms.push_str(form);
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var("OUT_DIR").map_err(io::Error::other)?;
    fs::write(Path::new(&folder).join("forms.txt"), forms)
}
