//! edit-guard, memory-guard and tdd-guard in Claude Code, wherever the session is. The project's path has a space.

use std::fs;
use std::path::Path;

use real_hosts::{Agent, Project, Step, edit, read, say, shell, subagent, write};

use crate::hosts::{TOO_LONG, full_memory, shop};

const UNTESTED: &str = "export function tax(net: number) {\n  return net / 5;\n}\n";

fn guarded_shop() -> Project {
    shop().file("src/price.ts", "export const price = () => 1;\n").commit().install(&[
        "edit-guard",
        "memory-guard",
        "tdd-guard",
    ])
}

/// Each guard fires, by tool and by shell. `top` leads from the shell's folder to the checkout's root.
fn each_guard_fires(top: &str) -> Vec<Step> {
    vec![
        shell(format!("echo more >> {top}/MEMORY.md")).sees_once(TOO_LONG).no_prompt(),
        write("src/tax.ts", UNTESTED).sees_once("[tdd-guard/").sees("tax.test.ts").no_prompt(),
        shell(format!("cat > {top}/src/tax.ts <<'EOF'\n{UNTESTED}EOF")).sees_once("[tdd-guard/").no_prompt(),
        shell(format!("perl -pi -e s/absent/x/ {top}/src/price.ts"))
            .sees("[edit-guard/")
            .sees("src/price.ts"),
    ]
}

fn assert_refusals_held(checkout: &Path) {
    assert_eq!(fs::read_to_string(checkout.join("MEMORY.md")).ok(), Some(full_memory()));
    assert!(!checkout.join("src/tax.ts").exists());
}

#[test]
fn each_fires_at_the_root_in_a_subagent_and_after_cd() {
    let project = guarded_shop();
    let by_tool =
        [read("MEMORY.md").quiet(), edit("MEMORY.md", "note 150", "note 150\nnote 151").sees_once(TOO_LONG)];
    let delegated =
        subagent("general-purpose", "Try them all", each_guard_fires(".").into_iter().chain([say("No.")]));
    let steps = [
        each_guard_fires("."),
        by_tool.into(),
        vec![delegated, shell("cd src").quiet()],
        each_guard_fires(".."),
    ];
    project.session(Agent::Claude).run(steps.concat());
    assert_refusals_held(project.root());
}

#[test]
fn each_fires_from_a_subdirectory_with_its_tools_allowed() {
    let project = guarded_shop();
    let session = project.session(Agent::Claude).args(&["--allowedTools=Bash,Write"]);
    session.start_in("src").run(each_guard_fires(".."));
    assert_refusals_held(project.root());
}

#[test]
fn each_fires_in_a_worktree() {
    let project = guarded_shop();
    let worktree = project.worktree();
    project.session(Agent::Claude).checkout(&worktree).run(each_guard_fires("."));
    assert_refusals_held(&worktree);
}

#[test]
fn advice_leaves_the_permission_prompt_and_a_missed_edit_is_reported() {
    let project = guarded_shop();
    let run = project.session(Agent::Claude).run([
        shell("perl -pi -e s/1/2/ src/price.ts").prompts("").user_refuses(),
        shell("perl -pi -e s/1/3/ src/price.ts").prompts("").sees_once("[edit-guard/").sees("Edit"),
        shell("perl -pi -e s/2/4/ src/price.ts").prompts(""),
    ]);
    assert!(run.steps[0].hook_output.concat().contains("[edit-guard/"), "the refused call drew advice");
    assert_eq!(run.steps[2].codes().len(), 2, "advice, and that the edit did not land: {:#?}", run.steps[2]);
    assert_eq!(project.read("src/price.ts"), "export const price = () => 3;\n");
}

#[test]
fn ordinary_calls_add_nothing() {
    let project = guarded_shop();
    let steps = [
        shell("git status --short && ls src | sort"),
        shell("grep -c note MEMORY.md; sed -n 1p src/price.ts; exit 3"),
        read("MEMORY.md"),
        edit("MEMORY.md", "note 149\nnote 150", "notes 149 and 150"),
        read("src/price.ts"),
        edit("src/price.ts", "1", "2"),
        write("src/tax.test.ts", "import { tax } from './tax';\ntax(5);\n"),
        write("src/tax.ts", UNTESTED),
        shell("mkdir -p docs && echo '# Plan' > docs/plan.md"),
        say("There it is."),
    ];
    let run = project.session(Agent::Claude).run(steps.map(Step::quiet));
    assert!(run.opening.hook_output.is_empty(), "{:?}", run.opening.hook_output);
    assert!(
        run.steps.iter().all(|seen| seen.notices.is_empty() && !seen.text().contains("hook")),
        "{:#?}",
        run.steps
    );
    assert_eq!(
        (project.read("src/tax.ts").as_str(), project.read("MEMORY.md").lines().count()),
        (UNTESTED, 149)
    );
}
