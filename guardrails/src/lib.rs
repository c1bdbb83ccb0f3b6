//! The `guardrails` command and the `guardrails-hook` dispatcher.

mod allow;
mod backtest;
mod catalog;
pub mod cli;
pub mod dispatch;
pub mod doctor;
mod explain;
mod init;
pub mod install;
pub mod installation;
mod list;
mod log;
pub mod manifest;
mod policy;
pub mod record;
mod replay;
mod rules;
mod screen;
mod since;
pub mod terminal;
