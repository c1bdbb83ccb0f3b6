//! Which guards the dispatcher starts.

use hook::{Moment, Tool};
use real_hosts::Project;
use testkit::Sandbox;

const BEFORE_SHELL: [&str; 6] =
    ["edit-guard", "memory-guard", "prod-guard", "tdd-guard", "typecheck-on-edit", "write-guard"];

#[test]
fn a_guard_is_started_only_for_the_shell_calls_that_can_concern_it() {
    let project = Project::new().install(&[]);
    for guard in BEFORE_SHELL {
        let path = format!(".claude/hooks/{guard}");
        std::fs::rename(project.path(&path), project.path(&format!("~/{guard}"))).unwrap();
        project.script(&path, &format!("echo {guard} >> ~/started; exec ~/{guard} \"$@\""));
    }
    let started_by = |command: &str| {
        project.write("~/started", "");
        let payload = project.event(Moment::before(Tool::bash(command))).payload().unwrap().to_string();
        let mut dispatcher = project.command(project.path(".claude/hooks/guardrails-hook"));
        Sandbox::send_to(&mut dispatcher, payload.as_bytes()).is_silent();
        let mut started: Vec<_> = project.read("~/started").lines().map(String::from).collect();
        started.sort();
        started
    };

    assert_eq!(started_by("grep -rn rate . 2>/dev/null | head"), ["prod-guard"]);
    assert_eq!(started_by("git commit -m Fix"), ["prod-guard", "write-guard"]);
    assert_eq!(started_by("npm test"), ["memory-guard", "prod-guard", "typecheck-on-edit"]);
    assert_eq!(started_by("echo hello > notes.txt"), BEFORE_SHELL[1..]);
    assert_eq!(started_by("sed -i s/a/b/ /tmp/notes.txt"), BEFORE_SHELL);
    assert_eq!(started_by(&"ls; ".repeat(1000)), BEFORE_SHELL);
}
