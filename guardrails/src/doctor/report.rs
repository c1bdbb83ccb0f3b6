//! What doctor found, and how it is printed.

use hook::Problem;
use serde::Serialize;

use crate::screen::{self, count};
use crate::terminal::{self, Mark, say};

const NAME_COLUMNS: usize = 18;

#[derive(Serialize)]
pub struct Report {
    /// Nothing keeps an installed guard from working.
    pub works: bool,
    sections: Vec<Section>,
}

#[derive(Serialize)]
pub struct Section {
    title: String,
    pub checks: Vec<Check>,
}

#[derive(Serialize)]
pub struct Check {
    pub status: Status,
    pub guard: Option<String>,
    pub fact: String,
    pub remedy: Option<String>,
    /// When a real host last called the guard, in seconds since 1970.
    pub last_called: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Note,
    Warning,
    Failure,
}

impl Check {
    pub fn ok(fact: impl Into<String>) -> Self {
        Self { status: Status::Ok, guard: None, fact: fact.into(), remedy: None, last_called: None }
    }

    pub fn note(fact: impl Into<String>) -> Self {
        Self { status: Status::Note, ..Self::ok(fact) }
    }

    pub fn about(self, guard: &str) -> Self {
        Self { guard: Some(guard.into()), ..self }
    }

    fn is_proof(&self) -> bool {
        self.status == Status::Ok && self.guard.is_some()
    }

    fn print(&self) {
        let mark = match self.status {
            Status::Ok => Mark::Ok,
            Status::Note => Mark::Note,
            Status::Warning => Mark::Warning,
            Status::Failure => Mark::Failure,
        };
        let fact = match (&self.guard, &self.remedy) {
            (Some(guard), None) if self.is_proof() => {
                let called = self.last_called.map(|time| format!("last called {}", screen::ago(time)));
                format!(
                    "{guard:NAME_COLUMNS$} {}; {}",
                    self.fact,
                    called.unwrap_or("not yet called by the host".into())
                )
            }
            (Some(guard), None) => format!("{guard:NAME_COLUMNS$} {}", self.fact),
            (Some(guard), Some(remedy)) => format!("{guard}: {}\n{remedy}", self.fact),
            (None, Some(remedy)) => format!("{}\n{remedy}", self.fact),
            (None, None) => self.fact.clone(),
        };
        terminal::item(mark, fact);
    }
}

impl From<Problem> for Check {
    fn from(problem: Problem) -> Self {
        let status = if problem.fatal { Status::Failure } else { Status::Warning };
        Self { status, remedy: Some(problem.remedy), ..Self::ok(problem.fact) }
    }
}

impl Section {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), checks: Vec::new() }
    }

    pub fn extend(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.checks.extend(problems.into_iter().map(Check::from));
    }

    /// Says that all is well, if nothing else was said.
    pub fn or_ok(mut self, fact: impl Into<String>) -> Self {
        if self.checks.is_empty() {
            self.checks.push(Check::ok(fact));
        }
        self
    }
}

impl Report {
    pub fn new(mut sections: Vec<Section>) -> Self {
        sections.retain(|section| !section.checks.is_empty());
        let works =
            sections.iter().flat_map(|section| &section.checks).all(|check| check.status != Status::Failure);
        Self { works, sections }
    }

    pub fn of(problem: Problem) -> Self {
        Self::new(vec![Section { title: "Installation".into(), checks: vec![problem.into()] }])
    }

    pub fn print(&self) {
        for section in &self.sections {
            terminal::heading(screen::wrap(&section.title, 0));
            section.checks.iter().for_each(Check::print);
            say("");
        }
        match (self.count(Status::Failure), self.count(Status::Warning)) {
            (0, 0) => say("Nothing to mend."),
            (0, warnings) => say(format!("No failures, {}.", count(warnings, "warning"))),
            (failures, warnings) => say(format!(
                "{}, {}. Apply the remedies, then run `guardrails doctor` again.",
                count(failures, "failure"),
                count(warnings, "warning")
            )),
        }
        let mut proofs = self.checks().filter(|check| check.is_proof()).peekable();
        if self.works && proofs.peek().is_some() && proofs.all(|check| check.last_called.is_none()) {
            say("No host has called a guard yet. Start an agent session here, then run doctor again.");
        }
    }

    /// A line for each host, and the problems.
    pub fn print_briefly(&self) {
        for section in &self.sections {
            let proved = section.checks.iter().filter(|check| check.is_proof()).count() as u64;
            if proved > 0 {
                let guards = count(proved, "guard");
                terminal::item(
                    Mark::Ok,
                    format!("{}: canaries reached {guards} through the wiring.", section.title),
                );
            }
            section.checks.iter().filter(|check| check.remedy.is_some()).for_each(Check::print);
        }
    }

    fn checks(&self) -> impl Iterator<Item = &Check> {
        self.sections.iter().flat_map(|section| &section.checks)
    }

    fn count(&self, status: Status) -> u64 {
        self.checks().filter(|check| check.status == status).count() as u64
    }
}
