//! The real binary, called as a host and as CI call it.
#![allow(clippy::unwrap_used)]

use hook::Tool;
use testkit::{Answer, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_lint-on-edit");
const CODE: &str = "lint-on-edit/broken-rule";
const ASCII: &str = "ascii-only = true";

fn with_rule(test: &str) -> Sandbox {
    Sandbox::new(BINARY)
        .config(&format!("[[lint-on-edit.rule]]\nfiles = ['**/*.ps1']\nskip = ['legacy']\n{test}\n"))
}

fn save(project: &Sandbox, path: &str, content: impl AsRef<[u8]>) -> Answer {
    let tool = Tool::write(project.path(path), &String::from_utf8_lossy(content.as_ref()));
    project.before(tool.clone()).is_silent();
    project.write(path, content);
    project.after(tool, "")
}

#[track_caller]
fn positions(answer: &Answer) -> Vec<&str> {
    answer.advises(CODE).text.lines().filter_map(|line| Some(line.split_once(": ")?.0)).collect()
}

#[test]
fn it_lives_up_to_its_description() {
    Sandbox::check_description(BINARY);
}

#[test]
fn only_added_lines_are_told() {
    let project = with_rule(ASCII).file("a.ps1", "one\n# —\ntwo\n");
    save(&project, "a.ps1", "new\none\n    # —\r\ntwo\n").is_silent();
    assert_eq!(positions(&save(&project, "a.ps1", "# —\nnew\none\n    # —\r\ntwo\n")), ["a.ps1:1"]);
    let answer = save(&project, "a.ps1", "# —\nnew\none\n# — edited\ntwo “2”\n");
    assert_eq!(positions(&answer), ["a.ps1:4", "a.ps1:5"]);
    answer.saying("U+2014 (em dash) is not ASCII; write `-`.").saying("U+201D (right double quotation mark)");
}

#[test]
fn other_files_are_left_alone() {
    let project = with_rule(ASCII);
    for path in ["a.md", "legacy/a.ps1", "~/elsewhere/a.ps1"] {
        save(&project, path, "—\n").is_silent();
    }
    save(&project, "binary.ps1", b"\x00\xff\xfe\n").is_silent();
    save(&Sandbox::new(BINARY), "a.ps1", "—\n").is_silent();
}

#[test]
fn files_are_read_as_windows_saves_them() {
    let project = with_rule(ASCII);
    save(&project, "bom.ps1", "\u{feff}plain\r\n").is_silent();
    let utf16: Vec<_> = "\u{feff}plain\r\n—\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    save(&project, "wide.ps1", utf16).saying("wide.ps1:2: U+2014").not_saying(":1:");
    save(&project, "ansi.ps1", b"a \x97 b\r\n").saying("ansi.ps1:1: A byte is neither ASCII nor UTF-8");
}

#[test]
fn a_required_pattern_is_told_when_a_file_comes_without_it_or_loses_it() {
    let project = with_rule("require = '^Set-StrictMode$'").file("old.ps1", "a\n");
    save(&project, "old.ps1", "b\n").is_silent();
    save(&project, "new.ps1", "# a\r\nSet-StrictMode\r\n").is_silent();
    save(&project, "new.ps1", "# a\n").saying("new.ps1:1: Nothing matches the required pattern");
    save(&project, "empty.ps1", "").advises(CODE);
}

#[test]
fn wrong_line_endings_are_told_once_for_a_file() {
    let project = with_rule("line-endings = 'crlf'").file("a.ps1", "a\r\nold\nb\r\n");
    save(&project, "a.ps1", "a\r\nold\nb\r\nlast").is_silent();
    let answer = save(&project, "a.ps1", "a\nold\nb\n");
    assert_eq!(positions(answer.saying("must use CRLF. (2 lines in all.)")), ["a.ps1:1"]);
    save(&with_rule("line-endings = 'lf'"), "a.ps1", "a\nb\r\n").saying("a.ps1:2: The line ends in CRLF");
}

#[test]
fn a_long_list_is_cut_short() {
    let text: String = (0..20).map(|n| format!("— {n}\n")).collect();
    assert_eq!(positions(save(&with_rule(ASCII), "a.ps1", text).saying("and 5 more")).len(), 15);
}

#[cfg(unix)]
#[test]
fn shell_writes_count_whether_or_not_they_name_their_files() {
    let project = with_rule(ASCII).file("ops/a.ps1", "# — old\n").file(".gitignore", "made/\n").committed();
    let old = std::fs::File::open(project.path("ops/a.ps1")).unwrap();
    old.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(60)).unwrap();
    project.write(
        "make.sh",
        "mkdir -p made; for f in ops/a ops/b made/c; do echo '# …' >> $f.ps1; done; exit 1",
    );
    project.run_bash("sh -n make.sh").is_silent();
    assert_eq!(positions(&project.run_bash("sh make.sh")), ["ops/a.ps1:2", "ops/b.ps1:1"]);
    assert_eq!(positions(&project.run_bash("echo '# →' >> ops/a.ps1")), ["ops/a.ps1:3"]);
    assert_eq!(positions(&project.run_bash("sed -i.bak s/old/older/ ops/*.ps1")), ["ops/a.ps1:1"]);
    for command in [
        "mv ops/a.ps1 ops/z.ps1",
        "mv ops tools",
        "git add -A",
        "git mv tools ops",
        "git stash -q",
        "git stash pop -q",
    ] {
        project.run_bash(command).is_silent();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf_8_is_not_blamed_on_each_script() {
    use std::os::unix::ffi::OsStrExt;
    let project = with_rule(ASCII).file("make.sh", "");
    std::fs::write(project.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9.ps1")), "# —\n").unwrap();
    project.run_bash("sh make.sh").is_silent();
}

#[test]
fn an_edit_that_was_not_announced_is_worked_back() {
    let project = with_rule(ASCII).file("a.ps1", "# —\nn = 2 # …\n");
    assert_eq!(
        positions(&project.after(Tool::edit(project.path("a.ps1"), "n = 1", "n = 2 # …"), "")),
        ["a.ps1:2"]
    );
}

#[test]
fn the_readme_s_rules_catch_the_powershell_traps() {
    let rules = include_str!("../README.md").split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let project = Sandbox::new(BINARY).config(rules);
    for (line, told) in [
        (r#"Write-Host "site $name: copied""#, Some("scope")),
        (r#"Log 'a' "b" "$name:""#, Some("scope")),
        (r#"Write-Host "${name}: $env:PATH $($a.b): `$price: 1""#, None),
        (r#"Write-Host "a" '$name: b'"#, None),
        (r#"# not "$name: ""#, None),
        ("if ($one) { return @($item) }", Some("leading comma")),
        ("return ,@($item)", None),
        ("return @{ a = 1 }", None),
    ] {
        let answer = save(&project, "a.ps1", line);
        told.map_or_else(|| answer.is_silent(), |told| _ = answer.saying(told));
    }
}

#[test]
fn the_command_checks_whole_files() {
    let project = with_rule(ASCII)
        .file("ops/a.ps1", "ok\n# —\n")
        .file("b.ps1", "ok\n")
        .file("c.md", "—")
        .committed()
        .cd("ops");
    let run = |arguments| {
        let ran = project.run(arguments);
        (ran.status.code().unwrap(), String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap())
    };
    let finding = (1, "ops/a.ps1:2: U+2014 (em dash) is not ASCII; write `-`.\n".into());
    assert_eq!(run(&["../b.ps1", "a.ps1"]), finding);
    assert_eq!(run(&[".."]), finding);
    assert_eq!(run(&["../b.ps1", "../c.md"]), (0, String::new()));
    assert_eq!(run(&["gone.ps1"]), (1, "lint-on-edit: there is no file gone.ps1\n".into()));
}

#[test]
fn a_faulty_rule_is_told_to_the_user_and_to_doctor() {
    for (test, cause) in
        [("forbid = '(?<!a)b'", "look-around"), ("asci-only = true", "`ascii-only`"), ("", "a rule needs")]
    {
        let project = with_rule(test).file("a.ps1", "b\n");
        project.before(Tool::write(project.path("a.ps1"), "")).notifies(cause);
        assert!(String::from_utf8(project.run(&["--examine"]).stdout).unwrap().contains(cause));
    }
    assert!(
        String::from_utf8(with_rule(ASCII).run(&["--examine"]).stdout).unwrap().contains("matches no file")
    );
}
