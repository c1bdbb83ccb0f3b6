//! Tells prompts that a program wrote from those that a person typed. No host's payload says which.

/// Blocks that a host puts in front of what a person typed. Any other tag wraps a machine's message.
const CONTEXT_TAGS: &[&str] = &["system-reminder", "hook_context", "ide_", "pasted", "current_datetime"];

const OPENINGS: &[&str] = &[
    "# ",
    "## ",
    "Base directory for this skill",
    "Caveat: ",
    "Implement the following plan",
    "Operation stopped by hook",
    "Stop hook feedback",
    "This session is being continued",
    "You are a ",
    "You are an ",
    "You are the ",
    "Your task is ",
    "[SYSTEM",
];

/// A relayed message follows the host's lead-in within this many lines.
const LEAD_IN_LINES: usize = 3;

pub fn wrote(prompt: &str) -> bool {
    let prompt = prompt.trim_start_matches('\u{feff}').trim_start();
    let is_message_tag = |tag: &str| !CONTEXT_TAGS.iter().any(|context| tag.starts_with(context));
    is_command(prompt)
        || OPENINGS.iter().any(|opening| prompt.starts_with(opening))
        || prompt
            .lines()
            .take(LEAD_IN_LINES)
            .any(|line| opens_with_finding(line) || prose::opening_tag(line).is_some_and(is_message_tag))
}

/// `/review` and `!ls`, but not `/etc/hosts`.
fn is_command(prompt: &str) -> bool {
    let first = prompt.split_whitespace().next().unwrap_or_default();
    first.starts_with('!') || first.strip_prefix('/').is_some_and(|name| !name.contains('/'))
}

/// Some hosts hand a guard's refusal of a stop back as a prompt: `[guard/code] ...`.
fn opens_with_finding(line: &str) -> bool {
    let code = line.strip_prefix('[').and_then(|rest| rest.split_once(']')).map(|(code, _)| code);
    code.is_some_and(|code| {
        code.contains('/') && code.bytes().all(|byte| byte.is_ascii_lowercase() || b"-/".contains(&byte))
    })
}
