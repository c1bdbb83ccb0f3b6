//! Sends commands to the binary as a host would. They are data: none of them is ever run.
#![cfg(unix)]

mod deletion;
mod gates;
mod git;
mod promotion;
mod robustness;
mod services;

use testkit::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_prod-guard");

/// Everything committed, but for an ignored `config/.env` and some build output.
fn clean_project() -> Sandbox {
    Sandbox::new(BINARY)
        .file(".gitignore", ".env\ndist/\nbin/\ndata/\n*.log\n")
        .file("src/app.js", "1\n")
        .file("src/lib/util.js", "1\n")
        .file("docs/guide.md", "1\n")
        .file("config/app.toml", "\n")
        .committed()
        .file("config/.env", "KEY=1\n")
        .file("dist/app.js", "1\n")
        .file("bin/tool", "1\n")
        .file("docs/run.log", "1\n")
}

/// `src/app.js` is changed and `src/draft.js` is untracked; `docs` is still clean.
fn dirty_project() -> Sandbox {
    clean_project().file("src/app.js", "2\n").file("src/draft.js", "1\n")
}

/// Checks one command a line, and reports every line that is wrong. `⏎` stands for a line break.
#[track_caller]
fn each_line(project: &Sandbox, lines: &str, holds: impl Fn(&testkit::Answer) -> bool) {
    let commands = lines.lines().map(str::trim).filter(|line| !line.is_empty());
    let answers = commands.map(|command| (command, project.before_bash(&command.replace('⏎', "\n"))));
    let wrong: Vec<_> = answers
        .filter(|(_, it)| !holds(it))
        .map(|(command, it)| format!("{command}\n    => {}", it.text))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
fn asks(project: &Sandbox, code: &str, lines: &str) {
    let opening = format!("[prod-guard/{code}]");
    each_line(project, lines, |it| {
        it.level == hook::Level::Ask && it.text.starts_with(&opening) && it.text.len() < 500
    });
}

#[track_caller]
fn is_silent(project: &Sandbox, lines: &str) {
    each_line(project, lines, |answer| answer.json.is_null());
}
