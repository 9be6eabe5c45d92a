//! The sources that an Xcode project or workspace stands for, when it is named as a path.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{arc, disk};

/// The canonical paths of its sources and source folders. `None` for any other path.
pub fn contents(path: &Path) -> Result<Option<Vec<PathBuf>>> {
    if disk::has_extension(path, &["xcworkspace"]) {
        return Ok(Some(path.parent().map(Path::to_owned).into_iter().collect()));
    }
    if !disk::has_extension(path, &["xcodeproj"]) {
        return Ok(None);
    }
    let read = || arc::listed_by_project(path, &disk::read(&path.join("project.pbxproj"))?);
    let listed = read().with_context(|| format!("cannot read the project {}", path.display()))?;
    Ok(Some(listed.iter().filter_map(|path| in_any_case(path)).collect()))
}

/// A project that was made on a Mac may spell a name otherwise than the disk does.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        let (mut entries, name) = (in_any_case(path.parent()?)?.read_dir().ok()?.flatten(), path.file_name()?);
        entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?.path().canonicalize().ok()
    })
}
