//! A child process with a deadline.

use std::io::{self, ErrorKind, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

/// A pipe holds this much, so writing it does not wait on the child.
const PIPE_CAPACITY: usize = if cfg!(unix) { 16 << 10 } else { 4 << 10 };
/// A child that has ended still needs a moment to be read, even past its deadline.
const LEAST_WAIT: Duration = Duration::from_millis(100);

/// Runs `command` to its end with no input. Past `limit` it is killed, and the error is `TimedOut`.
pub fn run(command: &mut Command, limit: Duration) -> io::Result<Output> {
    launch(command)?.finish(Instant::now() + limit)
}

/// Starts `command` with no input, and its other streams captured.
pub fn launch(command: &mut Command) -> io::Result<Running> {
    spawn(command.stdin(Stdio::null())).map(Running)
}

/// Starts `command` with `input` on its stdin, and its other streams captured.
pub fn start(command: &mut Command, input: Arc<Vec<u8>>) -> io::Result<Running> {
    let mut child = spawn(command.stdin(Stdio::piped()))?;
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

fn spawn(command: &mut Command) -> io::Result<Child> {
    // Its own process group, so that a timeout also ends what it started.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

pub struct Running(Child);

impl Running {
    pub fn finish(self, deadline: Instant) -> io::Result<Output> {
        let output = self.output_by(deadline.max(Instant::now() + LEAST_WAIT))?;
        output.ok_or_else(|| io::Error::new(ErrorKind::TimedOut, "it did not finish in time"))
    }

    /// Starting a thread costs a fifth of what a guard does, and Linux can do without one.
    #[cfg(target_os = "linux")]
    fn output_by(mut self, deadline: Instant) -> io::Result<Option<Output>> {
        let printed = read_until_exit(&mut self.0, deadline);
        if !matches!(printed, Ok(Some(_))) {
            kill_group(self.0.id());
        }
        let status = self.0.wait()?;
        Ok(printed?.map(|[stdout, stderr]| Output { status, stdout, stderr }))
    }

    #[cfg(not(target_os = "linux"))]
    fn output_by(self, deadline: Instant) -> io::Result<Option<Output>> {
        let (id, (sender, output)) = (self.0.id(), std::sync::mpsc::channel());
        thread::Builder::new().spawn(move || sender.send(self.0.wait_with_output()))?;
        let output = output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        output.inspect_err(|_| kill_group(id)).ok().transpose()
    }
}

/// The child's stdout and stderr, or `None` if it has not closed them and exited by `deadline`.
#[cfg(target_os = "linux")]
fn read_until_exit(child: &mut Child, deadline: Instant) -> io::Result<Option<[Vec<u8>; 2]>> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fd::OwnedFd;
    use rustix::io::{read, retry_on_intr};
    use rustix::process::{Pid, PidfdFlags, pidfd_open};

    let is_ready = |signs: &mut [PollFd]| {
        let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now())).ok();
        retry_on_intr(|| poll(signs, left.as_ref())).map(|ready| ready > 0 && Instant::now() < deadline)
    };
    let mut printed = [Vec::new(), Vec::new()];
    let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut open: Vec<_> = pipes.iter().flatten().zip(&mut printed).collect();
    let mut chunk = [0; 4 << 10];
    while !open.is_empty() {
        let mut signs: Vec<_> = open.iter().map(|(pipe, _)| PollFd::new(*pipe, PollFlags::IN)).collect();
        if !is_ready(&mut signs)? {
            return Ok(None);
        }
        for (index, sign) in signs.iter().enumerate().rev().filter(|(_, sign)| !sign.revents().is_empty()) {
            match read(sign, &mut chunk)? {
                0 => drop(open.remove(index)),
                length => open[index].1.extend_from_slice(&chunk[..length]),
            }
        }
    }
    // A kernel before 5.3 has no such handle. There, closed streams are taken for the end.
    if let Ok(exit) = pidfd_open(Pid::from_child(child), PidfdFlags::empty())
        && !is_ready(&mut [PollFd::new(&exit, PollFlags::IN)])?
    {
        return Ok(None);
    }
    Ok(Some(printed))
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

        for line in ["sleep 600 & wait", "exec >&- 2>&-; sleep 600", "while :; do echo; done"] {
            let slow = run(Command::new("sh").args(["-c", line]), Duration::from_millis(20));
            assert_eq!(slow.unwrap_err().kind(), ErrorKind::TimedOut, "{line}");
        }
    }
}
