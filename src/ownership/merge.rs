//! Joins the graphs of a class's methods, since one method often makes a child and another hands it a block.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Builder, Edge, Graph, Link, NodeId, Origin};
use super::parents::{add_parentage, retained_weak_fields};
use super::solve::{Owners, Unit};
use crate::guard::Limit;
use crate::languages::objc::index::PieceId;

impl<'a> Owners<'_, 'a> {
    /// The bodies that the graph of `unit` is made from. A class's superclasses may adopt what it only names.
    pub fn needed_by(&self, unit: Unit<'a>) -> Vec<PieceId> {
        let Unit::Class(class) = unit else { return self.members(unit) };
        let lineage = self.program.index.lineage(class).filter(|&it| it == class || it.has_implementation);
        lineage.flat_map(|class| self.members(Unit::Class(class))).collect()
    }

    /// Gives `work` each of [`Self::graphs`]. Most need no more than their unit's own bodies, and are dropped at once.
    pub fn map_graphs<T: Send>(
        &mut self,
        units: &[Unit<'a>],
        work: impl Fn(&Self, Unit<'a>, &Graph<'a>) -> T + Sync,
    ) -> Vec<T> {
        self.solve(units.iter().flat_map(|&unit| self.members(unit)).collect::<Vec<_>>());
        let at_once = |&unit: &Unit<'a>| {
            let graph = self.merged(unit, &self.members(unit));
            let is_complete = !holds_something_unowned(&graph) && retained_weak_fields(&graph).is_empty();
            is_complete.then(|| work(self, unit, &graph))
        };
        let early: Vec<Option<T>> = units.par_iter().with_max_len(16).map(at_once).collect();
        let rest: Vec<Unit<'a>> =
            units.iter().zip(&early).filter(|(_, it)| it.is_none()).map(|(&unit, _)| unit).collect();
        let graphs = self.graphs(&rest);
        let late: Vec<T> =
            (rest, graphs).into_par_iter().with_max_len(1).map(|(unit, graph)| work(self, unit, &graph)).collect();
        let mut late = late.into_iter();
        early.into_iter().filter_map(|result| result.or_else(|| late.next())).collect()
    }

    /// Solves what these units need, and gives their graphs.
    pub fn graphs(&mut self, units: &[Unit<'a>]) -> Vec<Graph<'a>> {
        self.solve(units.iter().flat_map(|&unit| self.members(unit)).collect::<Vec<_>>());
        let mut graphs: Vec<Graph<'a>> = units.par_iter().map(|&unit| self.merged(unit, &self.members(unit))).collect();
        let is_open: Vec<bool> = graphs.par_iter().map(holds_something_unowned).collect();
        let open = units.iter().zip(&is_open).filter(|(_, is_open)| **is_open);
        self.solve(open.flat_map(|(&unit, _)| self.needed_by(unit)).collect::<Vec<_>>());
        (&mut graphs, units, is_open).into_par_iter().filter(|(.., is_open)| *is_open).for_each(|(graph, &unit, _)| {
            *graph = self.merged(unit, &self.needed_by(unit));
        });
        let retained: Vec<_> = graphs.par_iter().map(retained_weak_fields).collect();
        for ((graph, unit), fields) in graphs.iter_mut().zip(units).zip(retained) {
            for (parent, field) in fields {
                if let Unit::Class(child) = unit
                    && let Some(path) = self.parentage(child, field)
                {
                    add_parentage(graph, parent, &path);
                }
            }
        }
        graphs
    }

    fn merged(&self, unit: Unit<'a>, pieces: &[PieceId]) -> Graph<'a> {
        self.attempt(unit, || {
            let mut merged = Builder::default();
            pieces.iter().for_each(|&piece| self.add_to(&mut merged, piece));
            if merged.graph.edges.len() > Limit::MAX_EDGES {
                return Err(Limit::Edges);
            }
            if let Unit::Class(class) = unit {
                if let Some(receiver) = merged.named.get(&Origin::Receiver) {
                    merged.graph.nodes[receiver.0 as usize].class = Some(class.name);
                }
                add_aliases(&mut merged);
            }
            Ok(merged.graph)
        })
    }

    fn add_to(&self, merged: &mut Builder<'a>, piece: PieceId) {
        let Some(graph) = self.effects(piece).map(|effects| &effects.graph) else { return };
        let mut ids: Vec<NodeId> = Vec::with_capacity(graph.nodes.len());
        for node in &graph.nodes {
            let id = match node.origin {
                Origin::Parameter(_) => merged.graph.add(node.origin, node.class),
                Origin::Field(base, key) => merged.node(Origin::Field(ids[base.0 as usize], key), node.class),
                origin => merged.node(origin, node.class),
            };
            let name = &mut merged.graph.nodes[id.0 as usize].name;
            *name = name.or(node.name);
            ids.push(id);
        }
        let moved =
            |edge: &Edge<'a>| Edge { from: ids[edge.from.0 as usize], to: ids[edge.to.0 as usize], ..edge.clone() };
        merged.graph.edges.extend(graph.edges.iter().map(moved));
    }
}

/// Whether something is stored on an object that self reaches only through a weak field.
fn holds_something_unowned(graph: &Graph<'_>) -> bool {
    let weakly_held: FxHashSet<NodeId> =
        graph.edges.iter().filter(|it| it.is_load && !it.is_strong).map(|it| it.to).collect();
    let mut stores = graph.edges.iter().filter(|edge| edge.is_strong && !edge.is_load);
    stores.any(|edge| {
        graph.anchor(edge.from) == Origin::Receiver && graph.bases(edge.from).any(|it| weakly_held.contains(&it))
    })
}

/// Ties what one method stores in a field of self to what another reads there.
fn add_aliases(merged: &mut Builder<'_>) {
    let graph = &merged.graph;
    let mut stores: FxHashMap<NodeId, Vec<&Edge<'_>>> = FxHashMap::default();
    let mut readers: FxHashSet<(NodeId, PieceId)> = FxHashSet::default();
    for edge in &graph.edges {
        if edge.is_load {
            readers.insert((edge.to, edge.outermost().piece));
        } else if graph[edge.from].origin == Origin::Receiver
            && let Some(&field) = edge.key().and_then(|key| merged.named.get(&Origin::Field(edge.from, key)))
        {
            stores.entry(field).or_default().push(edge);
        }
    }
    let mut aliases = Vec::new();
    for (&field, stores) in &stores {
        // A field that is given many objects, as the tail of a list is, names no one of them.
        let has_one_value = stores.iter().all(|store| store.trail[0] == stores[0].trail[0]);
        for store in stores.iter().filter(|store| has_one_value && store.to != field) {
            // Nor does one that the same method read while it still held another.
            if !readers.contains(&(field, store.outermost().piece)) || !store.is_strong {
                let alias = Edge { link: Link::Alias, is_strong: true, is_load: true, ..(*store).clone() };
                aliases.extend([
                    Edge { from: field, to: store.to, ..alias.clone() },
                    Edge { from: store.to, to: field, ..alias },
                ]);
            }
        }
    }
    aliases.sort_by_key(|edge| (edge.from, edge.to));
    merged.graph.edges.extend(aliases);
}
