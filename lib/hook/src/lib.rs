//! The edge between agent hosts and guards: host JSON → [`Event`] → [`Verdict`] → host JSON.
//!
//! A guard implements [`Guard`] and its `main` calls [`run`]. It never sees a host's JSON, so
//! adding a host touches no guard.

mod description;
mod event;
mod failure;
mod guard;
mod help;
pub mod hosts;
pub mod payload;
#[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
mod quick_start;
mod runner;
mod verdict;

pub use description::{Canary, Description, OnFailure, Problem, Registration, Sign, Trigger};
pub use event::{
    Agent, Call, Dialect, Event, Moment, Outcome, Replacement, Stage, Status, Stop, Tool, ToolKind,
};
pub use guard::{Context, Guard, NoConfig};
pub use runner::{answer, run};
pub use verdict::{Finding, Level, Report, Verdict, list_of, shorten};
