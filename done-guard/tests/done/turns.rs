//! When a stop may be refused, and the ledger's upkeep.

use hook::Stop;

use super::*;

#[test]
fn a_turn_is_refused_once_whatever_the_host_says() {
    let agent = Agent::after_an_edit();
    agent.hears("Raise the rate.").says_done().denies(UNVERIFIED);
    agent.edits("src/tax.ts").says_done().is_silent();
    agent.edits("src/tax.ts").says_done().is_silent();
    agent.hears("And the fee.").edits("src/fee.ts").says_done().denies(UNVERIFIED);
}

#[test]
fn a_prompt_that_a_machine_wrote_starts_no_turn() {
    let agent = Agent::after_an_edit();
    let refusal = agent.hears("Raise the rate.").says_done().text;
    agent.hears(&refusal).edits("src/tax.ts").says_done().is_silent();
    agent.hears("<task-notification>\n<status>killed</status>").says_done().is_silent();
}

#[test]
fn without_prompt_events_a_turn_ends_with_the_stop_that_passes() {
    let agent = Agent::after_an_edit();
    agent.says_done().denies(UNVERIFIED);
    agent.says_done().is_silent();
    agent.says_done().is_silent();
    agent.edits("src/fee.ts").says_done().denies(UNVERIFIED);
}

#[test]
fn the_same_changes_are_not_raised_for_ever() {
    let agent = Agent::after_an_edit();
    agent.hears("Raise the rate.").says_done().denies(UNVERIFIED);
    agent.hears("Is it done?").says_done().denies(UNVERIFIED);
    agent.hears("Commit it.").says("Committed.").is_silent();
}

#[test]
fn a_repeated_stop_and_background_work_pass() {
    let agent = Agent::after_an_edit();
    let stop = Stop { message: "Done.".into(), ..Stop::default() };
    agent.0.send(Moment::Stop(Stop { repeated: true, ..stop.clone() })).is_silent();
    agent.0.send(Moment::Stop(Stop { background_work: true, ..stop })).is_silent();
    agent.says_done().denies(UNVERIFIED);
}

#[test]
fn a_subagents_changes_count_and_another_sessions_do_not() {
    let agent = Agent::new();
    let mut edit = agent.0.event(Moment::after(Tool::write("src/tax.ts", "2"), ""));
    edit.session = "other".into();
    agent.0.send_event(&edit).is_silent();
    agent.says_done().is_silent();
    (edit.session, edit.agent.id) = ("session".into(), Some("a1".into()));
    agent.0.send_event(&edit).is_silent();
    agent.says_done().denies(UNVERIFIED);
}

#[test]
fn parallel_calls_lose_nothing() {
    let agent = Agent::new();
    std::thread::scope(|scope| {
        for number in 0..8 {
            let agent = &agent;
            scope.spawn(move || agent.runs(&format!("curl -X PUT https://host{number}.example/a"), ""));
        }
    });
    agent.says_done().saying("and 5 more");
}

#[test]
fn the_ledger_and_the_message_stay_small() {
    let agent = Agent::new();
    let edits: String =
        (0..500).map(|number| format!("echo 1 > src/{}{number}.ts\n", "long/".repeat(20))).collect();
    let answer = agent.runs(&edits, "").runs("npm test &", "").says_done();
    assert!(answer.saying("other files").text.len() < 450, "{}", answer.text);
    let state = project::State::under(&agent.0.path("~/.local/state"));
    assert!(state.session("session", "done-guard.ledger").path().metadata().unwrap().len() < 1024);
}

#[test]
fn a_broken_config_is_reported_and_blocks_no_stop() {
    let agent = Agent::after_an_edit();
    agent.0.write("guardrails.toml", "[done-guard]\ncheks = []\n");
    agent.0.after(Tool::bash("npm test"), PASSING).notifies("did you mean `checks`");
    agent.says_done().is_silent();
}
