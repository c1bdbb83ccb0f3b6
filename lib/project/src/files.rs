//! Reading files that an agent names, which may be huge or no regular file, and replacing our own.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// The largest file that a guard reads whole.
pub const MOST_BYTES: u64 = 64 << 20;

/// Opens a regular file. Opening a FIFO would wait for ever.
pub fn open(path: &Path) -> io::Result<File> {
    size_of(path).and_then(|_| File::open(path))
}

fn size_of(path: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    let size = metadata.is_file().then_some(metadata.len());
    size.ok_or_else(|| io::Error::new(ErrorKind::InvalidInput, "not a regular file"))
}

/// A file's bytes, or `None` if it is not there.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let size = match size_of(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        size => size?,
    };
    if size > MOST_BYTES {
        return Err(io::Error::new(ErrorKind::FileTooLarge, "larger than 64 MB"));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// A file's text, or `None` if it is not there.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    let lossy = |error: std::string::FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into_owned();
    Ok(read(path)?.map(|bytes| String::from_utf8(bytes).unwrap_or_else(lossy)))
}

/// The first file below `folder` that `picks` takes, were the folder to hold what `like` holds now.
/// Links count as files.
pub fn first_in(
    folder: &Path,
    like: &Path,
    enters: &dyn Fn(&Path) -> bool,
    picks: &dyn Fn(&Path) -> bool,
) -> Option<PathBuf> {
    enters(folder).then(|| fs::read_dir(like).ok())??.flatten().find_map(|entry| {
        let path = folder.join(entry.file_name());
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => first_in(&path, &entry.path(), enters, picks),
            _ => picks(&path).then_some(path),
        }
    })
}

/// Replaces a file in one step, so that a reader or a kill sees all of it or none. It is private to the user.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
