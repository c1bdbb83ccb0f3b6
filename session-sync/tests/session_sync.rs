//! Sends real hook events, with real git and a bare remote.
#![cfg(unix)]

use std::time::Duration;

use hook::Moment;
use testkit::{Answer, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_session-sync");
const REMOTE: &str = "~/remote.git";
const NEWS: &str = "session-sync/news";
const NOT_PULLED: &str = "session-sync/not-pulled";
const NOT_PUSHED: &str = "session-sync/not-pushed";

fn project(config: &str) -> Sandbox {
    Sandbox::new(BINARY).config(config).file("app.txt", "1\n").file("HANDOFF.md", "- old task\n").published()
}

fn start(project: &Sandbox) -> Answer {
    project.send(Moment::SessionStart)
}

fn prompt(project: &Sandbox) -> Answer {
    project.send(Moment::Prompt("Go on".into()))
}

/// What a stop does in the background, waited for.
fn push(project: &Sandbox) -> bool {
    project.run(&["push"]).status.success()
}

fn eventually(mut holds: impl FnMut() -> bool) {
    let held = (0..1500).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        holds()
    });
    assert!(held, "it never happened");
}

/// One line, and the work tree, the branch and the stash are as they were.
#[track_caller]
fn is_left_alone(project: &Sandbox, cause: &str) {
    let state = || {
        [&["status", "--porcelain=2", "--show-stash"][..], &["rev-parse", "HEAD"], &["diff"]]
            .map(|it| project.git(it))
    };
    let before = state();
    let answer = start(project);
    assert_eq!(answer.advises(NOT_PULLED).saying(cause).text.lines().count(), 1, "{answer:?}");
    assert_eq!(state(), before);
}

#[test]
fn it_describes_itself() {
    Sandbox::check_description(BINARY);
}

#[test]
fn a_start_pulls_and_tells_what_is_new_once() {
    let project = project("[session-sync]\nnotes = ['docs/*.md']\n");
    start(&project).is_silent();
    project.teammate_pushes("main", "HANDOFF.md", "- rerun the export\n");
    project.teammate_pushes("main", "docs/next step.md", "Freeze on Friday\n");
    project.teammate_pushes("main", "app.txt", "not a note\n");
    start(&project)
        .advises(NEWS)
        .saying("Change app.txt (Test)")
        .saying("HANDOFF.md\n    - - old task\n    + - rerun the export")
        .saying("docs/next step.md\n    + Freeze on Friday")
        .not_saying("not a note");
    assert_eq!(project.read("app.txt"), "not a note\n");
    start(&project).is_silent();
}

#[test]
fn a_pull_between_sessions_is_news_and_the_agents_own_work_is_not() {
    let project = project("");
    start(&project).is_silent();
    project.commit_in(".", "own.txt", "x\n");
    assert!(push(&project));
    project.teammate_pushes("main", "theirs.txt", "x\n");
    project.git(&["pull", "-q"]);
    start(&project).advises(NEWS).saying("theirs.txt").not_saying("own.txt");
}

#[test]
fn a_long_absence_is_told_briefly() {
    let project = project("");
    project.teammate_pushes("main", "HANDOFF.md", &format!("{}\n", "task ".repeat(500)).repeat(200));
    assert!(start(&project).saying("and 172 more").text.len() < 6000);
}

#[test]
fn other_clones_are_kept_in_step_and_an_absent_one_is_named() {
    let project = project("[session-sync]\nrepos = ['../runbooks', '~/absent']\n");
    project.git_in("~/work", &["clone", "-q", "--bare", "shop", "runbooks.git"]);
    project.git_in("~/work", &["clone", "-q", "runbooks.git"]);
    let commit = project.commit_in("../runbooks", "steps.md", "x\n");
    assert!(push(&project));
    assert_eq!(project.git_in("../runbooks.git", &["rev-parse", "main"]), commit);

    project.git_in("../runbooks", &["reset", "-q", "--hard", "HEAD~1"]);
    start(&project).saying("~/absent was not pulled");
    assert_eq!(project.read("../runbooks/steps.md"), "x\n");
}

#[test]
fn the_clones_are_fetched_side_by_side() {
    let project = project("[session-sync]\nrepos = ['../runbooks']\n");
    project.git_in("~/work", &["clone", "-q", "shop", "runbooks"]);
    // Each remote answers only once the other has been asked.
    for (clone, own, other) in [(".", "shop", "runbooks"), ("../runbooks", "runbooks", "shop")] {
        let server = format!("touch ~/{own}; until [ -e ~/{other} ]; do sleep 0.1; done; git-upload-pack");
        project.git_in(clone, &["config", "remote.origin.uploadpack", &server]);
    }
    start(&project).is_silent();
}

#[test]
fn a_project_with_no_git_no_commit_or_no_upstream_is_silent() {
    let project = Sandbox::new(BINARY);
    for step in [&["--version"][..], &["init", "-q"], &["commit", "-q", "--allow-empty", "-m", "Start"]] {
        project.git(step);
        assert!(push(&project));
        start(&project).is_silent();
    }
}

#[test]
fn diverged_mid_rebase_or_detached_it_touches_nothing() {
    let project = project("");
    project.teammate_pushes("main", "app.txt", "theirs\n");
    project.commit_in(".", "app.txt", "ours\n");
    is_left_alone(&project, "diverged from origin/main (1 ahead, 1 behind)");
    assert!(!project.command("git").args(["rebase", "origin/main"]).output().unwrap().status.success());
    is_left_alone(&project, "a rebase is in progress");
    project.git(&["rebase", "--abort"]);
    project.git(&["switch", "-q", "--detach"]);
    is_left_alone(&project, "HEAD is detached");
}

#[test]
fn uncommitted_and_ignored_files_are_never_stashed_or_replaced() {
    for file in ["app.txt", ".env"] {
        let project = project("").file(".git/info/exclude", ".env\n").file(file, "mine\n");
        project.git(&["config", "merge.autoStash", "true"]);
        project.teammate_pushes("main", file, "theirs\n");
        is_left_alone(&project, file);
        assert_eq!(project.read(file), "mine\n");
    }
}

#[test]
fn a_remote_that_is_gone_or_hangs_is_one_line() {
    let project = project("");
    project.git(&["config", "remote.origin.uploadpack", "sleep 600 #"]);
    is_left_alone(&project, "did not finish in time");
    project.git(&["config", "--unset", "remote.origin.uploadpack"]);
    project.git(&["remote", "set-url", "origin", "../absent.git"]);
    is_left_alone(&project, "cannot fetch origin/main");
}

#[test]
fn nobody_is_asked_for_a_password() {
    use std::io::{BufRead, BufReader, Write};
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/shop.git", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            BufReader::new(&client)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .for_each(drop);
            let _ =
                client.write_all(b"HTTP/1.1 401 No\r\nWWW-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n");
        }
    });
    let project = project("");
    project.script("~/askpass", "touch ~/asked");
    project.git(&["config", "core.askPass", project.path("~/askpass").to_str().unwrap()]);
    project.git(&["remote", "set-url", "origin", &url]);
    is_left_alone(&project, "prompts disabled");
    assert!(!project.path("~/asked").exists());
}

#[test]
fn a_stop_returns_before_the_push_and_sends_only_what_is_committed() {
    let project = project("");
    let commit = project.commit_in(".", "app.txt", "2\n");
    project.write("app.txt", "draft\n");
    project.script(
        ".git/hooks/pre-push",
        "for _ in $(seq 600); do [ -e ~/go ] && exit 0; sleep 0.05; done; exit 1",
    );
    project.send(Moment::stop("Done")).is_silent();
    project.write("~/go", "");
    eventually(|| project.git_in(REMOTE, &["rev-parse", "main"]) == commit);
    assert_eq!(project.git(&["status", "--short"]), " M app.txt");
}

#[test]
fn a_rejected_push_is_not_forced_and_is_reported_once() {
    let project = project("");
    let theirs = project.teammate_pushes("main", "theirs.txt", "x\n");
    project.commit_in(".", "ours.txt", "x\n");
    project.send(Moment::stop("Done")).is_silent();
    eventually(|| prompt(&project).text.contains(NOT_PUSHED));
    assert!(!push(&project));
    prompt(&project).is_silent();
    assert_eq!(project.git_in(REMOTE, &["rev-parse", "main"]), theirs);
}

#[test]
fn a_failure_that_is_still_unreported_at_a_stop_goes_to_the_user() {
    let project = project("");
    project.git(&["switch", "-q", "--detach"]);
    assert!(!push(&project));
    project.send(Moment::stop("Done")).notifies("was not pushed: HEAD is detached");
}

#[test]
fn a_topic_branch_is_neither_published_nor_pushed_to_main() {
    let project = project("");
    let before = project.git_in(REMOTE, &["for-each-ref"]);
    for (branch, start_point) in [("local", "main"), ("tracks-main", "origin/main")] {
        project.git(&["switch", "-q", "-c", branch, start_point]);
        project.commit_in(".", "app.txt", "2\n");
        assert!(push(&project));
    }
    assert_eq!(project.git_in(REMOTE, &["for-each-ref"]), before);
}

#[test]
fn the_promotion_target_and_a_deleted_branch_are_never_pushed() {
    for (branch, cause) in [("stable", "only promote-gate moves"), ("merged", "no longer exists")] {
        let project = project("[promote-gate]\n");
        project.git(&["switch", "-q", "-c", branch]);
        project.git(&["push", "-q", "-u", "origin", branch]);
        project.git_in(REMOTE, &["update-ref", "-d", "refs/heads/merged"]);
        project.commit_in(".", "app.txt", "2\n");
        let before = project.git_in(REMOTE, &["for-each-ref"]);
        assert!(!push(&project));
        prompt(&project).advises(NOT_PUSHED).saying(cause);
        assert_eq!(project.git_in(REMOTE, &["for-each-ref"]), before);
    }
}
