//! Reads errors from what a checker prints.

use std::path::Path;
use std::sync::LazyLock;

use project::paths;
use regex_lite::Regex;

use crate::diagnostic::Diagnostic;

/// A position, as in `a.rs:1:2: `, `a.ts(1,2): ` and `a.py:1:2 - `, then a severity and a code if there are any.
const LINE: &str = r"(?x)
    ^[\ ]*(?:vet:\ )?(?<file>[^\ \t].*?\.[A-Za-z]+)
    [:(](?<line>[0-9]+)(?:[:,](?<column>[0-9]+))?\)?(?::|\ -)\ 
    (?:(?<severity>(?:fatal\ )?error|warning|note|info|information|help|hint)
       (?:\ (?<bare>[A-Z]+[0-9]+)|\[(?<bracketed>[^\]]+)\])?:?\ )?
    (?<message>.*?)
    (?:\ \ \[(?<mypy>[a-z-]+)\]|\ \((?<pyright>report[A-Za-z]+)\))?$";

pub fn errors(output: &str, folder: &Path) -> Vec<Diagnostic> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(LINE).expect("the pattern is valid"));
    let read = |line| {
        let found = PATTERN.captures(line)?;
        let part = |name| found.name(name).map(|part| part.as_str());
        part("severity").is_none_or(|severity| severity.ends_with("error")).then_some(())?;
        Some(Diagnostic {
            file: paths::normalize(&folder.join(part("file")?)),
            line: part("line")?.parse().ok()?,
            column: part("column").map_or(Some(1), |column| column.parse().ok())?,
            code: ["bare", "bracketed", "mypy", "pyright"]
                .into_iter()
                .find_map(part)
                .unwrap_or_default()
                .into(),
            message: part("message")?.into(),
        })
    };
    let mut errors: Vec<_> = output.lines().filter_map(read).collect();
    // Cargo checks a library once more with its tests.
    errors.sort();
    errors.dedup();
    errors
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn each_checker_s_lines_are_read() {
        for (line, expected) in [
            ("app/(shop)/a b.tsx(3,7): error TS2322: No.", Some("/p/app/(shop)/a b.tsx 3 7 TS2322 No.")),
            ("src/a.rs:3:7: error[E0308]: mismatched types", Some("/p/src/a.rs 3 7 E0308 mismatched types")),
            ("src/a.rs:3:7: error: unclosed delimiter", Some("/p/src/a.rs 3 7  unclosed delimiter")),
            ("a.py:3:7: error: No [x]  [arg-type]", Some("/p/a.py 3 7 arg-type No [x]")),
            ("a.py:3: error: No", Some("/p/a.py 3 1  No")),
            ("a.py:3:7: error[invalid-assignment] No", Some("/p/a.py 3 7 invalid-assignment No")),
            ("  /q/a.py:3:7 - error: No (reportCallIssue)", Some("/q/a.py 3 7 reportCallIssue No")),
            ("vet: ./a.go:3:7: undefined: x", Some("/p/a.go 3 7  undefined: x")),
            ("src/a.rs:3:7: warning: unused variable", None),
            ("a.py:3:7: note: See the manual", None),
            ("error: could not compile `shop`", None),
        ] {
            let show = |e: Diagnostic| {
                format!("{} {} {} {} {}", e.file.display(), e.line, e.column, e.code, e.message)
            };
            assert_eq!(errors(line, Path::new("/p")).pop().map(show).as_deref(), expected, "{line}");
        }
    }
}
