//! The process that outlives a hook call: one per checkout.
//!
//! A thread per connection looks over the disk and decides whose changes it finds ([`desk`]). One more
//! thread runs the checkers ([`worker`]), so a slow check never holds up the look before the next edit.

mod claims;
mod desk;
mod mail;
mod worker;

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use project::Project;

use self::desk::Desk;
use crate::config::Config;
use crate::protocol::{self, Request, SOCKET, UnixListener, UnixStream};

const HEARTBEAT: Duration = Duration::from_millis(500);

enum Pulse {
    Called,
    /// The caller learns of the end when this connection closes.
    Quit(#[expect(dead_code)] UnixStream),
}

pub fn serve(root: &Path) -> Result<()> {
    // Its own session: a host that kills a hook's process group leaves it be.
    #[cfg(unix)]
    let is_leader = rustix::process::setsid().is_ok();
    #[cfg(not(unix))]
    let is_leader = true;
    let project = Project::at(root);
    let config = Config::of(&project)?;
    let edition = protocol::edition(&config)?;
    let _only_server = enter_folder(root)?;
    let _ = fs::remove_file(SOCKET);
    let listener = UnixListener::bind(SOCKET).context("cannot listen")?;
    #[cfg(unix)]
    fs::set_permissions(SOCKET, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    let desk = Arc::new(Desk::open(project, config.clone())?);
    let (pulse, pulses) = mpsc::channel();
    let shared = desk.clone();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (desk, pulse) = (shared.clone(), pulse.clone());
            thread::spawn(move || answer(stream, &desk, edition, &pulse));
        }
    });

    let mut last_call = Instant::now();
    let last_pulse = loop {
        match pulses.recv_timeout(HEARTBEAT) {
            Ok(Pulse::Called) => last_call = Instant::now(),
            Err(RecvTimeoutError::Timeout) => {
                let is_installed = protocol::edition(&config).is_ok_and(|installed| installed == edition);
                let is_reachable = root.exists() && Path::new(SOCKET).exists();
                if last_call.elapsed() > config.idle() || !is_installed || !is_reachable || desk.has_failed()
                {
                    break None;
                }
            }
            quit => break quit.ok(),
        }
    };
    let _ =
        if root.exists() { fs::remove_file(SOCKET) } else { env::current_dir().and_then(fs::remove_dir_all) };
    // The checkers may be busy, and would not notice for a while.
    if is_leader {
        project::child::kill_group(std::process::id());
    }
    drop(last_pulse);
    Ok(())
}

/// Moves to the server's own folder, once a predecessor has left it.
fn enter_folder(root: &Path) -> Result<File> {
    let store = protocol::server_file(root, "server.lock")?;
    let lock = store.in_folder(|| File::create(store.path()))?;
    let started = Instant::now();
    while lock.try_lock().is_err() {
        ensure!(started.elapsed() < 4 * HEARTBEAT, "another server holds {}", store.path().display());
        thread::sleep(Duration::from_millis(2));
    }
    let folder = store.path().parent().context("the state folder has no path")?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    env::set_current_dir(folder)?;
    Ok(lock)
}

fn answer(stream: UnixStream, desk: &Desk, own_edition: u64, pulse: &Sender<Pulse>) -> Result<()> {
    let (edition, request): (Option<u64>, serde_json::Value) = protocol::receive(&stream)?;
    // Another edition's request need not even parse.
    let request =
        serde_json::from_value(request).ok().filter(|_| edition.is_none_or(|edition| edition == own_edition));
    let Some(request) = request.filter(|request| !matches!(request, Request::Quit)) else {
        return Ok(pulse.send(Pulse::Quit(stream))?);
    };
    pulse.send(Pulse::Called)?;
    protocol::send(&stream, &desk.handle(request).map_err(|error| format!("{error:#}")))
}
