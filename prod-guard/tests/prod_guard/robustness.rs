use hook::Tool;

use crate::*;

#[test]
fn it_describes_itself() {
    Sandbox::check_description(BINARY);
}

#[test]
fn text_that_mentions_a_command_is_not_one() {
    is_silent(
        &dirty_project(),
        r#"echo 'rm -rf src' # && git reset --hard
           cat > runbook.md <<'END' && wc runbook.md⏎terraform destroy⏎$(rm -rf src)⏎END
           gh pr create --body "Do not run kubectl delete ns shop"
           python3 -c 'print("rm -rf src")'
           man git reset --hard"#,
    );
}

#[test]
fn a_broken_config_asks_but_can_still_be_read_and_mended() {
    let project = clean_project().config("[[prod-guard.gate]]\ncomand = 'wipe.sh'\n");
    project.before_bash("./wipe.sh").asks("prod-guard/failed").saying("did you mean `command`");
    is_silent(&project, "cat guardrails.toml\ngit diff\nsed -i s/comand/command/ guardrails.toml");
    project.before(Tool::write("guardrails.toml", "")).is_silent();
    asks(&project, "delete", "rm -rf config");
}

#[test]
fn a_repository_that_git_cannot_read_asks() {
    asks(&clean_project().file(".git/index", "damaged"), "failed", "rm -rf docs\ngit reset --hard");
}

#[test]
fn judging_runs_no_program_that_the_repository_names() {
    let project = dirty_project();
    project.script("~/monitor", "touch ~/ran");
    project.git(&["config", "core.fsmonitor", "~/monitor"]);
    asks(&project, "delete", "rm -rf src");
    assert!(!project.path("~/ran").exists());
}

#[test]
fn a_syntax_error_hides_no_danger() {
    asks(&dirty_project(), "git-discard", "git reset --hard⏎echo 'unclosed\ngit reset --hard⏎fi )");
}

#[test]
fn shuffled_arguments_never_crash_it() {
    let programs = [
        "git",
        "git push",
        "git checkout",
        "git stash drop",
        "git clean",
        "rm -rf",
        "find",
        "rsync --delete",
        "psql -c",
        "kubectl delete",
        "pwsh",
    ];
    let pieces: Vec<_> = r#"- -- -f -e -delete -path -name ! . / '' * é é/* $X "$X/é" /é$X a:b : + '[' '\' -- src **/ --é= "'é""#.split(' ').collect();
    let (project, mut random) = (dirty_project().config("[promote-gate]\n"), fastrand::Rng::with_seed(6));
    for _ in 0..300 {
        let program = programs[random.usize(..programs.len())].to_owned();
        let command =
            (0..random.usize(..5)).fold(program, |line, _| line + " " + pieces[random.usize(..pieces.len())]);
        project.before_bash(&command).not_saying("crashed");
    }
}
