//! `apply_patch` in each of its envelopes. These sessions start in a subdirectory, on wiring for a team.

use real_hosts::{Agent, Project, Step, patch, shell, tool};
use serde_json::json;

use super::{TOO_LONG, full_memory, shop};

const UNTESTED: &str = "+export function tax(net: number) {\n+  return net / 5;\n+}\n";

fn project(agent: Agent) -> Project {
    let project = shop().file("src/long.md", full_memory()).file("src/notes.md", "one\n");
    project.install(&["memory-guard", "tdd-guard", "--shared", "--host", agent.name()])
}

fn play(agent: Agent, model: &str, more: impl IntoIterator<Item = Step>) -> Project {
    let project = project(agent);
    let moved = "*** Update File: long.md\n*** Move to: MEMORY.md\n@@\n note 150\n+note 151\n";
    let steps = [
        patch(format!("*** Add File: fine.md\n+Fine.\n*** Add File: tax.ts\n{UNTESTED}"))
            .sees_once("[tdd-guard/"),
        patch(moved).sees_once(TOO_LONG),
        patch("*** Update File: notes.md\n@@\n-one\n+two\n*** Add File: more.md\n+More.\n").quiet(),
    ];
    project.session(agent).model(model).start_in("src").run(steps.into_iter().chain(more));
    let made = ["fine.md", "tax.ts", "MEMORY.md", "long.md", "more.md"]
        .map(|name| project.has(&format!("src/{name}")));
    assert_eq!(made, [false, false, false, true, true]);
    assert_eq!(project.read("src/notes.md"), "two\n");
    project
}

#[test]
fn codex_also_by_heredoc_and_from_another_folder() {
    let heredoc =
        |body: &str| shell(format!("apply_patch <<'EOF'\n*** Begin Patch\n{body}*** End Patch\nEOF"));
    let many: String = (0..40).map(|number| format!("*** Add File: part{number}.ts\n{UNTESTED}")).collect();
    let from_outside = json!({ "cmd": "echo 'run()' > 'corner shop/src/tax.ts'", "workdir": "../.." });
    let project = play(
        Agent::Codex,
        "gpt-5.5",
        [
            heredoc(&format!("*** Add File: tax.ts\n{UNTESTED}")).sees_once("[tdd-guard/"),
            // Over many files the guard only advises, so this one goes on to fire a second time.
            heredoc(&many).sees_once("[tdd-guard/"),
            tool("exec_command", from_outside).sees_once("[tdd-guard/"),
        ],
    );
    assert!(project.has("src/part39.ts"));
    let log = String::from_utf8_lossy(&project.run(&["log", "--json"]).stdout).into_owned();
    assert_eq!(log.matches("\"tdd-guard/").count(), 4, "{log}");
}

#[test]
fn codex_in_code_mode() {
    let project = shop().file("customers.txt", "maria.lopez@fastmail.com paid\n");
    let project = project.install(&["memory-guard", "pii-scrub", "--host", "codex"]);
    let script = |command: &str| {
        tool("exec", json!(format!("text(await tools.exec_command({}))", json!({ "cmd": command }))))
    };
    project.session(Agent::Codex).model("gpt-6.2-sol").run([
        script("echo hello").sees("hello").quiet(),
        script(super::APPEND).sees(TOO_LONG),
        script("cat customers.txt").sees("[EMAIL_REDACTED] paid").never_sees("maria"),
    ]);
    assert_eq!(project.read("MEMORY.md"), full_memory());
}

#[test]
fn copilot() {
    play(Agent::Copilot, "gpt-5.4", []);
}

#[test]
fn cline_and_many_refusals_in_a_row_do_not_end_its_run() {
    play(
        Agent::Cline,
        "gpt-5.4",
        (0..7).map(|turn| shell(format!("echo {turn} >> ../MEMORY.md")).sees(TOO_LONG)),
    );
}

#[test]
fn opencode() {
    play(Agent::OpenCode, "gpt-5.4", []);
}
