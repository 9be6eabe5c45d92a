//! Finds the bodies that have a word.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use memchr::memmem::Finder;

use super::{Index, PieceId};
use crate::languages::objc::syntax::{Probe, Sieve, find_word};
use crate::source::{FileId, Place, Span};

/// Building the sieve costs about as much as this many searches without it. A check of one file makes fewer.
const SEARCHES_WITHOUT_SIEVE: usize = 200;

#[derive(Default)]
pub(super) struct Searches {
    count: AtomicUsize,
    /// With the code that each of its filters covers.
    sieve: OnceLock<(Sieve, Vec<Place>)>,
    /// The files that have changed since the sieve was built.
    changed: Vec<FileId>,
}

impl Searches {
    pub fn note_change(&mut self, file: FileId) {
        const MOST_CHANGED: usize = 100;
        if self.changed.len() == MOST_CHANGED {
            *self = Self::default();
        } else if self.sieve.get().is_some() && !self.changed.contains(&file) {
            self.changed.push(file);
        }
    }
}

impl Index {
    /// The bodies whose own text has `word` in it, in order, each with an offset of it in the file.
    pub fn mentions_of(&self, word: &str) -> Vec<(PieceId, u32)> {
        let probe = Probe::new(word.as_bytes());
        if self.searches.count.fetch_add(1, Ordering::Relaxed) < SEARCHES_WITHOUT_SIEVE {
            return self.find_in(self.file_ids().flat_map(|file| self.candidates_in(file, probe)), word);
        }
        let (sieve, places) = self.searches.sieve.get_or_init(|| {
            let of_file = |file| self.outline(file).mentions.iter().map(move |it| (it, Place { file, span: it.span }));
            let (filters, places): (Vec<_>, _) = self.file_ids().flat_map(of_file).unzip();
            (Sieve::new(&filters), places)
        });
        let changed = &self.searches.changed;
        let unchanged = sieve.candidates(probe).map(|number| places[number]).filter(|it| !changed.contains(&it.file));
        let mut places: Vec<Place> =
            unchanged.chain(changed.iter().flat_map(|&it| self.candidates_in(it, probe))).collect();
        places.sort();
        self.find_in(places.into_iter(), word)
    }

    pub fn mentions_in(&self, file: FileId, word: &str) -> Vec<(PieceId, u32)> {
        self.find_in(self.candidates_in(file, Probe::new(word.as_bytes())), word)
    }

    fn candidates_in(&self, file: FileId, probe: Probe) -> impl Iterator<Item = Place> {
        let filters = self.outline(file).mentions.iter().filter(move |filter| filter.may_have(probe));
        filters.map(move |filter| Place { file, span: filter.span })
    }

    fn find_in(&self, places: impl Iterator<Item = Place>, word: &str) -> Vec<(PieceId, u32)> {
        let (mut finder, mut found) = (None, Vec::new());
        for Place { file, span } in places {
            let in_body = |offset: usize| {
                let at = span.start + offset as u32;
                let piece = self.piece_at(Place { file, span: Span { start: at, end: at } })?;
                (self.piece(piece).body.start <= at).then_some((piece, at))
            };
            let finder = finder.get_or_insert_with(|| Finder::new(word));
            found.extend(find_word(&self.source(file).text[span.range()], finder).filter_map(in_body));
        }
        found
    }
}
