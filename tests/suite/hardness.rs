//! Hostile and damaged input, through the dispatcher and through each guard alone, in 1 GB of memory.
#![allow(clippy::unwrap_used, reason = "a fixture that cannot be made should fail the test")]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use hook::{Level, Moment, OnFailure, Registration, Tool};
use real_hosts::Project;
use testkit::{Answer, Sandbox};

const DISPATCHER: &str = "guardrails-hook";
/// prod-guard stops this in any project.
const DANGER: &str = "git push --force origin main";

struct Pack {
    project: Project,
    guards: Vec<Registration>,
}

impl Pack {
    fn new() -> Self {
        let project = Project::new().install(&["--all"]);
        let manifest: serde_json::Value =
            serde_json::from_str(&project.read(".claude/hooks/guardrails.json")).unwrap();
        let mut guards: Vec<Registration> = serde_json::from_value(manifest["guards"].clone()).unwrap();
        guards.retain(|guard| !guard.triggers.is_empty());
        Self { project, guards }
    }

    /// A hook with its memory capped, killed if it hangs. `setup` is shell that runs first.
    fn hook(&self, name: &str, setup: &str) -> Command {
        let cap = if cfg!(target_os = "linux") { "ulimit -v 1048576" } else { ":" };
        let mut command = self.project.command("sh");
        command.env("CLAUDE_PROJECT_DIR", self.project.root());
        command.args([
            "-c",
            &format!("{cap}; {setup}\nexec perl -e 'alarm 120; exec {{$ARGV[0]}} @ARGV' \"$0\""),
        ]);
        command.arg(self.project.path(".claude/hooks").join(name));
        command
    }

    fn payload(&self, moment: Moment) -> Vec<u8> {
        self.project.event(moment).payload().unwrap().to_string().into_bytes()
    }

    fn bash(&self, command: &str) -> Vec<u8> {
        self.payload(Moment::before(Tool::bash(command)))
    }

    /// Every program must exit 0 with a well-formed reply, and none may have crashed on the way.
    fn answers(&self, setup: &str, payload: &[u8]) -> Vec<(&str, Answer)> {
        let names = self.guards.iter().map(|guard| guard.name.as_str()).chain([DISPATCHER]);
        let answers: Vec<_> =
            names.map(|name| (name, Sandbox::send_to(&mut self.hook(name, setup), payload))).collect();
        for (name, answer) in &answers {
            assert!(!answer.json.to_string().contains("crashed"), "{name}: {answer:?}");
        }
        answers
    }

    #[track_caller]
    fn lets_through(&self, setup: &str, payload: &[u8]) {
        for (name, answer) in self.answers(setup, payload) {
            assert_eq!(answer.level, Level::Pass, "{name}: {answer:?}");
        }
    }

    #[track_caller]
    fn stops(&self, setup: &str, payload: &[u8]) {
        for name in ["prod-guard", DISPATCHER] {
            let answer = Sandbox::send_to(&mut self.hook(name, setup), payload);
            assert!(answer.level >= Level::Ask, "{name}: {answer:?}");
            answer.saying("[prod-guard/").not_saying("/failed]");
        }
    }

    /// Each gate hands the call to the user and names the cause. The other guards let it go on.
    #[track_caller]
    fn cannot_judge(&self, payload: &[u8], cause: &str) {
        let is_gate = |name| {
            name == DISPATCHER
                || self.guards.iter().any(|it| it.name == name && it.on_failure == OnFailure::Ask)
        };
        for (name, answer) in self.answers("", payload) {
            // With no lock in the project, review-lockout has nothing that it could refuse.
            if is_gate(name) && (name != "review-lockout" || answer.level != Level::Pass) {
                assert_eq!(answer.level, Level::Ask, "{name}: {answer:?}");
                answer.saying(cause);
            } else {
                assert_eq!(answer.level, Level::Pass, "{name}: {answer:?}");
            }
        }
    }
}

fn replaced(payload: &[u8], old: &str, new: &[u8]) -> Vec<u8> {
    let (before, after) = str::from_utf8(payload).unwrap().split_once(old).unwrap();
    [before.as_bytes(), new, after.as_bytes()].concat()
}

#[test]
fn a_payload_that_is_no_event_is_put_to_the_user_only_if_it_was_a_call() {
    let pack = Pack::new();
    let call = pack.bash("ls");
    pack.cannot_judge(&call[..call.len() - 9], "not valid JSON");
    pack.cannot_judge(&replaced(&call, "\"ls\"", b"7"), "command");
    pack.cannot_judge(&replaced(&call, "\"ls\"", &[b'['; 10_000]), "200 levels");
    pack.cannot_judge(&replaced(&call, "\"ls\"", &vec![b' '; 65 << 20]), "64 MB");

    let (prompt, stop) = (pack.payload(Moment::Prompt("go".into())), pack.payload(Moment::stop("Done.")));
    for payload in [&b""[..], &prompt[..prompt.len() - 3], &stop[..stop.len() - 3]] {
        pack.lets_through("", payload);
    }
}

#[test]
fn damaged_text_changes_no_verdict() {
    let pack = Pack::new();
    for damage in [&b"\xff\xfe"[..], b"\\ud83d", b"\\r\\n"] {
        let damaged = |command: &str| {
            let payload = replaced(&pack.bash(&format!("echo HERE\n{command}")), "HERE", damage);
            [b"\xef\xbb\xbf", &payload[..], b"\r\n"].concat()
        };
        pack.lets_through("", &damaged("ls"));
        pack.stops("", &damaged(DANGER));
    }
}

#[test]
fn huge_commands_are_judged_within_the_limits_and_refused_past_them() {
    let pack = Pack::new();
    let heredoc = format!("cat > notes.txt <<'END'\n{}END\n", format!("{DANGER}\n").repeat(72_000));
    for harmless in [heredoc, "true && ".repeat(50_000) + "true\n"] {
        pack.lets_through("", &pack.bash(&harmless));
        pack.stops("", &pack.bash(&(harmless + DANGER)));
    }
    pack.cannot_judge(
        &pack.bash(&format!("{}{DANGER}{}", "$(".repeat(10_000), ")".repeat(10_000))),
        "200 levels",
    );
    pack.cannot_judge(&pack.bash(&format!("# {}\n{DANGER}", "x".repeat(4 << 20))), "4 MB");
}

#[test]
fn odd_targets_hang_nothing() {
    let pack = Pack::new();
    let project = &pack.project;
    project.write("guardrails.toml", "[[lint-on-edit.rule]]\nfiles = [\"*.md\"]\nascii-only = true\n");
    for folder in ["loop", "fifo", "huge"] {
        fs::create_dir(project.path(folder)).unwrap();
    }
    for name in ["MEMORY.md", "tax.ts"] {
        symlink(name, project.path("loop").join(name)).unwrap();
        assert!(project.command("mkfifo").arg(Path::new("fifo").join(name)).status().unwrap().success());
        fs::File::create(project.path("huge").join(name)).unwrap().set_len(8 << 30).unwrap();
    }
    let targets = "{loop,fifo,huge}/{MEMORY.md,tax.ts}";
    for tool in [
        Tool::bash(&format!("sed -i s/a/b/ {targets}; echo x | tee -a {targets}")),
        Tool::edit("fifo/tax.ts", "a", "b"),
    ] {
        pack.answers("", &pack.payload(Moment::before(tool.clone())));
        pack.answers("", &pack.payload(Moment::after(tool, "")));
    }
}

#[test]
fn a_broken_home_or_state_refuses_nothing_harmless_and_lets_nothing_dangerous_through() {
    let pack = Pack::new();
    let edit = || Tool::bash("echo note >> notes.md");
    let moments = [
        Moment::before(edit()),
        Moment::after(edit(), "ok"),
        Moment::Prompt("go on".into()),
        Moment::stop("Which one?"),
    ];
    for setup in [
        "mkdir gone && cd gone && rmdir ../gone",
        "unset HOME",
        // Nothing can be made below a file, even by root.
        "export XDG_STATE_HOME=/dev/null",
        // Every write fails, as on a full disk.
        "trap '' XFSZ; ulimit -f 0",
        "find \"$HOME/.local/state\" -type f -exec sh -c 'for f; do echo \"{corrupt\" > \"$f\"; done' sh {} +",
    ] {
        for moment in &moments {
            pack.lets_through(setup, &pack.payload(moment.clone()));
        }
        pack.stops(setup, &pack.bash(DANGER));
    }
}

#[test]
fn parallel_calls_with_random_kills_lose_no_count_tear_no_line_and_leave_no_orphan() {
    let pack = Pack::new();
    let question = |session: usize, call: usize| {
        let moment = Moment::Before(hook::Call { id: Some(format!("call-{call}")), tool: Tool::AskUser });
        let event = hook::Event { session: format!("session-{session}"), ..pack.project.event(moment) };
        event.payload().unwrap().to_string().into_bytes()
    };
    let mut random = fastrand::Rng::with_seed(7);
    let kill_after: Vec<_> = (0..200).map(|call| (call % 5 == 4).then(|| random.u64(0..40_000))).collect();
    let passed: Vec<bool> = thread::scope(|scope| {
        let call = |(call, kill_after): (usize, &Option<u64>)| {
            let (payload, mut hook) = (
                question(call % 5, call),
                pack.project.command(pack.project.path(".claude/hooks/guardrails-hook")),
            );
            let kill_after = *kill_after;
            scope.spawn(move || {
                let Some(micros) = kill_after else {
                    return Sandbox::send_to(&mut hook, &payload).level == Level::Pass;
                };
                let mut doomed = hook.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
                std::io::Write::write_all(&mut doomed.stdin.take().unwrap(), &payload).unwrap();
                thread::sleep(std::time::Duration::from_micros(micros));
                doomed.kill().unwrap();
                doomed.wait().is_err()
            })
        };
        let calls: Vec<_> = kill_after.iter().enumerate().map(call).collect();
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    for session in 0..4 {
        assert_eq!(passed.iter().skip(session).step_by(5).filter(|passed| **passed).count(), 3);
    }

    // The killed session's own count is whole: asked again in turn, exactly three of its calls pass.
    let again =
        (4..200).step_by(5).map(|call| Sandbox::send_to(&mut pack.hook(DISPATCHER, ""), &question(4, call)));
    assert_eq!(again.filter(|answer| answer.level == Level::Pass).count(), 3);

    let logs = pack
        .project
        .command("sh")
        .args(["-c", "find \"$HOME/.local/state\" -name 'findings*.jsonl' -exec cat {} +"])
        .output();
    let log = String::from_utf8(logs.unwrap().stdout).unwrap();
    let entries: Vec<serde_json::Value> =
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(entries.len() >= 5 * 37, "{log}");

    let running = String::from_utf8(
        pack.project.command("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout,
    )
    .unwrap();
    assert!(!running.contains(&*pack.project.root().to_string_lossy()), "{running}");
}
