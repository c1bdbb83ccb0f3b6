//! Keeps a session's ledger in one small file, changed in place under a lock.
//!
//! Replacing the file would cost more than a whole hook call may, and a log would have to be read
//! from its start at every stop.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use anyhow::Result;
use hook::Context;

use crate::ledger::Ledger;

/// Hands the ledger to `change`, while no other call of this agent session can have it.
pub fn with_ledger<R>(context: &Context, change: impl FnOnce(&mut Ledger) -> R) -> Result<R> {
    let store = context.session_store("ledger")?;
    let (file, stored) = store.in_folder(|| {
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(store.path())?;
        file.lock()?;
        let mut stored = Vec::new();
        file.read_to_end(&mut stored)?;
        Ok((file, stored))
    })?;
    // A ledger that a full disk cut short starts again: the guard then misses a claim, but blocks nothing.
    let before: Ledger = serde_json::from_slice(&stored).unwrap_or_default();
    let mut ledger = before.clone();
    let result = change(&mut ledger);
    if ledger != before {
        store.in_folder(|| overwrite(&file, &ledger, stored.len()))?;
    }
    Ok(result)
}

/// One write, padded to cover the old text, so that a killed process leaves a whole ledger.
fn overwrite(mut file: &File, ledger: &Ledger, old_length: usize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(ledger)?;
    bytes.resize(bytes.len().max(old_length), b' ');
    file.rewind()?;
    file.write_all(&bytes)
}
