//! Tool results and prompts.

use hook::{Call, Moment, Outcome, Status, Tool};
use serde_json::{Value, json};
use testkit::{Answer, Sandbox};

use crate::{ADDRESS, BINARY, MASK, token};

const MASKED: &str = "pii-scrub/masked";

fn after(project: &Sandbox, tool: &str, input: Value, response: Value) -> Answer {
    let payload = json!({
        "tool_name": tool, "tool_input": input, "tool_response": response,
        "session_id": "one", "cwd": project.root(), "hook_event_name": "PostToolUse",
    });
    project.send_bytes(payload.to_string().as_bytes())
}

#[track_caller]
fn shown(answer: &Answer) -> &Value {
    &answer.redacts(MASKED).json["hookSpecificOutput"]["updatedToolOutput"]
}

fn read(project: &Sandbox, path: &str) -> Answer {
    project.after(Tool::Read { path: Some(path.into()) }, ADDRESS)
}

#[test]
fn every_tools_output_is_masked_in_its_own_shape() {
    let project = Sandbox::new(BINARY);
    type Shape = fn(&str) -> Value;
    let shapes: [(&str, Shape); 5] = [
        ("Bash", |it| json!({ "stdout": format!("by {it}\n"), "stderr": it, "interrupted": false })),
        ("Read", |it| json!({ "type": "text", "file": { "content": it, "numLines": 1 } })),
        ("Grep", |it| json!({ "mode": "content", "filenames": [], "content": format!("a.csv:1:{it}") })),
        ("mcp__crm__find", |it| json!({ "rows": [{ "owner": { "mail": it, "age": 7 } }, { it: null }] })),
        ("WebFetch", |it| json!({ "code": 200, "result": it })),
    ];
    for (tool, shape) in shapes {
        let input = json!({ "command": "./report" });
        assert_eq!(*shown(&after(&project, tool, input.clone(), shape(ADDRESS))), shape(MASK), "{tool}");
        after(&project, tool, input, shape("pkg@1.2.3")).is_silent();
    }
}

#[test]
fn what_the_agent_wrote_itself_is_no_news() {
    Sandbox::new(BINARY).after(Tool::write("AUTHORS", ADDRESS), ADDRESS).is_silent();
}

#[test]
fn the_users_patterns_and_exceptions_apply() {
    let project = Sandbox::new(BINARY).config(
        r#"[pii-scrub]
        except = ["*@Example.com"]
        pattern = [{ name = "pin", regex = 'PIN (?<secret>\d+)$' }, { name = "long id", regex = '[A-Z_]{12,}' }]"#,
    );
    let answer =
        project.after(Tool::bash("./report"), &format!("bo@example.COM {ADDRESS} ABCDEFGHIJKL PIN 12\r\n"));
    let masked = format!("bo@example.COM {MASK} [LONG_ID_REDACTED] PIN [PIN_REDACTED]\r\n");
    assert_eq!(shown(&answer)["stdout"], masked);
    project.after(Tool::bash("./report"), &masked).is_silent();
}

#[test]
fn skipped_files_stay_unmasked() {
    let project = Sandbox::new(BINARY)
        .config("[pii-scrub]\nskip = [\"fixtures/**\"]\n")
        .file("fixtures/a.csv", "")
        .file("b.csv", "");
    read(&project, "fixtures/a.csv").is_silent();
    read(&project, "fixtures/../b.csv").redacts(MASKED);
    project.after(Tool::bash("head -n 5 fixtures/a.csv"), ADDRESS).is_silent();
    for command in ["cat fixtures/a.csv b.csv", "cat fixtures/a.csv;env", "cat fixtures/a.csv\nenv", "cat"] {
        project.after(Tool::bash(command), ADDRESS).redacts(MASKED);
    }
    let hits = |other| json!({ "content": format!("fixtures/a.csv:1:{ADDRESS}\nb.csv:1:{other}") });
    assert_eq!(*shown(&after(&project, "Grep", json!({ "pattern": "@" }), hits(ADDRESS))), hits(MASK));
}

#[test]
fn a_broken_config_withholds_output_but_can_itself_be_read() {
    let project = Sandbox::new(BINARY).config("[[pii-scrub.pattern]]\nname = 'id'\nregex = '('\n");
    let answer = project.after(Tool::bash("./report"), "CUST-1");
    assert!(
        !answer.redacts("pii-scrub/failed").saying("guardrails.toml:3").json.to_string().contains("CUST-1")
    );
    project.after(Tool::Read { path: Some("guardrails.toml".into()) }, "regex = '('").is_silent();
}

#[test]
fn the_user_hears_of_a_failure_that_could_not_be_masked() {
    let call = Call { id: None, tool: Tool::bash("./report") };
    let answer = Sandbox::new(BINARY).send(Moment::After(call, Outcome::new(Status::Failed, vec![token()])));
    assert!(answer.notice.contains("A failed call showed the model"), "{answer:?}");
}

#[test]
fn a_prompt_may_not_attach_a_file_with_secrets() {
    let project = Sandbox::new(BINARY)
        .config("[pii-scrub]\nskip = [\"AUTHORS\"]\n")
        .file("AUTHORS", ADDRESS)
        .file("my notes.txt", ADDRESS)
        .file(".env", format!("PORT=1\nLANG=C\nTOKEN={}\n", token()))
        .file("clean.txt", "nothing");
    let prompt = |text: &str| project.send(Moment::Prompt(text.into()));
    for (text, file) in
        [("Check @.env, please", ".env"), ("@.env#L2-3", ".env"), ("See @\"my notes.txt\"", "my notes.txt")]
    {
        prompt(text).denies("pii-scrub/attached").saying(file).not_saying(&token());
    }
    for text in ["Check .env", "@clean.txt @AUTHORS @missing @", "@.env#L1-2", "Mail me@.env", ADDRESS] {
        prompt(text).is_silent();
    }
}
