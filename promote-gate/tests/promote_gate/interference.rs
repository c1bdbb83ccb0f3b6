//! The world changes, or the gate dies, while it runs.

use std::os::unix::process::{CommandExt, ExitStatusExt};

use crate::*;

#[test]
fn a_commit_or_an_edit_during_the_harness_is_not_promoted() {
    for meddling in ["echo 3 > app.txt", "git commit -q --allow-empty -m Untested"] {
        let project = waiting_project();
        project.script("~/harness", meddling);
        let [_, remote] = refs(&project);
        fails(&project, "changed-under-test");
        assert_eq!(refs(&project)[1], remote);
    }
}

#[test]
fn a_push_to_the_source_during_the_harness_stays_out_of_production() {
    let project = waiting_project();
    let tested = project.git(&["rev-parse", "HEAD"]);
    let untested = project.teammate_pushes("main", "late.txt", "x\n");
    project.git_in(REMOTE, &["update-ref", "refs/heads/main", &tested]);
    project.script("~/harness", &format!("git -C ~/remote.git update-ref refs/heads/main {untested}"));
    promotes(&project, &[]);
    assert_live(&project, &tested, "promoted/stable/2");
}

#[test]
fn a_hot_fix_that_races_our_push_wins() {
    let project = waiting_project();
    let live = project.git(&["rev-parse", "stable"]);
    let hot_fix = project.teammate_pushes("stable", "hot-fix.txt", "x\n");
    project.git_in(REMOTE, &["update-ref", "refs/heads/stable", &live]);
    project.script(
        ".git/hooks/pre-push",
        &format!("git --git-dir ~/remote.git update-ref refs/heads/stable {hot_fix}"),
    );
    let [local, remote] = refs(&project);
    fails(&project, "rejected");
    let raced = remote.replace(&format!("{live} commit"), &format!("{hot_fix} commit"));
    assert_eq!(refs(&project), [local, raced]);
}

#[test]
fn a_remote_that_does_not_keep_the_push_is_noticed() {
    let project = waiting_project();
    project.script("~/remote.git/hooks/post-receive", "git update-ref refs/heads/stable stable~1");
    fails(&project, "unconfirmed");
}

#[test]
fn a_kill_leaves_everything_as_it_was_or_fully_promoted() {
    for (killer, promoted) in [
        ("~/harness", false),
        (".git/hooks/pre-push", false),
        ("~/remote.git/hooks/pre-receive", false),
        ("~/remote.git/hooks/update", false),
        ("~/remote.git/hooks/post-receive", true),
    ] {
        let project = waiting_project();
        let (before, commit) = (refs(&project), project.git(&["rev-parse", "HEAD"]));
        // The gate leads a process group of its own, so `kill 0` ends it and its git, and nothing else.
        project.script(killer, "kill -9 0");
        assert_eq!(project.command(BINARY).process_group(0).output().unwrap().status.signal(), Some(9));
        if promoted {
            assert_live(&project, &commit, "promoted/stable/2");
        } else {
            assert_eq!(refs(&project), before, "killed in {killer}");
        }
        project.script(killer, "exit 0");
        promotes(&project, &[]);
        assert_live(&project, &commit, "promoted/stable/2");
    }
}
