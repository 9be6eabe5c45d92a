//! The ownership graph: objects, and the references between them.

use std::ops::Index;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::languages::objc::body::{BlockId, VarId};
use crate::languages::objc::index::{Field, PieceId};
use crate::languages::objc::resolve::Site;
use crate::models::CallModel;
use crate::name::Name;
use crate::source::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

/// The objects that an expression may stand for. Empty for nil, and for what can hold nothing.
pub type Value = SmallVec<[NodeId; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Receiver,
    Parameter(u32),
    /// What a field of another node held before this code ran.
    Field(NodeId, Name),
    /// Something of a framework's that lives as long as the process.
    Root(Name),
    /// The storage of a static or global variable. Its value is a field of it.
    Static(Place),
    /// An object that this expression makes, or gets from code that says no more about it.
    Made(Site),
    Block(PieceId, BlockId),
    /// The shared storage of a `__block` variable.
    Cell(PieceId, VarId),
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub origin: Origin,
    pub class: Option<Name>,
    /// The first variable that held it.
    pub name: Option<Name>,
}

#[derive(Clone, Copy, Debug)]
pub enum Link<'a> {
    /// An ivar, a property, an associated object or a static variable.
    Field {
        key: Name,
        declared: Option<&'a Field>,
    },
    /// A weak outlet, which the view hierarchy owns.
    Outlet(&'a Field),
    Element,
    Capture(VarId),
    /// From a `__block` variable to its value.
    Cell,
    Model(&'a CallModel),
    /// The two nodes are one object, as two methods see it.
    Alias,
}

#[derive(Clone, Debug)]
pub struct Edge<'a> {
    pub from: NodeId,
    pub to: NodeId,
    pub link: Link<'a>,
    pub is_strong: bool,
    /// It was read, and so was made elsewhere.
    pub is_load: bool,
    /// The store, load or capture, then each call that leads to it, innermost first. Never empty.
    pub trail: SmallVec<[Site; 1]>,
    /// It exists only when this parameter is true.
    pub when: Option<u32>,
}

impl Edge<'_> {
    /// Where it stands in the body whose graph it belongs to.
    pub fn outermost(&self) -> Site {
        self.trail[self.trail.len() - 1]
    }

    pub fn key(&self) -> Option<Name> {
        match self.link {
            Link::Field { key, .. } => Some(key),
            Link::Outlet(field) => Some(field.key),
            _ => None,
        }
    }
}

/// A node of origin `Field` comes after the node that it is a field of.
#[derive(Clone, Debug, Default)]
pub struct Graph<'a> {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge<'a>>,
}

impl Index<NodeId> for Graph<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl<'a> Graph<'a> {
    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub(super) fn add(&mut self, origin: Origin, class: Option<Name>) -> NodeId {
        self.nodes.push(Node { origin, class, name: None });
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// `id`, then the node that it is a field of, and so on.
    pub fn bases(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| match self[id].origin {
            Origin::Field(base, _) => Some(base),
            _ => None,
        })
    }

    /// The origin of the node that the path of fields to `id` starts at.
    pub fn anchor(&self, id: NodeId) -> Origin {
        self[self.bases(id).last().unwrap_or(id)].origin
    }

    /// Keeps these edges and nodes, and the nodes that they need. Gives each kept node's new id.
    pub(super) fn retain(&self, edges: Vec<Edge<'a>>, nodes: &[NodeId]) -> (Self, Vec<Option<NodeId>>) {
        let mut is_needed = vec![false; self.nodes.len()];
        for id in edges.iter().flat_map(|edge| [edge.from, edge.to]).chain(nodes.iter().copied()) {
            self.bases(id).for_each(|id| is_needed[id.0 as usize] = true);
        }
        // What is kept lasts for the whole run, so it gets no spare room.
        let nodes = Vec::with_capacity(is_needed.iter().filter(|&&it| it).count());
        let mut kept = Self { nodes, edges: Vec::with_capacity(edges.len()) };
        kept.edges.extend(edges);
        let mut new_ids: Vec<Option<NodeId>> = vec![None; self.nodes.len()];
        for id in self.node_ids().filter(|id| is_needed[id.0 as usize]) {
            let mut node = self[id];
            if let Origin::Field(base, _) = &mut node.origin {
                *base = new_ids[base.0 as usize].unwrap_or(*base);
            }
            new_ids[id.0 as usize] = Some(NodeId(kept.nodes.len() as u32));
            kept.nodes.push(node);
        }
        for end in kept.edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]) {
            *end = new_ids[end.0 as usize].unwrap_or(*end);
        }
        (kept, new_ids)
    }
}

/// A graph under construction, in which a name for an object, such as `self.child`, always gives the same node.
#[derive(Default)]
pub(super) struct Builder<'a> {
    pub graph: Graph<'a>,
    pub named: FxHashMap<Origin, NodeId>,
}

impl Builder<'_> {
    pub fn node(&mut self, origin: Origin, class: Option<Name>) -> NodeId {
        if matches!(origin, Origin::Made(_) | Origin::Block(..) | Origin::Cell(..)) {
            return self.graph.add(origin, class);
        }
        *self.named.entry(origin).or_insert_with(|| self.graph.add(origin, class))
    }
}

/// Marks the nodes that can be reached from those already marked.
pub fn spread(mut marked: Vec<bool>, mut arcs: Vec<(NodeId, NodeId)>) -> Vec<bool> {
    arcs.sort_unstable();
    let mut pending: Vec<NodeId> = (0..marked.len() as u32).map(NodeId).filter(|id| marked[id.0 as usize]).collect();
    while let Some(from) = pending.pop() {
        let first = arcs.partition_point(|arc| arc.0 < from);
        for &(_, to) in arcs[first..].iter().take_while(|arc| arc.0 == from) {
            if !std::mem::replace(&mut marked[to.0 as usize], true) {
                pending.push(to);
            }
        }
    }
    marked
}
