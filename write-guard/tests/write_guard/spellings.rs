//! No spelling of a path escapes an allow list. The kernel is the judge: each write is really made.

use std::fs;

use fastrand::Rng;
use hook::{Level, Tool};
use testkit::Sandbox;

use crate::{BINARY, link};

const STEPS: [&str; 14] = [
    ".", "..", "", "src", "src", "deep", "docs", "shop", "work", "to-docs", "to-src", "to-deep", "to-home",
    "loop",
];

fn maze() -> Sandbox {
    let project = Sandbox::new(BINARY).config("[write-guard]\nallow = [\"src/**\"]\n");
    let project = project.file("src/deep/keep", "").file("docs/keep", "");
    for folder in ["", "src/", "src/deep/", "docs/"] {
        let up = "../".repeat(folder.matches('/').count());
        for (name, target) in [("to-docs", "docs"), ("to-src", "src"), ("to-deep", "to-src/deep")] {
            link(&project, &format!("{folder}{name}"), &format!("{up}{target}"));
        }
        link(&project, &format!("{folder}to-home"), project.home().to_str().unwrap());
        link(&project, &format!("{folder}loop"), "loop");
        link(&project, &format!("{folder}dangling-in"), &format!("{up}src/made"));
        link(&project, &format!("{folder}dangling-out"), &format!("{up}docs/made"));
    }
    project
}

#[test]
fn a_write_passes_exactly_when_it_lands_in_the_allowed_folder() {
    let (project, mut rng) = (maze(), Rng::with_seed(5));
    let (mut passed, mut refused) = (0, 0);
    while passed < 100 || refused < 100 {
        let folders: String =
            (0..rng.usize(..6)).map(|_| format!("{}/", rng.choice(STEPS).unwrap())).collect();
        let name = rng.choice(["made", "made", "dangling-in", "dangling-out"]).unwrap();
        let path = project.root().join(format!("./{folders}{name}"));
        // Above the sandbox's home nothing may be written, and scratch begins.
        if !fs::canonicalize(project.root().join(format!("./{folders}")))
            .is_ok_and(|it| it.starts_with(project.home()))
        {
            continue;
        }
        let tool = match rng.usize(..4) {
            0 => Tool::write(&path, ""),
            1 => Tool::bash(&format!("echo > ./{folders}{name}")),
            2 => Tool::bash(&format!("d=~/work/shop/{folders}; echo | tee \"$d\"'{name}'")),
            _ => Tool::bash(&format!("cp keep.txt $HOME/work/shop/{folders}{name}")),
        };
        let answer = project.before(tool);
        fs::write(&path, "").unwrap();
        let landed = fs::canonicalize(&path).unwrap();
        fs::remove_file(&landed).unwrap();
        let is_allowed = landed.starts_with(project.path("src"));
        assert_eq!(
            answer.level,
            if is_allowed { Level::Pass } else { Level::Deny },
            "{landed:?}: {answer:?}"
        );
        *(if is_allowed { &mut passed } else { &mut refused }) += 1;
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_links_in_proc_are_followed_too() {
    let project = maze();
    let through_root = format!("echo > /proc/self/root{}", project.path("docs/made").display());
    for command in ["echo > /proc/self/cwd/docs/made", &through_root] {
        project.before_bash(command).denies("write-guard/not-allowed");
    }
}
