//! The `guardrails` command and the `guardrails-hook` dispatcher.

pub mod dispatch;
pub mod manifest;
