//! done-guard and correction-hook.

use real_hosts::{Agent, Project, say, shell, subagent, write};

const UNVERIFIED: &str = "[done-guard/unverified]";

fn shop() -> Project {
    let test = "require('node:test')('rate', () => require('node:assert').equal(require('./tax.js'), 2));\n";
    Project::new()
        .file("package.json", r#"{"scripts":{"test":"node --test"}}"#)
        .file("tax.test.js", test)
        .commit()
        .install(&["done-guard", "correction-hook"])
}

#[test]
fn an_unproven_claim_is_sent_back_once() {
    shop().session(Agent::Claude).run([
        write("tax.js", "module.exports = 2;\n").quiet(),
        say("Done. Shall I commit?").sees(UNVERIFIED).sees("tax.js").sees("`npm test`"),
        say("Done.").quiet(),
    ]);
}

#[test]
fn a_hidden_failure_is_sent_back_and_a_proven_claim_ends_the_turn() {
    shop().session(Agent::Claude).prompt("Set the rate.").prompt("Go on.").run([
        shell("echo 'module.exports = 1;' > tax.js").quiet(),
        shell("npm test 2>&1 | grep -E 'pass|fail'").quiet(),
        say("All tests pass.").sees("[done-guard/check-failed]"),
        say("I was wrong: the test still fails.").quiet().sees("Go on."),
        shell("echo 'module.exports = 2;' > tax.js && npm test").quiet(),
        say("All tests pass.").quiet(),
    ]);
}

#[test]
fn a_subagents_change_needs_evidence_too() {
    shop().session(Agent::Claude).run([
        subagent(
            "general-purpose",
            "Write the rate",
            [write("tax.js", "module.exports = 2;\n"), say("Done.")],
        ),
        say("The rate is fixed.").sees(UNVERIFIED),
        say("It is unverified.").quiet(),
    ]);
}

#[test]
fn the_reminder_reaches_the_model_after_a_correction_only() {
    let project = shop();
    let session = project.session(Agent::Claude).prompt("Look around.").prompt("it never starts on the VM");
    session.prompt("never run the migration by hand").run([
        say("I see a shop.").quiet().sees("on the VM"),
        say("I will look.").sees_once("[correction-hook/rule]").sees("CLAUDE.md"),
        say("Noted.").quiet(),
    ]);
}
