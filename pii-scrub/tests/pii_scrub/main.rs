#![cfg(test)]

mod commands;
mod output;
mod overwrite;
#[cfg(unix)]
mod prefix;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use testkit::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_pii-scrub");
const ADDRESS: &str = "ann.lee@made-up.net";
const MASK: &str = "[EMAIL_REDACTED]";

/// Made up, and in pieces so that no scanner sees a whole one.
fn token() -> String {
    ["ghp", "_q7Zk2LpW9xTb4RmV6c", "Hd8NsJ3fGy5Bwq7Zk2"].concat()
}

fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn it_keeps_to_its_description() {
    Sandbox::check_description(BINARY);
}
