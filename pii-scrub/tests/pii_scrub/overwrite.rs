//! Masks on their way back to the disk.

use hook::Tool;
use testkit::Sandbox;

use crate::{ADDRESS, BINARY, MASK, token};

const MASK_WRITTEN: &str = "pii-scrub/mask-written";

fn project() -> Sandbox {
    Sandbox::new(BINARY)
        .config("[pii-scrub]\nskip = [\"fixtures/**\"]\n")
        .file("mail.py", format!("TO = '{ADDRESS}'\nTRIES = 3\n"))
        .file("draft.py", format!("TO = '{MASK}'\nTRIES = 5\n"))
        .file(".env", format!("TOKEN={}\n", token()))
        .file("fixtures/to.txt", ADDRESS)
}

#[test]
fn a_mask_may_not_replace_its_value_by_any_route() {
    let project = project();
    for tool in [
        Tool::write("mail.py", &format!("TO = '{MASK}'\nTRIES = 5\n")),
        Tool::write(".env", "TOKEN=[GITHUB_TOKEN_REDACTED]\nPORT=1\n"),
        Tool::edit("mail.py", ADDRESS, MASK),
        Tool::edit("mail.py", &format!("{MASK}'\nTRIES = 3"), &format!("{MASK}'\nTRIES = 5")),
        Tool::bash(&format!("cat > mail.py <<'END'\nTO = '{MASK}'\nEND")),
        Tool::bash(&format!("sed -i \"1s/.*/TO = '{MASK}'/\" mail.py")),
        Tool::bash(&format!("python3 -c \"open('mail.py', 'w').write('{MASK}')\"")),
        Tool::bash("mv draft.py mail.py"),
    ] {
        project.before(tool).denies(MASK_WRITTEN).saying("narrow edits").not_saying(ADDRESS);
    }
}

#[test]
fn a_mask_may_not_be_copied_into_a_setting() {
    let project = project();
    project.before_bash("echo 'TOKEN=[GITHUB_TOKEN_REDACTED]' >> .env.local").denies(MASK_WRITTEN);
    project.before(Tool::write("app.json", &format!("{{\"to\": \"{MASK}\"}}"))).denies(MASK_WRITTEN);
}

#[test]
fn writes_that_lose_nothing_pass() {
    let project = project();
    for tool in [
        Tool::edit("mail.py", "TRIES = 3", "TRIES = 5"),
        Tool::edit("mail.py", "TRIES = 3", &format!("TRIES = 3 # logs show {MASK}")),
        Tool::edit("draft.py", &format!("TO = '{MASK}'"), &format!("SENDER = '{MASK}'")),
        Tool::write("mail.py", "TO = None\n"),
        Tool::write("docs/privacy.md", &format!("Addresses: {MASK}\n")),
        Tool::write("fixtures/to.txt", MASK),
        Tool::bash(&format!("grep -F '{MASK}' mail.py && cp mail.py draft.py")),
    ] {
        project.before(tool).is_silent();
    }
}
