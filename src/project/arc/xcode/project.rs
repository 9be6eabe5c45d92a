//! The objects of a `project.pbxproj`, which refer to each other by id.

use std::path::{Path, PathBuf};

use plist::{Dictionary, Value};
use rustc_hash::FxHashMap;

use super::settings::{Assignment, Build, Level};
use super::xcconfig::Xcconfigs;
use crate::project::arc::paths::join;

pub struct Project<'a> {
    pub root: &'a Dictionary,
    objects: &'a Dictionary,
    source_root: PathBuf,
    /// Of each file and group.
    paths: FxHashMap<&'a str, PathBuf>,
    /// The folders whose files need no listing, as Xcode 16 has them.
    pub synchronized_folders: Vec<&'a str>,
}

/// The settings that a target or the project has under one name, such as Debug.
pub struct Configuration<'a> {
    name: &'a str,
    is_default: bool,
    own: Level,
    xcconfig: Level,
}

impl<'a> Project<'a> {
    pub fn new(bundle: &Path, file: &'a Value) -> Option<Self> {
        let file = file.as_dictionary()?;
        let objects = dictionary(file, "objects")?;
        let root = dictionary(objects, string(file, "rootObject")?)?;
        let source_root = join(bundle.parent()?, string(root, "projectDirPath").unwrap_or_default());
        let mut project =
            Self { root, objects, source_root, paths: FxHashMap::default(), synchronized_folders: Vec::new() };
        project.locate_files();
        Some(project)
    }

    fn locate_files(&mut self) {
        let mut waiting = Vec::from_iter(string(self.root, "mainGroup").map(|id| (id, None)));
        while let Some((id, parent)) = waiting.pop() {
            let Some(object) = self.object(id).filter(|_| !self.paths.contains_key(id)) else { continue };
            let base = match string(object, "sourceTree") {
                Some("<group>" | "<absolute>") | None => parent.map_or(&self.source_root, |id| &self.paths[id]),
                Some("SOURCE_ROOT" | "SRCROOT" | "PROJECT_DIR") => &self.source_root,
                // What lies below may still be placed from the source root.
                Some(_) => Path::new(""),
            };
            self.paths.insert(id, join(base, string(object, "path").unwrap_or_default()));
            if string(object, "isa") == Some("PBXFileSystemSynchronizedRootGroup") {
                self.synchronized_folders.push(id);
            }
            waiting.extend(strings(object, "children").map(|child| (child, Some(id))));
        }
    }

    pub fn object(&self, id: &str) -> Option<&'a Dictionary> {
        dictionary(self.objects, id)
    }

    pub fn list(&self, object: &'a Dictionary, key: &str) -> impl Iterator<Item = &'a Dictionary> {
        strings(object, key).filter_map(|id| self.object(id))
    }

    pub fn path(&self, id: &str) -> Option<&PathBuf> {
        self.paths.get(id).filter(|path| path.is_absolute())
    }

    pub fn all_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.values().filter(|path| path.is_absolute())
    }

    pub fn targets(&self) -> impl Iterator<Item = (&'a str, &'a Dictionary)> {
        strings(self.root, "targets").filter_map(|id| Some((id, self.object(id)?)))
    }

    /// `owner` is a target or the root.
    pub fn configurations(&self, owner: &'a Dictionary, xcconfigs: &Xcconfigs) -> Vec<Configuration<'a>> {
        let list = string(owner, "buildConfigurationList").and_then(|id| self.object(id));
        let Some(list) = list else { return Vec::new() };
        let configuration = |object: &'a Dictionary| {
            let name = string(object, "name").unwrap_or_default();
            let mut settings: Vec<_> = dictionary(object, "buildSettings").into_iter().flatten().collect();
            // In this order a key with conditions wins over the bare one.
            settings.sort_by_key(|&(key, _)| std::cmp::Reverse(key));
            let own = settings.into_iter().map(|(key, value)| Assignment::new(key, &words(value)));
            let target_name = string(owner, "name").map(|name| Assignment::new("TARGET_NAME", name));
            Configuration {
                name,
                is_default: string(list, "defaultConfigurationName") == Some(name),
                own: Level::new(own.chain(target_name)),
                xcconfig: self.xcconfig(object, xcconfigs),
            }
        };
        self.list(list, "buildConfigurations").map(configuration).collect()
    }

    fn xcconfig(&self, configuration: &Dictionary, xcconfigs: &Xcconfigs) -> Level {
        let field = |key| string(configuration, key);
        let Some(id) = field("baseConfigurationReference").or(field("baseConfigurationReferenceAnchor")) else {
            return Level::new([]);
        };
        let below_anchor = field("baseConfigurationReferenceRelativePath").unwrap_or_default();
        self.path(id).map_or_else(Level::absent, |path| xcconfigs.read(join(path, below_anchor), &self.source_root))
    }
}

/// Every way in which a target with these configurations is built.
pub fn builds<'a>(target: &'a [Configuration], project: &'a [Configuration]) -> Vec<Build<'a>> {
    let mut builds = Vec::new();
    for own in if target.is_empty() { project } else { target } {
        let named_alike = project.iter().find(|shared| shared.name == own.name);
        let shared = named_alike.or(project.iter().find(|shared| shared.is_default)).or(project.first());
        let levels = [own].into_iter().chain(shared).flat_map(|it| [&it.own, &it.xcconfig]);
        builds.extend(Build::for_each_platform(own.name, levels.collect()));
    }
    builds
}

pub fn string<'a>(object: &'a Dictionary, key: &str) -> Option<&'a str> {
    object.get(key)?.as_string()
}

pub fn dictionary<'a>(object: &'a Dictionary, key: &str) -> Option<&'a Dictionary> {
    object.get(key)?.as_dictionary()
}

pub fn strings<'a>(object: &'a Dictionary, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    object.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_string)
}

/// A setting's value, which may be written as a list.
fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Array(list) => list.iter().filter_map(Value::as_string).collect::<Vec<_>>().join(" "),
        _ => String::new(),
    }
}
