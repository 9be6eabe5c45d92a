//! The files that a target compiles.

use std::path::PathBuf;

use plist::{Dictionary, Value};
use rustc_hash::FxHashSet;

use super::project::{Project, dictionary, string, strings};
use crate::project::arc::mode::Language;
use crate::project::arc::paths::join;

#[derive(Default)]
pub struct Members<'a> {
    /// Each with its own compiler flags.
    pub files: Vec<(PathBuf, &'a str)>,
    /// Each with the files that it does not speak for.
    pub folders: Vec<(PathBuf, Vec<PathBuf>)>,
}

pub fn of_target<'a>(project: &Project<'a>, id: &str, target: &'a Dictionary) -> Members<'a> {
    let mut members = Members::default();
    let phases = project.list(target, "buildPhases").filter(|it| string(it, "isa") == Some("PBXSourcesBuildPhase"));
    for file in phases.flat_map(|phase| project.list(phase, "files")) {
        let path = string(file, "fileRef").and_then(|id| project.path(id)).filter(|path| Language::of(path).is_some());
        let flags = dictionary(file, "settings").and_then(|settings| string(settings, "COMPILER_FLAGS"));
        members.files.extend(path.map(|path| (path.clone(), flags.unwrap_or_default())));
    }

    for &folder_id in &project.synchronized_folders {
        let Some((folder, path)) = project.object(folder_id).zip(project.path(folder_id)) else { continue };
        let sets: Vec<_> = project.list(folder, "exceptions").filter(|set| string(set, "target") == Some(id)).collect();
        let exceptions: FxHashSet<&str> = sets.iter().flat_map(|set| strings(set, "membershipExceptions")).collect();
        let flags = sets.iter().find_map(|set| dictionary(set, "additionalCompilerFlagsByRelativePath"));
        let member = |file: &str| {
            (join(path, file), flags.and_then(|flags| flags.get(file)).and_then(Value::as_string).unwrap_or_default())
        };
        // An exception takes a file out of a target that has the folder, and puts it into one that has not.
        if strings(target, "fileSystemSynchronizedGroups").any(|own| own == folder_id) {
            let flagged = || flags.into_iter().flat_map(Dictionary::keys).map(String::as_str);
            members.files.extend(flagged().filter(|file| !exceptions.contains(file)).map(member));
            members.folders.push((path.clone(), flagged().chain(exceptions).map(|file| join(path, file)).collect()));
        } else {
            members.files.extend(exceptions.into_iter().map(member));
        }
    }
    members
}
