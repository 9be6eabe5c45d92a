//! What the build files say, in one form for all of them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mode::{Language, Mode, Modes};
use super::paths::{ancestors, folded};

/// Files that one target compiles alike.
pub struct Claim {
    /// Files, and folders that stand for everything below them.
    places: Vec<String>,
    left_out: FxHashSet<String>,
    /// Patterns below a place, and whether a file must match them or must not.
    filters: Vec<(GlobSet, bool)>,
    modes: Modes,
}

impl Claim {
    pub fn new(places: impl IntoIterator<Item = PathBuf>, modes: impl Into<Modes>) -> Self {
        let places = places.into_iter().map(|place| folded(&place)).collect();
        Self { places, left_out: FxHashSet::default(), filters: Vec::new(), modes: modes.into() }
    }

    pub fn without(mut self, places: impl IntoIterator<Item = PathBuf>) -> Self {
        self.left_out.extend(places.into_iter().map(|place| folded(&place)));
        self
    }

    pub fn matching(self, patterns: &[impl AsRef<str>]) -> Result<Self> {
        self.filter(patterns, true)
    }

    pub fn not_matching(self, patterns: &[impl AsRef<str>]) -> Result<Self> {
        self.filter(patterns, false)
    }

    fn filter(mut self, patterns: &[impl AsRef<str>], wanted: bool) -> Result<Self> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.as_ref().to_lowercase();
            set.add(GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build()?);
        }
        self.filters.push((set.build()?, wanted));
        Ok(self)
    }

    fn covers(&self, place: &str, file: &str) -> bool {
        let relative = file[place.len()..].trim_start_matches('/');
        !ancestors(file).any(|ancestor| self.left_out.contains(ancestor))
            && self.filters.iter().all(|(patterns, wanted)| patterns.is_match(relative) == *wanted)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClaimId(usize);

#[derive(Default)]
pub struct Claims {
    all: Vec<Claim>,
    by_place: FxHashMap<String, Vec<ClaimId>>,
}

impl Claims {
    pub fn add(&mut self, claims: impl IntoIterator<Item = Claim>) {
        for mut claim in claims {
            for place in std::mem::take(&mut claim.places) {
                self.by_place.entry(place).or_default().push(ClaimId(self.all.len()));
            }
            self.all.push(claim);
        }
    }

    /// The mode that each claim on a file gives it.
    pub fn on(&self, path: &Path) -> Vec<(ClaimId, Mode)> {
        let Some(language) = Language::of(path).filter(|_| !self.all.is_empty()) else { return Vec::new() };
        let file = folded(path);
        let near = ancestors(&file).filter_map(|place| self.by_place.get_key_value(place));
        near.flat_map(|(place, ids)| ids.iter().filter(|id| self.all[id.0].covers(place, &file)))
            .map(|&id| (id, self.all[id.0].modes.of(language)))
            .collect()
    }

    pub fn mode(&self, path: &Path) -> Option<Mode> {
        self.on(path).into_iter().map(|(_, mode)| mode).max()
    }

    pub fn distrust(&mut self, id: ClaimId) {
        self.all[id.0].modes = Mode::Unknown.into();
    }
}
