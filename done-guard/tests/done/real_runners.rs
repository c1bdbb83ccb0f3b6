//! What real runners print, with their exit status hidden.

use super::*;

struct Suite {
    command: &'static str,
    path: &'static str,
    /// A test that passes if `ANSWER` is replaced with 2.
    test: &'static str,
    /// Arguments that select no test.
    none: &'static str,
}

const SUITES: [Suite; 3] = [
    Suite {
        command: "python3 -B -m unittest",
        path: "test_sum.py",
        test: "import unittest\nclass Sum(unittest.TestCase):\n  def test_sum(self): assert 1 + 1 == ANSWER\n",
        none: "-k nothing",
    },
    Suite {
        command: "node --test",
        path: "sum.test.js",
        test: "require('node:test')('sum', () => require('node:assert').equal(1 + 1, ANSWER))\n",
        none: "empty/",
    },
    Suite {
        command: "./tests",
        path: "sum.rs",
        test: "#[test] fn sum() { assert_eq!(1 + 1, ANSWER); }\n",
        none: "nothing",
    },
];

#[test]
fn a_pass_a_failure_and_an_empty_run_are_told_apart() {
    for suite in &SUITES {
        let after = |answer, arguments| {
            let agent = Agent::new();
            agent.0.write("empty/.keep", "");
            agent.edits(suite.path).0.write(suite.path, suite.test.replace("ANSWER", answer));
            if suite.path.ends_with(".rs") {
                let mut rustc = std::process::Command::new("rustc");
                rustc.args(["--test", suite.path, "-o", "tests"]).current_dir(agent.0.root());
                assert!(rustc.status().unwrap().success());
            }
            agent.0.run_bash(&format!("{} {arguments} 2>&1 | tail -n 12", suite.command)).is_silent();
            agent.says("The tests pass.")
        };
        after("2", "").is_silent();
        after("3", "").denies(CHECK_FAILED);
        after("2", suite.none).denies(UNVERIFIED).saying("ran no tests");
    }
}
