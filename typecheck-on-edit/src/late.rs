//! Results that missed their deadline. A note in the session's state says which servers owe some, so that
//! a call with nothing to collect costs one look at the disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use hook::Context;
use project::Store;

use crate::client;
use crate::protocol::{Agent, Reply, Request};

/// Each checkout with its server's process id.
type Debts = BTreeSet<(PathBuf, u32)>;

const LOST: &str = "the checker ended before it had told its result for an earlier change";

fn debts(context: &Context) -> Result<Store> {
    context.session_store("late")
}

/// Records what the server that sent `reply` still owes, and adds to it what a predecessor left unpaid.
pub fn note(context: &Context, root: &Path, reply: &mut Reply) -> Result<()> {
    let store = debts(context)?;
    if !reply.has_more && !store.path().exists() {
        return Ok(());
    }
    change(&store, |debts| {
        let earlier: Vec<_> = debts.extract_if(.., |(checkout, _)| checkout == root).collect();
        if earlier.iter().any(|(_, server)| *server != reply.server) {
            reply.outcome.unchecked.insert(LOST.into());
        }
        debts.extend(reply.has_more.then(|| (root.into(), reply.server)));
    })
}

pub fn collect(context: &Context, is_stopping: bool, wait: Duration) -> Result<Option<Reply>> {
    let Some(debts) = debts(context)?.read::<Debts>()? else { return Ok(None) };
    let (mut all, wait) = (Reply::default(), wait / debts.len().max(1) as u32);
    for (root, _) in debts {
        let request = Request::Collect { agent: Agent::of(context.event), is_stopping, wait };
        let mut reply = client::ask_running(&root, &request, wait).unwrap_or_default();
        note(context, &root, &mut reply)?;
        all.outcome.merge(reply.outcome);
        all.waiting_for.extend(reply.waiting_for);
    }
    Ok(Some(all))
}

fn change(store: &Store, change: impl FnOnce(&mut Debts)) -> Result<()> {
    let _held = store.lock()?;
    let mut debts = store.read()?.unwrap_or_default();
    change(&mut debts);
    if debts.is_empty() { store.remove().map(drop) } else { store.write(&debts) }
}
