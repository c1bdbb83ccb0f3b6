//! A child process with a deadline.

use std::io::{self, ErrorKind, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// A pipe holds this much, so writing it does not wait on the child.
const PIPE_CAPACITY: usize = if cfg!(unix) { 16 << 10 } else { 4 << 10 };
/// A child that has ended still needs a moment to be read, even past its deadline.
const LEAST_WAIT: Duration = Duration::from_millis(100);

/// Runs `command` to its end with no input. Past `limit` it is killed, and the error is `TimedOut`.
pub fn run(command: &mut Command, limit: Duration) -> io::Result<Output> {
    start(command, Arc::default())?.finish(Instant::now() + limit)
}

/// Starts `command` with `input` on its stdin and its other streams captured.
pub fn start(command: &mut Command, input: Arc<Vec<u8>>) -> io::Result<Running> {
    // Its own process group, so that a timeout also ends what it started.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        let may_wait = input.len() > PIPE_CAPACITY;
        // A child that leaves without reading says why through its exit status.
        let mut feed = move || drop(stdin.write_all(&input));
        if may_wait {
            thread::Builder::new().spawn(feed)?;
        } else {
            feed();
        }
    }
    Ok(Running(child))
}

pub struct Running(Child);

impl Running {
    pub fn finish(self, deadline: Instant) -> io::Result<Output> {
        // Starting a thread costs a fifth of what a guard does, so one is used only for a slow child.
        #[cfg(target_os = "linux")]
        if self.ends_at_once() {
            return self.0.wait_with_output();
        }
        let (id, (sender, output)) = (self.0.id(), mpsc::channel());
        thread::Builder::new().spawn(move || sender.send(self.0.wait_with_output()))?;
        output
            .recv_timeout(deadline.saturating_duration_since(Instant::now()).max(LEAST_WAIT))
            .unwrap_or_else(|_| {
                kill_group(id);
                Err(io::Error::new(ErrorKind::TimedOut, "it did not finish in time"))
            })
    }

    /// Whether, within milliseconds, the child has exited and nothing holds its streams open.
    #[cfg(target_os = "linux")]
    fn ends_at_once(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        use rustix::process::{Pid, PidfdFlags, pidfd_open};

        let (exit, streams) =
            (pidfd_open(Pid::from_child(&self.0), PidfdFlags::empty()), (&self.0.stdout, &self.0.stderr));
        let (Ok(exit), (Some(stdout), Some(stderr))) = (exit, streams) else { return false };
        // With no event asked for, only a hang-up is reported.
        let signs = [
            PollFd::new(&exit, PollFlags::IN),
            PollFd::new(stdout, PollFlags::empty()),
            PollFd::new(stderr, PollFlags::empty()),
        ];
        signs
            .into_iter()
            .all(|sign| poll(&mut [sign], Some(&Timespec { tv_sec: 0, tv_nsec: 4_000_000 })) == Ok(1))
    }
}

/// Kills a process that leads its own group, with all that it started. It may have ended already.
pub fn kill_group(id: u32) {
    #[cfg(unix)]
    if let Some(leader) = rustix::process::Pid::from_raw(id.cast_signed()) {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
    #[cfg(windows)]
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn large_input_passes_through_and_a_slow_child_is_cut_off() {
        let input = Arc::new(vec![b'x'; 1 << 20]);
        let cat = start(&mut Command::new("cat"), input.clone()).unwrap();
        assert_eq!(cat.finish(Instant::now() + Duration::from_secs(60)).unwrap().stdout, *input);

        let slow = run(Command::new("sh").args(["-c", "sleep 600 & wait"]), Duration::from_millis(20));
        assert_eq!(slow.unwrap_err().kind(), ErrorKind::TimedOut);
    }
}
