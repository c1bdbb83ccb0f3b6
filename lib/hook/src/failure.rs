//! What is said when a guard could not judge a call.

use project::State;

use crate::{Event, Finding, Moment, OnFailure, Registration, Report, Stage, Trigger, Verdict, shorten};

const WITHHELD: &str = "[withheld: this output could not be scanned]";

impl Registration {
    /// The report for an event on which this guard crashed, timed out or met a broken config.
    pub fn failed(&self, event: &Event, cause: &str) -> Report {
        if !self.triggers.contains(&Trigger::of(&event.moment)) {
            return Report::default();
        }
        let strings = match &event.moment {
            Moment::After(_, outcome) => outcome.output.len(),
            _ => 0,
        };
        self.refusal(event.moment.stage(), strings, cause).unwrap_or_else(|| {
            let mut report = Report::default();
            report.notify_once(&event.session, self.notice(cause));
            report
        })
    }

    /// The report for a payload that is no event. Only its `stage` is known, if that.
    pub fn unread(&self, stage: Option<Stage>, cause: &str) -> Report {
        if stage.is_some_and(|stage| self.triggers.iter().all(|trigger| trigger.stage() != stage)) {
            return Report::default();
        }
        let refusal = stage.and_then(|stage| self.refusal(stage, 1, cause));
        refusal.unwrap_or_else(|| Report { notices: vec![self.notice(cause)], ..Report::default() })
    }

    fn refusal(&self, stage: Stage, strings: usize, cause: &str) -> Option<Report> {
        let finding = |message| Finding::new(&format!("{}/failed", self.name), message);
        let cause = as_clause(cause);
        let verdict = match (self.on_failure, stage) {
            (OnFailure::Ask, Stage::Before) => Verdict::Ask(finding(format!(
                "This call could not be checked: {cause}. The user decides whether it runs."
            ))),
            (OnFailure::Withhold, Stage::After) => Verdict::Redact(
                finding(format!(
                    "The output was withheld because it could not be scanned: {cause}. Tell the user."
                )),
                vec![WITHHELD.into(); strings],
            ),
            _ => return None,
        };
        Some(verdict.into())
    }

    fn notice(&self, cause: &str) -> String {
        format!(
            "[{}/failed] Calls go on unchecked: {}. `guardrails doctor` has the remedy.",
            self.name,
            as_clause(cause)
        )
    }
}

fn as_clause(cause: &str) -> String {
    shorten(cause.trim().trim_end_matches('.'), 280)
}

impl Report {
    /// Adds a notice unless this agent session has had it. Without state, better twice than never.
    pub fn notify_once(&mut self, session: &str, notice: String) {
        let name = format!("told-{:016x}", project::digest(notice.as_bytes()));
        if State::locate().and_then(|state| state.session(session, &name).claim()).unwrap_or(true) {
            self.notices.push(notice);
        }
    }
}
