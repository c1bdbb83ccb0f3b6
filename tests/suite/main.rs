//! The guards, installed as a user installs them, in the real hosts.
#![cfg(unix)]

mod commands;
mod conversation;
mod dispatch;
mod edit_guards;
mod governance;
mod hardness;
mod harness;
mod hosts;
mod install;
mod manual;
mod on_edit;
mod production;
mod scrubbing;
