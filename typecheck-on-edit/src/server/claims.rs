//! The tool calls that are under way, which tell an agent's changes from everybody else's.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::protocol::{Agent, Call};

/// A call that was refused never reports back.
const LONGEST_CALL: Duration = Duration::from_secs(10 * 60);

#[derive(Default)]
pub struct Claims(Vec<(Call, Instant)>);

impl Claims {
    /// Forgets the calls that `next` shows to be over: an agent does not run two that write the same file.
    pub fn make_way_for(&mut self, next: &Call) {
        self.0.retain(|(call, since)| {
            let overlaps = call.targets.is_open
                || call.targets.paths.iter().any(|path| next.targets.paths.contains(path));
            since.elapsed() < LONGEST_CALL && !(call.agent == next.agent && overlaps)
        });
    }

    pub fn add(&mut self, call: Call) {
        self.0.push((call, Instant::now()));
    }

    pub fn holds(&self, other: &Call) -> bool {
        self.0.iter().any(|(call, _)| call.key == other.key && call.agent == other.agent)
    }

    pub fn remove(&mut self, done: &Call) {
        self.0.retain(|(call, _)| call.key != done.key || call.agent != done.agent);
    }

    /// A call that names the file goes before one that may write anything.
    pub fn owner(&self, file: &Path) -> Option<&Agent> {
        let mut latest_first = self.0.iter().rev().map(|(call, _)| call);
        let naming =
            latest_first.clone().find(|call| call.targets.paths.iter().any(|path| file.starts_with(path)));
        naming.or_else(|| latest_first.find(|call| call.targets.is_open)).map(|call| &call.agent)
    }
}
