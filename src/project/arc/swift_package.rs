//! ARC modes from `Package.swift`. A package has ARC on unless a target's `unsafeFlags` turn it off.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::claims::Claim;
use super::mode::{Language, Mode, Modes};
use super::paths::join;
use super::script::{self, Dialect, all_strings, items, known_strings};

const TARGET_KINDS: [&str; 3] = ["target", "executableTarget", "testTarget"];

/// Where a target without a `path` may lie.
const USUAL_FOLDERS: [&str; 5] = ["Sources", "Source", "src", "srcs", "Tests"];

pub fn claims(folder: &Path, text: &[u8]) -> Result<Vec<Claim>> {
    let calls = script::calls(text, Dialect::Swift, |function| TARGET_KINDS.contains(&function))?;
    // A dependency on a target is written like a target that has only a name.
    let is_bare = |call: &Value| ["path", "cSettings", "cxxSettings"].iter().all(|label| call.get(label).is_none());
    let is_target =
        |call: &&Value| !is_bare(call) || !calls.iter().any(|it| it["name"] == call["name"] && !is_bare(it));
    Ok(calls.iter().filter(is_target).filter_map(|target| claim(folder, target)).collect())
}

fn claim(package: &Path, target: &Value) -> Option<Claim> {
    let folders: Vec<PathBuf> = match target.get("path") {
        Some(path) => vec![join(package, path.as_str()?)],
        None => {
            let name = target["name"].as_str()?;
            USUAL_FOLDERS.iter().map(|usual| join(&package.join(usual), name)).collect()
        }
    };
    let paths = |list: &Value| -> Vec<PathBuf> {
        known_strings(list).into_iter().flat_map(|path| folders.iter().map(move |it| join(it, path))).collect()
    };
    let sources = target.get("sources").map_or_else(|| folders.clone(), paths);
    let are_files_known = target.get("exclude").is_none_or(|list| all_strings(list).is_some());
    let modes = Modes::by_language(|language| if are_files_known { mode(target, language) } else { Mode::Unknown });
    Some(Claim::new(sources, modes).without(paths(&target["exclude"])))
}

fn mode(target: &Value, language: Language) -> Mode {
    let mut lists = vec![&target["cSettings"]];
    lists.extend((language == Language::ObjectiveCpp).then_some(&target["cxxSettings"]));
    // A list with a null in it may have been filled under a condition.
    let settings = lists.into_iter().map(items).filter(|settings| !settings.contains(&&Value::Null)).flatten();
    let arguments = settings.filter(|it| it["function"] == "unsafeFlags").filter_map(|it| it["arguments"].as_array());
    // With a second argument, `.when(…)`, the flags hold only in some builds.
    let flags = arguments.filter(|arguments| arguments.len() == 1).filter_map(|arguments| all_strings(&arguments[0]));
    Mode::new(Some(true), false, flags.flatten())
}
