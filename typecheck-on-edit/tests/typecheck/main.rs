//! The real binary with real checkers, called as a host calls it.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod commands;
mod differential;
mod python;
mod server;
mod shop;
mod typescript;

#[test]
fn it_lives_up_to_its_description() {
    testkit::Sandbox::check_description(shop::BINARY);
}
