use crate::*;

const FROM_ANY_BRANCH: &str = "
    git push origin main:stable
    git push origin stable
    git push --force-with-lease origin HEAD:refs/heads/stable
    git push origin --delete stable
    git push --all
    git push origin 'refs/heads/*:refs/heads/*'
    git branch -f stable main
    git branch -M main stable
    git update-ref refs/heads/stable HEAD
    git checkout -B stable
    git fetch . main:stable
    git switch stable && git merge main
    git checkout stable; git push
    gh api -X PATCH repos/shop/web/git/refs/heads/stable -f sha=abc
";

const ON_THE_TARGET: &str = "
    git push
    git push origin HEAD
    git commit -am 'Hot fix'
    git merge --ff-only main
    git pull origin main
    git cherry-pick main
    git reset main
";

fn project(config: &str) -> Sandbox {
    let project = Sandbox::new(BINARY).config(config).file("app.js", "1").published();
    project.git(&["branch", "stable"]);
    project.git(&["push", "-q", "-u", "origin", "stable"]);
    project
}

#[track_caller]
fn denies(project: &Sandbox, lines: &str) {
    each_line(project, lines, |it| {
        it.level == hook::Level::Deny && it.text.contains("[prod-guard/promotion-only]")
    });
}

#[test]
fn only_promote_gate_moves_the_target() {
    let project = project("[promote-gate]\n");
    denies(&project, FROM_ANY_BRANCH);
    is_silent(&project, ON_THE_TARGET);
    project.git(&["switch", "-q", "stable"]);
    denies(&project, ON_THE_TARGET);
}

#[test]
fn a_branch_that_pushes_to_the_target_is_seen() {
    let project = project("[promote-gate]\n");
    project.git(&["config", "push.default", "upstream"]);
    project.git(&["switch", "-q", "-c", "fix", "origin/stable"]);
    denies(&project, "git push");
}

#[test]
fn reading_and_following_the_target_is_free() {
    let project = project("[promote-gate]\n");
    project.git(&["init", "-q", "-b", "stable", "../other"]);
    project.git(&["switch", "-q", "stable"]);
    is_silent(
        &project,
        ".claude/hooks/promote-gate
         git pull --ff-only
         git merge origin/stable
         git fetch origin stable:stable
         git reset app.js
         git merge --abort
         git push --dry-run origin main:stable
         git push origin stable:refs/heads/review stable-docs
         git branch fix stable
         git switch main && git merge stable && git push
         git -C ../other commit -m Start
         gh api repos/shop/web/git/refs/heads/stable",
    );
}

#[test]
fn without_the_table_stable_is_a_branch_like_any_other() {
    is_silent(&project(""), FROM_ANY_BRANCH);
}
