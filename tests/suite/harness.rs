//! The harness itself: a check that could not fail would prove nothing about a guard.

use real_hosts::{Agent, Project, say, shell, subagent, write};

#[test]
fn prompts_notices_and_context_are_credited_to_their_step() {
    let reply = r#"{"systemMessage":"For the user","hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"[demo/note] For the model"}}"#;
    let settings = r#"{"hooks":{"PreToolUse":[{"matcher":"Write","hooks":[{"type":"command","command":"cat reply.json"}]}]}}"#;
    let project = Project::new().file("reply.json", reply).file(".claude/settings.local.json", settings);
    let run = project.session(Agent::Claude).run([
        shell("echo hello").sees("hello").quiet().no_prompt(),
        write("a.txt", "a\n")
            .sees_once("For the model")
            .tells_user("For the user")
            .never_sees("For the user"),
        shell("touch b.txt").prompts("").user_refuses().quiet(),
        subagent("general-purpose", "Write c.txt", [write("c.txt", "c\n").sees("For the model"), say("Ok.")]),
    ]);
    assert_eq!(run.steps[1].codes(), ["demo/note"]);
    assert_eq!(["a.txt", "b.txt", "c.txt"].map(|path| project.has(path)), [true, false, true]);
}

#[test]
#[should_panic(expected = "Quiet does not hold")]
fn a_hook_that_cannot_start_is_not_quiet() {
    let settings = r#"{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"./missing"}]}]}}"#;
    Project::new()
        .file(".claude/settings.local.json", settings)
        .session(Agent::Claude)
        .run([shell("ls").quiet()]);
}
