//! `allow` and `deny`.

use testkit::Sandbox;

use crate::{BINARY, link};

const NOT_ALLOWED: &str = "write-guard/not-allowed";
const DENIED: &str = "write-guard/denied";
const CANNOT_TELL: &str = "write-guard/cannot-tell";

fn project(table: &str) -> Sandbox {
    let files =
        ["src/a.ts", "src/old/b.ts", "docs/a.md", "docs/logo.png", "db/seed.sql", "db/migrations/1.sql"];
    files
        .iter()
        .fold(Sandbox::new(BINARY), |it, file| it.file(file, ""))
        .config(&format!("[write-guard]\n{table}"))
}

#[test]
fn allow_denies_all_else() {
    let project = project(r#"allow = ["src/**", "docs/*.md", "gen/api/**", "~/shared/**"]"#);
    for command in [
        "touch notes.txt",
        "touch src-old/a.ts",
        "touch ~/a.txt",
        "mv src/a.ts a.ts",
        "mv db/seed.sql src/",
        "ln db/seed.sql src/",
        "rm -r docs",
        "cp -r db/. docs",
        "mkdir scripts",
        "touch guardrails.toml notes.txt",
    ] {
        project.before_bash(command).denies(NOT_ALLOWED).saying("src/**");
    }
    for command in [
        "touch src/new/c.ts docs/b.md ~/shared/a /tmp/made-up.txt; echo > /tmp/$NAME",
        "rm -r src/old; cp -r db src/; mkdir gen",
        "find src -name '*.ts' -exec sed -i s/a/b/ {} +",
        "prettier --write .",
    ] {
        project.before_bash(command).is_silent();
    }
    project.before_bash("touch guardrails.toml").asks("write-guard/wiring");
}

#[test]
fn with_allow_a_target_that_cannot_be_resolved_is_asked_about() {
    let project = project(r#"allow = ["src/**"]"#);
    for command in
        ["echo > \"$OUT\"", "echo > src/$NAME", "cd $(pick) && touch a", "tar xf a.tar", "git restore ."]
    {
        project.before_bash(command).asks(CANNOT_TELL);
    }
    project.before_bash("make > \"$TMPDIR/make.log\"; cd $TMPDIR && touch a").is_silent();
}

#[test]
fn a_bare_name_in_allow_does_not_open_the_whole_disk() {
    let project = project(r#"allow = ["*.md"]"#);
    project.before_bash("touch docs/deep/b.md").is_silent();
    project.before_bash("touch ~/notes/b.md").asks("write-guard/outside");
}

#[test]
fn deny_adds_to_either() {
    for allow in ["", "allow = [\"**\"]\n"] {
        let project = project(&format!(r#"{allow}deny = ["db/migrations/**", "*.png"]"#));
        for command in
            ["touch db/migrations/2.sql", "rm -r db", "mv docs manual", "echo > db/migrations/$NAME"]
        {
            project.before_bash(command).denies(DENIED);
        }
        project.before_bash("grep -rl old . | xargs sed -i s/old/new/").asks(CANNOT_TELL);
        project
            .before_bash("touch db/seed.sql; rm -r src node_modules; cp db/migrations/1.sql .")
            .is_silent();
    }
}

#[test]
fn letter_case_counts_only_where_the_file_system_minds_it() {
    let project = project(r#"deny = ["db/migrations/**"]"#);
    if !project.path("GUARDRAILS.TOML").exists() {
        project.before_bash("touch DB/Migrations/2.sql").is_silent();
        // From here on the root answers as one that ignores case does.
        link(&project, "GUARDRAILS.TOML", "guardrails.toml");
    }
    project.before_bash("touch DB/Migrations/2.sql").denies(DENIED);
}

#[test]
fn doctor_hears_of_a_glob_that_matches_nothing() {
    let ran = project(r#"deny = ["migrations/**", "db/**"]"#).run(&["--examine"]);
    let said = String::from_utf8(ran.stdout).unwrap();
    assert!(said.contains("`migrations/**` in `deny`") && !said.contains("`db/**`"), "{said}");
}

#[test]
fn an_allow_list_leaves_room_for_a_worktree_and_an_environment() {
    let project = Sandbox::new(BINARY).config("[write-guard]\nallow = [\"src/**\"]\n").committed();
    project.before_bash("git worktree add ../fix; python3 -m venv .venv; git commit -am a").is_silent();
    project.before_bash("cargo new tools").denies("write-guard/not-allowed");
}
