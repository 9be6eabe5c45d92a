//! Follows one body in order, and records the references that it leaves behind.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::branches;
use super::graph::{Builder, Edge, Graph, Link, NodeId, Origin, Value};
use super::state::{Changes, ORIGINAL, Slot, State, unite};
use super::summary::Summary;
use crate::languages::objc::body::{BlockId, Body, ExprId, Kind, VarId};
use crate::languages::objc::index::{Field, Index, PieceId};
use crate::languages::objc::resolve::{Meaning, Reading, Sort};
use crate::languages::objc::syntax::{ContainerKind, Declaration, Ownership, Shape};
use crate::name::Name;
use crate::source::Place;

/// Longer paths of fields are not followed.
const LONGEST_PATH: usize = 7;

#[derive(Debug, Default)]
pub struct Effects<'a> {
    pub graph: Graph<'a>,
    pub summary: Summary<'a>,
    /// Each block that goes to code with no source or model, and the call that takes it.
    pub escapes: Vec<(BlockId, ExprId)>,
}

pub(super) type Summaries<'s, 'a> = &'s dyn Fn(PieceId) -> Option<&'s Summary<'a>>;

pub(super) struct Evaluator<'s, 'a> {
    pub index: &'a Index,
    pub resolved: &'s Reading<'s, 'a>,
    pub body: &'s Body,
    pub summaries: Summaries<'s, 'a>,
    pub builder: Builder<'a>,
    pub state: State,
    pub escapes: Vec<(BlockId, ExprId)>,
    /// Each collection that was copied from another.
    pub copied_from: FxHashMap<NodeId, Value>,
    /// What each parameter of a block literal stands for, while nothing is known of its caller.
    pub block_parameters: FxHashMap<VarId, NodeId>,
    /// The edges out of each slot, to drop when it is overwritten.
    slot_edges: FxHashMap<Slot, SmallVec<[usize; 2]>>,
    dropped: Vec<usize>,
    cells: FxHashMap<VarId, NodeId>,
    /// What the body, and each block being run, returns.
    results: Vec<Value>,
}

pub(super) fn evaluate<'s, 'a>(
    index: &'a Index,
    resolved: &'s Reading<'s, 'a>,
    summaries: Summaries<'s, 'a>,
) -> Effects<'a> {
    let body = resolved.body;
    let Some(root) = body.root() else { return Effects::default() };
    let mut evaluator = Evaluator {
        index,
        resolved,
        body,
        summaries,
        builder: Builder::default(),
        state: State::default(),
        escapes: Vec::new(),
        copied_from: FxHashMap::default(),
        block_parameters: FxHashMap::default(),
        slot_edges: FxHashMap::default(),
        dropped: Vec::new(),
        cells: FxHashMap::default(),
        results: vec![Value::new()],
    };
    let parameters = body.parameters.iter().zip(0..).map(|(&var, position)| (var, Origin::Parameter(position)));
    for (var, origin) in std::iter::once((body.receiver, Origin::Receiver)).chain(parameters) {
        evaluator.bind(var, origin, root);
    }
    evaluator.value(root);
    let result = evaluator.results.pop().unwrap_or_default();
    let mut dropped = std::mem::take(&mut evaluator.dropped);
    dropped.sort_unstable();
    let mut positions = 0..;
    evaluator
        .builder
        .graph
        .edges
        .retain(|_| positions.next().is_some_and(|position| dropped.binary_search(&position).is_err()));
    let summary = Summary::of(&evaluator.builder.graph, &result);
    // These hold when a framework calls, and so not for the program's own callers.
    evaluator.apply_callback_models(root, &result);
    let Evaluator { builder: Builder { graph, .. }, escapes, .. } = evaluator;
    Effects { graph: without_idle_loads(graph), summary, escapes }
}

/// Drops the loads that lead to no store.
fn without_idle_loads(mut graph: Graph<'_>) -> Graph<'_> {
    let mut edges = std::mem::take(&mut graph.edges);
    let mut is_involved = vec![false; graph.nodes.len()];
    for edge in edges.iter().filter(|edge| !edge.is_load) {
        (is_involved[edge.from.0 as usize], is_involved[edge.to.0 as usize]) = (true, true);
    }
    let loads = edges.iter().filter(|edge| edge.is_load).map(|edge| (edge.to, edge.from));
    let is_involved = super::graph::spread(is_involved, loads.collect());
    edges.retain(|edge| is_involved[edge.to.0 as usize]);
    graph.retain(edges, &[]).0
}

impl<'a> Evaluator<'_, 'a> {
    fn bind(&mut self, var: Option<VarId>, origin: Origin, at: ExprId) {
        let Some(var) = var.filter(|&var| self.resolved.var_ty(var).may_hold()) else { return };
        let node = self.builder.node(origin, self.resolved.var_ty(var).class);
        if self.body[var].block.is_some() {
            self.block_parameters.insert(var, node);
        }
        self.assign_var(var, smallvec![node], at);
    }

    /// An object of which nothing is known but the type of `id`.
    pub fn opaque(&mut self, id: ExprId) -> Value {
        let ty = self.resolved.ty(id);
        if !ty.may_hold() || !self.resolved.is_used(id) {
            return Value::new();
        }
        smallvec![self.builder.node(Origin::Made(self.resolved.site(id)), ty.class)]
    }

    pub fn edge(&self, link: Link<'a>, at: ExprId) -> Edge<'a> {
        let trail = smallvec![self.resolved.site(at)];
        Edge { from: ORIGINAL, to: ORIGINAL, link, is_strong: true, is_load: false, trail, when: None }
    }

    /// Adds `edge` from each holder to each value.
    pub fn connect(&mut self, holders: &[NodeId], values: &[NodeId], edge: &Edge<'a>) {
        // Two variables that may each be either of two objects are seldom the same one at once.
        let are_both_unsure = holders.len() > 1 && values.len() > 1;
        for &from in holders {
            for &to in values.iter().filter(|&&to| to != from || !are_both_unsure) {
                self.push_edge(Edge { from, to, ..edge.clone() });
            }
        }
    }

    fn push_edge(&mut self, edge: Edge<'a>) {
        let slot = match (edge.key(), self.builder.graph[edge.from].origin) {
            (Some(key), _) => Some(Slot::Field(edge.from, key)),
            (None, Origin::Cell(piece, var)) if piece == self.resolved.piece => Some(Slot::Var(var)),
            _ => None,
        };
        if let Some(slot) = slot {
            self.slot_edges.entry(slot).or_default().push(self.builder.graph.edges.len());
        }
        self.builder.graph.edges.push(edge);
    }

    /// Drops what `slot` held, where the store at `at` is sure to replace it.
    fn overwrite(&mut self, slot: Slot, at: ExprId, is_clearing: bool) {
        let Some(edges) = self.slot_edges.get_mut(&slot) else { return };
        let Builder { graph, named } = &mut self.builder;
        // Only the latest few are looked at, so that a thousand stores to one slot stay cheap.
        let recent: SmallVec<[usize; 4]> = edges.drain(edges.len().saturating_sub(4)..).collect();
        for position in recent {
            let (to, site) = (graph.edges[position].to, graph.edges[position].outermost());
            // A weak field that is cleared names no other object than before.
            let is_weak_load = graph.edges[position].is_load && !graph.edges[position].is_strong;
            if is_clearing && is_weak_load || !branches::always_follows(self.body, site.expr, at) {
                edges.push(position);
                continue;
            }
            self.dropped.push(position);
            if graph.edges[position].is_load {
                // It is no longer what other methods mean by this field.
                named.remove(&graph[to].origin);
                graph.nodes[to.0 as usize].origin = Origin::Made(site);
            }
        }
    }

    /// `edge` says how the field holds its value.
    pub fn store(&mut self, holders: &[NodeId], values: &Value, edge: &Edge<'a>, is_sure: bool) {
        let Some(key) = edge.key() else { return self.connect(holders, values, edge) };
        for &holder in holders {
            let slot = Slot::Field(holder, key);
            if is_sure && holders.len() == 1 {
                self.overwrite(slot, edge.outermost().expr, values.is_empty());
                self.state.set(slot, values.clone());
            } else {
                self.state.add(slot, values.clone());
            }
        }
        self.connect(holders, values, edge);
    }

    /// `shown` is the edge that the read gives evidence of, if any.
    pub fn load(&mut self, holders: &[NodeId], key: Name, shown: Option<&Edge<'a>>, class: Option<Name>) -> Value {
        let mut value = Value::new();
        for &holder in holders {
            let mut held = self.state.get(Slot::Field(holder, key));
            if let Some(position) = held.iter().position(|&node| node == ORIGINAL) {
                held.remove(position);
                held.extend(self.original(holder, key, shown, class));
            }
            unite(&mut value, held);
        }
        value
    }

    fn original(&mut self, holder: NodeId, key: Name, shown: Option<&Edge<'a>>, class: Option<Name>) -> Option<NodeId> {
        if self.builder.graph.bases(holder).count() > LONGEST_PATH {
            return None;
        }
        let is_new = !self.builder.named.contains_key(&Origin::Field(holder, key));
        let node = self.builder.node(Origin::Field(holder, key), class);
        if let Some(edge) = shown.filter(|_| is_new) {
            self.push_edge(Edge { from: holder, to: node, is_load: true, ..edge.clone() });
        }
        Some(node)
    }

    pub fn field_edge(&self, field: &'a Field, at: ExprId) -> Edge<'a> {
        let edge = self.edge(Link::Field { key: field.key, declared: Some(field) }, at);
        if !field.is_strong && self.is_owned_outlet(field) {
            return Edge { link: Link::Outlet(field), ..edge };
        }
        let is_pointer_to_struct = || {
            let class = field
                .ty
                .name
                .filter(|_| field.ty.shape == Shape::Object)
                .and_then(|it| self.index.class(it, self.resolved.piece.file));
            class
                .and_then(|class| class.home)
                .is_some_and(|home| self.index.container(home).kind == ContainerKind::Struct)
        };
        Edge { is_strong: field.is_strong && !is_pointer_to_struct(), ..edge }
    }

    fn is_owned_outlet(&self, field: &Field) -> bool {
        const OWNERS: [&str; 5] = ["UIViewController", "UIView", "NSViewController", "NSWindowController", "NSView"];
        let class = |name: Option<Name>| self.index.class(name?, self.resolved.piece.file);
        field.ty.outlet
            && class(field.ty.name).is_some_and(|view| self.index.is_known_as(view, |known| known.outlet))
            && class(Some(field.class)).is_some_and(|owner| {
                // A class with outlets whose base is out of sight is all but surely a controller or a view.
                let is_base_unseen = |class| self.index.superclass(class).is_none() && class.superclass.is_some();
                self.index.lineage(owner).any(|it| OWNERS.contains(&it.name.as_str()) || is_base_unseen(it))
            })
    }

    pub fn load_field(&mut self, holders: &[NodeId], field: &'a Field, at: ExprId) -> Value {
        let ty = self.resolved.ty(at);
        if !ty.may_hold() {
            return Value::new();
        }
        let edge = self.field_edge(field, at);
        self.load(holders, field.key, Some(&edge), ty.class)
    }

    pub fn element(&mut self, collections: &[NodeId], at: ExprId, class: Option<Name>) -> Value {
        let element = self.builder.node(Origin::Made(self.resolved.site(at)), class);
        self.show_element(collections, element, at);
        smallvec![element]
    }

    pub fn show_element(&mut self, collections: &[NodeId], element: NodeId, at: ExprId) {
        let originals: Value =
            collections.iter().filter_map(|it| self.copied_from.get(it)).flatten().copied().collect();
        let edge = Edge { is_load: true, ..self.edge(Link::Element, at) };
        self.connect(&[collections, &originals].concat(), &[element], &edge);
    }

    /// The storage of a static or global variable, and the edge to its value.
    fn storage(&mut self, declaration: &Declaration, at: ExprId) -> (NodeId, Edge<'a>) {
        let place = Place { file: self.resolved.piece.file, span: declaration.name_span };
        let is_strong = declaration.ty.ownership.is_none_or(|it| it == Ownership::Strong);
        let edge = Edge { is_strong, ..self.edge(Link::Field { key: declaration.name, declared: None }, at) };
        (self.builder.node(Origin::Static(place), None), edge)
    }

    fn load_static(&mut self, declaration: &Declaration, at: ExprId) -> Value {
        let ty = self.resolved.ty(at);
        if !ty.may_hold() {
            return Value::new();
        }
        let (storage, edge) = self.storage(declaration, at);
        self.load(&[storage], declaration.name, Some(&edge), ty.class)
    }

    fn store_static(&mut self, declaration: &Declaration, value: &Value, at: ExprId) {
        let (storage, edge) = self.storage(declaration, at);
        self.store(&[storage], value, &edge, true);
    }

    fn assign_var(&mut self, var: VarId, mut value: Value, at: ExprId) {
        let declaration = &self.body[var].declaration;
        if !self.resolved.var_ty(var).may_hold() {
            value.clear();
        }
        for node in &value {
            self.builder.graph.nodes[node.0 as usize].name.get_or_insert(declaration.name);
        }
        if declaration.ty.is_static {
            // Its initializer runs once, and is a constant.
            return if matches!(self.body[at].kind, Kind::Assign) {
                self.store_static(declaration, &value, at)
            };
        }
        if declaration.ty.byref && self.body.is_retained_by_capture(var) {
            let cell = self.cell(var);
            self.overwrite(Slot::Var(var), at, value.is_empty());
            self.connect(&[cell], &value, &self.edge(Link::Cell, at));
        }
        self.state.set(Slot::Var(var), value);
    }

    fn cell(&mut self, var: VarId) -> NodeId {
        *self.cells.entry(var).or_insert_with(|| self.builder.node(Origin::Cell(self.resolved.piece, var), None))
    }

    pub fn receiver(&self) -> Value {
        self.builder.named.get(&Origin::Receiver).copied().into_iter().collect()
    }

    fn values(&mut self, ids: &[ExprId]) -> Value {
        ids.iter().fold(Value::new(), |_, &id| self.value(id))
    }

    /// Runs `ids` as an arm that may be skipped, leaving the state as it was.
    fn arm(&mut self, ids: &[ExprId]) -> (Value, Option<Changes>) {
        let mark = self.state.mark();
        let value = self.values(ids);
        let changes = self.state.rewind(mark);
        (value, ids.last().is_none_or(|&last| !branches::leaves(self.body, last)).then_some(changes))
    }

    fn either(&mut self, one: &[ExprId], other: &[ExprId]) -> Value {
        let ((mut value, one), (more, other)) = (self.arm(one), self.arm(other));
        self.state.join(one, other);
        unite(&mut value, more);
        value
    }

    pub fn value(&mut self, id: ExprId) -> Value {
        let children = self.body.children(id);
        match (self.body[id].kind, self.resolved.meaning(id)) {
            (Kind::Var(var), _) if self.body[var].ty().is_static => self.load_static(&self.body[var].declaration, id),
            (Kind::Var(var), _) => self.state.get(Slot::Var(var)),
            (Kind::Super, _) => self.receiver(),
            (Kind::Free(_), Meaning::Field(field)) => self.load_field(&self.receiver(), field, id),
            (Kind::Free(_), Meaning::Global(declaration)) => self.load_static(declaration, id),
            (Kind::Property(_) | Kind::Member(_) | Kind::Subscript | Kind::Message(_) | Kind::Call, _) => self.call(id),
            (Kind::Assign, _) => self.assignment(id),
            (Kind::Declare(var), _) => {
                let value = self.values(children);
                self.assign_var(var, value.clone(), id);
                value
            }
            (Kind::Block(block), _) => self.block_literal(block, id),
            (Kind::Collection, _) => {
                let collection = self.opaque(id);
                for &child in children {
                    let element = self.value(child);
                    self.connect(&collection, &element, &self.edge(Link::Element, id));
                }
                collection
            }
            (Kind::Cast(_) | Kind::Comma | Kind::Scope | Kind::Statement | Kind::Synchronized, _) => {
                self.values(children)
            }
            (Kind::If | Kind::Choice, _) => {
                self.value(children[0]);
                self.either(&children[1..2], &children[2..])
            }
            (Kind::Fallback, _) => {
                let mut value = self.value(children[0]);
                unite(&mut value, self.either(&children[1..], &[]));
                value
            }
            (Kind::Loop | Kind::Case, _) => self.either(children, &[]),
            (Kind::ForIn, _) => self.enumeration(children),
            (Kind::Return, _) => {
                let value = self.values(children);
                self.results.last_mut().into_iter().for_each(|result| unite(result, value.clone()));
                Value::new()
            }
            _ => {
                self.values(children);
                Value::new()
            }
        }
    }

    fn enumeration(&mut self, children: &[ExprId]) -> Value {
        let collections = self.value(children[1]);
        if let Kind::Declare(var) | Kind::Var(var) = self.body[children[0]].kind {
            let element = self.element(&collections, children[1], self.resolved.var_ty(var).class);
            self.assign_var(var, element, children[0]);
        }
        self.either(&children[2..], &[])
    }

    fn assignment(&mut self, id: ExprId) -> Value {
        let &[target, source] = self.body.children(id) else { return Value::new() };
        let value = match (self.body[target].kind, self.resolved.meaning(target)) {
            (Kind::Var(_), _) | (Kind::Free(_), Meaning::Global(_)) => self.value(source),
            _ => return self.call(id),
        };
        match (self.body[target].kind, self.resolved.meaning(target)) {
            // `self = [super init]` names the same object.
            (Kind::Var(var), _) if Some(var) != self.body.receiver => self.assign_var(var, value.clone(), id),
            (_, Meaning::Global(declaration)) if self.resolved.ty(target).sort != Sort::Plain => {
                self.store_static(declaration, &value, id);
            }
            _ => {}
        }
        value
    }

    fn block_literal(&mut self, block: BlockId, id: ExprId) -> Value {
        let node = self.builder.node(Origin::Block(self.resolved.piece, block), None);
        for capture in self.resolved.captures(block).iter().filter(|it| self.body.is_retained_by_capture(it.var)) {
            let var = capture.var;
            let held =
                if self.body[var].ty().byref { smallvec![self.cell(var)] } else { self.state.get(Slot::Var(var)) };
            self.connect(&[node], &held, &self.edge(Link::Capture(var), capture.uses[0]));
        }
        self.run_block(block, &[], id);
        smallvec![node]
    }

    /// A block runs at some later time, so its stores count, but only its `__block` variables show afterwards.
    pub fn run_block(&mut self, block: BlockId, arguments: &[Value], at: ExprId) -> Value {
        let mark = self.state.mark();
        for (position, &var) in self.body[block].parameters.iter().enumerate() {
            match (var, arguments.get(position)) {
                (Some(var), Some(argument)) => self.assign_var(var, argument.clone(), at),
                _ => self.bind(var, Origin::Made(self.resolved.site(at)), at),
            }
        }
        self.results.push(Value::new());
        self.values(self.body.children(self.body[block].expr));
        for (slot, value) in self.state.rewind(mark) {
            if matches!(slot, Slot::Var(var) if self.body[var].ty().byref) {
                self.state.add(slot, value);
            }
        }
        self.results.pop().unwrap_or_default()
    }

    pub fn is_in_block(&self) -> bool {
        self.results.len() > 1
    }
}
