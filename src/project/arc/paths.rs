//! Paths as build files write them.

use std::path::{Component, Path, PathBuf};

/// Joins the paths and resolves `..` by name, without asking the disk.
pub fn join(folder: &Path, relative: impl AsRef<Path>) -> PathBuf {
    let mut path = folder.to_owned();
    for component in relative.as_ref().components() {
        match component {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            other => path.push(other),
        }
    }
    path
}

/// The form in which paths are compared. A Mac's disk ignores case, so a build file may spell a name differently.
pub fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// A folded path and the folders above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}
