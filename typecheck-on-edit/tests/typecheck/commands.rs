//! Checkers that are commands, and what happens past the deadline.

use std::env;
use std::path::PathBuf;

use hook::{Moment, Tool};

use crate::shop::{NEW_ERRORS, NOT_CHECKED, PATIENT, Shop, listed, wait_until};

/// A checker that calls every line with `wrong` an error, and waits while there is a file named `hold`.
pub fn with_grep(settings: &str) -> Shop {
    let script =
        "while [ -e hold ]; do sleep 0.02; done\ngrep -Hn wrong *.txt | sed 's/:wrong/: error[W1]: wrong/'";
    let config = format!("{settings}\n[[typecheck-on-edit.command]]\nfiles = ['*.txt']\nrun = 'sh check.sh'");
    Shop::new(&[("guardrails.toml", &config), ("check.sh", script), ("a.txt", "wrong before\n")])
}

/// Leaves a check of `text` running. The baseline is there, however slow the machine.
fn held_check(text: &str) -> Shop {
    let shop = with_grep("[typecheck-on-edit]\ndeadline-ms = 50");
    shop.save("a.txt", "wrong before\n\n");
    shop.stop();
    shop.write("hold", "");
    shop.save("a.txt", text).advises(NOT_CHECKED).saying("a.txt is still running");
    shop
}

fn release(shop: &Shop) {
    std::fs::remove_file(shop.path("hold")).unwrap();
}

#[test]
fn cargo_tells_new_errors_and_not_those_that_a_syntax_error_hid() {
    let shop = Shop::new(&[
        ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n[workspace]\n"),
        ("src/lib.rs", "mod price;\npub fn old() -> bool { 1 }\npub fn total() -> u8 { price::price() }\n"),
        ("src/price.rs", "pub fn price() -> u8 { 1 }\n"),
    ]);
    let rustup =
        env::var_os("RUSTUP_HOME").map_or_else(|| env::home_dir().unwrap().join(".rustup"), PathBuf::from);
    shop.link(&rustup, "~/.rustup");
    shop.edit("src/price.rs", "{ 1 }", "{ 2 }").is_silent();
    assert!(!shop.path("target").exists(), "cargo ran unasked");

    shop.write("guardrails.toml", format!("{PATIENT}presets = ['cargo']"));
    assert_eq!(listed(&shop.edit("src/price.rs", "u8", "u16")), ["src/lib.rs:3 E0308"]);
    shop.edit("src/lib.rs", "mod", "// Every line moves.\nmod").is_silent();
    shop.edit("src/price.rs", "}", "").advises(NEW_ERRORS).saying("unclosed delimiter");
    shop.edit("src/price.rs", "2", "2 }").is_silent();

    shop.write("Cargo.toml", "[package");
    shop.edit("src/price.rs", "2", "3").advises(NOT_CHECKED).saying("`cargo check` failed");
}

#[test]
fn a_command_s_baseline_follows_outside_edits() {
    let shop = with_grep(PATIENT);
    assert_eq!(listed(&shop.save("a.txt", "wrong now\nwrong before\n")), ["a.txt:1 W1"]);
    shop.write("b.txt", "wrong of them\n");
    shop.save("c.txt", "fine\n").is_silent();
}

#[test]
fn a_late_result_comes_with_a_later_call() {
    let shop = held_check("wrong before\nwrong now\n");
    shop.run_bash("ls").is_silent();
    shop.run_bash("uptime").is_silent();
    release(&shop);
    wait_until(|| shop.run_bash("ls").text.contains("a.txt:2:1: W1 wrong now"));
    shop.stop().is_silent();
}

#[test]
fn a_late_result_comes_at_the_stop_less_what_was_mended_since() {
    let shop = held_check("wrong before\nwrong now\nwrong briefly\n");
    shop.save("a.txt", "\nwrong before\nwrong now\n").advises(NOT_CHECKED);
    release(&shop);
    assert_eq!(listed(&shop.stop()), ["a.txt:3 W1"]);
    shop.stop().is_silent();
}

#[test]
fn a_check_that_outlasts_the_stop_is_told_to_the_user_and_holds_nobody() {
    let shop = held_check("wrong now\n");
    shop.stop().notifies("type check of a.txt");
    release(&shop);
    assert_eq!(listed(&shop.stop()), ["a.txt:1 W1"]);
}

#[test]
fn a_result_that_died_with_its_server_is_not_taken_for_clean() {
    let shop = held_check("wrong now\n");
    shop.kill(&shop.servers()[0]);
    release(&shop);
    shop.stop().saying(NOT_CHECKED).saying("ended before");
    shop.stop().is_silent();
}

#[test]
fn errors_without_a_baseline_are_not_called_new() {
    let shop = with_grep("[typecheck-on-edit]\ndeadline-ms = 50");
    shop.write("hold", "");
    shop.send(Moment::SessionStart).is_silent();
    shop.save("a.txt", "wrong before\nwrong now\n").advises(NOT_CHECKED);
    release(&shop);
    shop.stop().saying("wrong now").saying("some may be older").not_saying("introduced");
}

#[test]
fn a_command_that_fails_without_errors_is_not_taken_for_clean() {
    let shop = with_grep(PATIENT);
    shop.write("check.sh", "echo no licence >&2; exit 3");
    shop.save("a.txt", "fine\n").advises(NOT_CHECKED).saying("no licence");
}

#[test]
fn a_misspelt_preset_is_told_to_the_user() {
    let shop = Shop::new(&[("guardrails.toml", "[typecheck-on-edit]\npresets = ['crago']")]);
    shop.before(Tool::write(shop.path("a.rs"), "")).notifies("guardrails.toml:2");
}
