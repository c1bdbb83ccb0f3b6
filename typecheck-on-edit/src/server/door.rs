//! Takes calls. A thread is always waiting for the next one, since starting one costs as much as a short answer.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::desk::Desk;
use crate::lock;
use crate::protocol::{self, Request, UnixListener, UnixStream};

/// With two, calls that come one at a time start no thread.
const MOST_WAITING: usize = 2;

pub struct Door {
    pub desk: Desk,
    listener: UnixListener,
    edition: u64,
    /// Takes the connection of a caller that wants this server gone.
    quit: Sender<UnixStream>,
    last_call: Mutex<Instant>,
    waiting_threads: AtomicUsize,
}

impl Door {
    pub fn open(listener: UnixListener, desk: Desk, edition: u64, quit: Sender<UnixStream>) -> Arc<Self> {
        let (last_call, waiting_threads) = (Mutex::new(Instant::now()), AtomicUsize::new(0));
        let door = Arc::new(Self { desk, listener, edition, quit, last_call, waiting_threads });
        door.add_thread();
        door
    }

    pub fn idle_for(&self) -> Duration {
        lock(&self.last_call).elapsed()
    }

    fn add_thread(self: &Arc<Self>) {
        let door = self.clone();
        thread::spawn(move || door.attend());
    }

    fn attend(self: Arc<Self>) {
        let join = |waiting| (waiting < MOST_WAITING).then_some(waiting + 1);
        while self.waiting_threads.fetch_update(Ordering::Relaxed, Ordering::Relaxed, join).is_ok() {
            let call = self.listener.accept();
            if self.waiting_threads.fetch_sub(1, Ordering::Relaxed) == 1 {
                self.add_thread();
            }
            // A caller that has hung up needs no answer.
            let _ = call.map(|(stream, _)| self.answer(stream));
        }
    }

    fn answer(&self, stream: UnixStream) -> Result<()> {
        let (edition, request): (Option<u64>, serde_json::Value) = protocol::receive(&stream)?;
        let is_outdated = edition.is_some_and(|edition| edition != self.edition);
        // Another edition's request need not even parse.
        let request = serde_json::from_value(request).unwrap_or(Request::Quit);
        if is_outdated || matches!(request, Request::Quit) {
            return Ok(self.quit.send(stream)?);
        }
        *lock(&self.last_call) = Instant::now();
        protocol::send(&stream, &self.desk.handle(request).map_err(|error| format!("{error:#}")))
    }
}
