//! memory-guard, called as a host calls it.

use hook::Tool;
use testkit::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_memory-guard");
const TOO_LONG: &str = "memory-guard/too-long";

fn notes(lines: usize) -> String {
    (1..=lines).map(|number| format!("- note {number}\n")).collect()
}

fn with_index(lines: usize) -> Sandbox {
    Sandbox::new(BINARY).file("MEMORY.md", notes(lines))
}

#[test]
fn it_holds_to_its_description() {
    Sandbox::check_description(BINARY);
}

#[test]
fn a_refusal_says_how_much_must_go() {
    let project = with_index(10);
    project
        .before(Tool::write("MEMORY.md", &notes(163)))
        .denies(TOO_LONG)
        .saying("163 lines")
        .saying("13 lines must go");
    project
        .before(Tool::write("MEMORY.md", &"😀".repeat(12_501)))
        .denies(TOO_LONG)
        .saying("2 characters must go");
    project.before(Tool::write("MEMORY.md", &"記".repeat(25_000))).is_silent();
}

#[test]
fn every_way_of_growing_the_file_counts() {
    let project = with_index(150).file("more.md", notes(151));
    project.before(Tool::edit("MEMORY.md", "- note 7\n", "- note 7\n- new\n")).denies(TOO_LONG);
    project
        .before(Tool::write(project.path("~/.claude/projects/shop/memory/MEMORY.md"), &notes(151)))
        .denies(TOO_LONG);
    for command in [
        "echo more >> MEMORY.md",
        "printf '%s\\n' a b | tee -a MEMORY.md",
        "cd sub/.. && cat >> MEMORY.md <<E\n- more\nE",
        "echo \"- $(date +%F): more\" >> MEMORY.md",
        "cp more.md MEMORY.md",
        "{ cat MEMORY.md; echo more; } > /tmp/index && mv /tmp/index MEMORY.md",
        "python3 -c \"open('MEMORY.md', 'a').write('- more\\n')\"",
    ] {
        project.before_bash(command).denies(TOO_LONG);
    }
}

#[test]
fn an_oversized_file_may_shrink_or_stay_and_other_files_are_free() {
    let project = with_index(200);
    project.before(Tool::write("MEMORY.md", &notes(199))).is_silent();
    project.before(Tool::edit("MEMORY.md", "note 7\n", "a better note\n")).is_silent();
    project.before(Tool::write("topics/builds.md", &notes(900))).is_silent();
    project.before_bash("wc -l MEMORY.md; rm MEMORY.md; git commit -m 'echo x >> MEMORY.md'").is_silent();
    project.before_bash("echo \"$(\n  head -n 9 MEMORY.md\n)\" > MEMORY.md").is_silent();
    project.run_bash("sed -i.old 1,10d MEMORY.md").is_silent();
}

#[test]
fn what_cannot_be_known_first_is_measured_afterwards() {
    for command in [
        "seq 5 >> MEMORY.md",
        "sed -i.old 's/note 1/&\\\n/' MEMORY.md",
        "sh grow.sh",
        "seq 5 >> \"$(ls M*.md | head -1)\"",
    ] {
        let project = with_index(148).file("grow.sh", "seq 5 >> MEMORY.md\n");
        project.before_bash(command).is_silent();
        project.run_bash(command).advises("memory-guard/overflowed").saying("must go");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_or_from_the_index_is_the_index() {
    let project = Sandbox::new(BINARY).file("notes/index.md", notes(150)).file("other/MEMORY.md", notes(150));
    std::os::unix::fs::symlink("notes/index.md", project.path("MEMORY.md")).unwrap();
    std::os::unix::fs::symlink("other/MEMORY.md", project.path("alias.md")).unwrap();
    project.before_bash("echo x >> MEMORY.md").denies(TOO_LONG);
    project.before_bash("echo x >> alias.md").denies(TOO_LONG);
}

#[test]
fn config_replaces_the_files_and_limits() {
    let project = with_index(150).config("[memory-guard]\nfiles = [\"docs/*.md\"]\nmax-lines = 2\n");
    project.before(Tool::write("docs/a.md", &notes(3))).denies(TOO_LONG);
    project.before_bash("echo x >> MEMORY.md").is_silent();
}

#[test]
fn a_broken_config_holds_up_writes_but_not_reads_or_its_own_repair() {
    let project = with_index(1).config("[memory-guard]\nmax-line = 5\n");
    project
        .before(Tool::write("a.md", "x"))
        .asks("memory-guard/failed")
        .saying("guardrails.toml:2")
        .saying("`max-lines`");
    project.before_bash("cat MEMORY.md && npm test").is_silent();
    project.before(Tool::write("guardrails.toml", "")).is_silent();
    project.before_bash("sed -i s/max-line/max-lines/ guardrails.toml").is_silent();
}
