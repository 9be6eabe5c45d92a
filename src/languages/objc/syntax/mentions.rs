//! Tells which code names an identifier, so that callers and releases are found without parsing.

use std::hash::BuildHasher;

use memchr::memmem::Finder;
use rustc_hash::FxBuildHasher;

use crate::lexer::{ends_in_word, starts_in_word};
use crate::source::Span;

const BITS: usize = 8192;

/// The bits that stand for one word.
#[derive(Clone, Copy)]
pub struct Probe([usize; 4]);

impl Probe {
    pub fn new(word: &[u8]) -> Self {
        let hash = FxBuildHasher.hash_one(word);
        Self([0, 13, 26, 39].map(|shift| (hash >> shift) as usize % BITS))
    }
}

/// A Bloom filter of the words in a run of bodies.
#[derive(Debug)]
pub struct Mentions {
    pub span: Span,
    bits: Box<[u64; BITS / 64]>,
}

impl Mentions {
    /// A run of this many bytes sets about a tenth of the bits, which misleads one search in ten thousand.
    const LONGEST: usize = 12 << 10;

    /// Adds a body to the last of a file's filters, or to a new one.
    pub fn add<'a>(filters: &mut Vec<Self>, body: Span, words: impl Iterator<Item = &'a [u8]>) {
        let empty = || Self { span: body, bits: Box::new([0; BITS / 64]) };
        let mut filter = filters.pop_if(|last| last.span.to(body).range().len() <= Self::LONGEST).unwrap_or_else(empty);
        filter.span = filter.span.to(body);
        for bit in words.flat_map(|word| Probe::new(word).0) {
            filter.bits[bit / 64] |= 1 << (bit % 64);
        }
        filters.push(filter);
    }

    pub fn may_have(&self, probe: Probe) -> bool {
        probe.0.iter().all(|bit| self.bits[bit / 64] >> (bit % 64) & 1 == 1)
    }
}

/// Many filters turned on their side, so that a search tries 64 of them in one step.
pub struct Sieve {
    /// For each bit of a filter, a row with one bit for each filter.
    rows: Vec<u64>,
}

impl Sieve {
    pub fn new(filters: &[&Mentions]) -> Self {
        let width = filters.len().div_ceil(64);
        let mut rows = vec![0; BITS * width];
        for (number, filter) in filters.iter().enumerate() {
            for bit in ones(filter.bits.iter().copied()) {
                rows[bit * width + number / 64] |= 1 << (number % 64);
            }
        }
        Self { rows }
    }

    /// The numbers of the filters that may have the word, in order.
    pub fn candidates(&self, probe: Probe) -> impl Iterator<Item = usize> {
        let width = self.rows.len() / BITS;
        ones((0..width).map(move |column| probe.0.iter().fold(!0, |all, bit| all & self.rows[bit * width + column])))
    }
}

/// The positions of the bits that are set.
fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().filter(|&(_, word)| word != 0).flat_map(|(index, word)| {
        let without_lowest = |&rest: &u64| Some(rest & (rest - 1)).filter(|&rest| rest != 0);
        std::iter::successors(Some(word), without_lowest).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

/// The offsets at which the finder's needle stands as a whole word.
pub fn find_word<'a>(text: &'a [u8], finder: &'a Finder<'a>) -> impl Iterator<Item = usize> {
    finder
        .find_iter(text)
        .filter(|&at| !ends_in_word(&text[..at]) && !starts_in_word(&text[at + finder.needle().len()..]))
}

pub fn has_word(text: &[u8], word: &str) -> bool {
    find_word(text, &Finder::new(word)).next().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sieve_gives_the_filters_that_have_a_word() {
        let mut filters = Vec::new();
        for number in 0..200 {
            let (body, word) = (Span::new(number * 20_000, number * 20_000 + 9), format!("word{}", number % 70));
            Mentions::add(&mut filters, body, [word.as_bytes()].into_iter());
        }
        let sieve = Sieve::new(&filters.iter().collect::<Vec<_>>());
        assert_eq!(Vec::from_iter(sieve.candidates(Probe::new(b"word3"))), [3, 73, 143]);
        assert_eq!(sieve.candidates(Probe::new(b"word70")).count(), 0);
    }
}
