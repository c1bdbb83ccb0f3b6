use crate::*;

#[test]
fn outside_a_repository() {
    fails(&Sandbox::new(BINARY), "no-repository");
}

#[test]
fn off_the_source_branch() {
    let project = waiting_project();
    project.git(&["switch", "-q", "-c", "topic"]);
    assert!(refuses(&project, "wrong-branch").contains("You are on topic"));
    project.git(&["switch", "-q", "--detach"]);
    refuses(&project, "wrong-branch");
}

#[test]
fn with_a_changed_or_an_untracked_file() {
    for file in ["app.txt", "new.txt"] {
        let project = waiting_project().file(file, "draft\n");
        project.git(&["config", "status.showUntrackedFiles", "no"]);
        assert!(refuses(&project, "dirty-tree").contains(file));
    }
}

#[test]
fn out_of_step_with_the_remote() {
    let project = waiting_project();
    project.teammate_pushes("main", "theirs.txt", "x\n");
    assert!(refuses(&project, "behind").contains("Change theirs.txt"));
    project.commit_in(".", "ours.txt", "x\n");
    assert!(refuses(&project, "not-pushed").contains("Change ours.txt"));
    project.git(&["remote", "set-url", "origin", "../absent.git"]);
    refuses(&project, "no-remote");
}

#[test]
fn with_a_harness_that_fails_or_is_missing() {
    let project = waiting_project();
    project.script("~/harness", "echo 3 users unmapped; exit 1");
    assert!(refuses(&project, "harness-failed").contains("3 users unmapped"));
    std::fs::remove_file(project.path("~/harness")).unwrap();
    refuses(&project, "harness-failed");
    for config in ["[promote-gate]\n", "[promote-gate]\nharness = ' '\n"] {
        refuses(&Sandbox::new(BINARY).config(config).published(), "no-harness");
    }
}

#[test]
fn after_a_hot_fix_that_this_clone_has_not_fetched() {
    let project = waiting_project();
    project.teammate_pushes("stable", "hot-fix.txt", "x\n");
    assert!(refuses(&project, "diverged").contains("Change hot-fix.txt"));
}

#[test]
fn when_the_remote_rejects_only_the_tag() {
    let project = waiting_project();
    project
        .script("~/remote.git/hooks/update", "case $1 in refs/tags/*) echo tags are locked; exit 1;; esac");
    assert!(refuses(&project, "rejected").contains("tags are locked"));
}

#[test]
fn with_a_mistyped_option() {
    let project = waiting_project();
    let before = refs(&project);
    assert!(!run(&project, &["--dryrun"]).0);
    assert_eq!(refs(&project), before);
}
