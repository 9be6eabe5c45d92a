//! ARC modes from a Bazel `BUILD` file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::claims::Claim;
use super::mode::Mode;
use super::paths::join;
use super::script::{self, Dialect, all_strings, items, known_strings};

pub const MANUAL_SOURCES: &str = "non_arc_srcs";

/// `packages` are the folders of all `BUILD` files.
pub fn claims(folder: &Path, text: &[u8], packages: &[PathBuf]) -> Result<Vec<Claim>> {
    let inner = packages.iter().filter(|package| package.starts_with(folder) && *package != folder);
    let package = Package { folder, inner: inner.collect() };
    let mut claims = Vec::new();
    // A project's own macros wrap `objc_library` under any name.
    for rule in script::calls(text, Dialect::Starlark, |_| true)? {
        if rule.get(MANUAL_SOURCES).is_some() || rule["function"].as_str().is_some_and(|name| name.contains("objc")) {
            for (attribute, arc) in [("srcs", true), (MANUAL_SOURCES, false)] {
                let mode = Mode::new(Some(arc), false, known_strings(&rule["copts"]));
                package.add(&rule[attribute], mode, &mut claims)?;
            }
        }
    }
    Ok(claims)
}

struct Package<'a> {
    folder: &'a Path,
    /// A glob does not reach into these.
    inner: Vec<&'a PathBuf>,
}

impl Package<'_> {
    fn add(&self, sources: &Value, mode: Mode, claims: &mut Vec<Claim>) -> Result<()> {
        let files = known_strings(sources).into_iter().map(|label| join(self.folder, label.trim_start_matches(':')));
        // Any other label names a rule, and not the folder of that name.
        claims.push(Claim::new(files.filter(|file| file.extension().is_some()), mode));
        for call in items(sources) {
            let argument = |label, position: usize| call.get(label).or(call["arguments"].get(position));
            match call["function"].as_str() {
                Some("glob") => {
                    let Some(excluded) = argument("exclude", 1).map_or(Some(Vec::new()), all_strings) else { continue };
                    let included = argument("include", 0).map(known_strings).unwrap_or_default();
                    let claim = Claim::new([self.folder.to_owned()], mode).without(self.inner.iter().copied().cloned());
                    claims.push(claim.matching(&included)?.not_matching(&excluded)?);
                }
                Some("select") => {
                    let mut branches = call["arguments"][0].as_object().into_iter().flat_map(|it| it.values());
                    branches.try_for_each(|branch| self.add(branch, mode, claims))?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
