//! The life of the warm server.

use std::os::unix::fs::PermissionsExt;
use std::{fs, thread};

use hook::{Moment, Tool};
use testkit::Sandbox;

use crate::commands::with_grep;
use crate::shop::{BINARY, PATIENT, Shop, TYPESCRIPT_7, listed, wait_until};

fn shop() -> Shop {
    Shop::typescript(
        TYPESCRIPT_7,
        &[("src/a.ts", "export const old: string = 1;\nexport const n: number = 1;\n")],
    )
}

#[test]
fn twenty_parallel_first_calls_start_one_server_and_each_error_is_told_once() {
    let shop = shop();
    let mut told: Vec<_> = thread::scope(|scope| {
        let save = |n| {
            scope.spawn({
                let shop = &shop;
                move || shop.save(&format!("src/new{n:02}.ts"), "export const wrong: string = 1;\n")
            })
        };
        let calls: Vec<_> = (0..20).map(save).collect();
        let answers = calls.into_iter().map(|call| call.join().unwrap());
        answers.map(|answer| answer.text).collect()
    });
    told.retain(|text| !text.is_empty());
    let count = |text: &String| {
        text.split(" introduced ").nth(1).unwrap().split(' ').next().unwrap().parse::<usize>().unwrap()
    };
    assert_eq!(told.iter().map(count).sum::<usize>(), 20, "{told:#?}");
    assert_eq!(shop.servers().len(), 1);
    assert_eq!(shop.children_of(&shop.servers()[0]).len(), 1);
}

#[test]
fn each_agent_hears_of_its_own_edit() {
    let shop = shop();
    let event = |session: &str, moment| hook::Event { session: session.into(), ..shop.event(moment) };
    let tool = |name: &str| Tool::write(shop.path(&format!("src/{name}.ts")), "");
    for name in ["one", "two"] {
        shop.send_event(&event(name, Moment::before(tool(name)))).is_silent();
        shop.write(&format!("src/{name}.ts"), "export const wrong: string = 1;\n");
    }
    shop.write("src/by-hand.ts", "export const wrong: string = 1;\n");
    for name in ["two", "one"] {
        let answer = shop.send_event(&event(name, Moment::after(tool(name), "")));
        assert_eq!(listed(&answer), [format!("src/{name}.ts:1 TS2322")]);
    }
}

#[test]
fn it_starts_with_the_session_is_private_and_ends_with_its_checker_when_retired() {
    let shop = shop();
    shop.send(Moment::SessionStart).is_silent();
    let server = shop.servers().remove(0);
    wait_until(|| !shop.children_of(&server).is_empty());
    let checker = shop.children_of(&server).remove(0);
    for private in [shop.server_folder(), shop.server_folder().join("socket")] {
        assert_eq!(fs::metadata(private).unwrap().permissions().mode() & 0o077, 0);
    }
    assert!(shop.run(&["--retire"]).status.success());
    wait_until(|| !shop.is_running(&server) && !shop.is_running(&checker));
}

#[test]
fn calls_that_touch_no_checked_file_start_nothing() {
    let shop = shop();
    shop.save("README.md", "# Shop\n").is_silent();
    shop.run_bash("ls src | grep -c ts > count.txt").is_silent();
    shop.stop().is_silent();
    assert_eq!(shop.servers(), [""; 0]);
}

#[test]
fn a_killed_checker_or_server_heals_on_the_next_call() {
    let shop = shop();
    shop.edit("src/a.ts", "number = 1", "number = 2").is_silent();
    shop.kill(&shop.children_of(&shop.servers()[0])[0]);
    assert_eq!(listed(&shop.edit("src/a.ts", "= 2", "= ''")), ["src/a.ts:2 TS2322"]);

    let server = shop.servers().remove(0);
    let checker = shop.children_of(&server).remove(0);
    shop.kill(&server);
    wait_until(|| !shop.is_running(&checker));
    assert_eq!(listed(&shop.edit("src/a.ts", "= ''", "= true")), ["src/a.ts:2 TS2322"]);
}

#[test]
fn an_edit_that_no_server_saw_coming_is_worked_back() {
    let shop = shop();
    shop.write("src/a.ts", shop.read("src/a.ts").replace("number = 1", "number = ''"));
    let answer = shop.after(Tool::edit(shop.path("src/a.ts"), "number = 1", "number = ''"), "");
    assert_eq!(listed(answer.saying("introduced")), ["src/a.ts:2 TS2322"]);

    shop.run(&["--retire"]);
    shop.git(&["init", "-q"]);
    shop.git(&["add", "src"]);
    shop.write("src/a.ts", shop.read("src/a.ts") + "export const more: boolean = 1;\n");
    let answer = shop.after(Tool::write(shop.path("src/a.ts"), ""), "");
    assert_eq!(listed(answer.saying("may be older")), ["src/a.ts:3 TS2322"]);
}

#[test]
fn it_ends_when_idle() {
    let shop = with_grep(&format!("{PATIENT}idle-seconds = 1"));
    shop.send(Moment::SessionStart).is_silent();
    wait_until(|| shop.servers().is_empty());
    assert!(
        shop.server_folder().join("server.lock").exists() && !shop.server_folder().join("socket").exists()
    );
}

#[test]
fn it_gives_way_to_a_new_configuration_and_ends_when_its_program_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("typecheck-on-edit");
    assert!(std::process::Command::new("cp").arg(BINARY).arg(&program).status().unwrap().success());
    let shop = Shop(Sandbox::new(&program).file("tsconfig.json", "{}"));
    shop.save("a.ts", "");
    let first = shop.servers();
    shop.write("guardrails.toml", PATIENT);
    shop.save("b.ts", "");
    assert!(first.len() == 1 && shop.servers().len() == 1 && shop.servers() != first);

    let moved = folder.path().join("elsewhere");
    fs::copy(&program, &moved).unwrap();
    fs::rename(&moved, &program).unwrap();
    wait_until(|| shop.servers().is_empty());
}
