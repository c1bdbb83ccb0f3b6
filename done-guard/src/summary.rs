//! Reads how a check went from what it printed, for when its exit status is hidden or says too little.
//!
//! Test runners word their tallies alike ("3 passed", "Failures: 0"), so one reader serves them all.

/// Runners print their verdict last.
const TAIL_BYTES: usize = 3000;
const LONGEST_TALLY: usize = 200;

const FAILED_OPENINGS: &[&str] = &[
    "FAIL",
    "--- FAIL",
    "not ok ",
    "BUILD FAILED",
    "[INFO] BUILD FAILURE",
    "** TEST FAILED",
    "[  FAILED  ]",
    "error: could not compile",
    "error: test failed",
    "error: test run failed",
    "error: script ",
    "error: Recipe ",
    "error Command failed",
    "npm ERR!",
    "npm error",
    "ELIFECYCLE",
    "make: ***",
];
const PASSED_OPENINGS: &[&str] =
    &["OK (", "BUILD SUCCESSFUL", "[INFO] BUILD SUCCESS", "** TEST SUCCEEDED", "[  PASSED  ]"];
const NO_TESTS: &[&str] = &[
    "no tests ran",
    "no tests to run",
    "No tests to run",
    "no test files",
    "No test files found",
    "No tests found",
    "No tests executed",
    "No tests were found",
    "No test is available",
    "No test matches",
    "NO TESTS RAN",
    "Tests are skipped",
];
const ERRORS: &[&str] = &[
    "error:",
    "error[",
    "error TS",
    ": error ",
    "Error:",
    "ERROR",
    "Traceback (most recent",
    "panic:",
    "panicked at",
    "Exception in thread",
    "Segmentation fault",
    "Failed to compile",
    "Build failed",
    "Build FAILED",
];
const NOT_STARTED: &[&str] =
    &["command not found", ": not found", "Missing script", "No rule to make target", ": No module named"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tests {
    Passed,
    /// By the runner's count, which outweighs even an exit status of 0.
    CountedFailures,
    Failed,
    NoneRan,
}

#[derive(Default)]
pub struct Summary {
    passed: u64,
    failed: u64,
    skipped: u64,
    total: u64,
    errors: u64,
    has_verdict: bool,
    says_passed: bool,
    says_failed: bool,
    says_none: bool,
    says_error: bool,
    /// The shell or the task runner did not find what it was asked to run.
    pub never_started: bool,
}

impl Summary {
    /// A line that is spelt out in `command` was only echoed, and proves nothing.
    pub fn of(output: &str, command: &str) -> Self {
        let tail = &output[output.ceil_char_boundary(output.len().saturating_sub(TAIL_BYTES))..];
        let summary = Self::of_lines(tail, command);
        // A workspace's last suites are often empty.
        if tail.len() < output.len() && summary.tests() == Some(Tests::NoneRan) {
            return Self::of_lines(output, command);
        }
        summary
    }

    fn of_lines(output: &str, command: &str) -> Self {
        let mut summary = Self::default();
        let output = anstream::adapter::strip_str(output).to_string();
        let mentions = |texts: &[&str]| texts.iter().any(|text| output.contains(text));
        (summary.says_error, summary.never_started) = (mentions(ERRORS), mentions(NOT_STARTED));
        summary.says_none = mentions(NO_TESTS);
        for line in output.lines().map(str::trim).filter(|line| line.len() <= LONGEST_TALLY) {
            let opens_with = |openings: &[&str]| openings.iter().any(|opening| line.starts_with(opening));
            summary.says_failed |= opens_with(FAILED_OPENINGS) || line.ends_with("Some tests failed.");
            // Go counts nothing; it prints a line for each package.
            summary.passed += u64::from(line.starts_with("ok  ") && !line.ends_with("[no tests to run]"));
            let passes = matches!(line, "OK" | "PASS")
                || line.ends_with("All tests passed!")
                || opens_with(PASSED_OPENINGS);
            if (passes || is_tally(line)) && !command.contains(line) {
                summary.says_passed |= passes;
                summary.count(line);
            }
        }
        summary
    }

    pub fn tests(&self) -> Option<Tests> {
        if self.failed > 0 || (self.errors > 0 && self.passed + self.total > 0) {
            Some(Tests::CountedFailures)
        } else if self.says_failed {
            Some(Tests::Failed)
        } else if self.passed > 0 || (self.total > self.skipped && (self.has_verdict || self.says_passed)) {
            Some(Tests::Passed)
        } else if self.has_verdict || self.says_none {
            Some(Tests::NoneRan)
        } else {
            self.says_passed.then_some(Tests::Passed)
        }
    }

    pub fn counts_passes(&self) -> bool {
        self.tests() == Some(Tests::Passed) && self.passed + self.total > 0
    }

    /// Passing tests log errors too, so this is for builds, linters and scripts.
    pub fn shows_errors(&self) -> bool {
        self.says_error || self.says_failed || self.failed + self.errors > 0
    }

    /// Adds up the counts in a tally. A number's label follows it ("3 failed") or leads it ("Failures: 3").
    fn count(&mut self, line: &str) {
        for part in line.split([',', ';', '|', '(']) {
            let words: Vec<&str> = words(part).collect();
            for (at, word) in words.iter().enumerate() {
                let Ok(number) = word.parse::<u32>().map(u64::from) else { continue };
                let label_at = |at: usize| words.get(at).and_then(|word| Label::of(word));
                let label = match label_at(at + 1) {
                    _ if words[..at].ends_with(&["out", "of"]) => Some(Label::Total),
                    Some(Label::Total) => label_at(at + 2).or(Some(Label::Total)),
                    after => after.or_else(|| label_at(at.checked_sub(1)?)),
                };
                // "running 5 tests" is no verdict yet, but "Ran 0 tests" is.
                self.has_verdict |= matches!(
                    (label, number),
                    (Some(Label::Passed | Label::Failed | Label::Skipped), _) | (Some(Label::Total), 0)
                );
                match label {
                    Some(Label::Passed) => self.passed += number,
                    Some(Label::Failed) => self.failed += number,
                    Some(Label::Errors) => self.errors += number,
                    Some(Label::Skipped) => self.skipped += number,
                    Some(Label::Total) => self.total += number,
                    Some(Label::Other) | None => {}
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Passed,
    Failed,
    Errors,
    Skipped,
    Total,
    /// A word that belongs in a tally but tells nothing.
    Other,
}

impl Label {
    #[rustfmt::skip]
    fn of(word: &str) -> Option<Self> {
        let mut lower = [0; 12];
        let lower = lower.get_mut(..word.len())?;
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        Some(match str::from_utf8(lower).ok()? {
            "passed" | "passing" | "pass" | "succeeded" => Self::Passed,
            "failed" | "failing" | "fail" | "failure" | "failures" => Self::Failed,
            "error" | "errors" => Self::Errors,
            "skipped" | "skip" | "skips" | "ignored" | "deselected" | "pending" | "excluded" => Self::Skipped,
            "test" | "tests" | "examples" | "example" | "run" | "runs" | "specs" | "total" => Self::Total,
            "files" | "file" | "suites" | "result" | "ok" | "measured" | "filtered" | "finished" | "warning"
            | "warnings" | "assertions" | "xfailed" | "xpassed" | "todo" | "flaky" | "duration" | "seconds"
            | "unexpected" | "problems" | "problem" | "found" | "source" | "checked" | "ran" | "executed"
            | "completed" | "summary" | "info" | "subtests" | "doctests" => Self::Other,
            _ => return None,
        })
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_break = |c: char| c.is_ascii_whitespace() || matches!(c, '=' | ',' | ';' | '|' | '(' | ')');
    let trimmed =
        text.split(is_break).map(|word| word.trim_matches(|c: char| !c.is_ascii_alphanumeric() && c != '%'));
    trimmed.filter(|word| !word.is_empty())
}

/// A tally holds little but numbers and labels, unlike a test's name or its logging.
fn is_tally(line: &str) -> bool {
    let is_foreign = |word: &&str| {
        word.len() > 4 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) && Label::of(word).is_none()
    };
    let is_one_result = line.starts_with(['✓', '✔', '√']) || line.contains(" ... ") || line.contains('\t');
    line.bytes().any(|byte| byte.is_ascii_digit())
        && !is_one_result
        && !words(line).any(|word| is_foreign(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(outputs: &[&str], expected: &[Option<Tests>]) {
        for output in outputs {
            let tests = Summary::of(output, "").tests();
            assert!(expected.contains(&tests), "{tests:?} for {output:?}");
        }
    }

    #[test]
    fn passing_runs() {
        assert_all(
            &[
                " Test Files  2 passed (2)\n      Tests  9 passed | 1 skipped (10)",
                "Tests:       7 passed, 7 total\nSnapshots:   0 total",
                "\x1b[32m\x1b[1m12 passed\x1b[0m, 1 xfailed, 2 warnings in 0.40s",
                "web:test:  Tests  4 passed (4)",
                "Ran 3 tests in 0.002s\r\n\r\nOK\r\n",
                "test result: ok. 5 passed; 0 failed; 0 ignored\ntest result: ok. 0 passed; 0 failed; 0 ignored",
                "?   \tshop/cmd\t[no test files]\nok  \tshop/tax\t(cached)",
                "  ✓ reports 2 failed\nError: logged on purpose\n  8 passing (21ms)",
                "sync: 3 failed uploads retried\n# tests 4\n# pass 4\n# fail 0",
                " 6 pass\n 0 fail\nRan 6 tests across 2 files.",
                "14 examples, 0 failures, 1 pending",
                "5 runs, 9 assertions, 0 failures, 0 errors, 0 skips",
                "[INFO] Tests run: 5, Failures: 0, Errors: 0, Skipped: 0",
                "BUILD SUCCESSFUL in 4s",
                "Passed!  - Failed:     0, Passed:    11, Skipped:     0, Total:    11, Duration: 9 ms - A.dll",
                "OK (3 tests, 5 assertions)",
                "100% tests passed, 0 tests failed out of 4",
                "ok   shop/tax 0.01s",
                "Executed 5 tests, with 0 failures (0 unexpected) in 0.1 (0.2) seconds",
                "00:01 +6: All tests passed!",
            ],
            &[Some(Tests::Passed)],
        );
    }

    #[test]
    fn failing_runs() {
        assert_all(
            &[
                "      Tests  2 failed | 7 passed (9)",
                "==== 3 passed, 1 error in 0.2s ====",
                "Ran 3 tests in 0.002s\n\nFAILED (errors=1)",
                "test result: ok. 5 passed; 0 failed\nerror: could not compile `tax` (lib test)",
                "ok  \tshop/cart\t0.1s\nFAIL\tshop/tax [build failed]",
                "  8 passing (21ms)\n  1 failing",
                "ℹ tests 4\nℹ pass 3\nℹ fail 1",
                "14 examples, 1 failure",
                "[ERROR] Tests run: 5, Failures: 0, Errors: 2, Skipped: 0",
                "Failed!  - Failed:     1, Passed:    10, Skipped:     0, Total:    11",
                "Tests: 3, Assertions: 5, Failures: 1.",
                "75% tests passed, 1 tests failed out of 4",
                "make: *** [Makefile:2: test] Error 1",
            ],
            &[Some(Tests::CountedFailures), Some(Tests::Failed)],
        );
    }

    #[test]
    fn runs_of_no_tests() {
        assert_all(
            &[
                "no tests ran in 0.01s",
                "==== 9 deselected in 0.02s ====",
                "Ran 0 tests in 0.000s\n\nOK",
                "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 7 filtered out",
                "ok  \tshop/tax\t0.002s [no tests to run]",
                "testing: warning: no tests to run\nPASS\nok  \tshop/tax\t0.002s [no tests to run]",
                "No tests found, exiting with code 0",
                "Test Suites: 2 skipped, 0 of 2 total\nTests:       6 skipped, 6 total",
                "  0 passing (1ms)",
                "0 examples, 0 failures",
                "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS",
            ],
            &[Some(Tests::NoneRan)],
        );
    }

    #[test]
    fn a_banner_or_an_echo_is_no_verdict() {
        assert_all(&["", "> shop@1.0.0 test\n> vitest run", "running 5 tests", "Ran 3 tests in 1s"], &[None]);
        assert_eq!(Summary::of("9 passed\n", "pytest >/dev/null; echo 9 passed").tests(), None);
    }

    #[test]
    fn passes_above_a_long_tail_of_empty_suites_count() {
        let empty = "test result: ok. 0 passed; 0 failed; 0 ignored\n".repeat(200);
        assert_all(&[&format!("test result: ok. 2 passed; 0 failed\n{empty}")], &[Some(Tests::Passed)]);
    }

    #[test]
    fn errors_of_compilers_and_linters() {
        let shows_errors = |output| Summary::of(output, "").shows_errors();
        assert!(shows_errors("src/a.ts(3,1): error TS2304: Cannot find name 'x'."));
        assert!(shows_errors("Found 2 errors in 1 file (checked 9 source files)"));
        assert!(shows_errors("✖ 3 problems (1 error, 2 warnings)"));
        assert!(!shows_errors("0 errors, 2 warnings") && !shows_errors("Compiling thiserror v2.0.1"));
    }
}
