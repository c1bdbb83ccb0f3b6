use crate::*;

const DISCARDS: &str = r#"
    git reset --hard
    git -c color.ui=never -C src reset HEAD~1 --har
    git checkout -- .
    git checkout .
    git checkout main -- src
    git checkout main src/
    git checkout -- '*.js'
    git checkout -f main
    git switch --discard-changes main
    git restore .
    git restore --staged --worktree :/
    git restore --source=HEAD~1 src
    git clean -fd
    git clean --force -e -n
    cd src && git clean -f
    git rm -rf src
    git diff --name-only | xargs git checkout --
    git read-tree -u --reset HEAD
    git checkout-index -af
    echo "$(git reset --hard)"
    python3 -c 'import os; os.system("git reset --hard")'
"#;

#[test]
fn discarding_asks_only_when_there_is_work_to_lose() {
    asks(&dirty_project(), "git-discard", DISCARDS);
    is_silent(&clean_project(), DISCARDS);
}

#[test]
fn the_question_names_the_files_and_the_safer_command() {
    let project = dirty_project();
    project.before_bash("git reset --hard").saying("src/app.js").saying("git stash").not_saying("draft.js");
    project.before_bash("git clean -fd").saying("src/draft.js").not_saying("app.js").not_saying(".env");
    project.before_bash("git clean -fdX").saying("config/.env").not_saying("draft.js").not_saying("dist");
    project.before_bash("git add -A && git reset --hard").saying("src/draft.js");
}

#[test]
fn routine_git_is_silent_in_a_dirty_tree() {
    is_silent(
        &dirty_project(),
        r#"
        git checkout -- src/app.js
        git checkout -f -- src/app.js
        git restore src/app.js "$other"
        git restore --staged .
        git checkout -- docs
        git checkout main
        git checkout -b topic
        git checkout -p .
        git reset --soft HEAD~1
        git reset --help
        git reset --merge
        git clean -fdn
        git clean -fd docs
        git clean -fd -e draft.js
        git clean -fdx -e .env -e 'draft.*'
        git rm -r src
        git checkout-index -af --prefix=/tmp/export/
        git rm -rf --cached .
        git stash pop
        git stash drop
        git branch -D absent
        git worktree remove ../side
        git commit -m 'Never git reset --hard'
        git -C /tmp/elsewhere reset --hard
        "#,
    );
}

#[test]
fn work_that_the_same_line_saves_first_is_not_lost() {
    let project = dirty_project();
    is_silent(
        &project,
        "git stash && git reset --hard
         git stash push -m 'for later'; git checkout -- .
         git stash -u && git clean -fd
         git stash -u && rm -rf src
         git add -A && git commit -m wip && git reset --hard HEAD~1",
    );
    asks(
        &project,
        "git-discard",
        "git reset --hard && git stash
         git stash list && git reset --hard
         git stash push docs && git reset --hard
         git stash && git clean -fd
         git stash -u && git clean -fdx
         git stash && git stash pop && git reset --hard
         git -C ~ stash; git reset --hard
         git commit -am wip; git reset --hard",
    );
}

#[test]
fn staged_work_survives_a_checkout_from_the_index_only() {
    let project = clean_project().file("src/app.js", "2\n");
    project.git(&["add", "-u"]);
    is_silent(&project, "git checkout -- .\ngit restore .\nrm -rf src");
    asks(&project, "git-discard", "git checkout HEAD -- .\ngit reset --hard\ngit reset --merge");
}

#[test]
fn where_the_tree_cannot_be_seen_it_asks() {
    asks(
        &clean_project(),
        "git-discard",
        r#"cd "$CHECKOUT" && git reset --hard
           git --work-tree=/srv/site reset --hard
           ssh web 'cd /srv/shop && git reset --hard'"#,
    );
}

#[test]
fn a_forced_worktree_removal_looks_inside() {
    let project = clean_project();
    project.git(&["worktree", "add", "-q", "../side"]);
    is_silent(&project, "git worktree remove --force ../side\nrm -rf ../side");
    project.write("../side/idea.js", "1\n");
    asks(&project, "git-discard", "git worktree remove -f ../side");
}

#[test]
fn a_forced_push_needs_a_lease() {
    let project = clean_project();
    asks(
        &project,
        "git-push",
        "git push -f
         git push -uf origin topic
         git push origin topic --force
         git push --force-with-lease --force
         git push origin +topic
         git push --mirror backup
         git push origin :main
         git push --delete origin master",
    );
    is_silent(
        &project,
        "git push
         git push --force-with-lease=topic --force-if-includes origin topic
         git push -nf origin main
         git push -o -f origin topic
         git push --follow-tags && rm -f note.txt
         git push origin --delete topic",
    );
}

#[test]
fn a_stash_or_a_branch_is_a_loss_only_if_its_work_is_nowhere_else() {
    let project = dirty_project();
    asks(&project, "git-history", "git stash && git stash drop\ngit stash push -u -m old; git stash drop -q");
    is_silent(&project, "git stash && make && git stash apply && git stash drop");
    project.git(&["stash", "-q"]);
    project.git(&["branch", "merged"]);
    project.git(&["switch", "-q", "-c", "idea"]);
    project.commit_in(".", "idea.js", "1\n");
    project.git(&["switch", "-q", "main"]);
    asks(
        &project,
        "git-history",
        "git stash clear
         git stash drop
         git stash drop 'stash@{0}'
         git branch -D merged idea
         git reflog expire --expire=now --all",
    );
    is_silent(&project, "git stash apply && git stash drop\ngit branch -D merged\ngit branch -d idea");
    project.git(&["stash", "apply", "-q"]);
    project.git(&["config", "branch.idea.merge", "refs/heads/idea"]);
    is_silent(&project, "git stash drop\ngit branch -D idea");
}
