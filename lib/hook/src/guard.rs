//! What a guard implements, and what it is handed for one event.

use std::cell::RefCell;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use project::{Project, State, Store};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Call, Description, Event, Problem, Report, Verdict};

pub trait Guard {
    const NAME: &str;

    /// False for a command that no host ever calls. It then links no code to answer one.
    const IS_HOOK: bool = true;

    /// The guard's table in `guardrails.toml`.
    type Config: DeserializeOwned + Default;

    /// Built only when asked for, never on the way to a verdict.
    fn description() -> Description;

    /// An error or a panic is answered by the guard's [`OnFailure`](crate::OnFailure). So read the
    /// config only once the call concerns the guard: reads then survive a broken one.
    fn judge(context: &Context) -> Result<Verdict>;

    /// What doctor should say about this project. A config error is reported without it.
    fn examine(_project: &Project, _config: &Self::Config) -> Vec<Problem> {
        Vec::new()
    }

    /// Ends whatever the guard keeps running, on uninstall and upgrade.
    fn retire(_project: &Project) -> Result<()> {
        Ok(())
    }

    /// The guard's own command line. With `None` and no arguments, the process is a hook.
    fn command(_arguments: &[OsString]) -> Option<Result<ExitCode>> {
        None
    }

    fn config(project: &Project) -> Result<Self::Config> {
        Ok(project.config(Self::NAME)?.unwrap_or_default())
    }
}

/// The config of a guard that has no settings.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoConfig {}

pub struct Context<'e> {
    pub event: &'e Event,
    pub project: Project,
    guard: &'e str,
    remarks: RefCell<Report>,
}

impl<'e> Context<'e> {
    pub fn new(guard: &'e str, event: &'e Event) -> Self {
        Self { event, project: event.project(), guard, remarks: RefCell::default() }
    }

    /// Records why something was left alone, for `explain` and `backtest`. Keep it to a few fixed words.
    pub fn exempt(&self, reason: &str) {
        let exemptions = &mut self.remarks.borrow_mut().exemptions;
        if !exemptions.iter().any(|known| known == reason) {
            exemptions.push(reason.into());
        }
    }

    /// Tells the user, not the model, once per agent session.
    pub fn notify_once(&self, text: &str) {
        self.remarks.borrow_mut().notify_once(&self.event.session, format!("[{}] {text}", self.guard));
    }

    /// This guard's file for the agent session.
    pub fn session_store(&self, name: &str) -> Result<Store> {
        Ok(State::locate()?.session(&self.event.session, &format!("{}.{name}", self.guard)))
    }

    /// This guard's file for carrying something from before `call` to after it.
    pub fn call_store(&self, call: &Call) -> Result<Store> {
        self.session_store(&format!("call-{}", call.key()))
    }

    /// This guard's file for the project and its worktrees.
    pub fn project_store(&self, name: &str) -> Result<Store> {
        Ok(State::locate()?.project(&self.project, &format!("{}.{name}", self.guard)))
    }

    pub(crate) fn into_report(self, verdict: Verdict) -> Report {
        let mut report = Report::from(verdict);
        report.merge(self.remarks.into_inner());
        report
    }
}
