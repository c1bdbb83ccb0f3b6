use agent_guardrails_hook::{Finding, Moment, Report, Stage, Verdict};
use serde_json::{Value, json};

use crate::{host, samples};

const TEXT: &str = "[demo/code] Why.";

fn report(verdict: fn(Finding) -> Verdict) -> Report {
    verdict(Finding::new("demo/code", "Why.")).into()
}

fn reply(name: &str, stage: Stage, report: &Report) -> Value {
    serde_json::from_str(&host(name).reply(stage, &Value::Null, report).stdout).unwrap_or_default()
}

#[test]
fn cursor_is_answered_as_its_documentation_says() {
    let denial = json!({ "permission": "deny", "agent_message": TEXT, "user_message": TEXT });
    assert_eq!(reply("cursor", Stage::Before, &report(Verdict::Deny)), denial);
    assert_eq!(reply("cursor", Stage::Before, &report(Verdict::Advise)), Value::Null);
    assert_eq!(
        reply("cursor", Stage::After, &report(Verdict::Advise)),
        json!({ "additional_context": TEXT })
    );
    assert_eq!(reply("cursor", Stage::Stop, &report(Verdict::Deny)), json!({ "followup_message": TEXT }));
}

#[test]
fn windsurf_is_answered_by_exit_code_and_advice_never_blocks() {
    let answer = |stage, verdict| {
        let reply = host("windsurf").reply(stage, &Value::Null, &report(verdict));
        (reply.exit_code, reply.stderr)
    };
    assert_eq!(answer(Stage::Before, Verdict::Deny), (2, TEXT.into()));
    assert_eq!(answer(Stage::Before, Verdict::Advise), (0, String::new()));
    assert_eq!(answer(Stage::After, Verdict::Advise), (2, TEXT.into()));
}

#[test]
fn vs_code_finds_its_fields_nested() {
    let nested = json!({ "hookEventName": "Stop", "decision": "block", "reason": TEXT });
    assert_eq!(reply("copilot", Stage::Stop, &report(Verdict::Deny))["hookSpecificOutput"], nested);
}

#[test]
fn where_nobody_can_be_asked_the_call_is_handed_to_the_user() {
    for name in ["codex", "gemini", "vibe", "cline", "opencode", "cursor", "amp"] {
        let reply = reply(name, Stage::Before, &report(Verdict::Ask)).to_string();
        assert!(reply.contains("hand it to the user") && !reply.contains("\"ask\""), "{name}: {reply}");
    }
}

#[test]
fn claude_code_is_not_trusted_to_ask_with_permissions_waived() {
    for (mode, decision) in [("default", "ask"), ("bypassPermissions", "deny")] {
        let reply =
            host("claude").reply(Stage::Before, &json!({ "permission_mode": mode }), &report(Verdict::Ask));
        assert!(reply.stdout.contains(&format!(r#""permissionDecision":"{decision}""#)), "{reply:?}");
    }
}

#[test]
fn a_notice_is_relayed_by_the_model_only_where_it_must_and_may_be() {
    let notice = Report { notices: vec!["Psst.".into()], ..Report::default() };
    assert_eq!(reply("gemini", Stage::After, &notice), json!({ "systemMessage": "Psst." }));
    assert!(
        reply("copilot", Stage::After, &notice)["additionalContext"]
            .to_string()
            .contains("Tell the user: Psst.")
    );
    assert_eq!(reply("copilot", Stage::Stop, &notice), Value::Null);
    let refusal = Report { notices: notice.notices, ..report(Verdict::Deny) };
    assert!(!reply("copilot", Stage::Before, &refusal).to_string().contains("Psst."));
}

#[test]
fn a_host_that_cannot_mask_output_is_not_told_that_it_was_masked() {
    let masked = report(|finding| Verdict::Redact(finding, vec!["***".into()]));
    assert_eq!(reply("cline", Stage::After, &masked), Value::Null);
}

#[test]
fn data_in_the_keys_and_tags_of_a_result_is_masked_too() {
    let mut payload = samples("claude")["PostToolUse.mcp"].clone();
    payload["tool_response"] =
        json!({ "type": "text", "mode": "a@b.example", "c@d.example": 1, "e@f.example": 2 });
    let Moment::After(_, outcome) = host("claude").event(&payload).unwrap().unwrap().moment else { panic!() };
    let masked = Verdict::Redact(Finding::new("demo/code", "Why."), vec!["***".into(); outcome.output.len()]);
    let reply: Value =
        serde_json::from_str(&host("claude").reply(Stage::After, &payload, &masked.into()).stdout).unwrap();
    let result = reply["hookSpecificOutput"]["updatedToolOutput"].as_object().unwrap();
    assert_eq!((result.len(), &result["type"]), (4, &json!("text")));
    assert!(!reply.to_string().contains('@'), "{reply}");
}
