use hook::hosts::{self, Scope, Setup};
use hook::{Moment, Tool, Trigger};
use testkit::Sandbox;

use crate::{BINARY, link};

const WIRING: &str = "write-guard/wiring";

fn project() -> Sandbox {
    Sandbox::new(BINARY)
        .config("")
        .file(".claude/settings.json", "{}")
        .file(".claude/hooks/check", "")
        .file(".claude/skills/old/SKILL.md", "")
        .file(".github/workflows/ci.yml", "")
        .file("src/a.json", "")
        .file("~/.local/state/guardrails/v1/log", "")
        .committed()
}

#[test]
fn every_file_that_the_installer_wires_is_protected() {
    let project = Sandbox::new(BINARY);
    let dispatcher = project.path(".claude/hooks/guardrails-hook");
    for (scope, root) in
        [(Scope::Local, project.root()), (Scope::Shared, project.root()), (Scope::User, project.home())]
    {
        let setup = Setup { scope, root, dispatcher: &dispatcher, triggers: &Trigger::BEFORE_CHANGES };
        for wiring in hosts::ALL.iter().flat_map(|host| host.installable().wiring(&setup)) {
            project.before(Tool::write(root.join(wiring.file()), "")).asks(WIRING);
        }
    }
}

#[test]
fn wiring_cannot_be_changed_moved_or_deleted_unasked() {
    let project = project().file("~/kit/.claude/settings.json", "{}");
    link(&project, "shortcut", ".claude");
    for command in [
        "echo >> guardrails.toml",
        "echo > packages/web/.claude/settings.local.json",
        "echo > .CLAUDE/Settings.json",
        "echo > shortcut/settings.json",
        "echo > \"$CLAUDE_PROJECT_DIR/.claude/settings.json\"",
        "echo > ~/.config/guardrails/guardrails.toml",
        "chmod -x .claude/hooks/*",
        "chmod -R 000 .claude",
        "mv .claude .claude.off",
        "rm -r $CLAUDE_PROJECT_DIR/.claude",
        "cp -r ~/kit/.claude .",
        "./fetch-kit && cp -r /tmp/made-up/.claude .",
        "git rm guardrails.toml",
        "rm -rf .git",
        "cd .git && sed -i /hooks/d config",
        "rm -r ~/.local/state",
        "find ~/.local/state/guardrails -type f -delete",
        "find .claude -type f -delete",
        "find . -name 'settings*.json' -delete",
    ] {
        project.before_bash(command).asks(WIRING);
    }
}

#[test]
fn commands_that_switch_guards_off_are_asked_about() {
    let project = project();
    for command in [
        "guardrails uninstall",
        "yes | .claude/hooks/guardrails allow 3fa94c1e",
        "bash -c 'cd src; ../.claude/hooks/review-lockout unlock --agent coder'",
        "claude plugin disable guardrails",
        "git config --local core.hooksPath /dev/null",
        "git config set core.hooksPath none",
        "git --git-dir .git clean -fdx",
        "git clean -fdx",
        "git stash --all -m 'before the upgrade'",
        "gzip .claude/settings.json",
    ] {
        project.before_bash(command).asks(WIRING);
    }
}

#[test]
fn its_neighbours_and_namesakes_are_ordinary() {
    let project = project();
    project.git(&["worktree", "add", "--detach", ".claude/worktrees/fix"]);
    for command in [
        "echo > .vscode/settings.json; echo > .gitignore; echo > src/hooks/use.ts; echo > .claude/agents/a.md",
        "echo > tests/fixtures/.claude/settings.json; echo > /tmp/made-up/guardrails.toml",
        "rm -r .claude/skills/old .github vendor/lib/.git",
        "echo > .claude/worktrees/fix/src/a.json",
        "rm -rf .claude/worktrees/fix",
        "cp .claude/settings.json /tmp/made-up.json; mkdir -p .claude; chmod -R u+w .",
        "git restore . && prettier --write . && git commit -m 'guardrails uninstall'",
        "grep -rl old . | xargs sed -i s/old/new/; find . -name '*.orig' -delete",
        "guardrails doctor; guardrails uninstall --help; review-lockout lock --agent coder src",
        "rm -f .git/index.lock; echo notes.md >> .git/info/exclude",
        "git stash -u; git stash list --all; git stash push -a dist",
        "git clean -fd; git clean -ndx; git clean -fdx dist; git config core.hooksPath",
    ] {
        project.before_bash(command).is_silent();
    }
    project.before_bash("echo > .claude/worktrees/fix/.claude/settings.json").asks(WIRING);
}

#[test]
fn a_settings_file_that_is_a_link_is_protected_at_both_ends() {
    let project = Sandbox::new(BINARY).file("claude/settings.json", "{}").file("~/.claude/CLAUDE.md", "");
    link(&project, "~/.claude/settings.json", "../work/shop/claude/settings.json");
    project.before_bash("echo > ~/.claude/settings.json").asks(WIRING);
    project.before_bash("echo > claude/settings.json").asks(WIRING);
}

#[test]
fn where_the_host_would_not_ask_the_call_is_denied() {
    let project = Sandbox::new(BINARY);
    let event = project.event(Moment::before(Tool::bash("echo > .claude/settings.json")));
    let mut payload = event.payload().unwrap();
    payload["permission_mode"] = "bypassPermissions".into();
    project.send_bytes(payload.to_string().as_bytes()).denies(WIRING);
}
