//! Reading files that an agent names, which may be huge or no regular file, and replacing our own.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// The largest file that a guard reads whole.
pub const MOST_BYTES: u64 = 64 << 20;

/// Opens a regular file. Opening a FIFO would wait for ever.
pub fn open(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::new(ErrorKind::InvalidInput, "not a regular file"))
    }
}

/// A file's bytes, or `None` if it is not there.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let mut file = match open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        opened => opened?,
    };
    if file.metadata()?.len() > MOST_BYTES {
        return Err(io::Error::new(ErrorKind::FileTooLarge, "larger than 64 MB"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// A file's text, or `None` if it is not there.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    Ok(read(path)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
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
