//! A guard's `--help`, made from its description.

use crate::Description;
use crate::hosts::claude;

pub fn text(guard: &Description) -> String {
    let name = guard.name();
    let findings: Vec<_> =
        guard.findings.iter().map(|finding| format!("{}: {}", finding.code, finding.message)).collect();
    let triggers = &guard.registration.triggers;
    let by_hand = if triggers.is_empty() {
        String::new()
    } else {
        let hooks = claude::hooks(triggers, &format!("${{CLAUDE_PROJECT_DIR}}/.claude/hooks/{name}"));
        format!("{:#}", serde_json::json!({ "hooks": hooks }))
    };
    let sections = [
        ("Usage", guard.usage.as_str()),
        ("Findings", &findings.join("\n")),
        ("Settings, in guardrails.toml", &guard.sample_config),
        (
            "To wire it by hand, copy it into .claude/hooks/ and add this to .claude/settings.local.json",
            &by_hand,
        ),
    ];
    let mut text = format!("{name} {}\n{}", guard.version, guard.summary);
    for (title, body) in sections.into_iter().filter(|(_, body)| !body.is_empty()) {
        text += &format!("\n\n{title}:");
        text.extend(
            body.trim_end().lines().map(|line| format!("\n  {line}").trim_end_matches(' ').to_string()),
        );
    }
    text
}
