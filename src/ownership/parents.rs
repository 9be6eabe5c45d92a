//! Finds out who owns an object from where its weak back pointer is set.
//!
//! A child that hands its weak parent to something that it owns, or to a block, closes a cycle. Its own class
//! cannot show that: only the code that set the pointer knows that the parent owns the child.

use rustc_hash::FxHashSet;

use super::graph::{Edge, Graph, Link, NodeId, Origin};
use super::solve::Owners;
use super::usage::words_of;
use crate::languages::objc::index::{Class, Field, PieceId};
use crate::languages::objc::resolve::{Meaning, Resolved};

/// How many calls may lie between the parent's code and the store of the pointer.
const DEEPEST_CALL: usize = 3;

/// A strong path from a parent to its child, which are the first node and the last.
pub(super) type Parentage<'a> = Graph<'a>;

/// The weak fields of self whose value self also holds strongly, at some remove.
pub(super) fn retained_weak_fields<'a>(graph: &Graph<'a>) -> Vec<(NodeId, &'a Field)> {
    let weak_field = |edge: &Edge<'a>| match edge.link {
        Link::Field { declared: Some(field), .. } if field.place.is_some() && field.ty.ownership.is_some() => {
            (edge.is_load && !edge.is_strong && graph[edge.from].origin == Origin::Receiver).then_some((edge.to, field))
        }
        _ => None,
    };
    let mut fields: Vec<_> = graph.edges.iter().filter_map(weak_field).collect();
    if !fields.is_empty() {
        let is_self = graph.nodes.iter().map(|node| node.origin == Origin::Receiver).collect();
        let strong = graph.edges.iter().filter(|it| it.is_strong && !matches!(it.link, Link::Alias));
        let is_owned = super::graph::spread(is_self, strong.map(|edge| (edge.from, edge.to)).collect());
        fields.retain(|(node, _)| is_owned[node.0 as usize]);
        fields.sort_by_key(|&(node, _)| node);
        fields.dedup_by_key(|&mut (node, _)| node);
    }
    fields
}

impl<'a> Owners<'_, 'a> {
    /// Looks at the code that sets `field`, and at its callers, for a parent that owns an instance of `child`.
    pub(super) fn parentage(&mut self, child: &'a Class, field: &'a Field) -> Option<Parentage<'a>> {
        let (program, index) = (self.program, self.program.index);
        let stores = |resolved: &Resolved<'a>| {
            let is_field = |id| matches!(resolved.meaning(id), Meaning::Field(it) if it.key == field.key && it.class == field.class);
            resolved.body.ids().any(|id| is_field(id) && !resolved.operands(id).1.is_empty())
        };
        let mut pieces: Vec<PieceId> =
            program.filter(self.usage.assigning(self.usage.words_for(field.key, Some(field))), stores);
        let mut seen: FxHashSet<PieceId> = pieces.iter().copied().collect();
        for _ in 0..=DEEPEST_CALL {
            pieces.sort_by_key(|piece| (&index.source(piece.file).path, piece.index));
            self.solve(pieces.iter().copied());
            let mut callers = Vec::new();
            for &piece in &pieces {
                let effects = self.effects(piece)?;
                let is_pointer = |edge: &&Edge<'a>| {
                    !edge.is_load
                        && matches!(edge.link, Link::Field { declared: Some(it), .. } if it.key == field.key && it.class == field.class)
                };
                let is_child = |edge: &&Edge<'a>| {
                    let holder = effects.graph[edge.from];
                    // What is made here is of just that class. What comes from elsewhere may be of a subclass.
                    let may_be_heir = matches!(holder.origin, Origin::Parameter(_) | Origin::Receiver);
                    self.class(holder.class, piece)
                        .is_some_and(|it| it == child || may_be_heir && index.inherits(child, it.name))
                };
                let mut pointers = effects.graph.edges.iter().filter(is_pointer).filter(is_child);
                if let Some(path) = pointers.find_map(|pointer| strong_path(&effects.graph, pointer.to, pointer.from)) {
                    return Some(path);
                }
                if effects.summary.graph.edges.iter().any(|edge| is_pointer(&edge)) {
                    let calls = |caller: &Resolved<'a>| caller.callees().contains(&piece);
                    callers.extend(program.filter(self.usage.mentioning(words_of(index.piece(piece).name)), calls));
                }
            }
            pieces = callers.into_iter().filter(|&caller| seen.insert(caller)).collect();
        }
        None
    }
}

fn strong_path<'a>(graph: &Graph<'a>, from: NodeId, to: NodeId) -> Option<Parentage<'a>> {
    let strong =
        graph.edges.iter().filter(|it| it.is_strong && it.when.is_none() && !matches!(it.link, Link::Capture(_)));
    let arcs =
        petgraph::graphmap::DiGraphMap::<NodeId, &Edge<'a>>::from_edges(strong.map(|edge| (edge.from, edge.to, edge)));
    let is_possible = from != to && arcs.contains_node(from);
    let (_, nodes) = is_possible.then(|| petgraph::algo::astar(&arcs, from, |node| node == to, |_| 1, |_| 0))??;
    let mut path = Graph::default();
    for pair in nodes.windows(2) {
        let edge = arcs[(pair[0], pair[1])];
        let id = path.add(Origin::Made(edge.outermost()), graph[pair[0]].class);
        path.edges.push(Edge { from: id, to: NodeId(id.0 + 1), is_load: true, ..edge.clone() });
    }
    Some(path)
}

/// Adds the path from the value of a weak field of self back to self.
pub(super) fn add_parentage<'a>(graph: &mut Graph<'a>, parent: NodeId, path: &Parentage<'a>) {
    let class = &mut graph.nodes[parent.0 as usize].class;
    *class = path.nodes[0].class.or(*class);
    let mut ids = vec![parent];
    ids.extend(path.nodes[1..].iter().map(|node| graph.add(node.origin, node.class)));
    ids.extend(graph.bases(parent).last());
    let moved = |edge: &Edge<'a>| Edge { from: ids[edge.from.0 as usize], to: ids[edge.to.0 as usize], ..edge.clone() };
    graph.edges.extend(path.edges.iter().map(moved));
}
