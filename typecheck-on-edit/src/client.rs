//! Reaches a checkout's server, and starts it if need be.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail};

use crate::config::Config;
use crate::protocol::{self, Reply, Request, SOCKET, UnixStream};

const LONGEST_START: Duration = Duration::from_secs(4);
/// What a server may take beyond the wait that it was given, to look over the disk.
const GRACE: Duration = Duration::from_secs(4);

pub fn ask(root: &Path, config: &Config, request: &Request) -> Result<Reply> {
    let edition = Some(protocol::edition(config)?);
    let attempt = || exchange(&start(root)?, edition, request, config.deadline());
    // A server that is outdated, or was killed just now, hangs up. The second attempt starts its successor.
    attempt().or_else(|error| if is_timeout(&error) { Err(error) } else { attempt() })
}

/// Sends a request whose answer is of no interest.
pub fn tell(root: &Path, config: &Config, request: &Request) -> Result<()> {
    protocol::send(&start(root)?, &(Some(protocol::edition(config)?), request))
}

/// Asks the server that runs, of whatever edition, and starts none.
pub fn ask_running(root: &Path, request: &Request, wait: Duration) -> Option<Reply> {
    exchange(&connect(root)?, None, request, wait).ok()
}

/// Ends the server, and waits until it is gone.
pub fn stop(root: &Path) -> Result<()> {
    let Some(mut stream) = connect(root) else { return Ok(()) };
    stream.set_read_timeout(Some(GRACE))?;
    protocol::send(&stream, &(None::<u64>, Request::Quit))?;
    stream.read_to_end(&mut Vec::new()).map(drop).context("the server did not end")
}

pub fn was_started(root: &Path) -> bool {
    protocol::server_file(root, SOCKET).is_ok_and(|socket| socket.path().exists())
}

fn is_timeout(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(std::io::Error::kind);
    matches!(kind, Some(ErrorKind::WouldBlock | ErrorKind::TimedOut))
}

fn exchange(stream: &UnixStream, edition: Option<u64>, request: &Request, wait: Duration) -> Result<Reply> {
    stream.set_read_timeout(Some(wait + GRACE))?;
    stream.set_write_timeout(Some(GRACE))?;
    protocol::send(stream, &(edition, request))?;
    protocol::receive::<Result<Reply, String>>(stream)?.map_err(anyhow::Error::msg)
}

fn connect(root: &Path) -> Option<UnixStream> {
    env::set_current_dir(protocol::server_file(root, SOCKET).ok()?.path().parent()?).ok()?;
    UnixStream::connect(SOCKET).ok()
}

fn start(root: &Path) -> Result<UnixStream> {
    if let Some(stream) = connect(root) {
        return Ok(stream);
    }
    // Of many first calls, one starts the server and the others find it.
    let _starting = protocol::server_file(root, "start")?.lock()?;
    if let Some(stream) = connect(root) {
        return Ok(stream);
    }
    let log = protocol::server_file(root, "log")?;
    let mut command = Command::new(env::current_exe()?);
    // A host waits for whatever holds the hook's streams, and then distrusts its answer.
    command
        .arg("--serve")
        .arg(root)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(fs::File::create(log.path())?);
    #[cfg(windows)]
    {
        const DETACHED_PROCESS_IN_NEW_GROUP: u32 = 0x208;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS_IN_NEW_GROUP);
    }
    let (mut server, started) = (command.spawn().context("cannot start the server")?, Instant::now());
    while started.elapsed() < LONGEST_START && server.try_wait()?.is_none() {
        thread::sleep(Duration::from_millis(1));
        if let Some(stream) = connect(root) {
            return Ok(stream);
        }
    }
    bail!("the server did not start: {}", fs::read_to_string(log.path())?.trim())
}
