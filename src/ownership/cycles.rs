//! Finds the shortest cycle through each place where one could be cut. It never enumerates cycles.

use std::cmp::Reverse;

use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::branches;
use super::graph::{Edge, Graph, Link, Node, NodeId, Origin, spread};
use super::releases::{Judge, Outcome};
use super::scope::Matters;
use super::solve::{Owners, Unit};
use crate::guard::Limit;
use crate::languages::objc::index::Class;
use crate::languages::objc::resolve::Site;
use crate::name::Name;

/// How many other ways round are tried for one cut, when a release ends the shortest.
const MOST_DETOURS: usize = 4;

#[derive(Clone, Debug)]
pub struct Hop<'a> {
    pub from: Node,
    pub to: Node,
    pub edge: Edge<'a>,
}

/// A closed path of strong edges, or a path from a root.
#[derive(Clone, Debug)]
pub struct Cycle<'a> {
    /// The last is the cut: the capture or the back pointer to edit.
    pub hops: Vec<Hop<'a>>,
    pub is_rooted: bool,
    /// The release that ends it, if something calls that.
    pub teardown: Option<Site>,
    /// The class whose method closes it.
    pub creator: Option<&'a Class>,
}

impl<'a> Cycle<'a> {
    pub fn cut(&self) -> &Hop<'a> {
        &self.hops[self.hops.len() - 1]
    }
}

impl<'a> Owners<'_, 'a> {
    /// Solves what these units need, and finds the cycles of those whose graph has an edge that matters.
    pub fn find_cycles(&mut self, units: &[Unit<'a>], matters: &Matters<'_, 'a>) -> Vec<Cycle<'a>> {
        let cycles = self.map_graphs(units, |owners, unit, graph| {
            graph.edges.iter().any(matters).then(|| owners.cycles_in(unit, graph))
        });
        cycles.into_iter().flatten().flatten().collect()
    }

    pub fn cycles_in(&self, unit: Unit<'a>, graph: &Graph<'a>) -> Vec<Cycle<'a>> {
        self.attempt(unit, || self.search(unit, graph))
    }

    fn search(&self, unit: Unit<'a>, graph: &Graph<'a>) -> Result<Vec<Cycle<'a>>, Limit> {
        if !graph.edges.iter().any(|edge| edge.is_strong && !edge.is_load) {
            return Ok(Vec::new());
        }
        let mut search = Search::new(self, unit, graph);
        let cuts = search.cuts();
        // Judging one may read all the unit's code.
        if cuts.iter().filter(|&&cut| search.may_close(cut, false) || search.may_close(cut, true)).count()
            > Limit::MAX_CUTS
        {
            return Err(Limit::Cuts);
        }
        let mut waiting = Vec::new();
        let mut found = Vec::new();
        for is_rooted in [false, true] {
            for &cut in &cuts {
                match search.judge_cut(cut, is_rooted) {
                    Some((_, cycle)) if cycle.teardown.is_none() => {
                        search.is_cut[cut] = true;
                        found.push(cycle);
                    }
                    teardown => waiting.extend(teardown),
                }
            }
        }
        // These come last, so that cutting one of them hides no real leak.
        for (path, cycle) in waiting {
            if !path.iter().any(|&edge| search.is_cut[edge]) {
                search.is_cut[path[path.len() - 1]] = true;
                found.push(cycle);
            }
        }
        Ok(found)
    }
}

pub(super) struct Search<'s, 'p, 'a> {
    owners: &'s Owners<'p, 'a>,
    unit: Unit<'a>,
    graph: &'s Graph<'a>,
    /// The strong edges, weighted with their positions in `graph`.
    strong: DiGraph<(), usize>,
    component: Vec<usize>,
    /// Whether a path from a root leads to each node, other than through self.
    is_below_root: Vec<bool>,
    /// The names of the fields and collections that each node is known to stand in.
    holders: FxHashMap<NodeId, Vec<(NodeId, Option<Name>)>>,
    is_cut: Vec<bool>,
}

fn path_from(steps: &[(usize, Option<usize>)], first: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(first), |&step| steps[step].1).map(|step| steps[step].0)
}

fn vertex(id: NodeId) -> NodeIndex {
    NodeIndex::new(id.0 as usize)
}

impl<'s, 'p, 'a> Search<'s, 'p, 'a> {
    fn new(owners: &'s Owners<'p, 'a>, unit: Unit<'a>, graph: &'s Graph<'a>) -> Self {
        let mut strong = DiGraph::with_capacity(graph.nodes.len(), graph.edges.len());
        for _ in &graph.nodes {
            strong.add_node(());
        }
        let mut holders: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut loaded = FxHashSet::default();
        let edges: Vec<_> =
            graph.edges.iter().enumerate().filter(|(_, it)| !it.is_load || loaded.insert((it.from, it.to))).collect();
        // petgraph lists the latest edge first, and the earliest should win a tie.
        for &(position, edge) in edges.iter().rev() {
            if edge.is_strong && edge.when.is_none() {
                strong.add_edge(vertex(edge.from), vertex(edge.to), position);
            }
            if edge.key().is_some() || matches!(edge.link, Link::Element | Link::Alias) {
                holders.entry(edge.to).or_default().push((edge.from, edge.key()));
            }
        }
        let mut component = vec![0; graph.nodes.len()];
        for (number, members) in kosaraju_scc(&strong).into_iter().enumerate() {
            members.iter().for_each(|member| component[member.index()] = number);
        }
        let is_cut = vec![false; graph.edges.len()];
        let search = Self { owners, unit, graph, strong, component, is_below_root: Vec::new(), holders, is_cut };
        let arcs = search.strong.edge_weights().map(|&position| (graph.edges[position].from, graph.edges[position].to));
        let arcs = arcs.filter(|&(_, to)| graph[to].origin != Origin::Receiver).collect();
        Self { is_below_root: spread(graph.node_ids().map(|id| search.is_root(id)).collect(), arcs), ..search }
    }

    /// The edges that a person would edit, the likeliest first.
    fn cuts(&self) -> Vec<usize> {
        let mut cuts: Vec<usize> = self.strong.edge_weights().copied().collect();
        cuts.retain(|&position| {
            let edge = &self.graph.edges[position];
            let is_static_value =
                |id| self.graph.bases(id).nth(1).is_some_and(|it| matches!(self.graph[it].origin, Origin::Static(_)));
            let can_leak =
                !matches!(self.graph[edge.to].origin, Origin::Block(..) | Origin::Root(_)) && !is_static_value(edge.to);
            !edge.is_load && !matches!(edge.link, Link::Cell) && can_leak
        });
        // An edge that points up, to self or to what self refers to weakly, is the one that should be weak.
        let weak_loads = self.graph.edges.iter().filter(|edge| edge.is_load && !edge.is_strong);
        let weakly_held: FxHashSet<NodeId> = weak_loads.map(|edge| edge.to).collect();
        cuts.sort_by_cached_key(|&position| {
            let edge = &self.graph.edges[position];
            let kind = match edge.link {
                Link::Capture(_) => 0,
                Link::Model(model) if model.remedy.is_some() => 1,
                Link::Field { declared: Some(field), .. } if field.place.is_some() => 2,
                Link::Field { .. } => 3,
                _ => 4,
            };
            let direction = match (self.graph[edge.from].origin, self.graph[edge.to].origin) {
                (_, Origin::Receiver) => 0,
                _ if weakly_held.contains(&edge.to) => 0,
                (Origin::Receiver, _) => 2,
                _ => 1,
            };
            (kind != 0, direction, kind, Reverse(position))
        });
        cuts
    }

    fn may_close(&self, cut: usize, is_rooted: bool) -> bool {
        let edge = &self.graph.edges[cut];
        match is_rooted {
            true => !self.is_cut[cut] && self.names_self(edge.to),
            false => self.component[edge.from.0 as usize] == self.component[edge.to.0 as usize],
        }
    }

    /// The path and the cycle for one cut, if it leaks or waits for a teardown.
    fn judge_cut(&self, cut: usize, is_rooted: bool) -> Option<(Vec<usize>, Cycle<'a>)> {
        let is_possible = self.may_close(cut, is_rooted);
        let mut released = Vec::new();
        let mut waiting = None;
        while is_possible && released.len() < MOST_DETOURS && !released.contains(&cut) {
            let Some(path) = self.shortest_path(cut, is_rooted, &released) else { break };
            let mut cycle = self.cycle(&path, is_rooted);
            if !self.is_own(&cycle) || self.owners.is_harmless(&cycle) || self.owners.is_infeasible(&cycle) {
                break;
            }
            let names = |node| self.names_of(node);
            match Judge::new(self.owners, &cycle, &names, &self.token_keepers(&cycle)).outcome() {
                Outcome::Leak => return Some((path, cycle)),
                Outcome::Quiet { hop } => released.push(path[hop]),
                Outcome::Teardown { hop, release } => {
                    released.push(path[hop]);
                    cycle.teardown = Some(release);
                    waiting.get_or_insert((path, cycle));
                }
            }
        }
        waiting
    }

    /// Whether the node is self, or a `__block` variable that holds self.
    fn names_self(&self, id: NodeId) -> bool {
        let is_self = |id: NodeIndex| self.graph.nodes[id.index()].origin == Origin::Receiver;
        is_self(vertex(id))
            || matches!(self.graph[id].origin, Origin::Cell(..)) && self.strong.neighbors(vertex(id)).any(is_self)
    }

    /// Whether the node may outlive self: a root, or an object that self refers to and does not own.
    fn is_root(&self, id: NodeId) -> bool {
        match self.graph[id].origin {
            Origin::Root(_) | Origin::Static(_) => true,
            Origin::Field(base, _) => {
                self.graph[base].origin == Origin::Receiver
                    && self.strong.edges_directed(vertex(id), Incoming).next().is_none()
            }
            _ => false,
        }
    }

    /// A cycle that a superclass or one callee makes by itself is for that code to report.
    fn is_own(&self, cycle: &Cycle<'a>) -> bool {
        let edges = || cycle.hops.iter().map(|hop| &hop.edge);
        let call = cycle.cut().edge.outermost();
        let passes_one_object_twice = || {
            let resolved = self.owners.program.resolved(call.piece);
            let (receiver, arguments) = resolved.operands(call.expr);
            let vars: Vec<_> = receiver.iter().chain(arguments).filter_map(|&it| resolved.body.var_of(it)).collect();
            (1..vars.len()).any(|later| vars[..later].contains(&vars[later]))
        };
        let is_all_in_callee = edges().all(|edge| edge.trail.len() > 1 && edge.outermost() == call);
        edges().any(|edge| !edge.is_load && self.owners.unit_of(edge.outermost().piece) == self.unit)
            && (cycle.is_rooted || !is_all_in_callee || passes_one_object_twice())
    }

    /// Searches backwards from the cut, since a block has few holders and self has many fields.
    fn shortest_path(&self, cut: usize, is_rooted: bool, released: &[usize]) -> Option<Vec<usize>> {
        let edges = &self.graph.edges;
        let (start, goal) = (edges[cut].from, edges[cut].to);
        let is_goal = |id| {
            if is_rooted { self.is_root(id) } else { id == goal }
        };
        // Each edge that was reached, with the number of the step that follows it.
        let mut steps: Vec<(usize, Option<usize>)> = vec![(cut, None)];
        let mut reached = FxHashSet::from_iter([start]);
        if is_goal(start) {
            return Some(vec![cut]);
        }
        let may_lead_to_goal = |NodeId(id): NodeId| match is_rooted {
            true => self.is_below_root[id as usize],
            false => self.component[id as usize] == self.component[goal.0 as usize],
        };
        for step in 0.. {
            let node = edges[steps.get(step)?.0].from;
            // Whatever holds self is the matter of another cut.
            if is_rooted && self.graph[node].origin == Origin::Receiver {
                continue;
            }
            for position in self.strong.edges_directed(vertex(node), Incoming).map(|edge| *edge.weight()) {
                let edge = &edges[position];
                let is_open = !self.is_cut[position]
                    && may_lead_to_goal(edge.from)
                    && !released.iter().any(|&gone| {
                        gone == position
                            || edge.key().is_some() && (edges[gone].from, edges[gone].key()) == (edge.from, edge.key())
                    })
                    && !reached.contains(&edge.from)
                    && self.can_precede(edge, path_from(&steps, step), &edges[cut]);
                if is_open {
                    reached.insert(edge.from);
                    steps.push((position, Some(step)));
                    if is_goal(edge.from) {
                        return Some(path_from(&steps, steps.len() - 1).collect());
                    }
                }
            }
        }
        None
    }

    fn can_precede(&self, edge: &Edge<'a>, onward: impl Iterator<Item = usize> + Clone, cut: &Edge<'a>) -> bool {
        let is_alias = |edge: &Edge<'a>| matches!(edge.link, Link::Alias);
        let is_capture = |edge: &Edge<'a>| matches!(edge.link, Link::Capture(_));
        let mut onward = onward.map(|position| &self.graph.edges[position]);
        // Two objects that a field holds in turn are not one. A cycle through a block is cut at a capture.
        !(is_alias(edge) && onward.clone().next().is_some_and(is_alias))
            && (is_capture(cut) || !is_capture(edge))
            && (edge.is_load || !onward.any(|other| !other.is_load && self.are_exclusive(edge, other)))
    }

    fn are_exclusive(&self, one: &Edge<'a>, other: &Edge<'a>) -> bool {
        let parting = one.trail.iter().rev().zip(other.trail.iter().rev()).find(|(one, other)| one != other);
        parting.is_some_and(|(one, other)| {
            one.piece == other.piece
                && branches::are_exclusive(self.owners.program.index.body(one.piece), one.expr, other.expr)
        })
    }

    fn cycle(&self, path: &[usize], is_rooted: bool) -> Cycle<'a> {
        let hop = |&position: &usize| {
            let edge = self.graph.edges[position].clone();
            Hop { from: self.graph[edge.from], to: self.graph[edge.to], edge }
        };
        let creator = match self.unit {
            Unit::Class(class) => Some(class),
            Unit::Alone(piece) => self.owners.program.index.class_of(piece),
        };
        Cycle { hops: path.iter().map(hop).collect(), is_rooted, teardown: None, creator }
    }

    /// The classes that keep a timer or a registration of the cycle in a field, and so can end it.
    fn token_keepers(&self, cycle: &Cycle<'a>) -> Vec<&'a Class> {
        let tokens =
            cycle.hops.iter().filter(|hop| matches!(hop.edge.link, Link::Model(model) if model.root.is_some()));
        let keepers = |hop: &Hop<'a>| {
            let (holders, piece) = (self.holders.get(&hop.edge.from).into_iter().flatten(), hop.edge.trail[0].piece);
            holders.filter_map(move |&(holder, _)| self.owners.class(self.graph[holder].class, piece))
        };
        tokens.flat_map(keepers).collect()
    }

    /// The variables, fields and collections through which code can name the node.
    fn names_of(&self, id: NodeId) -> Vec<Name> {
        const MOST: usize = 12;
        let mut names = Vec::new();
        let mut nodes = vec![id];
        let mut next = 0;
        while let Some(&id) = nodes.get(next).filter(|_| next < MOST) {
            next += 1;
            match self.graph[id].origin {
                Origin::Receiver | Origin::Root(_) => continue,
                Origin::Field(_, key) => names.push(key),
                _ => {}
            }
            names.extend(self.graph[id].name);
            for &(holder, key) in self.holders.get(&id).into_iter().flatten().take(MOST) {
                names.extend(key);
                nodes.extend((key.is_none() && !nodes.contains(&holder)).then_some(holder));
            }
        }
        names
    }
}
