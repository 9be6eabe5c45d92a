//! Chooses the units whose cycles may have an edge in some files, so that checking one file analyses little else.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cycles::Cycle;
use super::graph::{Edge, Link};
use super::solve::Owners;
use super::usage::words_of;
use crate::languages::objc::index::{Class, Field, ItemId, PieceId};
use crate::languages::objc::resolve::{Meaning, Ty};
use crate::source::FileId;

/// Tells the edges whose cycles are wanted.
pub(super) type Matters<'m, 'a> = dyn Fn(&Edge<'a>) -> bool + Sync + 'm;

impl<'a> Owners<'_, 'a> {
    /// The cycles that have an edge in `files`, all that are cut where one of those is, and perhaps others.
    pub fn cycles_touching(
        &mut self,
        files: &FxHashSet<FileId>,
        piece_of_cut: impl Fn(&Cycle<'a>) -> PieceId,
    ) -> Vec<Cycle<'a>> {
        let index = self.program.index;
        let named: usize = files.iter().map(|&file| index.source(file).text.len()).sum();
        let all: usize = index.sources().iter().map(|source| source.text.len()).sum();
        // For much of a project, choosing would cost more than it saves.
        if named * 4 >= all {
            return self
                .find_cycles(&self.units_of(index.file_ids().flat_map(|file| index.pieces_in(file))), &|_| true);
        }
        let is_in_files = |edge: &Edge<'a>| touches(edge, files);
        let (pieces, classes) = self.seeds_in(files);
        let mut pieces = self.bodies_that_see(pieces, classes, &is_in_files);
        let cycles = self.find_cycles(&self.units_of(pieces.iter().copied()), &is_in_files);

        // One finding stands for all the cycles through a cut, and the others need not come near these files.
        let shown = cycles.iter().filter(|cycle| cycle.hops.iter().any(|hop| is_in_files(&hop.edge)));
        let cut_elsewhere: FxHashSet<PieceId> =
            shown.map(piece_of_cut).filter(|it| !files.contains(&it.file)).collect();
        if cut_elsewhere.is_empty() {
            return cycles;
        }
        let is_cut = |edge: &Edge<'a>| edge.trail.iter().any(|site| cut_elsewhere.contains(&site.piece));
        let classes = cut_elsewhere.iter().filter_map(|&piece| index.class_of(piece)).collect();
        pieces.extend(self.bodies_that_see(cut_elsewhere.iter().copied().collect(), classes, &is_cut));
        self.find_cycles(&self.units_of(pieces.into_iter()), &|edge| is_in_files(edge) || is_cut(edge))
    }

    /// The classes that these files declare, and the bodies that stand in them or use their fields.
    fn seeds_in(&self, files: &FxHashSet<FileId>) -> (Vec<PieceId>, Vec<&'a Class>) {
        let index = self.program.index;
        let mut wave: Vec<PieceId> = files.iter().flat_map(|&file| index.pieces_in(file)).collect();
        let mut classes: Vec<&Class> = Vec::new();
        for &file in files {
            for id in (0..index.outline(file).containers.len() as u32).map(|position| ItemId { file, index: position })
            {
                let name = index.container(id).name;
                let declarers = [index.class(name, file), index.protocol(name, file)].into_iter().flatten();
                for class in declarers
                    .filter(|class| class.containers.contains(&id) && !classes.contains(class))
                    .collect::<Vec<_>>()
                {
                    let fields = class.properties.values().chain(class.ivars.values());
                    let declared_here =
                        fields.filter(|field| field.place.is_some_and(|place| files.contains(&place.file)));
                    wave.extend(declared_here.flat_map(|field| self.users_of(field)));
                    classes.push(class);
                }
            }
        }
        (wave, classes)
    }

    /// The bodies whose units may take an edge that matters from these bodies or classes.
    fn bodies_that_see(
        &mut self,
        mut wave: Vec<PieceId>,
        mut classes: Vec<&'a Class>,
        matters: &Matters<'_, 'a>,
    ) -> BTreeSet<PieceId> {
        let index = self.program.index;
        let mut chosen: FxHashSet<PieceId> = FxHashSet::default();
        while !wave.is_empty() {
            wave.retain(|&piece| chosen.insert(piece));
            self.solve(wave.iter().copied());
            wave.iter().for_each(|&piece| classes.extend(self.children_in(piece, matters)));
            wave = wave.par_iter().flat_map_iter(|&piece| self.callers_that_see(piece, matters)).collect();
        }
        // A subclass's graph takes in that of its superclass.
        let heirs = classes
            .iter()
            .filter(|class| class.has_implementation)
            .flat_map(|class| index.heirs_of(class.name, usize::MAX));
        let heirs: Vec<&Class> = heirs.flatten().chain(classes.iter().copied()).collect();
        chosen.into_iter().chain(heirs.iter().flat_map(|class| index.pieces_of(class))).collect()
    }

    /// The bodies that read or write a field which can hold an object.
    fn users_of(&self, field: &'a Field) -> Vec<PieceId> {
        let index = self.program.index;
        let Some(place) = field.place else { return Vec::new() };
        if !Ty::written(index, field.ty, place.file, Ty::default()).may_hold()
            || !field.is_strong && !field.ty.outlet && index.outline(place.file).arc
        {
            return Vec::new();
        }
        let words = self.usage.words_for(field.key, Some(field));
        if !index.source(place.file).is_header() {
            return self.usage.mentioning_in(place.file, words);
        }
        self.program.filter(self.usage.mentioning(words), |resolved| {
            resolved
                .body
                .ids()
                .any(|id| matches!(resolved.meaning(id), Meaning::Field(used) if used.place == field.place))
        })
    }

    /// The callers of a body, if its summary shows them an edge that matters.
    fn callers_that_see(&self, piece: PieceId, matters: &Matters<'_, 'a>) -> Vec<PieceId> {
        let edges = self.effects(piece).map(|effects| &effects.summary.graph.edges[..]).unwrap_or_default();
        if !edges.iter().any(matters) {
            return Vec::new();
        }
        let candidates = self.usage.mentioning(words_of(self.program.index.piece(piece).name));
        self.program.filter(candidates, |resolved| resolved.callees().contains(&piece))
    }

    /// The classes whose weak back pointers a body sets, since they learn from it who owns them.
    fn children_in(&self, piece: PieceId, matters: &Matters<'_, 'a>) -> Vec<&'a Class> {
        let Some(graph) = self.effects(piece).map(|effects| &effects.graph) else { return Vec::new() };
        let is_relevant = graph.edges.iter().any(|edge| edge.is_strong && matters(edge));
        let is_pointer = |edge: &&Edge<'a>| {
            is_relevant
                && !edge.is_strong
                && !edge.is_load
                && matches!(edge.link, Link::Field { declared: Some(it), .. } if it.place.is_some())
        };
        graph.edges.iter().filter(is_pointer).filter_map(|edge| self.class(graph[edge.from].class, piece)).collect()
    }
}

fn touches(edge: &Edge<'_>, files: &FxHashSet<FileId>) -> bool {
    let declaration = match edge.link {
        Link::Field { declared: Some(field), .. } | Link::Outlet(field) => field.place,
        _ => None,
    };
    declaration.is_some_and(|place| files.contains(&place.file))
        || edge.trail.iter().any(|site| files.contains(&site.piece.file))
}
