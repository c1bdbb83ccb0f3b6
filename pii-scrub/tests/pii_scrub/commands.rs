//! The filter and `--check`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use testkit::Sandbox;

use crate::{ADDRESS, BINARY, MASK, feed, text};

#[test]
fn the_filter_changes_nothing_but_what_it_masks() {
    let project = Sandbox::new(BINARY);
    let frames: [(&[u8], &[u8]); 4] = [
        (b"", b""),
        (b"\xff\0 ", b"\r\n\xfe"),
        (b"{\n  \"state\": \"Stop\",\n  \"to\": \"", b"\"\n}\n"),
        (b"\xef\xbb\xbf{\"to\":\"", b"\"}"),
    ];
    for (before, after) in frames {
        let ran = feed(&mut project.command(BINARY), &[before, ADDRESS.as_bytes(), after].concat());
        assert_eq!((ran.status.code(), ran.stdout), (Some(0), [before, MASK.as_bytes(), after].concat()));
    }
}

#[test]
fn the_filter_answers_each_line_as_it_comes() {
    for frame in ["to {}\n", "{\"to\": \"{}\"}\n"] {
        let project = Sandbox::new(BINARY);
        let mut filter =
            project.command(BINARY).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, output) = (filter.stdin.take().unwrap(), filter.stdout.take().unwrap());
        input.write_all(frame.replace("{}", ADDRESS).as_bytes()).unwrap();
        let mut line = String::new();
        BufReader::new(output).read_line(&mut line).unwrap();
        assert_eq!(line, frame.replace("{}", MASK));
        drop(input);
        assert!(filter.wait().unwrap().success());
    }
}

#[test]
fn a_saved_hook_payload_can_be_filtered_too() {
    let payload = |value| format!("{{\"hook_event_name\": \"UserPromptSubmit\", \"prompt\": \"{value}\"}}");
    let ran = feed(Sandbox::new(BINARY).command(BINARY).arg("--filter"), payload(ADDRESS).as_bytes());
    assert_eq!(text(&ran.stdout), payload(MASK));
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn the_filter_refuses_utf16_rather_than_pass_it_unmasked() {
    let ran = feed(&mut Sandbox::new(BINARY).command(BINARY), &utf16(ADDRESS));
    assert!(!ran.status.success() && ran.stdout.is_empty() && text(&ran.stderr).contains("UTF-16"));
}

#[cfg(unix)]
#[test]
fn check_names_places_and_never_values() {
    let project = Sandbox::new(BINARY)
        .config("[pii-scrub]\nskip = [\"AUTHORS\"]\n")
        .file("AUTHORS", ADDRESS)
        .file(".gitignore", "ignored.txt\n")
        .file("ignored.txt", ADDRESS)
        .file(".env", format!("PORT=1\r\nTOKEN={}\r\n", crate::token()))
        .file("data/wide.csv", utf16(&format!("to\n\n{ADDRESS},{ADDRESS}\n")))
        .file("data/clean.csv", "pkg@1.2.3\n")
        .committed();
    let check = |paths: &[&str]| {
        let ran = project.run(&[&["--check"], paths].concat());
        (ran.status.code().unwrap(), text(&[ran.stdout, ran.stderr].concat()).to_string())
    };
    assert_eq!(check(&["."]), (1, "./.env:2: GITHUB_TOKEN\n./data/wide.csv:3: EMAIL\n".into()));
    assert_eq!(check(&["ignored.txt"]), (1, "ignored.txt:1: EMAIL\n".into()));
    assert_eq!(check(&["data/clean.csv"]), (0, String::new()));
    let (status, said) = check(&["missing.txt", ".env"]);
    assert!(status == 2 && said.contains("missing.txt") && said.contains(".env:2"), "{said}");
    assert_eq!(check(&[]).0, 2);
}
