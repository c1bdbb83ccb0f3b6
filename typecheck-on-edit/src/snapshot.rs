//! Copies of source files, kept on disk so that the server stays small.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::lock;

/// A nameless file that grows by each text put in it, and vanishes with the process.
#[derive(Debug, Clone)]
pub struct Archive(Arc<Mutex<File>>);

impl Archive {
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self(Arc::new(Mutex::new(tempfile::tempfile_in(folder)?))))
    }

    pub fn keep(&self, bytes: &[u8]) -> io::Result<Snapshot> {
        let mut file = lock(&self.0);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(Snapshot { archive: self.clone(), start, length: bytes.len(), digest: project::digest(bytes) })
    }
}

/// A file's contents at one moment.
#[derive(Debug, Clone)]
pub struct Snapshot {
    archive: Archive,
    start: u64,
    pub length: usize,
    pub digest: u64,
}

impl Snapshot {
    pub fn text(&self) -> io::Result<String> {
        let (mut file, mut bytes) = (lock(&self.archive.0), vec![0; self.length]);
        file.seek(SeekFrom::Start(self.start))?;
        file.read_exact(&mut bytes)?;
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }
}
