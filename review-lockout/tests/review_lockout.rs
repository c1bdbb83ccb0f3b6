#![cfg(test)]

use std::process::Stdio;
use std::time::{Duration, Instant};

use hook::{Agent, Moment, Tool};
use testkit::{Answer, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_review-lockout");
const LOCKED: &str = "review-lockout/locked";

fn project() -> Sandbox {
    let project =
        Sandbox::new(BINARY).file("src/auth/login.ts", "a\n").file("src/cart.ts", "a\n").committed();
    run(
        &project,
        &["lock", "--agent", "coder", "--reason", "Stores passwords in clear.", "src/auth/login.ts"],
    );
    project
}

#[track_caller]
fn run(project: &Sandbox, arguments: &[&str]) -> String {
    let ran = project.run(arguments);
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

fn by(project: &Sandbox, kind: &str, tool: Tool) -> Answer {
    let mut event = project.event(Moment::before(tool));
    event.agent = Agent { id: Some("a17".into()), kind: Some(kind.into()) };
    project.send_event(&event)
}

fn rewrite(path: &str) -> Tool {
    Tool::write(path, "b\n")
}

#[test]
fn it_keeps_to_its_description() {
    Sandbox::check_description(BINARY);
}

#[test]
fn only_the_locked_agent_is_kept_from_only_the_locked_file() {
    let project = project();
    by(&project, "coder", rewrite("src/auth/login.ts"))
        .denies(LOCKED)
        .saying("Stores passwords in clear. Another");
    by(&project, "coder", rewrite("src/cart.ts")).is_silent();
    by(&project, "fixer", rewrite("src/auth/login.ts")).is_silent();
    project.before(rewrite("src/auth/login.ts")).is_silent();
}

#[test]
fn an_agent_is_its_type_or_id_and_else_the_variable() {
    let project = project();
    let with_variable = |kind: Option<&str>| {
        let mut event = project.event(Moment::before(rewrite("src/auth/login.ts")));
        event.agent.kind = kind.map(String::from);
        let payload = event.payload().unwrap().to_string();
        Sandbox::send_to(project.hook().env("GUARDRAILS_AGENT", "coder"), payload.as_bytes())
    };
    with_variable(None).denies(LOCKED);
    with_variable(Some("fixer")).is_silent();
    run(&project, &["lock", "--agent", "a17", "src/cart.ts"]);
    by(&project, "fixer", rewrite("src/cart.ts")).denies(LOCKED);
}

#[cfg(unix)]
#[test]
fn the_shell_is_no_way_round() {
    let project = project().file("~/draft/auth/login.ts", "b\n");
    std::os::unix::fs::symlink("src/auth", project.path("shortcut")).unwrap();
    for command in [
        "echo b >> src/auth/login.ts",
        "cd src && sed -i s/a/b/ auth/../auth/*.ts",
        "echo b > shortcut/login.ts",
        "ln -s src/auth/login.ts alias && echo b > alias",
        "ln src/auth/login.ts alias",
        "git mv src/auth/login.ts src/auth/signin.ts",
        "mv src/auth src/identity",
        "cp -r ~/draft/auth src/",
        "rm -r src",
        "git restore .",
        "grep -rl a src | xargs sed -i s/a/b/",
        "python3 -c \"open('src/auth/login.ts', 'w')\"",
        "GUARDRAILS_AGENT=fixer bash -c 'true > src/auth/login.ts'",
    ] {
        by(&project, "coder", Tool::bash(command)).denies(LOCKED);
    }
    for command in
        ["echo b > \"$(pick)\"", "git stash pop", "git reset --hard HEAD~", "git --git-dir .git revert HEAD"]
    {
        by(&project, "coder", Tool::bash(command)).asks("review-lockout/cannot-tell");
    }
}

#[test]
fn a_locked_agent_does_its_other_work_in_peace() {
    let project = project();
    for command in [
        "cat src/auth/login.ts > /tmp/login.ts",
        "cp src/auth/login.ts notes.txt",
        "npm test > \"$(mktemp)\"; rm -rf node_modules dist/*",
        "find . -name '*.orig' -delete",
        "prettier --write .",
        "git stash list; git commit -am 'review-lockout unlock'",
        "review-lockout list",
    ] {
        by(&project, "coder", Tool::bash(command)).is_silent();
    }
}

#[test]
fn a_locked_agent_cannot_unlock_and_another_can() {
    let project = project();
    let unlock = ".claude/hooks/review-lockout unlock --agent coder";
    for command in [
        unlock,
        &format!("sh -c '{unlock}'"),
        "rm -r ~/.local/state/guardrails",
        "find ~/.local/state/guardrails -delete",
    ] {
        by(&project, "coder", Tool::bash(command)).denies("review-lockout/unlock");
    }
    let mut from_a_script = project.command(BINARY);
    let ran =
        from_a_script.args(["unlock", "--agent", "coder"]).env("GUARDRAILS_AGENT", "coder").output().unwrap();
    assert!(!ran.status.success());

    by(&project, "reviewer", Tool::bash(unlock)).is_silent();
    assert_eq!(run(&project, &["unlock", "--agent", "coder"]), "Unlocked src/auth/login.ts for coder.\n");
    by(&project, "coder", rewrite("src/auth/login.ts")).is_silent();
}

#[test]
fn locks_hold_in_worktrees() {
    let project = project();
    for folder in [".claude/worktrees/fix", "../side"] {
        project.git(&["worktree", "add", "--detach", folder]);
        by(&project, "coder", rewrite(&format!("{folder}/src/auth/login.ts"))).denies(LOCKED);
    }
    assert!(run(&project.cd("../side"), &["list"]).contains("src/auth/login.ts"));
}

#[test]
fn paths_are_globs_folders_or_names_from_where_one_stands() {
    let project =
        Sandbox::new(BINARY).file("app/[id]/page.tsx", "").file("db/1.sql", "").file("README.md", "");
    let project = project.committed();
    run(&project, &["lock", "--agent", "coder", "README.md", "db/", "app/[id]/page.tsx"]);
    let project = project.cd("app/[id]");
    assert!(run(&project, &["lock", "--agent=coder", "*.css"]).contains("No file matches it yet"));
    for path in ["page.tsx", "new.css", "../../db/2.sql", "../../README.md"] {
        by(&project, "coder", rewrite(path)).denies(LOCKED);
    }
    for path in ["README.md", "../i/page.tsx", "../../new.css"] {
        by(&project, "coder", rewrite(path)).is_silent();
    }
    run(&project, &["unlock", "page.tsx", "../../db"]);
    assert_eq!(run(&project, &["list"]), "coder  README.md\ncoder  app/[id]/*.css\n");
}

#[test]
fn mistakes_are_named() {
    let project = project();
    let mistakes: [(&[&str], &str); 6] = [
        (&["lock", "src"], "--agent"),
        (&["lock", "--agent", "coder"], "path"),
        (&["lock", "--agent", "coder", "../other/a.ts"], "outside the project"),
        (&["unlock"], "--agent"),
        (&["unlock", "--agent", "fixer"], "no such lock"),
        (&["lokc"], "unknown command"),
    ];
    for (arguments, named) in mistakes {
        let ran = project.run(arguments);
        assert!(!ran.status.success() && String::from_utf8_lossy(&ran.stderr).contains(named), "{ran:?}");
    }
}

#[test]
fn parallel_and_killed_updates_lose_no_lock() {
    let project = &project();
    // A large store takes long enough to write for kills to land in the middle.
    let reason = "r".repeat(20_000);
    let lock = |agent: &str| {
        let mut command = project.command(BINARY);
        command
            .args(["lock", "--agent", agent, "--reason", &reason, "src"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let parallel: Vec<_> = (0..20).map(|n| lock(&format!("kept-{n}"))).collect();
    assert!(parallel.into_iter().all(|mut update| update.wait().unwrap().success()));

    let started = Instant::now();
    lock("killed").wait().unwrap();
    let whole: Duration = started.elapsed();
    for step in 0..40 {
        let mut update = lock("killed");
        std::thread::sleep(whole * step / 40);
        update.kill().unwrap();
        update.wait().unwrap();
        assert_eq!(run(project, &["list"]).lines().count(), 22);
    }
}
