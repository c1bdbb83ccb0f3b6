//! The guards, installed as a user installs them, in the real hosts.
#![cfg(unix)]

mod edit_guards;
mod harness;
mod hosts;
