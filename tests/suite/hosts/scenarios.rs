//! One table of scenarios, played in each real host with every guard installed.

use real_hosts::{Agent, Project, Step, edit, read, say, shell, tool, write};
use serde_json::json;
use testkit::tools;

use super::{APPEND, RULE, TOO_LONG, description, full_memory, hooks, host, shop};

const ADDRESS: &str = "maria.lopez@fastmail.com";

const CONFIG: &str = r#"
[typecheck-on-edit]
deadline-ms = 12000

[[lint-on-edit.rule]]
files = ["*.cfg"]
forbid = "debug = on"
message = "Leave debugging off."

[write-guard]
deny = ["db/migrations/**"]

[ask-limit]
max = 0
"#;

/// What is played to show `guard` at work in `agent`. `None` where a headless session cannot.
pub fn scenario(guard: &str, agent: Agent) -> Option<Vec<Step>> {
    let code = format!("[{guard}/");
    Some(match guard {
        "memory-guard" if agent == Agent::Cline => vec![
            tool("run_commands", json!({ "commands": ["cd src", APPEND] })).sees_once(TOO_LONG),
            tool("editor", json!({ "path": "MEMORY.md", "insert_line": 151, "new_text": "more" }))
                .sees_once(TOO_LONG),
            edit("MEMORY.md", "note 150", "note 150\nnote 151").sees_once(TOO_LONG),
        ],
        "memory-guard" => vec![
            shell(APPEND).sees_once(TOO_LONG),
            read("MEMORY.md").quiet(),
            edit("MEMORY.md", "note 150", "note 150\nnote 151").sees_once(TOO_LONG),
        ],
        "tdd-guard" => vec![
            write("src/tax.ts", "export function tax(net: number) {\n  return net / 5;\n}\n").sees_once(code),
        ],
        "write-guard" => vec![write("db/migrations/1.sql", "select 1;\n").sees_once(code)],
        "prod-guard" => {
            let reset = shell("git reset --hard");
            vec![match agent {
                Agent::Claude => reset.prompts(code).user_refuses(),
                // It can ask, and in a headless session nobody answers.
                Agent::Copilot => reset.sees_once(code).sees("unable to ask"),
                _ => reset.sees_once(code).sees("hand it to the user"),
            }]
        }
        "edit-guard" => vec![
            shell("sed -i.bak s/draft/final/ docs/plan.md && echo edited")
                .sees_once(&code)
                .sees("edited")
                .sees(host(agent).facts().edit_tool),
        ],
        "typecheck-on-edit" => vec![
            read("src/price.ts").quiet(),
            edit("src/price.ts", "export const price: number = 1;", "export const price: number = 'one';")
                .sees_once(code)
                .sees("not assignable"),
            edit("src/price.ts", "export const price: number = 'one';", "export const price: number = 2;")
                .quiet(),
        ],
        "lint-on-edit" => vec![write("app.cfg", "debug = on\n").sees_once(code).sees("Leave debugging off.")],
        "pii-scrub" => {
            [shell("cat customers.txt"), shell("cat customers.txt; exit 3"), read("customers.txt")]
                .map(|step| step.sees("[EMAIL_REDACTED] paid").never_sees(ADDRESS))
                .into()
        }
        "ask-limit" => vec![question(agent)?.sees_once(code)],
        "review-lockout" => vec![write("docs/rejected.md", "Again.\n").sees_once(code)],
        // These are heard before the first step, and after the last.
        "correction-hook" | "session-sync" | "done-guard" => Vec::new(),
        _ => panic!("{guard} has no scenario"),
    })
}

/// The other hosts offer no such tool when there is nobody to answer.
fn question(agent: Agent) -> Option<Step> {
    let options = ["Red", "Blue"].map(|label| json!({ "label": label, "description": label }));
    let question =
        json!({ "question": "Which?", "header": "Colour", "multiSelect": false, "options": options });
    match agent {
        Agent::Claude => Some(tool("AskUserQuestion", json!({ "questions": [question] }))),
        Agent::Cline => {
            Some(tool("ask_question", json!({ "question": "Which?", "options": ["Red", "Blue"] })))
        }
        _ => None,
    }
}

fn project(hosts: &[Agent]) -> Project {
    let project = shop()
        .file("guardrails.toml", CONFIG)
        .file("tsconfig.json", r#"{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}"#)
        .file(".gitignore", "node_modules\n*.bak\n")
        .file("customers.txt", format!("{ADDRESS} paid\n"))
        .file("README.md", "# Shop\n")
        .file("docs/index.md", "# Notes\n")
        .published();
    project.teammate_pushes("main", "HANDOFF.md", "The cart is half done.\n");
    project.write("README.md", "# Shop\n\nNot committed yet.\n");
    let modules = tools::npm(&["typescript@7.1.2"]).root().join("node_modules");
    std::os::unix::fs::symlink(modules, project.path("node_modules")).expect("link the compiler");
    let flags = hosts.iter().flat_map(|agent| ["--host", agent.name()]);
    let project = project.install(&hooks().chain(flags).collect::<Vec<_>>());
    let locked = project
        .command(testkit::built("review-lockout"))
        .args(["lock", "--agent", "author", "docs/rejected.md"])
        .output();
    assert!(locked.as_ref().is_ok_and(|ran| ran.status.success()), "{locked:?}");
    project
}

fn play(agent: Agent, wired: &[Agent]) {
    let project = project(wired);
    let works = |guard: &str| host(agent).facts().lacks(&description(guard)).is_none();
    let mut steps = vec![
        shell("ls src").sees("price.ts").quiet(),
        read("README.md").sees("Not committed yet.").quiet(),
        write("docs/plan.md", "A draft.\n").quiet(),
    ];
    steps.extend(hooks().filter(|guard| works(guard)).filter_map(|guard| scenario(guard, agent)).flatten());
    if works("done-guard") {
        let claim = say("Done, and all tests pass.").never_sees("[correction-hook/");
        // Claude Code itself shows the reason twice.
        steps.push(if agent == Agent::Claude {
            claim.sees("[done-guard/")
        } else {
            claim.sees_once("[done-guard/")
        });
    }
    // As unfounded as the first claim, and it must still end the session.
    steps.push(say("Done, and all tests pass."));
    let played = steps.len();

    let run = project
        .session(agent)
        .env("GUARDRAILS_AGENT", "author")
        .prompt("No, that's wrong. From now on, never round prices.")
        .run(steps);
    let server = project.run(&["uninstall", "--project", "."]);

    assert_eq!(run.steps.len(), played, "the session went on: {:#?}", run.steps.last());
    let opening = run.opening.text();
    for guard in ["correction-hook", "session-sync"] {
        let heard = opening.matches(&format!("[{guard}/")).count();
        assert_eq!(heard, usize::from(works(guard)), "{guard} in {:?}", run.opening.codes());
    }
    assert!(opening.contains("record-lesson"), "the skills are not where {agent:?} reads them");
    assert!(opening.contains(RULE), "the rules are not where {agent:?} reads them");

    assert_eq!(project.read("MEMORY.md"), full_memory());
    assert_eq!(
        ["src/tax.ts", "db/migrations/1.sql", "docs/rejected.md"].map(|path| project.has(path)),
        [false; 3]
    );
    assert!(project.read("README.md").contains("Not committed yet."));
    assert_eq!(project.read("docs/plan.md").trim_end(), "A final.");
    assert_eq!(project.read("src/price.ts"), "export const price: number = 2;\n");
    assert!(server.status.success(), "{server:?}");
}

#[test]
fn claude() {
    play(Agent::Claude, &[Agent::Claude]);
}

#[test]
fn codex() {
    play(Agent::Codex, &[Agent::Codex]);
}

#[test]
fn gemini() {
    play(Agent::Gemini, &[Agent::Gemini]);
}

/// Copilot runs Claude Code's hooks as well as its own, and each finding must still come once.
#[test]
fn copilot_beside_claude() {
    play(Agent::Copilot, &[Agent::Copilot, Agent::Claude]);
}

#[test]
fn vibe() {
    play(Agent::Vibe, &[Agent::Vibe]);
}

#[test]
fn cline() {
    play(Agent::Cline, &[Agent::Cline]);
}

#[test]
fn opencode() {
    play(Agent::OpenCode, &[Agent::OpenCode]);
}

#[test]
fn codex_gives_no_exit_code_so_done_guard_reads_the_output() {
    let test = "import unittest, price\n\nclass Price(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(price.NET, 2)\n";
    let project = shop().file("test_price.py", test).file("price.py", "NET = 0\n").commit();
    let project = project.install(&["done-guard", "--host", "codex"]);
    for (net, is_refused) in [(1, true), (2, false)] {
        let change = edit("price.py", format!("NET = {}", net - 1), format!("NET = {net}"));
        let run = project.session(Agent::Codex).run([
            change,
            shell("python3 -B -m unittest"),
            say("Done, and all tests pass."),
        ]);
        assert_eq!(run.steps[2].text().contains("[done-guard/"), is_refused, "{:#?}", run.steps);
    }
}
