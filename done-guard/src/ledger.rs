//! What one agent session has changed and proved, and what a claim of "done" would still lack.
//!
//! The ledger holds the outcome so far and no history, so it is as small after ten thousand calls
//! as after ten.

use serde::{Deserialize, Serialize};

use crate::claim::Claim;

const NAMED_FILES: usize = 3;
const REMEMBERED_FILES: usize = 16;
const MOST_SYSTEMS: usize = 8;
/// Work that nobody can or wants to check must not be sent back on every later turn.
const MOST_REFUSALS_PER_CHANGE: u8 = 2;

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Lint,
    /// The changed program, or a script that tries it.
    Run,
    Build,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    RanNoTests,
    /// Its exit status was masked and its output does not tell.
    Hidden,
    InBackground,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub kind: Kind,
    /// The program and its task, as in `npm test`. Arguments may hold secrets and are not kept.
    pub name: String,
    pub outcome: Outcome,
    /// The call's id while it is in the background, if its exit status will be the check's own.
    pub call: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutsideChange {
    pub system: String,
    pub action: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Changed(String),
    Deleted(String),
    /// The file is again as it was tested, or was never part of the work.
    Undone(String),
    Checked(Check),
    /// The result of an inconclusive check, seen later in a log or a notification.
    LateResult(Outcome),
    ChangedOutside(OutsideChange),
    ReadOutside(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// The latest few of the files changed since the tests last passed.
    pub changed: Vec<String>,
    pub changed_more: bool,
    /// Some check short of the tests has passed since the last change.
    checked: bool,
    /// The strongest check that failed and has not passed since.
    failed: Option<Check>,
    /// The strongest check since the last change that came to no result.
    pub inconclusive: Option<Check>,
    pub unread: Vec<OutsideChange>,
    /// Digests of the files that this session changed last.
    written: Vec<u32>,
    /// Digests of the names and contents of changed files, as they were when the tests passed.
    #[serde(default)]
    tested: Vec<(u32, u32)>,
    /// Some hosts never say when a turn starts.
    pub hears_prompts: bool,
    refused_this_turn: bool,
    refusals_since_change: u8,
}

/// Why a claim is not yet believed.
#[derive(Debug, PartialEq)]
pub enum Gap<'a> {
    Failed(&'a Check),
    Unchecked,
    Untested,
    Unread,
}

impl Ledger {
    pub fn record(&mut self, entry: Entry) {
        match entry {
            // Clearing away a script that was written to try something changes nothing.
            Entry::Deleted(file) if self.has_written(&file) => self.record(Entry::Undone(file)),
            Entry::Undone(file) => self.changed.retain(|changed| *changed != file),
            Entry::Changed(file) | Entry::Deleted(file) => self.record_change(file),
            Entry::Checked(check) => self.record_check(check),
            Entry::LateResult(outcome) => {
                if let Some(check) = self.inconclusive.take_if(|check| check.outcome != Outcome::RanNoTests) {
                    self.record_check(Check { outcome, call: None, ..check });
                }
            }
            Entry::ChangedOutside(change) => {
                self.unread.retain(|unread| unread.system != change.system);
                self.unread.insert(0, change);
                self.unread.truncate(MOST_SYSTEMS);
                self.refusals_since_change = 0;
            }
            Entry::ReadOutside(system) => self.unread.retain(|unread| unread.system != system),
        }
    }

    fn record_change(&mut self, file: String) {
        if self.checked {
            self.forget_changes();
        }
        if !self.has_written(&file) {
            self.written.insert(0, digest(&file));
            self.written.truncate(REMEMBERED_FILES);
        }
        if !self.changed.contains(&file) {
            self.changed_more |= self.changed.len() == NAMED_FILES;
            self.changed.insert(0, file);
            self.changed.truncate(NAMED_FILES);
        }
        // An edit may have mended a build, and any check will show it. Failed tests must pass again.
        self.failed.take_if(|check| check.kind < Kind::Test);
        (self.checked, self.inconclusive, self.refusals_since_change) = (false, None, 0);
    }

    fn record_check(&mut self, check: Check) {
        let kind = check.kind;
        let is_no_stronger = |other: &Check| other.kind <= kind;
        match check.outcome {
            Outcome::Passed => {
                self.failed.take_if(|failed| is_no_stronger(failed));
                self.inconclusive.take_if(|other| is_no_stronger(other));
                self.checked = true;
                if kind == Kind::Test {
                    self.forget_changes();
                }
            }
            // A script may be meant to fail, and a linter may object to old code: they only prove nothing.
            Outcome::Failed if kind < Kind::Build => {}
            Outcome::Failed if self.failed.as_ref().is_none_or(is_no_stronger) => self.failed = Some(check),
            Outcome::Failed => {}
            _ if self.inconclusive.as_ref().is_none_or(is_no_stronger) => self.inconclusive = Some(check),
            _ => {}
        }
    }

    fn forget_changes(&mut self) {
        (self.changed, self.changed_more) = (Vec::new(), false);
    }

    pub fn note_tested(&mut self, file: &str, content: u32) {
        self.tested.retain(|(name, _)| *name != digest(file));
        self.tested.insert(0, (digest(file), content));
        self.tested.truncate(REMEMBERED_FILES);
    }

    pub fn tested_content(&self, file: &str) -> Option<u32> {
        self.tested.iter().find(|(name, _)| *name == digest(file)).map(|(_, content)| *content)
    }

    pub fn has_written(&self, file: &str) -> bool {
        self.written.contains(&digest(file))
    }

    pub fn has_edited(&self) -> bool {
        !self.written.is_empty()
    }

    /// Without prompts to go by, a stop that passes ends the turn, and only a new change is raised again.
    pub fn let_stop(&mut self) {
        if !self.hears_prompts && self.refused_this_turn {
            self.start_turn();
            self.refusals_since_change = MOST_REFUSALS_PER_CHANGE;
        }
    }

    /// A suite that cannot pass on this machine must not outweigh the checks of every later turn.
    pub fn start_turn(&mut self) {
        (self.refused_this_turn, self.failed) = (false, None);
    }

    pub fn count_refusal(&mut self) {
        self.refused_this_turn = true;
        self.refusals_since_change += 1;
    }

    pub fn may_refuse(&self) -> bool {
        !self.refused_this_turn && self.refusals_since_change < MOST_REFUSALS_PER_CHANGE
    }

    pub fn gaps(&self, claim: Claim) -> Vec<Gap<'_>> {
        let in_source = match &self.failed {
            Some(check) if self.has_edited() => Some(Gap::Failed(check)),
            _ if self.changed.is_empty() => None,
            _ if !self.checked => Some(Gap::Unchecked),
            // An example that was run has had its check, and is no part of what the tests cover.
            _ if !self.changed_more && self.changed.iter().all(|file| file.starts_with("examples/")) => None,
            _ => (claim == Claim::TestsPass).then_some(Gap::Untested),
        };
        in_source.into_iter().chain((!self.unread.is_empty()).then_some(Gap::Unread)).collect()
    }
}

fn digest(file: &str) -> u32 {
    project::digest(file.as_bytes()) as u32
}
