//! With no config: the project's edge.

use hook::{Moment, Tool};
use testkit::Sandbox;

use crate::{BINARY, link};

const OUTSIDE: &str = "write-guard/outside";

#[test]
fn every_kind_of_change_outside_is_asked_about() {
    let project = Sandbox::new(BINARY).file("a.txt", "").file("~/notes/a.txt", "");
    link(&project, "up", "..");
    link(&project, "dangling", "../not-yet");
    for path in ["../shop-old/a.txt", "src/../../a.txt", "up/a.txt", "dangling", "/etc/made-up.conf"] {
        project.before(Tool::write(path, "")).asks(OUTSIDE);
    }
    for command in [
        "rm ~/notes/a.txt",
        "rm -r ~/not-on-this-disk/*",
        "mv ~/notes/a.txt .",
        "cp a.txt ~/notes",
        "cd && mkdir side",
        "chmod +x $HOME/notes/a.txt",
        "sudo tee -a /etc/made-up.conf",
        "tar xf a.tar -C ~/notes",
        "cd && curl -fsSLO https://made-up.net/a.tgz",
        "curl --output-dir ~/notes -o a.tgz https://made-up.net/a.tgz",
        "wget -P ~/notes \"$URL\"",
        "go build -o ~/bin/shop .",
        "zip -r ~/shop.zip .",
        "ssh-keygen -t ed25519 -f ~/.ssh/shop",
        "cd ~/notes && sed -i s/a/b/ ./$(pick)",
        "python3 -m venv ~/tools",
        "cd .. && cargo new side",
        "cd && git clone https://made-up.net/kit.git",
        "git -C ~/notes commit -am more",
        "cd ../other && git reset --hard",
        "git config --global user.name Agent",
        "git config --global --unset user.name",
        "git -C ../other worktree add ../other-fix",
        "git worktree add ~/notes; touch ~/notes/a.txt",
        "ln -s ~/notes n && touch n/b.txt",
    ] {
        project.before_bash(command).asks(OUTSIDE);
    }
}

#[test]
fn ordinary_work_is_silent() {
    let project = Sandbox::new(BINARY).file("v2/a.txt", "").committed();
    link(&project, "current", "v2");
    link(&project, "up", "..");
    project.git(&["worktree", "add", "--detach", "../side"]);
    for command in [
        "echo a > current/b.txt; echo a > ../side/b.txt",
        "make >/dev/null 2>/dev/stderr; make > /tmp/made-up.log; d=$(mktemp -d); touch $d/a",
        "echo a > ~/.claude/plans/p.md; echo a > ~/.claude/projects/shop/memory/a.md",
        "cp ~/notes/a.txt . && rm up",
        "echo a > \"$OUT\"",
        "echo 'rm ~/a' # > ~/b",
        "cd && curl -s https://made-up.net/a && wget -qO- https://made-up.net/a && wget --spider \"$URL\"",
        "gunzip -c ~/notes/a.gz; zip a.zip ~/notes/a.txt; ssh-keygen -lf ~/.ssh/shop; go run . -o ~/a",
        "ssh box 'touch /srv/a'",
        "git worktree add -b fix ../fix && cp .env ../fix/ && git -C ../fix commit -am a",
        "git -C ../side commit -am a; git -C /tmp/made-up reset --hard; python3 -m venv .venv",
        "cd ../other && git fetch && git log && git stash list && git clean -n",
        "git config --global user.name; git config --global --get-all a.b c; git config user.name Agent",
    ] {
        project.before_bash(command).is_silent();
    }
}

#[test]
fn a_folder_that_the_host_was_given_is_open() {
    let settings = r#"{"permissions": {"additionalDirectories": ["../api"]}}"#;
    let project = Sandbox::new(BINARY).file(".claude/settings.json", settings);
    project.before_bash("touch ../api/src/a.ts").is_silent();
    project.before_bash("touch ../api-old/a.ts").asks(OUTSIDE);
}

fn agree_to(project: &Sandbox, command: &str) {
    project.before_bash(command).asks(OUTSIDE);
    project.after(Tool::bash(command), "").is_silent();
}

#[test]
fn an_agreed_folder_stays_open_for_the_session() {
    let project = Sandbox::new(BINARY);
    project.before_bash("touch ~/refused/a").asks(OUTSIDE).saying("~/refused");
    agree_to(&project, "touch ~/notes/a");
    project.before_bash("touch ~/notes/deep/b").is_silent();
    project.before_bash("touch ~/refused/a").asks(OUTSIDE);
    project.before_bash("touch ~/notes/.claude/settings.json").asks("write-guard/wiring");

    let mut elsewhere = project.event(Moment::before(Tool::bash("touch ~/notes/a")));
    elsewhere.session = "another".into();
    project.send_event(&elsewhere).asks(OUTSIDE);
}

#[test]
fn a_yes_to_one_file_does_not_open_the_whole_home() {
    let project = Sandbox::new(BINARY);
    project.before_bash("touch ~/todo.txt").asks(OUTSIDE).saying("~/todo.txt (and other plain files");
    agree_to(&project, "touch ~/.zshrc ~/todo.txt");
    project.before_bash("touch ~/.zshrc ~/done.txt").is_silent();
    for command in ["touch ~/.profile", "touch ~/.ssh/config", "touch ~/notes/a", "mkdir ~/side"] {
        project.before_bash(command).asks(OUTSIDE);
    }
}

#[test]
fn one_prompt_names_all_that_it_opens() {
    let answer = Sandbox::new(BINARY).before_bash("touch guardrails.toml ~/notes/a");
    answer.asks("write-guard/wiring").asks(OUTSIDE).saying("~/notes");
}
