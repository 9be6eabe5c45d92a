//! Tells whether a project has changed on disk, without reading its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;

use super::walk::Listing;
use super::{SETTINGS_FILE, arc};

/// When each file that a project is read from was last written, and its size.
pub struct Stamps(BTreeMap<PathBuf, (SystemTime, u64)>);

impl Stamps {
    pub fn take(root: &Path, opened: &[&Path]) -> Self {
        let mut listing = Listing::of_project(root);
        opened.iter().for_each(|path| listing.add_named(path));
        let Listing { sources, links, build_files, .. } = listing;
        let unlisted = [root.join(SETTINGS_FILE)].into_iter().chain(arc::generated_files(root)).collect();
        let paths = [sources, links, build_files, unlisted].into_par_iter().flatten();
        Self(paths.filter_map(stamp).collect())
    }

    /// Adds files that only the settings name, such as the baseline.
    pub fn add(&mut self, paths: &[PathBuf]) {
        self.0.extend(paths.iter().cloned().filter_map(stamp));
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// Whether any file that `matters` was created, deleted or written between the two.
    pub fn differ(&self, other: &Self, matters: impl Fn(&Path) -> bool) -> bool {
        self.0.iter().filter(|(path, _)| matters(path)).ne(other.0.iter().filter(|(path, _)| matters(path)))
    }
}

fn stamp(path: PathBuf) -> Option<(PathBuf, (SystemTime, u64))> {
    let metadata = path.metadata().ok()?;
    Some((path, (metadata.modified().ok()?, metadata.len())))
}
