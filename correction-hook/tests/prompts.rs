use hook::Moment;
use testkit::{Answer, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_correction-hook");

fn prompt(project: &Sandbox, text: &str) -> Answer {
    project.send(Moment::Prompt(text.into()))
}

#[test]
fn it_does_what_it_says_of_itself() {
    Sandbox::check_description(BINARY);
}

#[test]
fn corrections_and_rules_are_told_apart() {
    let project = Sandbox::new(BINARY);
    for text in [
        "no you edited the wrong file, I meant the staging config",
        "You keep reformatting files I did not ask you to touch.",
        "```\nImportError: no module named shop.utils\n```\nYou got that wrong, it is shop.tools.",
        "\u{feff}<ide_selection>let a = 1</ide_selection>\r\nThat’s not what I asked for\r\n",
        "<hook_context>Session notes</hook_context>\n\nstop adding comments",
        "/etc/hosts is not ours, why did you edit it",
    ] {
        prompt(&project, text).advises("correction-hook/correction");
    }
    for text in
        ["never run the migration by hand", "Thanks! Going forward, keep migrations in their own commit."]
    {
        prompt(&project, text).advises("correction-hook/rule").saying("CLAUDE.md");
    }
}

#[test]
fn words_that_are_not_the_users_own_are_silent() {
    let project = Sandbox::new(BINARY);
    for text in [
        "",
        "Set the toast text to \"No, that's wrong. Never share your PIN.\"",
        "Explain this:\n```\nNever call flush twice.\n```",
        "what does this mean\nerror: you forgot a semicolon",
        "Sam wrote:\n> never use floats for money\nIs there a library for that?",
        "/review always check error handling",
        "<system-reminder>\nAlways use the task list.\n</system-reminder>",
        "<task-notification>\n<status>done</status>\n</task-notification>\nNever read the whole file.",
        "Another session sent a message:\n<teammate-message from=\"a\">You got that wrong.</teammate-message>",
        "You are a release reviewer. Never push to main.",
        "[done-guard/unverified] You changed a file. Never do that again.",
    ] {
        prompt(&project, text).is_silent();
    }
}

#[test]
fn a_correction_after_a_long_paste_is_heard() {
    let text = format!(
        "{}\nI told you to leave the lockfile alone",
        "one more line of a long paste\n".repeat(50_000)
    );
    prompt(&Sandbox::new(BINARY), &text).advises("correction-hook/correction");
}

#[test]
fn the_reminder_names_the_configured_place_and_stays_short() {
    for place in ["docs/lessons".into(), "ö/".repeat(200)] {
        let project = Sandbox::new(BINARY).config(&format!("[correction-hook]\nlessons = '{place}'\n"));
        for text in ["that is wrong", "always use tabs"] {
            let answer = prompt(&project, text);
            answer.saying(&place[..12]).not_saying("CLAUDE.md");
            assert!(answer.text.chars().count() <= 300, "{}", answer.text);
        }
    }
}

#[test]
fn a_broken_config_blocks_no_prompt() {
    let project = Sandbox::new(BINARY).config("[correction-hook]\nlesons = 'docs'\n");
    prompt(&project, "always use tabs").notifies("did you mean `lessons`");
}

#[test]
fn nothing_is_stored() {
    let project = Sandbox::new(BINARY);
    prompt(&project, "always use tabs").advises("correction-hook/rule");
    let written = |folder| std::fs::read_dir(folder).unwrap().count();
    assert_eq!((written(project.home()), written(project.root())), (1, 0));
}
