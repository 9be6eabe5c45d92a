//! Evaluates bodies with their callees first, in an order that does not depend on threads.

use std::borrow::Cow;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::{Effects, evaluate};
use super::usage::Usage;
use crate::guard::Limit;
use crate::languages::objc::body::Body;
use crate::languages::objc::index::{Class, PieceId};
use crate::languages::objc::resolve::{Program, Reading};
use crate::name::Name;

/// How often the members of a group of mutually recursive bodies are evaluated.
const ROUNDS: usize = 3;

/// How many bodies, besides their callees, are in memory at once when the index forgets bodies.
const BATCH: usize = 4096;

/// The most bodies that a thread takes at once. A few are a thousand times as long as the rest.
const TASK: usize = 32;

/// What one graph is made from: the instance methods of a class, or one other body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit<'a> {
    Class(&'a Class),
    Alone(PieceId),
}

/// The effects of the bodies that have been asked for.
pub struct Owners<'p, 'a> {
    pub program: &'p Program<'a>,
    pub(super) usage: Usage<'p, 'a>,
    effects: FxHashMap<PieceId, Box<Effects<'a>>>,
}

impl<'p, 'a> Owners<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self { program, usage: Usage::new(program), effects: FxHashMap::default() }
    }

    /// `None` until [`Self::solve`] has been given the body, or one that needs it.
    pub fn effects(&self, piece: PieceId) -> Option<&Effects<'a>> {
        self.effects.get(&piece).map(|effects| &**effects)
    }

    /// The bodies that have any of these words, in order.
    pub fn mentioning(&self, words: impl IntoIterator<Item = Name>) -> Vec<PieceId> {
        self.usage.mentioning(words)
    }

    pub fn unit_of(&self, piece: PieceId) -> Unit<'a> {
        let index = self.program.index;
        index.class_of(piece).filter(|_| index.is_instance_method(piece)).map_or(Unit::Alone(piece), Unit::Class)
    }

    /// The units of these bodies, each once.
    pub fn units_of(&self, pieces: impl Iterator<Item = PieceId>) -> Vec<Unit<'a>> {
        let index = self.program.index;
        let mut pieces: Vec<PieceId> = pieces.collect();
        pieces.dedup_by_key(|&mut piece| {
            index.container_of(piece).filter(|_| index.is_instance_method(piece)).ok_or(piece)
        });
        let units: Vec<Unit<'a>> = pieces.par_iter().map(|&piece| self.unit_of(piece)).collect();
        let mut seen = FxHashSet::default();
        units
            .into_iter()
            .filter(|unit| !matches!(unit, Unit::Class(class) if !seen.insert((class.name, class.home))))
            .collect()
    }

    pub fn members(&self, unit: Unit<'a>) -> Vec<PieceId> {
        let index = self.program.index;
        match unit {
            Unit::Class(class) => index.pieces_of(class).filter(|&piece| index.is_instance_method(piece)).collect(),
            Unit::Alone(piece) => vec![piece],
        }
    }

    /// Does some work on one unit. A limit or a panic then costs only that unit.
    pub(super) fn attempt<T: Default>(&self, unit: Unit<'a>, work: impl FnOnce() -> Result<T, Limit>) -> T {
        let index = self.program.index;
        let name = || match unit {
            Unit::Class(class) => index.container_label(class.home.unwrap_or_else(|| class.containers[0])),
            Unit::Alone(piece) => index.label(piece),
        };
        self.program.skipped.attempt(name, work).unwrap_or_default()
    }

    /// Evaluates these bodies, and whatever they call that could matter to them.
    pub fn solve(&mut self, wanted: impl IntoIterator<Item = PieceId>) {
        let wanted: Vec<PieceId> = wanted.into_iter().filter(|piece| !self.effects.contains_key(piece)).collect();
        self.effects.reserve(wanted.len());
        wanted.chunks(BATCH).for_each(|batch| self.solve_batch(batch));
    }

    fn solve_batch(&mut self, wanted: &[PieceId]) {
        let scratch = boxcar::Vec::new();
        let (calls, readings) = self.discover(wanted, &scratch);
        let groups = kosaraju_scc(&calls);
        let mut level_of = vec![0; calls.node_count()];
        let mut levels: Vec<Vec<Vec<&Reading<'_, 'a>>>> = Vec::new();
        // Callees come first.
        for group in groups {
            let callees = group.iter().flat_map(|&member| calls.neighbors(member));
            let level = callees.map(|callee| level_of[callee.index()]).max().unwrap_or(0);
            group.iter().for_each(|member| level_of[member.index()] = level + 1);
            levels.resize_with(levels.len().max(level + 1), Vec::new);
            levels[level].push(group.into_iter().map(|member| &*readings[member.index()]).collect());
        }
        for level in levels {
            let solved: Vec<_> = level.par_iter().with_max_len(TASK).map(|group| self.solve_group(group)).collect();
            self.effects.extend(solved.into_iter().flatten());
        }
    }

    /// The graph of calls among the bodies that are wanted and not yet evaluated, and each node's body. Parsing happens
    /// here.
    fn discover<'b>(
        &self,
        wanted: &[PieceId],
        scratch: &'b boxcar::Vec<Body>,
    ) -> (DiGraph<PieceId, ()>, Vec<Cow<'b, Reading<'b, 'a>>>)
    where
        'p: 'b,
    {
        let mut calls = DiGraph::new();
        let mut nodes: FxHashMap<PieceId, NodeIndex> = FxHashMap::default();
        let mut node = |calls: &mut DiGraph<PieceId, ()>, piece: PieceId| {
            (!self.effects.contains_key(&piece)).then(|| *nodes.entry(piece).or_insert_with(|| calls.add_node(piece)))
        };
        for &piece in wanted {
            node(&mut calls, piece);
        }
        let (program, mut readings) = (self.program, Vec::with_capacity(wanted.len()));
        while readings.len() < calls.node_count() {
            let read = |number| {
                let reading = program.lend(calls[NodeIndex::new(number)], scratch);
                (reading.callees(), reading)
            };
            let wave: Vec<_> =
                (readings.len()..calls.node_count()).into_par_iter().with_max_len(TASK).map(read).collect();
            for (callees, reading) in wave {
                for callee in callees {
                    if let Some(callee) = node(&mut calls, callee) {
                        calls.add_edge(NodeIndex::new(readings.len()), callee, ());
                    }
                }
                readings.push(reading);
            }
        }
        (calls, readings)
    }

    /// Each round sees only the round before, so the order of the members does not matter.
    fn solve_group<'b>(&self, group: &[&'b Reading<'b, 'a>]) -> Vec<(PieceId, Box<Effects<'a>>)> {
        let mut latest: FxHashMap<PieceId, Box<Effects<'a>>> = FxHashMap::default();
        let rounds = if group.len() == 1 { 1 } else { ROUNDS };
        for _ in 0..rounds {
            let summary =
                |piece| latest.get(&piece).or_else(|| self.effects.get(&piece)).map(|effects| &effects.summary);
            let one = |reading: &&'b Reading<'b, 'a>| {
                let (piece, work) = (reading.piece, || Ok(evaluate(self.program.index, reading, &summary)));
                (piece, Box::new(self.program.attempt(piece, work).unwrap_or_default()))
            };
            if rounds == 1 {
                return group.iter().map(one).collect();
            }
            latest = group.par_iter().map(one).collect::<Vec<_>>().into_iter().collect();
        }
        latest.into_iter().collect()
    }

    /// The class that a node's or a field's name means, seen from `piece`.
    pub(super) fn class(&self, name: Option<Name>, piece: PieceId) -> Option<&'a Class> {
        self.program.index.class(name?, piece.file)
    }
}
