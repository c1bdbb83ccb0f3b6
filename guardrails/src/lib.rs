//! The `guardrails` command and the `guardrails-hook` dispatcher.

pub mod cli;
pub mod dispatch;
pub mod install;
pub mod installation;
pub mod manifest;
mod rules;
pub mod terminal;
