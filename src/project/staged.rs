//! Replaces a file in one step, so that it is always whole, and keeps all of it but its content.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

/// A file's new content, on the disk beside it. Dropping it leaves the file as it was.
pub struct Staged {
    content: tempfile::TempPath,
    path: PathBuf,
}

impl Staged {
    /// The file need not exist. A symlink is written through.
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only, or not a regular file"));
        }
        if old.as_ref().is_some_and(|old| old.nlink() > 1) {
            return Err(io::Error::other("it has hard links, which replacing it would split"));
        }
        let folder = path.parent().unwrap_or(&path);
        let mut file = tempfile::Builder::new().prefix(".retainlint").make_in(folder, |new| File::create_new(new))?;
        if let Some(old) = old {
            copy_attributes(&path, &old, file.path(), file.as_file())?;
        }
        file.write_all(content)?;
        file.as_file().sync_all()?;
        Ok(Self { content: file.into_temp_path(), path })
    }

    pub fn commit(self) -> io::Result<()> {
        Ok(self.content.persist(self.path)?)
    }
}

fn copy_attributes(from: &Path, old: &Metadata, to: &Path, new: &File) -> io::Result<()> {
    let lost = |what: &str, error: io::Error| io::Error::other(format!("its {what} cannot be kept: {error}"));
    // On macOS this brings the access lists along, and the attributes that only the system may set.
    fs::copy(from, to)?;
    new.set_len(0)?;
    let made = new.metadata()?;
    if (made.uid(), made.gid()) != (old.uid(), old.gid()) {
        fchown(new, Some(old.uid()), Some(old.gid())).map_err(|error| lost("owner", error))?;
    }
    // A file system with no extended attributes lists none.
    for name in xattr::list(from).into_iter().flatten() {
        if let Some(value) = xattr::get(from, &name)?
            && xattr::get(to, &name)?.as_ref() != Some(&value)
        {
            xattr::set(to, &name, &value).map_err(|error| lost("extended attributes", error))?;
        }
    }
    new.set_permissions(old.permissions())
}
