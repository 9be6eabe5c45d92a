//! ARC modes from Xcode's build settings.

pub mod glance;
mod members;
mod project;
mod settings;
mod xcconfig;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::project::Project;
pub use self::settings::{Assignment, Build, Level};
pub use self::xcconfig::Xcconfigs;
use super::claims::Claim;
use super::mode::{Language, Mode, Modes};
use crate::project::disk;

pub const ARC_SETTING: &str = "CLANG_ENABLE_OBJC_ARC";
pub const WEAK_SETTING: &str = "CLANG_ENABLE_OBJC_WEAK";

const NO_ROOT: &str = "it has no root object";

fn parse(text: &[u8]) -> Result<plist::Value> {
    plist::from_bytes(text).context("it is no valid property list")
}

/// The sources that a project lists, and the folders that it takes whole.
pub fn listed_by_project(bundle: &Path, text: &[u8]) -> Result<Vec<PathBuf>> {
    let file = parse(text)?;
    let project = Project::new(bundle, &file).context(NO_ROOT)?;
    let folders = project.synchronized_folders.iter().filter_map(|id| project.path(id));
    Ok(project.all_paths().filter(|path| disk::is_source(path)).chain(folders).cloned().collect())
}

/// `bundle` is the `.xcodeproj` folder, and `text` its `project.pbxproj`.
pub fn claims(bundle: &Path, text: &[u8], xcconfigs: &Xcconfigs) -> Result<Vec<Claim>> {
    let file = parse(text)?;
    let project = Project::new(bundle, &file).context(NO_ROOT)?;
    let shared = project.configurations(project.root, xcconfigs);

    let mut claims = Vec::new();
    for (id, target) in project.targets() {
        let members = members::of_target(&project, id, target);
        if members.files.is_empty() && members.folders.is_empty() {
            continue;
        }
        let own = project.configurations(target, xcconfigs);
        let builds = project::builds(&own, &shared);
        let mut by_flags: BTreeMap<&str, Vec<PathBuf>> = BTreeMap::new();
        for (file, flags) in members.files {
            by_flags.entry(flags).or_default().push(file);
        }
        claims.extend(by_flags.into_iter().map(|(flags, files)| Claim::new(files, modes(&builds, flags))));
        for (folder, exceptions) in members.folders {
            claims.push(Claim::new([folder], modes(&builds, "")).without(exceptions));
        }
    }
    Ok(claims)
}

/// The modes of a file that has flags of its own, over all the ways in which its target is built.
pub fn modes(builds: &[Build], file_flags: &str) -> Modes {
    let mode = |language| builds.iter().map(|build| mode(build, language, file_flags)).max();
    Modes::by_language(|language| mode(language).unwrap_or(Mode::Unknown))
}

fn mode(build: &Build, language: Language, file_flags: &str) -> Mode {
    // Xcode's default holds only if no xcconfig is missing that might set it.
    let arc = build.switch(ARC_SETTING, build.is_complete().then_some("NO"));
    let target_flags = match language {
        Language::ObjectiveC => build.value("OTHER_CFLAGS", None),
        Language::ObjectiveCpp => build.value("OTHER_CPLUSPLUSFLAGS", Some("$(OTHER_CFLAGS)")),
    };
    let flags = [target_flags, build.expand(file_flags)];
    let flags = flags.iter().flatten().flat_map(|flags| flags.split_whitespace());
    Mode::new(arc, build.switch(WEAK_SETTING, None) == Some(true), flags)
}
