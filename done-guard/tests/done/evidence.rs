//! What counts as a change, and what as a check.

use super::*;

#[test]
fn a_check_after_the_last_change_is_evidence() {
    for (command, output) in [
        ("npm test", PASSING),
        ("cd . && CI=1 timeout 300 npx vitest run", PASSING),
        ("npm test 2>&1 | tail -n 5", PASSING),
        ("npm test > /tmp/out 2>&1; echo \"exit=$?\"", "exit=0\n"),
        ("npm test > /tmp/out 2>&1 && echo 'all good' || tail /tmp/out", "all good\n"),
        ("set -o pipefail; npm test | tail -n 1", "   Duration  1s\n"),
        ("npx tsc --noEmit | head", ""),
        ("sed -i s/1/2/ src/tax.ts && npm test", PASSING),
        ("npm test && npx prettier --write src/tax.ts && git commit -am Rate", PASSING),
        ("npm test > test.log", ""),
        ("node /tmp/repro.js", "2\n"),
        ("node -e 'console.log(require(\"./src/tax\").rate())'", "2\n"),
        ("python3 - <<'PY'\nfrom tax import rate\nprint(rate())\nPY", "2\n"),
        ("curl -s localhost:3000/rate", "2"),
        ("curl -s 'http://[::1]/rate'", "2"),
    ] {
        Agent::after_an_edit().runs(command, output).says_done().is_silent();
    }
}

#[test]
fn look_alikes_are_not() {
    for (command, output, said) in [
        ("echo 'tests passed'", "tests passed\n", "`npm test`"),
        ("git diff && cat src/tax.ts old.log", PASSING, "src/tax.ts"),
        ("node -e 'console.log(1)'", "1\n", "src/tax.ts"),
        ("npm test && sed -i s/1/2/ src/tax.ts", PASSING, "src/tax.ts"),
        ("npm test 2>&1 | tail -n 5", FAILING, "`npm test` failed"),
        ("pytest -q || true", "1 failed, 7 passed in 0.3s\n", "`pytest` failed"),
        ("npm test >/dev/null; echo \"exit=$?\"", "exit=1\n", "`npm test` failed"),
        ("npm test | head -n 1; echo $?", "> vitest run\n0\n", "exit status hidden"),
        ("npm test >/dev/null 2>&1; echo 9 passed", "9 passed\n", "exit status hidden"),
        ("npm test >/dev/null && echo OK || echo NOT OK", "NOT OK\n", "exit status hidden"),
        ("npm test | head -n 1 && echo OK", "OK\n", "exit status hidden"),
        ("npx tsc >/dev/null || true", "", "exit status hidden"),
        ("npx tsc | head", "src/tax.ts(1,1): error TS2304: Cannot find name 'x'.\n", "`tsc` failed"),
        ("node repro.js 2>&1 | tail", "TypeError: rate is not a function\n", "src/tax.ts"),
        ("go test -run Nope ./...", "ok  \tshop\t0.1s [no tests to run]\n", "ran no tests"),
        ("npm test &", "", "background"),
    ] {
        let answer = Agent::after_an_edit().runs(command, output).says_done();
        answer.saying("[done-guard/").saying(said);
    }
}

#[test]
fn a_failed_test_run_stands_until_the_tests_pass() {
    let agent = || {
        let agent = Agent::after_an_edit();
        agent.fails("npm test", FAILING);
        agent
    };
    agent().runs("npm run lint", "").says_done().denies(CHECK_FAILED);
    agent().edits("src/tax.ts").runs("npm run build", "").says_done().denies(CHECK_FAILED);
    agent().edits("src/tax.ts").runs("npm test", PASSING).says_done().is_silent();
    agent().says("One test still fails.").is_silent();
}

#[test]
fn a_host_without_exit_codes_is_read_by_the_output() {
    let says_done_after = |command, output: &str| {
        let agent = Agent::new();
        let send = |moment| {
            let host = hook::hosts::named("codex").unwrap();
            agent.0.send_event(&hook::Event { host, ..agent.0.event(moment) })
        };
        send(Moment::after(Tool::bash("echo 2 > src/tax.ts"), "")).is_silent();
        send(Moment::After(
            Call { id: None, tool: Tool::bash(command) },
            Outcome::new(Status::Unknown, vec![output.into()]),
        ));
        send(Moment::stop("Done."))
    };
    says_done_after("npm test", PASSING).is_silent();
    says_done_after("make test", "all fine").is_silent();
    says_done_after("npx tsc", "").is_silent();
    says_done_after("npm test", FAILING).denies(CHECK_FAILED);
    says_done_after("make test", "make: *** [Makefile:2: test] Error 1").denies(CHECK_FAILED);
    says_done_after("cargo build", "error[E0425]: cannot find value").denies(CHECK_FAILED);
}

#[test]
fn a_line_that_failed_elsewhere_is_not_held_against_the_tests() {
    Agent::after_an_edit()
        .fails("npm test && git push", &format!("{PASSING}fatal: no remote"))
        .says_done()
        .is_silent();
    let agent = Agent::after_an_edit();
    agent
        .fails("pytest", "bash: pytest: command not found")
        .runs("python repro.py", "2")
        .says_done()
        .is_silent();
}

#[test]
fn a_failed_build_is_not_hidden_by_the_tests_beside_it() {
    let output = format!("{PASSING}src/tax.ts(1,1): error TS2304: Cannot find name 'x'.");
    Agent::after_an_edit()
        .fails("npm test && npx tsc", &output)
        .says_done()
        .denies(CHECK_FAILED)
        .saying("`tsc`");
}

#[test]
fn only_tests_show_that_the_tests_pass() {
    let claim = "All tests pass.";
    Agent::after_an_edit().runs("node repro.js", "2").says(claim).denies(UNVERIFIED).saying("the tests pass");
    Agent::after_an_edit().runs("./ci/all", PASSING).says(claim).is_silent();
}

#[test]
fn a_background_run_counts_once_its_result_is_seen() {
    let agent = || {
        let agent = Agent::after_an_edit();
        let call = Call { id: Some("call_7".into()), tool: Tool::bash("npm test") };
        agent.0.send(Moment::After(call, Outcome::new(Status::Background, Vec::new()))).is_silent();
        agent
    };
    let notice = "<task-notification>\n<tool-use-id>call_7</tool-use-id>\n<summary>It completed (exit code 0)</summary>";
    agent().says_done().denies(UNVERIFIED).saying("background");
    agent().hears(&notice.replace("call_7", "call_8")).says_done().denies(UNVERIFIED);
    agent().hears(&notice.replace("code 0", "code 1")).says_done().denies(CHECK_FAILED);
    agent().hears(notice).says_done().is_silent();
    agent().runs("tail /tmp/task.output", PASSING).says_done().is_silent();
    agent()
        .calls(Tool::Read { path: Some("/tmp/task.output".into()) }, Status::Succeeded, PASSING)
        .says_done()
        .is_silent();
    agent().runs("tail /tmp/task.output", FAILING).says_done().denies(CHECK_FAILED);
    agent().edits("src/tax.ts").runs("tail /tmp/task.output", PASSING).says_done().denies(UNVERIFIED);
}

#[test]
fn package_scripts_are_judged_by_what_they_run() {
    let with = |scripts: &str| {
        let agent = Agent::after_an_edit();
        agent.0.write("package.json", format!("\u{feff}{{\"scripts\":{{{scripts}}}}}"));
        agent
    };
    with(r#""qa":"npm run unit","unit":"jest""#).runs("npm run qa", "").says("Tests pass.").is_silent();
    with(r#""test":"echo ok && exit 0""#).runs("npm test", "ok").says_done().denies(UNVERIFIED);
    with(r#""a":"npm run b","b":"npm run a""#).runs("npm run a", "").says_done().denies(UNVERIFIED);
}

#[test]
fn the_projects_own_checks_are_known_and_suggested() {
    let agent = || {
        let agent = Agent::after_an_edit();
        agent.0.write("guardrails.toml", "[done-guard]\nchecks = ['shopctl probe', './ops/smoke']\n");
        agent
    };
    agent().runs("shopctl probe --all", "fine").says("The tests pass.").is_silent();
    agent().runs("cd ops && ./smoke", "fine").says("The tests pass.").is_silent();
    agent().runs("shopctl status", "fine").says_done().denies(UNVERIFIED).saying("`shopctl probe`");
    agent().fails("./ops/smoke", "").says_done().denies(CHECK_FAILED);
}

#[test]
fn every_way_of_changing_source_counts() {
    for command in ["echo x >> src/tax.ts", "sed -i s/1/2/ src/tax.ts", "rm src/tax.ts", "mv a.ts src/tax.ts"]
    {
        Agent::new().runs(command, "").says_done().denies(UNVERIFIED).saying("src/tax.ts");
    }
    let agent = Agent::new();
    agent.calls(Tool::edit("src/tax.ts", "1", "2"), Status::Failed, "not found").says_done().is_silent();
}

#[test]
fn a_change_that_only_the_host_saw_counts_unless_a_check_or_git_made_it() {
    let says_done_after = |command| {
        let agent = Agent::new();
        agent.0.write("src/tax.ts", "2");
        let event = agent.0.event(Moment::after(Tool::bash(command), ""));
        let mut payload = event.payload().unwrap();
        payload["tool_response"]["bashEditDiff"]["changedFiles"] =
            serde_json::json!([agent.0.path("src/tax.ts")]);
        agent.0.send_bytes(payload.to_string().as_bytes()).is_silent();
        agent.says_done()
    };
    says_done_after("node codemod.js").denies(UNVERIFIED).saying("src/tax.ts");
    for command in ["npm test", "git pull", "npm run format"] {
        says_done_after(command).is_silent();
    }
}

#[test]
fn prose_and_scratch_do_not() {
    let agent = Agent::new();
    for path in [
        "README.md",
        "docs/guide.rst",
        "LICENSE",
        ".gitignore",
        "dist/app.js",
        "repro_rate.py",
        "~/.claude/plans/a.ts",
    ] {
        agent.edits(path);
    }
    agent.runs("echo 1 > /tmp/try.ts; rm -rf node_modules; mkdir src/new", "").says_done().is_silent();
}

#[test]
fn clearing_away_a_reproduction_script_is_no_change() {
    let agent = Agent::after_an_edit();
    agent.edits("try.js").runs("node try.js", "2").runs("rm try.js", "").says_done().is_silent();
}

#[test]
fn deleting_a_stray_file_is_no_change_but_deleting_a_tracked_one_is() {
    let agent = || Agent(Agent::new().0.file("tax.js", "1").committed());
    agent().runs("rm -rf result.json .venv-old", "").says_done().is_silent();
    agent().runs("rm result.json tax.js", "").says_done().denies(UNVERIFIED).not_saying("result.json");
}

#[test]
fn putting_back_what_was_tested_is_no_change() {
    let says_done_with = |content| {
        let agent = Agent::after_an_edit();
        agent.runs("npm test", PASSING).0.write("src/tax.ts", "2 log");
        agent.runs("echo log >> src/tax.ts", "");
        agent.0.write("src/tax.ts", content);
        agent.runs("git checkout -- src/tax.ts", "").says_done()
    };
    says_done_with("2").is_silent();
    says_done_with("1").denies(UNVERIFIED);
}

#[test]
fn an_example_that_was_run_does_not_outdate_the_tests() {
    let agent = Agent::after_an_edit();
    agent.runs("npm test", PASSING).edits("examples/rate.js").runs("node examples/rate.js", "2");
    agent.says("The tests pass.").is_silent();
}

#[test]
fn the_command_comes_from_the_nearest_project_file() {
    for (files, changed, command) in [
        (&["Cargo.toml"][..], "src/lib.rs", "`cargo test`"),
        (&["pnpm-lock.yaml"], "src/a.ts", "`pnpm test`"),
        (&["api/go.mod"], "api/tax/tax.go", "`go test ./...` in api"),
        (&["pyproject.toml", "uv.lock"], "tax.py", "`uv run pytest`"),
        (&["native/Makefile"], "native/tax.c", "`make check` in native"),
    ] {
        let agent = Agent::new();
        files.iter().for_each(|file| agent.0.write(file, "check: all\r\n"));
        agent.edits(changed).says_done().denies(UNVERIFIED).saying(command);
    }
}
