use crate::*;

#[test]
fn it_describes_itself() {
    Sandbox::check_description(BINARY);
}

#[test]
fn the_first_promotion_makes_the_branch_and_a_tag() {
    let project = new_project().cd("ops");
    let said = promotes(&project, &[]);
    assert!(
        (1..=5).all(|step| said.contains(&format!("[{step}/5]"))) && said.contains("first promotion"),
        "{said}"
    );
    assert_live(&project, &project.git(&["rev-parse", "HEAD"]), "promoted/stable/1");
    assert!(project.git(&["cat-file", "tag", "promoted/stable/1"]).ends_with("Tests: passed (~/harness)"));
}

#[test]
fn a_later_promotion_names_the_previous_tag_and_pushes_nothing_else() {
    let project = waiting_project();
    project.git(&["config", "push.followTags", "true"]);
    project.git(&["tag", "-m", "Private", "draft"]);
    assert!(promotes(&project, &[]).contains("Previous tag: promoted/stable/1"));
    assert_live(&project, &project.git(&["rev-parse", "stable"]), "promoted/stable/2");
    assert_eq!(project.git_in(REMOTE, &["tag"]), "promoted/stable/1\npromoted/stable/2");

    let promoted = refs(&project);
    assert!(promotes(&project, &[]).contains("Nothing to promote"));
    assert_eq!(refs(&project), promoted);
}

#[test]
fn a_dry_run_shows_the_commits_waiting_and_changes_nothing() {
    let project = waiting_project();
    let before = refs(&project);
    let said = promotes(&project, &["--dry-run"]);
    assert!(said.contains("[5/5]") && said.contains("Change app.txt") && !said.contains("Start"), "{said}");
    assert_eq!(refs(&project), before);
}

#[test]
fn skipped_tests_are_loud_and_recorded_in_the_tag() {
    let project = waiting_project();
    project.script("~/harness", "exit 1");
    assert!(promotes(&project, &["--skip-tests"]).contains("WARNING"));
    assert!(project.git_in(REMOTE, &["cat-file", "tag", "promoted/stable/2"]).contains("Tests: SKIPPED"));
}

#[test]
fn unpushed_work_on_the_local_target_is_kept() {
    let project = waiting_project();
    project.git(&["switch", "-q", "stable"]);
    let local = project.commit_in(".", "fix.txt", "x\n");
    project.git(&["switch", "-q", "main"]);
    assert!(promotes(&project, &[]).contains("left as it was"));
    assert_eq!(project.git(&["rev-parse", "stable"]), local);
}
