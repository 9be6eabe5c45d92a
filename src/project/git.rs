//! Asks git which files it tracks. No ignore pattern applies to those.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rayon::prelude::*;

use super::passed_over::{PassedOver, Reason};

const SUBMODULE_MODE: &[u8] = b"160000";
const LINK_MODE: &[u8] = b"120000";

#[derive(Default)]
pub struct Tracked {
    pub files: Vec<PathBuf>,
    pub passed_over: Vec<PassedOver>,
}

/// The links, and the files of a `wanted` name, that git tracks in `folder` and in its submodules.
pub fn tracked(folder: &Path, wanted: fn(&Path) -> bool) -> Tracked {
    let mut found = Tracked::default();
    let Some(listing) = list(folder) else {
        found.passed_over.push(PassedOver { path: folder.to_owned(), reason: Reason::GitFailed });
        return found;
    };
    let mut submodules = Vec::new();
    // Each entry is `TAG MODE OBJECT STAGE\tPATH`.
    for entry in listing.split(|&byte| byte == 0) {
        let Some(tab) = memchr::memchr(b'\t', entry) else { continue };
        let (mode, name) = (&entry[2..tab], Path::new(OsStr::from_bytes(&entry[tab + 1..])));
        if mode.starts_with(SUBMODULE_MODE) {
            submodules.push(folder.join(name));
        } else if entry[0] == b'S' && super::disk::is_source(name) && !folder.join(name).exists() {
            found.passed_over.push(PassedOver { path: folder.join(name), reason: Reason::Sparse });
        } else if wanted(name) || mode.starts_with(LINK_MODE) {
            found.files.push(folder.join(name));
        }
    }
    let (present, absent): (Vec<_>, Vec<_>) = submodules.into_iter().partition(|it| it.join(".git").exists());
    let empty = absent.into_iter().filter(|it| !it.read_dir().is_ok_and(|mut entries| entries.next().is_some()));
    found.passed_over.extend(empty.map(|path| PassedOver { path, reason: Reason::EmptySubmodule }));
    for inner in present.par_iter().map(|submodule| tracked(submodule, wanted)).collect::<Vec<_>>() {
        found.files.extend(inner.files);
        found.passed_over.extend(inner.passed_over);
    }
    found
}

fn list(folder: &Path) -> Option<Vec<u8>> {
    let mut git = Command::new("git");
    // A repository's settings can name any program as its file monitor.
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "--stage"]).current_dir(folder);
    // Inside a hook these point at one repository, whichever folder is asked about.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let output = git.stdin(Stdio::null()).output().ok()?;
    output.status.success().then_some(output.stdout)
}
