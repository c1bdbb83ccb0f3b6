#![cfg(test)]
#![cfg(unix)]

mod lists;
mod outside;
mod spellings;
mod wiring;

use testkit::Sandbox;

const BINARY: &str = env!("CARGO_BIN_EXE_write-guard");

fn link(project: &Sandbox, at: &str, to: &str) {
    std::os::unix::fs::symlink(to, project.path(at)).unwrap();
}

#[test]
fn it_keeps_to_its_description() {
    Sandbox::check_description(BINARY);
}

#[test]
fn a_broken_config_stops_writes_but_not_reads() {
    let project = Sandbox::new(BINARY).config("[write-guard]\nalow = []\n");
    project.before_bash("touch a").asks("write-guard/failed").saying("did you mean `allow`");
    project.before_bash("cat a 2>/dev/null").is_silent();
}
