//! The commands that destroy, one file for each family.

mod cloud;
mod delete;
mod disks;
mod docker;
mod find;
pub mod git;
mod infrastructure;
mod kubernetes;
mod redis;
mod resets;
mod rsync;
mod rule;
mod sql;
mod statements;
mod test_data;

use anyhow::Result;

use crate::call::Call;
use crate::danger::Danger;
use crate::line::Step;

/// Families that a command's words give away.
const BY_WORDS: [fn(&Call) -> Option<Danger>; 7] = [
    disks::judge,
    resets::judge,
    redis::judge,
    infrastructure::judge,
    kubernetes::judge,
    docker::judge,
    cloud::judge,
];

pub fn judge(step: Step) -> Result<Option<Danger>> {
    let by_words = |call| BY_WORDS.iter().find_map(|judge| judge(&call)).or_else(|| sql::judge(step, &call));
    match Call::all(step.command).find_map(by_words) {
        Some(danger) => Ok(Some(danger)),
        // These depend on what is on the disk.
        None => [git::judge, delete::judge, rsync::judge]
            .iter()
            .find_map(|judge| judge(step).transpose())
            .transpose(),
    }
}
