//! The `guardrails` command and the `guardrails-hook` dispatcher.

mod allow;
mod arguments;
mod backtest;
mod catalog;
pub mod cli;
pub mod dispatch;
mod doctor;
mod explain;
mod guard;
mod init;
mod install;
mod installation;
mod list;
mod log;
mod manifest;
mod policy;
mod record;
mod replay;
mod rules;
mod scratch;
mod screen;
mod terminal;
