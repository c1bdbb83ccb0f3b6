//! A child process with a deadline.

use std::io::{self, ErrorKind, Write};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// Every system's pipes hold this much, so writing it cannot wait on the child.
const PIPE_CAPACITY: usize = 4096;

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
    let (id, (sender, output)) = (child.id(), mpsc::channel());
    thread::Builder::new().spawn(move || sender.send(child.wait_with_output()))?;
    Ok(Running { id, output })
}

pub struct Running {
    id: u32,
    output: mpsc::Receiver<io::Result<Output>>,
}

impl Running {
    pub fn finish(self, deadline: Instant) -> io::Result<Output> {
        self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())).unwrap_or_else(|_| {
            kill_group(self.id);
            Err(io::Error::new(ErrorKind::TimedOut, "it did not finish in time"))
        })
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
