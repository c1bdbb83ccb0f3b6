use agent_guardrails_changes::After;
use hook::{Moment, Replacement, Tool};
use testkit::Sandbox;

use crate::changes_of;

fn shop() -> Sandbox {
    Sandbox::new("unused").file("a.txt", "one\ntwo\n").file("src/b.txt", "b\n").file("src/.hidden", "")
}

/// Each file with its result, then `?` and the folder of each unresolved change.
fn outcome(sandbox: &Sandbox, moment: Moment) -> String {
    let (changes, project) = (changes_of(sandbox, moment), project::Project::at(sandbox.root()));
    let files = changes.files.iter().map(|change| match change.after() {
        After::Text(text) => format!("{}={}", project.show(&change.path), text.replace('\n', "|")),
        other => format!("{}:{other:?}", project.show(&change.path)),
    });
    let within = |folder: &Option<std::path::PathBuf>| {
        folder.as_deref().map(|it| project.show(it)).unwrap_or_default()
    };
    files
        .chain(changes.unresolved.iter().map(|it| format!("?{}", within(&it.within))))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn tools_give_their_result() {
    let sandbox = shop().file("crlf.txt", "one\r\ntwo\r\n");
    let replacement = |old: &str, new: &str, all| Replacement { old: old.into(), new: new.into(), all };
    let several = Tool::Edit {
        path: "a.txt".into(),
        replacements: vec![replacement("o", "0", true), replacement("0", "O", false)],
    };
    for (tool, expected) in [
        (Tool::write("src/../new.txt", "x"), "new.txt=x"),
        (several, "a.txt=One|tw0|"),
        (Tool::edit("crlf.txt", "one\ntwo", "1\n2"), "crlf.txt=1\r|2\r|"),
        (Tool::edit("a.txt", "absent", "x"), "a.txt:Unknown"),
        (Tool::Notebook { path: "n.ipynb".into(), source: "x".into() }, "n.ipynb:Unknown"),
    ] {
        assert_eq!(outcome(&sandbox, Moment::before(tool)), expected);
    }
}

#[test]
fn a_patch_adds_changes_moves_and_deletes() {
    let text = "*** Begin Patch\n*** Add File: new.txt\n+x\n*** Update File: a.txt\n*** Move to: c.txt\n@@\n one\n-two\n+2\n\
                *** Delete File: src/b.txt\n*** End Patch\n";
    let expected = "new.txt=x| a.txt:Gone c.txt=one|2| src/b.txt:Gone";
    assert_eq!(outcome(&shop(), Moment::before(Tool::Patch { text: text.into() })), expected);
    assert_eq!(
        outcome(&shop(), Moment::before(Tool::bash(&format!("apply_patch <<'E'\n{text}E")))),
        expected
    );
}

#[test]
fn shell_writes_see_the_disk_and_each_other() {
    let sandbox = shop();
    std::os::unix::fs::symlink("src/b.txt", sandbox.path("link")).unwrap();
    for (command, expected) in [
        ("cat src/b.txt >> a.txt; cp a.txt src", "a.txt=one|two|b| src/a.txt=one|two|b|"),
        ("echo x > link; rm link", "src/b.txt=x| link:Gone"),
        ("ln -s src door && echo x > door/c", "door:Unknown src/c=x|"),
        ("rm src/*; sed -i s/a/b/ app/[id]/page.tsx", "src/b.txt:Gone app/[id]/page.tsx:Unknown"),
        ("mkdir d; mv a.txt d", "d= a.txt:Gone d/a.txt=one|two|"),
        ("git apply <<'E'\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\nE", "a.txt=one|2|"),
        ("date > a.txt; echo > \"$OUT\"; echo > src/$NAME; tar xf x.tar", "a.txt:Unknown ? ?src ?."),
        ("cat a.txt > /dev/stderr; ssh host 'echo > a.txt'", ""),
    ] {
        assert_eq!(outcome(&sandbox, Moment::before(Tool::bash(command))), expected, "{command}");
    }
}

#[test]
fn after_a_call_the_directory_that_it_moved_to_is_not_entered_twice() {
    let moment = Moment::after(Tool::bash("cd src && sed -i s/b/c/ b.txt"), "");
    assert_eq!(outcome(&shop().cd("src"), moment), "src/b.txt:Unknown");
}
