use std::fs::File;
use std::time::{Duration, SystemTime};

use hook::{Dialect, Moment, Tool};

use crate::*;

const DELETIONS: &str = r#"
    rm -rf src
    rm -R -f ./src/
    sudo command rm --recursive docs src
    rm -rf s*
    rm -rf src/*
    d=src; rm -rf "$d"
    for d in docs src; do rm -r $d; done
    cd docs && rm -rf ../src
    echo src | xargs rm -rf
    parallel rm -rf ::: src
    find src -delete
    find . -name '*.js' -delete
    find src -type f -exec rm {} +
    find . -type d -name src -exec rm -rf {} +
    find . -iname 'DRAFT*' -print0 | xargs -0 rm -f
    find src -maxdepth 1 -type f -delete
    fd -t d '^src$' -x rm -rf
    rsync -a --delete docs/ src/
    npx rimraf src
    shred -u src/app.js
    pwsh -Command 'Remove-Item -Recurse -Force src'
    pwsh -Command 'Get-ChildItem src -Recurse | Remove-Item'
    python3 -c 'import shutil; shutil.rmtree("src")'
    node -e 'require("fs").rmSync("src", {recursive: true})'
"#;

#[test]
fn deleting_asks_only_when_git_cannot_give_it_back() {
    asks(&dirty_project(), "delete", DELETIONS);
    is_silent(&clean_project(), DELETIONS);
}

#[test]
fn scratch_build_output_and_what_is_not_there_are_no_loss() {
    is_silent(
        &dirty_project()
            .file("tmp/clone/a.js", "1")
            .file("~/.npm/_npx/a.js", "1")
            .file("src/app.js.bak", "1")
            .file("src/__pycache__/a.pyc", "1"),
        r#"
        rm -rf docs dist bin node_modules tmp absent
        rm -rf /tmp/probe /var/tmp/probe-* "$TMPDIR/probe" /tmp/run-$$
        work=$(mktemp -d); cd "$work"; rm -rf "$work" ./*
        rm -rf "$PACKAGE/node_modules"
        rm -rf src/lib src/*.bak
        rm -f src/draft.js
        rm -rf ""
        rm -rf /var/lib/apt/lists/* ~/.npm/_npx
        pwsh -c 'gci -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse'
        fd -H __pycache__ -x rm -rf
        find . -name '*.pyc' -delete
        find . -name __pycache__ -type d -prune -exec rm -rf {} +
        find . -name '*.log' -o -name '*.bak' | xargs rm
        find . -type d -empty -delete
        find . -path '*/lib/*' -delete
        find src -mtime +30 -delete
        find src -type f ! -name '*.js' -delete
        find /tmp/probe -type f -delete
        rsync -an --delete docs/ src/
        rsync -a docs/ src/
        rsync -a --delete docs src/
        rsync -a --delete --exclude '*.js' docs/ src/
        rsync -a --delete src/ /tmp/probe/
        pwsh -Command 'Remove-Item -Recurse src -WhatIf'
        docker run --rm debian rm -rf /var/lib/apt
        ssh web 'rm -rf /tmp/upload /srv/shop/node_modules'
        "#,
    );
}

#[test]
fn ignored_files_that_are_not_build_output_are_a_loss() {
    let project = clean_project().file("data/uploads/a.png", "1").file("data/other.db", "1");
    project
        .before_bash("rm -rf config")
        .asks("prod-guard/delete")
        .saying("config/.env")
        .not_saying("app.toml");
    project.before_bash("rm -rf data/uploads").saying("data/uploads/a.png").not_saying("other.db");
    asks(&project, "delete", "rm -rf config/.env\nfind config -maxdepth 1 -type f -delete");
    is_silent(&project, "rm -rf config/*\nrm -rf bin/tool");
}

#[test]
fn a_repository_or_a_home_is_a_loss_even_when_clean() {
    let project = Sandbox::new(BINARY).file("a.js", "1").published().file("~/thesis/one.tex", "1");
    asks(
        &project,
        "delete",
        "rm -rf .git\nrm -rf ../shop\nrm -rf ~\nrm -rf $HOME/thesis\nrm -rf ~/*\nrm -rf /\nrm -rf /*",
    );
    project.git_in("~/", &["clone", "-q", "remote.git", "copy"]);
    is_silent(&project, "rm -rf ~/copy\nrm -rf .git/rebase-merge .git/hooks");
    project.commit_in("~/copy", "b.js", "1");
    project.before_bash("rm -rf ~/copy").saying("commits in copy that no remote has");
}

#[test]
fn a_home_that_is_kept_in_a_cache_folder_is_no_cache() {
    let project = clean_project().file("~/.cache/homes/ada/photos/a.jpg", "1");
    let event = project.event(Moment::before(Tool::bash("rm -rf ~/photos")));
    let payload = event.payload().unwrap().to_string();
    let home = project.path("~/.cache/homes/ada");
    Sandbox::send_to(project.hook().env("HOME", home), payload.as_bytes()).asks("prod-guard/delete");
}

#[test]
fn a_link_is_followed_only_as_rm_would() {
    let project = clean_project().file("~/photos/a.jpg", "1");
    std::os::unix::fs::symlink(project.path("~/photos"), project.path("build")).unwrap();
    is_silent(&project, "rm -rf build");
    asks(&project, "delete", "rm -rf build/\nrm -rf build/*");
}

#[test]
fn where_it_cannot_tell_it_asks() {
    let project = clean_project().file("~/thesis/one.tex", "1");
    asks(
        &project,
        "delete",
        r#"
        rm -rf "$UNSET"/*
        rm -rf "$TMPDIR"/*
        rm -rf "src/$name"
        cd "$somewhere" && rm -rf old
        cat list.txt | xargs rm -rf
        mv ~/thesis docs/ && rm -rf docs
        mv ~/thesis old && rm -rf old
        mv ~/thesis /tmp/probe && rm -rf /tmp/probe
        cd /tmp/absent-folder; rm -rf config
        ssh web rm -rf /srv/uploads
        docker exec db sh -c 'rm -rf /var/lib/postgresql/data'
        docker run -v shop:/data debian rm -rf /data/orders
        kubectl exec web -- find /srv/uploads -delete
        rsync -a --delete dist/ web:/srv/site/
        "#,
    );
    is_silent(&project, "cd /tmp/absent-folder && rm -rf config\nmv docs/guide.md . && rm -rf docs");

    let mut elsewhere = project.event(Moment::before(Tool::bash("rm -rf dist docs")));
    elsewhere.cwd = "/not/on/this/disk".into();
    let payload = elsewhere.payload().unwrap().to_string();
    let answer = Sandbox::send_to(&mut project.command(BINARY), payload.as_bytes());
    answer.asks("prod-guard/delete").saying("docs, which is not on this disk");
}

#[test]
fn what_the_line_moves_out_first_is_not_lost() {
    let project = dirty_project();
    is_silent(
        &project,
        "mv src/* docs/ && rm -rf src\nmv src /tmp/probe && mv /tmp/probe src; rm -rf /tmp/probe",
    );
    asks(
        &project,
        "delete",
        "mv src/* docs/; rm -rf src\nmv config/* docs/ && rm -rf config\nmv src/app.js . && rm -rf src",
    );
}

#[test]
fn the_powershell_tool_is_judged_too() {
    let send = |command: &str| {
        dirty_project().before(Tool::Shell { command: command.into(), dialect: Dialect::PowerShell })
    };
    send(r"Remove-Item .\src -Recurse -Force").asks("prod-guard/delete");
    send(r"Remove-Item .\src -Recurse -WhatIf").is_silent();
}

#[test]
fn the_agents_own_small_throwaway_may_go() {
    let project = clean_project();
    project.run_bash("mkdir -p repro/app && echo 1 > repro/app/a.py");
    project.before(Tool::write("probe/b.py", "1"));
    project.write("probe/b.py", "1");
    is_silent(&project, "rm -rf repro probe\ngit clean -fd");

    let mut other = project.event(Moment::before(Tool::bash("rm -rf repro")));
    other.session = "another".into();
    project.send_event(&other).asks("prod-guard/delete");

    project.write("probe/large.bin", vec![0; 1 << 20]);
    (0..30).for_each(|number| project.write(&format!("repro/{number}.py"), "1"));
    asks(&project, "delete", "rm -rf probe\nrm -rf repro");
}

#[test]
fn what_was_there_before_does_not_become_the_agents() {
    let project = clean_project().file("notes/idea.md", "1").file("plan.md", "1");
    std::thread::sleep(Duration::from_millis(50));
    File::open(project.path("plan.md")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    project.run_bash("mkdir -p notes box && echo 2 >> notes/idea.md && mv plan.md box/");
    asks(&project, "delete", "rm -rf notes\nrm -rf box");
}

#[test]
fn a_throwaway_is_work_after_half_an_hour() {
    let project = clean_project();
    project.run_bash("mkdir repro && echo 1 > repro/a.py");
    let store = project::State::under(&project.path("~/.local/state")).session("session", "prod-guard.made");
    let mut notes: Vec<serde_json::Value> = store.lines().unwrap();
    let made_at = &mut notes[0]["at"]["secs_since_epoch"];
    *made_at = (made_at.as_u64().unwrap() - 31 * 60).into();
    store.write(&notes[0]).unwrap();
    asks(&project, "delete", "rm -rf repro");
}
