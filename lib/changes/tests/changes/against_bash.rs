//! Generates harmless commands, runs them in real bash, and compares the disk with what was predicted.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use agent_guardrails_changes::After;
use fastrand::Rng;
use hook::{Moment, Tool};
use testkit::Sandbox;

use crate::changes_of;

const NAMES: &[&str] = &[
    "a",
    "b.txt",
    "'c d'",
    "e\\ f",
    "\"g$v\"",
    "${v}h",
    "$v.$w",
    "$'i\\tj'",
    "\"k\"'l'm",
    "./n",
    "\"$PWD/o\"",
    "${w%2}p",
    "\"$(echo q)\"",
];
const TEXTS: &[&str] =
    &["x", "'> not-a-file'", "\"$v and $w\"", "a\\;b", "{1,2}", "\"it's # here\"", "`echo y`", "\"\""];

struct Writer {
    random: Rng,
    /// Whether something was written that may or may not run, or whose value bash alone knows.
    is_uncertain: bool,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    /// `folders` is how many more times it may go down into `d`.
    fn lines(&mut self, depth: usize, folders: &mut usize) -> String {
        (0..self.random.usize(1..4)).map(|_| self.line(depth, folders) + "\n").collect()
    }

    fn line(&mut self, depth: usize, folders: &mut usize) -> String {
        let (name, other, text) = (self.pick(NAMES), self.pick(NAMES), self.pick(TEXTS));
        let into = self.pick(&[">", ">>", "1>", ">|", "&>"]);
        match self.random.usize(..if depth == 0 { 13 } else { 20 }) {
            0 => format!("echo {text} {into} {name}"),
            1 => format!("{into}{name} printf '%s\\n' {text} z 2>/dev/null"),
            2 => format!("echo {text} | tee -a {name} >/dev/null"),
            3 => format!("cat <<'E' {into} {name}; true\n$v > no\n E\nE"),
            4 => format!("<<-E cat 2>&1 | cat {into} {name}\n\t$v \\$w\n\tE"),
            5 => format!("cat {into} {name} <<< {}", self.pick(&["x", "\"$v\""])),
            6 => format!("echo {text} > {name} && cp {name} {other}.copy"),
            7 => format!("echo {text} > {name}.new && mv {name}.new {other}"),
            8 => format!("{}={} # > no", self.pick(&["v", "w"]), self.pick(&["1", "'x2'", "\"$v\"2"])),
            9 => format!("echo {text} \\\n  {into} {name}; rm -f {other}"),
            10 if *folders > 0 => {
                *folders -= 1;
                "cd d".into()
            }
            10 | 11 => format!("echo {text} >&2 || exit 1"),
            12 => {
                self.is_uncertain = true;
                format!("echo x > {}", self.pick(&["r$RANDOM", "$(date +s%N)", "\"${UNSET:-t}\""]))
            }
            13 => format!("(\n{})", self.lines(depth - 1, &mut folders.clone())),
            14 => format!("{{\n{}}}", self.lines(depth - 1, folders)),
            15 => format!("for v in 3 4; do\n{}done", self.lines(depth - 1, &mut 0)),
            16 => format!(
                "export v w; bash -c '{}'",
                self.lines(depth - 1, &mut folders.clone()).replace('\'', "'\\''")
            ),
            17 => format!("f{depth}() {{\n{}}}; f{depth}", self.lines(depth - 1, folders)),
            18 => format!("true | {{\n{}}}", self.lines(depth - 1, &mut folders.clone())),
            _ => {
                self.is_uncertain = true;
                let (test, branch) = (self.pick(&["true", "false"]), self.lines(depth - 1, folders));
                format!("if {test}; then\n{branch}else echo x > {name}; fi")
            }
        }
    }
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                [(path.clone(), fs::read_to_string(path).unwrap())].into()
            }
        })
        .collect()
}

#[test]
fn every_file_that_bash_writes_was_predicted_or_reported_as_unknown() {
    let mut compared = 0;
    for seed in 0..400 {
        let mut writer = Writer { random: Rng::with_seed(seed), is_uncertain: false };
        let command = format!("v=1 w=2\n{}", writer.lines(3, &mut 3));
        let sandbox = Sandbox::new("unused");
        fs::create_dir_all(sandbox.path("d/d/d")).unwrap();
        let changes = changes_of(&sandbox, Moment::before(Tool::bash(&command)));
        let predicted: BTreeMap<_, _> =
            changes.files.iter().map(|change| (change.path.clone(), change.after())).collect();

        let ran = sandbox.command("bash").args(["-c", &command]).output().unwrap();
        assert!(ran.status.success(), "seed {seed}: {}\n{command}", String::from_utf8_lossy(&ran.stderr));
        let written = files_in(sandbox.home());
        if writer.is_uncertain {
            let is_admitted = |path: &Path| {
                changes
                    .unresolved
                    .iter()
                    .any(|it| it.within.as_ref().is_none_or(|folder| path.starts_with(folder)))
            };
            let missed = written.keys().find(|path| !predicted.contains_key(*path) && !is_admitted(path));
            assert_eq!(missed, None, "seed {seed}:\n{command}");
        } else {
            let kept: BTreeMap<_, _> =
                predicted.into_iter().filter(|(_, after)| *after != After::Gone).collect();
            let actual: BTreeMap<_, _> =
                written.into_iter().map(|(path, text)| (path, After::Text(text))).collect();
            assert_eq!((kept, changes.unresolved.len()), (actual, 0), "seed {seed}:\n{command}");
            compared += 1;
        }
    }
    assert!(compared > 150, "only {compared} commands were compared byte for byte");
}
