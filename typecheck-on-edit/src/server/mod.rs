//! The process that outlives a hook call: one per checkout.
//!
//! Each connection's thread looks over the disk and decides whose changes it finds ([`desk`]). One more
//! thread runs the checkers ([`worker`]), so a slow check never holds up the look before the next edit.

mod claims;
mod desk;
mod door;
mod ledger;
mod mail;
mod worker;

use std::fs::{self, File};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use project::Project;

use self::desk::Desk;
use self::door::Door;
use crate::config::Config;
use crate::protocol::{self, SOCKET, UnixListener};

const HEARTBEAT: Duration = Duration::from_millis(500);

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
    let (quit, quitters) = mpsc::channel();
    let door = Door::open(listener, Desk::open(project, config.clone())?, edition, quit);

    let is_spent = || {
        let is_installed = protocol::edition(&config).is_ok_and(|installed| installed == edition);
        let is_reachable = root.exists() && Path::new(SOCKET).exists();
        door.idle_for() > config.idle() || !is_installed || !is_reachable || door.desk.has_failed()
    };
    let quitter = loop {
        match quitters.recv_timeout(HEARTBEAT) {
            Err(RecvTimeoutError::Timeout) if !is_spent() => {}
            asked => break asked.ok(),
        }
    };
    let _ =
        if root.exists() { fs::remove_file(SOCKET) } else { env::current_dir().and_then(fs::remove_dir_all) };
    // The checkers may be busy, and would not notice for a while.
    if is_leader {
        project::child::kill_group(std::process::id());
    }
    // Whoever asked for the end learns of it when their connection closes.
    drop(quitter);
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
