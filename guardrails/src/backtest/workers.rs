//! Replays files side by side, each worker with guard processes of its own.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::{io, thread};

use anyhow::{Result, anyhow};
use hook::Trigger;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;

use super::history::{self, Record};
use super::tally::Tally;
use crate::guard::Guard;
use crate::replay::Replay;
use crate::scratch::Scratch;

/// Each starts every guard, so memory grows with their number.
const MOST_WORKERS: usize = 4;

struct Work {
    wanted: Vec<Trigger>,
    since: Option<Timestamp>,
    tally: Mutex<Tally>,
    progress: ProgressBar,
}

pub fn replay(
    files: &[(PathBuf, u64)],
    guards: &[Guard],
    since: Option<Timestamp>,
    tally: Tally,
) -> Result<Tally> {
    let style = ProgressStyle::with_template("Replaying {bar:40} {decimal_bytes} of {decimal_total_bytes}")?;
    let work = Work {
        wanted: guards.iter().flat_map(|guard| guard.description.registration.triggers.clone()).collect(),
        since,
        tally: Mutex::new(tally),
        progress: ProgressBar::new(files.iter().map(|(_, size)| size).sum()).with_style(style),
    };
    let (scratch, next) = (Scratch::new()?, AtomicUsize::new(0));
    let worker = || {
        let mut replay = Replay::new(guards, &scratch);
        while let Some((path, _)) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            work.replay_file(path, &mut replay)?;
        }
        Ok(())
    };
    let count = thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
    let done = thread::scope(|scope| {
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker has panicked"))
    });
    work.progress.finish_and_clear();
    done.map(|()| std::mem::take(&mut *work.tally()))
}

impl Work {
    fn replay_file(&self, path: &Path, replay: &mut Replay) -> Result<()> {
        let mut bytes = 0;
        let read = history::read(path, &self.wanted, |records, size| {
            self.progress.inc(size);
            bytes += size;
            // As plain text, so that a guard's I/O error is not taken for the file's.
            self.judge(records, replay).map_err(|error| anyhow!("{error:#}"))
        });
        let mut tally = self.tally();
        match read {
            Ok(reading) => {
                let Some(host) = reading.host else { return Ok(()) };
                *tally.transcripts.entry(host).or_default() += 1;
                tally.bytes += bytes;
                tally.damaged_lines += reading.damaged_lines;
            }
            Err(error) if error.is::<io::Error>() => {
                tally.unreadable.push(format!("{}: {error}", path.display()))
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Repeated and older records are not counted, but guards see them: later verdicts may depend on them.
    fn judge(&self, records: Vec<Record>, replay: &mut Replay) -> Result<()> {
        let (mut events, mut counted, mut tally) = (Vec::new(), Vec::new(), self.tally());
        for Record { key, time, event } in records {
            let is_recent = self.since.zip(time).is_none_or(|(since, time)| time >= since);
            counted.push((is_recent && tally.is_new(key, time, &event)).then_some(key));
            events.push(event);
        }
        drop(tally);
        let judgements = replay.judge(&mut events)?;
        let mut tally = self.tally();
        for judged in &judgements {
            if let Some(key) = counted[judged.event] {
                tally.add(key, &events[judged.event], judged);
            }
        }
        Ok(())
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("no worker has panicked")
    }
}
