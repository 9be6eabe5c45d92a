//! ARC modes from a podspec, in its JSON form.

mod ruby;

use std::path::Path;

use anyhow::Result;
use memchr::memmem;
use serde_json::{Value, json};

pub use self::ruby::from_ruby;
use super::claims::Claim;
use super::holds;
use super::mode::{Mode, Modes, NO_ARC_FLAG};
use super::script::{all_strings, known_strings};
use super::xcode::{self, ARC_SETTING, Assignment, Build, Level, WEAK_SETTING};

const REQUIRES_ARC: &str = "requires_arc";

/// CocoaPods' name for each, and its SDK.
const PLATFORMS: [(&str, &str); 5] =
    [("ios", "iphoneos"), ("osx", "macosx"), ("tvos", "appletvos"), ("watchos", "watchos"), ("visionos", "xros")];

/// A test on the bytes, far cheaper than parsing them.
pub fn may_turn_arc_off(text: &[u8]) -> bool {
    let is_true = |at: usize| {
        let value = text[at + REQUIRES_ARC.len()..].iter().skip_while(|byte| b" \t=:\"".contains(byte));
        value.take(4).eq(b"true")
    };
    holds(text, NO_ARC_FLAG) || holds(text, ARC_SETTING) || !memmem::find_iter(text, REQUIRES_ARC).all(is_true)
}

pub fn claims(folder: &Path, root: &Value) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    // Each is a spec with its parents before it.
    let mut waiting = vec![vec![root]];
    while let Some(lineage) = waiting.pop() {
        let declared = lineage.iter().rev().find_map(|spec| spec["platforms"].as_object().filter(|it| !it.is_empty()));
        let is_supported = |name: &str| {
            declared.is_none_or(|platforms| {
                platforms.contains_key(name) || name == "osx" && platforms.contains_key("macos")
            })
        };
        for (platform, sdk) in PLATFORMS.into_iter().filter(|(name, _)| is_supported(name)) {
            claims.extend(Spec { lineage: &lineage, platform, sdk }.claims(folder)?);
        }
        let subspecs = lineage.last().and_then(|spec| spec["subspecs"].as_array()).into_iter().flatten();
        waiting.extend(subspecs.map(|subspec| [&lineage[..], &[subspec]].concat()));
    }
    Ok(claims)
}

/// A spec or subspec as one platform sees it.
struct Spec<'a> {
    lineage: &'a [&'a Value],
    platform: &'a str,
    sdk: &'a str,
}

impl<'a> Spec<'a> {
    fn claims(&self, folder: &Path) -> Result<Vec<Claim>> {
        let sources = globs(self.own("source_files").flat_map(known_strings));
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let excluded = globs(self.own("exclude_files").flat_map(known_strings));
        let claim = |modes: Modes| Claim::new([folder.to_owned()], modes).matching(&sources)?.not_matching(&excluded);
        let are_files_known = self.own("exclude_files").all(|files| all_strings(files).is_some());
        // It is a boolean, or the patterns of the files that do use ARC.
        Ok(match self.inherited(REQUIRES_ARC).last().unwrap_or(&json!(true)) {
            Value::Bool(arc) if are_files_known => vec![claim(self.modes(*arc))?],
            patterns => match all_strings(patterns).filter(|_| are_files_known).map(globs) {
                Some(with_arc) => vec![
                    claim(self.modes(true))?.matching(&with_arc)?,
                    claim(self.modes(false))?.not_matching(&with_arc)?,
                ],
                None => vec![claim(Mode::Unknown.into())?],
            },
        })
    }

    /// What comes of the Xcode target that CocoaPods makes.
    fn modes(&self, requires_arc: bool) -> Modes {
        let tables =
            self.inherited("xcconfig").chain(self.inherited("pod_target_xcconfig")).filter_map(Value::as_object);
        let mut settings: Vec<(&String, &Value)> = tables.flatten().collect();
        settings.reverse();
        let own =
            settings.into_iter().filter_map(|(key, value)| Some(Assignment::new(key, &all_strings(value)?.join(" "))));
        let template = [(ARC_SETTING, "YES"), (WEAK_SETTING, "YES"), ("SDKROOT", self.sdk)];
        let level = Level::new(own.chain(template.map(|(key, value)| Assignment::new(key, value))));
        let builds = ["Debug", "Release"].into_iter().flat_map(|name| Build::for_each_platform(name, vec![&level]));

        let mut flags: Vec<&str> = self.inherited("compiler_flags").filter_map(all_strings).flatten().collect();
        flags.extend((!requires_arc).then_some(NO_ARC_FLAG));
        xcode::modes(&builds.collect::<Vec<_>>(), &flags.join(" "))
    }

    fn own(&self, attribute: &'a str) -> impl Iterator<Item = &'a Value> {
        self.values(&self.lineage[self.lineage.len() - 1..], attribute)
    }

    fn inherited(&self, attribute: &'a str) -> impl Iterator<Item = &'a Value> {
        self.values(self.lineage, attribute)
    }

    /// From the most general value to the most special.
    fn values(&self, specs: &'a [&'a Value], attribute: &'a str) -> impl Iterator<Item = &'a Value> {
        specs.iter().flat_map(|&spec| [spec, &spec[self.platform]]).filter_map(move |part| part.get(attribute))
    }
}

/// A pattern may name a folder, which stands for the files in it.
fn globs<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let patterns = patterns.into_iter().map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/'));
    patterns.flat_map(|pattern| [pattern.to_owned(), format!("{pattern}/*")]).collect()
}
