//! The thread that runs the checkers, in the order in which things happened.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender};

use super::mail::Mail;
use crate::checker::{Checkers, Readiness};
use crate::lock;
use crate::protocol::Agent;
use crate::tree::Change;

pub enum Job {
    /// The sender is dropped when it is done.
    Prepare(Vec<PathBuf>, Sender<()>),
    Absorb(Vec<Change>),
    Judge(Agent, Vec<Change>),
}

pub fn run(mut checkers: Checkers, jobs: &Receiver<Job>, mail: &Mail, readiness: &Mutex<Readiness>) {
    let mut queue = VecDeque::new();
    loop {
        queue.extend(jobs.try_iter());
        match queue.pop_front() {
            Some(Job::Prepare(files, _done)) => checkers.prepare(&files),
            Some(Job::Absorb(changes)) => checkers.absorb(&changes),
            Some(Job::Judge(agent, mut changes)) => {
                // A checker that has fallen behind catches up in one run, which makes preparing for it moot.
                let mut checks = 1;
                let is_joined = |job: &mut Job| match job {
                    Job::Judge(next, _) => *next == agent,
                    Job::Prepare(..) => true,
                    Job::Absorb(_) => false,
                };
                while let Some(job) = queue.pop_front_if(is_joined) {
                    if let Job::Judge(_, later) = job {
                        changes.extend(later);
                        checks += 1;
                    }
                }
                checkers.judge(&net(changes), &mut mail.post_for(&agent));
                mail.finish(&agent, checks);
            }
            None if checkers.work_ahead() => {}
            None => match jobs.recv() {
                Ok(job) => queue.push_back(job),
                Err(_) => return,
            },
        }
        *lock(readiness) = checkers.readiness();
    }
}

/// One change for each file, from its first text to its last.
fn net(changes: Vec<Change>) -> Vec<Change> {
    let mut by_path = BTreeMap::<_, Change>::new();
    for change in changes {
        let net = match by_path.remove(&change.path) {
            Some(first) => Change { before: first.before, since: first.since, ..change },
            None => change,
        };
        by_path.insert(net.path.clone(), net);
    }
    by_path.into_values().collect()
}
