//! Runs a command with its output passing through a sieve, and otherwise as if nothing stood between it
//! and the host: signals go in, the exit status comes out, and background jobs are not waited for.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionread};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::SignalOnly;

use super::sieve::Sieve;
use crate::filter::CHUNK;

/// How long an unfinished line waits for its end before it is shown.
const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };

#[derive(Clone, Copy, PartialEq)]
pub enum Relayed {
    Stdout,
    Both,
}

pub fn relay<S: Sieve>(mut command: Command, relayed: Relayed, sieve: impl Fn() -> S) -> Result<ExitCode> {
    let (stdout, stderr) = (duplicate(io::stdout().as_fd())?, duplicate(io::stderr().as_fd())?);
    let (source, writer) = io::pipe()?;
    let mut channels = Vec::new();
    if relayed == Relayed::Both && identity(&stdout)? == identity(&stderr)? {
        // One pipe keeps the two in the order in which they were written.
        command.stderr(writer.try_clone()?);
    } else if relayed == Relayed::Both {
        let (source, writer) = io::pipe()?;
        command.stderr(writer);
        channels.push(Channel { source, sieve: sieve(), target: stderr });
    }
    channels.push(Channel { source, sieve: sieve(), target: stdout });
    let spawned = command.stdout(writer).spawn();
    let mut child = spawned.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    // It holds the pipes' writing ends.
    drop(command);

    let status = attend(&mut child, &mut channels)?;
    for channel in channels {
        // The command's status matters more to the host than a reader that has gone.
        let _ = channel.close();
    }
    if let Some(signal) = status.signal() {
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)))
}

fn duplicate(stream: BorrowedFd) -> io::Result<File> {
    stream.try_clone_to_owned().map(File::from)
}

fn identity(file: &File) -> io::Result<(u64, u64)> {
    file.metadata().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Passes output out and signals in until the child has ended.
fn attend<S: Sieve>(child: &mut Child, channels: &mut Vec<Channel<S>>) -> Result<ExitStatus> {
    // Caught only after the child has started, so that it inherits the signals that were being ignored.
    let (alarm, bell) = UnixStream::pair()?;
    let caught = [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
    let mut signals = SignalDelivery::with_pipe(alarm, bell, SignalOnly, caught)?;
    let (mut chunk, mut patience) = (vec![0; CHUNK], None);
    loop {
        for signal in signals.pending().filter(|&signal| signal != SIGCHLD).filter_map(Signal::from_named_raw)
        {
            // A child that has just ended needs no signal.
            let _ = kill_process(Pid::from_child(child), signal);
        }
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let sources =
            channels.iter().map(|channel| channel.source.as_fd()).chain([signals.get_read().as_fd()]);
        let mut watched: Vec<_> =
            sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN)).collect();
        let is_quiet = match poll(&mut watched, patience) {
            Err(Errno::INTR) => continue,
            polled => polled? == 0,
        };
        patience = (!is_quiet).then_some(&PATIENCE);
        let mut ready =
            watched.iter().map(|source| !source.revents().is_empty()).collect::<Vec<_>>().into_iter();
        // Dropping a channel whose reader has gone gives the command the SIGPIPE that it would have had.
        channels.retain_mut(|channel| match ready.next() {
            Some(true) => channel.carry(&mut chunk).unwrap_or(false),
            _ => !is_quiet || channel.give(S::idle).is_ok(),
        });
    }
}

struct Channel<S> {
    source: PipeReader,
    sieve: S,
    target: File,
}

impl<S: Sieve> Channel<S> {
    /// Passes on one chunk, and says whether more may come.
    fn carry(&mut self, chunk: &mut [u8]) -> io::Result<bool> {
        let length = self.source.read(chunk)?;
        self.give(|sieve, out| if length == 0 { sieve.end(out) } else { sieve.take(&chunk[..length], out) })?;
        Ok(length > 0)
    }

    fn give(&mut self, sift: impl FnOnce(&mut S, &mut Vec<u8>)) -> io::Result<()> {
        let mut out = Vec::new();
        sift(&mut self.sieve, &mut out);
        self.target.write_all(&out)
    }

    /// Passes on what the command left in the pipe. If a background job still holds the other end, a
    /// filter of its own stays behind for it.
    fn close(mut self) -> io::Result<()> {
        let mut watched = [PollFd::new(&self.source, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Timespec::default())))?;
        let has_writer = !watched[0].revents().contains(PollFlags::HUP);
        let mut rest = Vec::new();
        (&self.source).take(ioctl_fionread(&self.source)?).read_to_end(&mut rest)?;
        self.give(|sieve, out| {
            sieve.take(&rest, out);
            sieve.end(out);
        })?;
        if has_writer {
            let mut filter = Command::new(std::env::current_exe()?);
            filter.arg0("pii-scrub").arg("--filter").process_group(0);
            filter.stdin(self.source).stdout(self.target).stderr(Stdio::null()).spawn()?;
        }
        Ok(())
    }
}
