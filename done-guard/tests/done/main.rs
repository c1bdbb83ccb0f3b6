//! done-guard's binary, called as a host calls it.

mod evidence;
mod outside;
#[cfg(unix)]
mod real_runners;
mod turns;

use hook::{Call, Moment, Outcome, Status, Tool};
use testkit::{Answer, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_done-guard");
const UNVERIFIED: &str = "done-guard/unverified";
const CHECK_FAILED: &str = "done-guard/check-failed";

const PASSING: &str = " Test Files  2 passed (2)\n      Tests  9 passed (9)\n";
const FAILING: &str = " FAIL  src/tax.test.ts\n      Tests  1 failed | 8 passed (9)\n";

/// An agent at work. Its commands are only reported to the guard, never run.
struct Agent(Sandbox);

impl Agent {
    fn new() -> Self {
        Self(Sandbox::new(BINARY).file("package.json", r#"{"scripts":{"test":"vitest run"}}"#))
    }

    fn after_an_edit() -> Self {
        let agent = Self::new();
        agent.edits("src/tax.ts");
        agent
    }

    fn edits(&self, path: &str) -> &Self {
        self.0.write(path, "2");
        self.calls(Tool::edit(self.0.path(path), "1", "2"), Status::Succeeded, "")
    }

    fn runs(&self, command: &str, output: &str) -> &Self {
        self.calls(Tool::bash(command), Status::Succeeded, output)
    }

    fn fails(&self, command: &str, output: &str) -> &Self {
        self.calls(Tool::bash(command), Status::Failed, output)
    }

    fn calls(&self, tool: Tool, status: Status, output: &str) -> &Self {
        let moment = Moment::After(Call { id: None, tool }, Outcome::new(status, vec![output.into()]));
        self.0.send(moment).is_silent();
        self
    }

    fn hears(&self, prompt: &str) -> &Self {
        self.0.send(Moment::Prompt(prompt.into())).is_silent();
        self
    }

    fn says(&self, message: &str) -> Answer {
        self.0.send(Moment::stop(message))
    }

    fn says_done(&self) -> Answer {
        self.says("Done. The rate is fixed.")
    }
}

#[test]
fn it_does_what_it_says_of_itself() {
    Sandbox::check_description(BINARY);
}
