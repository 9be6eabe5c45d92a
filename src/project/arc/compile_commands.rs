//! ARC modes from a compilation database.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::claims::Claim;
use super::mode::{Language, Mode};
use super::paths::join;
use crate::project::canonical;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    command: String,
    arguments: Option<Vec<String>>,
}

pub fn claims(folder: &Path, text: &[u8]) -> Result<Vec<Claim>> {
    let entries: Vec<Entry> = serde_json::from_slice(text)?;
    let objective_c = entries.into_iter().filter(|entry| Language::of(&entry.file).is_some());
    let claims = objective_c.filter_map(|entry| {
        let arguments = entry.arguments.or_else(|| shlex::split(&entry.command))?;
        // clang's own default is no ARC, but the flag may lie in a response file.
        let complete = !arguments.is_empty() && !arguments.iter().any(|argument| argument.starts_with('@'));
        let mode = Mode::new(complete.then_some(false), false, arguments.iter().map(String::as_str));
        // A path in another letter case resolves only in part, and keeps its `..`.
        let file = join(folder, canonical(&folder.join(entry.directory).join(entry.file)));
        (mode != Mode::Unknown).then(|| Claim::new([file], mode))
    });
    Ok(claims.collect())
}
