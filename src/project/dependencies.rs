//! Where package managers put other people's code. It is indexed, and reported on only when named.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

/// The folders of CocoaPods, Carthage, SwiftPM by itself and in Xcode, Flutter, and npm.
const FOLDERS: [&str; 6] = ["Pods", "Carthage", ".build", "SourcePackages", ".symlinks", "node_modules"];

/// Folders that a build writes.
const OUTPUT: [&str; 2] = ["build", "DerivedData"];

/// Where a Flutter plugin or an npm package keeps its code for Apple's platforms.
const PLATFORMS: [&str; 4] = ["ios", "macos", "darwin", "apple"];

/// What such a package has besides, which no app compiles.
const NOT_COMPILED: [&str; 6] = ["node_modules", "Pods", "android", "example", "Example", "template"];

fn is_one_of(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|known| name == *known)
}

/// Whether a relative path leads through a package manager's folder.
pub fn is_inside(relative: &Path) -> bool {
    relative.iter().any(|name| is_one_of(name, &FOLDERS))
}

/// Whether a relative path leads through a folder that a build writes.
pub fn is_in_output(relative: &Path) -> bool {
    relative.iter().any(|name| is_one_of(name, &OUTPUT))
}

/// A folder that holds the sources of dependencies.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Sources {
    /// Canonical, and so perhaps outside the project.
    pub folder: PathBuf,
    is_whole_package: bool,
}

impl Sources {
    /// Tells the folders inside it that need not be entered.
    pub fn skips(&self) -> fn(&OsStr) -> bool {
        if self.is_whole_package { |name| is_one_of(name, &NOT_COMPILED) } else { |name| name == "node_modules" }
    }
}

/// The dependencies whose manager's folder stands directly in `folder`, whether or not git ignores it.
pub fn sources_in(folder: &Path) -> Vec<Sources> {
    let mut found = Vec::new();
    let mut add = |folders: Vec<PathBuf>, is_whole_package| {
        let canonical = folders.into_iter().filter_map(|folder| folder.canonicalize().ok());
        found.extend(canonical.filter(|folder| folder.is_dir()).map(|folder| Sources { folder, is_whole_package }));
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        match entry.file_name().to_str().unwrap_or_default() {
            "Pods" | "Carthage" => add(vec![entry.path()], false),
            ".build" | "SourcePackages" => add(vec![entry.path().join("checkouts")], false),
            "build" | "DerivedData" => add(checkouts_in_output(entry.path()), false),
            ".symlinks" => add(flutter_plugins(&entry.path()), true),
            // Flutter's place for them on macOS.
            "ephemeral" => add(flutter_plugins(&entry.path().join(".symlinks")), true),
            "node_modules" => add(native_packages(&entry.path()), true),
            _ => {}
        }
    }
    found
}

/// Xcode checks packages out in its derived data, or in a folder there for each project.
fn checkouts_in_output(output: PathBuf) -> Vec<PathBuf> {
    entries(&output).chain([output.clone()]).map(|folder| folder.join("SourcePackages/checkouts")).collect()
}

fn flutter_plugins(links: &Path) -> Vec<PathBuf> {
    entries(&links.join("plugins")).flat_map(|plugin| PLATFORMS.map(|platform| plugin.join(platform))).collect()
}

/// Most packages are JavaScript, and only their top folder is looked at.
fn native_packages(node_modules: &Path) -> Vec<PathBuf> {
    let starts_with = |path: &Path, mark: u8| name_of(path).as_encoded_bytes().first() == Some(&mark);
    let mut packages = Vec::new();
    for entry in entries(node_modules).filter(|entry| !starts_with(entry, b'.')) {
        if starts_with(&entry, b'@') { packages.extend(entries(&entry)) } else { packages.push(entry) }
    }
    let native_parts = |package: PathBuf| {
        let top: Vec<PathBuf> = entries(&package).collect();
        if top.iter().any(|entry| entry.extension().is_some_and(|extension| extension == "podspec")) {
            return vec![package];
        }
        top.into_iter().filter(|entry| is_one_of(name_of(entry), &PLATFORMS)).collect()
    };
    packages.into_par_iter().flat_map_iter(native_parts).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}
