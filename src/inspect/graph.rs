//! The ownership graph of each class, cut down to what a person would draw.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::Label;
use crate::languages::objc::index::{Class, Field, Index};
use crate::languages::objc::resolve::{Program, Site, Sort, Ty};
use crate::languages::objc::syntax::ContainerKind;
use crate::models::real_class;
use crate::name::Name;
use crate::ownership::{Edge, Graph, Link, Node, NodeId, Origin, Owners, Unit, spread};
use crate::rules::callee_name;
use crate::source::{FileId, Place};

/// The objects around one instance of a class, or in one function or class method.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    pub title: String,
    pub objects: Vec<Object>,
    pub references: Vec<Reference>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Object {
    /// Self, with its class.
    Receiver(String),
    /// Something that lives as long as the process.
    Root(String),
    Block(Place),
    /// Its class, or else the variable that names it.
    Other(String),
}

/// `from` and `to` are positions in [`Diagram::objects`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub from: usize,
    pub to: usize,
    /// The field, the captured variable or the call.
    pub label: String,
    pub is_strong: bool,
    pub cycle: Option<CycleKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CycleKind {
    /// Only an explicit call ends it.
    Teardown,
    Leak,
}

/// A diagram for each class of these files, and for each other body that has a cycle. Also what was skipped.
pub fn diagrams(index: &Index, files: &[FileId], class: Option<&str>) -> (Vec<Diagram>, Vec<Label>) {
    let program = Program::new(index);
    let mut owners = Owners::new(&program);
    let is_wanted = |it: Option<&Class>| class.is_none_or(|name| it.is_some_and(|it| it.name == name));
    let mut units: Vec<Unit<'_>> = classes(index, files).filter(|&it| is_wanted(Some(it))).map(Unit::Class).collect();
    let others = files.iter().flat_map(|&file| index.pieces_in(file)).filter(|&it| !index.is_instance_method(it));
    units.extend(others.filter(|&piece| is_wanted(index.class_of(piece))).map(Unit::Alone));
    let graphs = owners.graphs(&units);
    let drawn = units.par_iter().zip(graphs).filter_map(|(&unit, graph)| diagram(&owners, unit, graph));
    (drawn.filter(|diagram| class.is_some() || !diagram.references.is_empty()).collect(), program.errors())
}

/// Each class that these files declare, implement or extend, once.
pub fn classes<'a>(index: &'a Index, files: &[FileId]) -> impl Iterator<Item = &'a Class> {
    let mut seen = FxHashSet::default();
    let containers = files.iter().flat_map(|&file| index.outline(file).containers.iter().map(move |it| (file, it)));
    let containers =
        containers.filter(|(_, it)| matches!(it.kind, ContainerKind::Interface | ContainerKind::Implementation));
    containers.filter_map(|(file, it)| index.class(it.name, file)).filter(move |it| seen.insert((it.name, it.home)))
}

fn diagram<'a>(owners: &Owners<'_, 'a>, unit: Unit<'a>, graph: Graph<'a>) -> Option<Diagram> {
    let program = owners.program;
    let mut on_cycle: FxHashMap<(NodeId, NodeId, Option<Name>), CycleKind> = FxHashMap::default();
    for cycle in owners.cycles_in(unit, &graph) {
        let kind = if cycle.teardown.is_some() { CycleKind::Teardown } else { CycleKind::Leak };
        for edge in cycle.hops.iter().map(|hop| &hop.edge) {
            let known = on_cycle.entry((edge.from, edge.to, edge.key())).or_insert(kind);
            *known = kind.max(*known);
        }
    }
    let mut sketch = Sketch::new(program, graph);
    for edge in std::mem::take(&mut sketch.graph.edges).iter().filter(|edge| is_drawn(edge)) {
        let cycle = on_cycle.get(&(edge.from, edge.to, edge.key())).copied();
        sketch.add(edge.from, edge.to, label(program, edge), edge.is_strong, cycle);
    }
    let title = match unit {
        Unit::Class(class) => {
            sketch.add_class(class);
            class.name.to_string()
        }
        Unit::Alone(_) if on_cycle.is_empty() => return None,
        Unit::Alone(piece) => program.index.symbol(piece),
    };
    Some(sketch.finish(title))
}

/// A property that is out of sight is not known to be strong, which does not make it weak.
fn is_drawn(edge: &Edge<'_>) -> bool {
    match edge.link {
        Link::Alias => false,
        Link::Field { declared: None, .. } => edge.is_strong,
        _ => true,
    }
}

fn label(program: &Program<'_>, edge: &Edge<'_>) -> String {
    let site = edge.trail[0];
    match edge.link {
        Link::Capture(var) => format!("captures {}", program.index.body(site.piece)[var].name()),
        Link::Model(_) => callee_name(program.resolved(site.piece), site.expr),
        Link::Element => "element".to_owned(),
        _ => edge.key().map(|key| key.to_string()).unwrap_or_default(),
    }
}

/// A diagram whose references still have the numbers of the graph's nodes.
struct Sketch<'s, 'a> {
    program: &'s Program<'a>,
    graph: Graph<'a>,
    /// The node that stands for each, since two methods may see one object as two.
    same: Vec<usize>,
    references: Vec<Reference>,
}

impl<'s, 'a> Sketch<'s, 'a> {
    fn new(program: &'s Program<'a>, mut graph: Graph<'a>) -> Self {
        let mut sets = UnionFind::<usize>::new(graph.nodes.len());
        for edge in graph.edges.iter().filter(|edge| matches!(edge.link, Link::Alias)) {
            sets.union(edge.from.0 as usize, edge.to.0 as usize);
        }
        let same = sets.into_labeling();
        for (own, &shared) in same.iter().enumerate() {
            let (node, other) = (graph.nodes[own], graph.nodes[shared]);
            let says_more = matches!(node.origin, Origin::Receiver | Origin::Block(..) | Origin::Root(_));
            if other.origin != Origin::Receiver && (says_more || other.class.is_none() && node.class.is_some()) {
                graph.nodes[shared] = node;
            }
        }
        Self { program, graph, same, references: Vec::new() }
    }

    fn add(&mut self, from: NodeId, to: NodeId, label: String, is_strong: bool, cycle: Option<CycleKind>) {
        let [from, to] = [from, to].map(|id| self.same[id.0 as usize]);
        self.references.push(Reference { from, to, label, is_strong, cycle });
    }

    fn add_node(&mut self, origin: Origin, class: Option<Name>, name: Option<Name>) -> NodeId {
        self.same.push(self.graph.nodes.len());
        self.graph.nodes.push(Node { origin, class, name });
        NodeId(self.graph.nodes.len() as u32 - 1)
    }

    /// Adds what the search for cycles has no use for: fields that no store involves, and weak captures of self.
    fn add_class(&mut self, class: &'a Class) {
        let index = self.program.index;
        let receiver = self.graph.node_ids().find(|&id| self.graph[id].origin == Origin::Receiver);
        let receiver = receiver.unwrap_or_else(|| self.add_node(Origin::Receiver, Some(class.name), None));
        let own = self.references.iter().filter(|it| it.from == self.same[receiver.0 as usize]);
        let mut drawn: FxHashSet<Name> = own.map(|it| Name::from(&it.label)).collect();
        let mut fields: Vec<&Field> = class.properties.values().chain(class.ivars.values()).collect();
        fields.sort_by_key(|field| (field.key, !field.is_property));
        for field in fields {
            let Some(ty) = field.place.map(|it| Ty::written(index, field.ty, it.file, Ty::default())) else { continue };
            if matches!(ty.sort, Sort::Object | Sort::Block) && drawn.insert(field.key) {
                let name = (ty.sort == Sort::Block).then(|| Name::from("block"));
                let value = self.add_node(Origin::Field(receiver, field.key), ty.class, name);
                self.add(receiver, value, field.key.to_string(), field.is_strong, None);
            }
        }
        for id in self.graph.node_ids() {
            let Origin::Block(piece, block) = self.graph[id].origin else { continue };
            let resolved = self.program.resolved(piece);
            // A callee's self is another object.
            if !index.is_instance_method(piece) || !resolved.class.is_some_and(|it| index.inherits(class, it.name)) {
                continue;
            }
            for var in resolved.captures(block).iter().map(|capture| capture.var) {
                let body = resolved.body;
                if !body.is_retained_by_capture(var) && Some(body.original_of(var)) == body.receiver {
                    self.add(id, receiver, format!("captures {}", body[var].name()), false, None);
                }
            }
        }
    }

    /// Keeps the cycles and whatever self or a root leads to. The rest dies with the method that made it.
    fn finish(mut self, title: String) -> Diagram {
        let id = |position: usize| NodeId(position as u32);
        let is_start = |node: &Node| matches!(node.origin, Origin::Receiver | Origin::Root(_) | Origin::Static(_));
        let mut is_kept: Vec<bool> = self.graph.nodes.iter().map(is_start).collect();
        self.references.iter().filter(|it| it.cycle.is_some()).for_each(|it| is_kept[it.from] = true);
        let is_kept = spread(is_kept, self.references.iter().map(|it| (id(it.from), id(it.to))).collect());
        let mut references = std::mem::take(&mut self.references);
        references.retain(|it| is_kept[it.from]);
        // Of two alike, the one on a cycle comes first, and stays.
        references.sort_by(|a, b| b.cmp(a));
        references.dedup_by(|a, b| (a.from, a.to, &a.label) == (b.from, b.to, &b.label));
        references.reverse();

        let receiver = self.graph.nodes.iter().position(|node| node.origin == Origin::Receiver);
        let ends = references.iter().flat_map(|it| [it.from, it.to]);
        let mut used: Vec<usize> = ends.chain(receiver.map(|it| self.same[it])).collect();
        used.sort_unstable();
        used.dedup();
        for end in references.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]) {
            *end = used.partition_point(|&position| position < *end);
        }
        Diagram {
            objects: used.iter().map(|&it| self.object(&self.graph.nodes[it], &title)).collect(),
            title,
            references,
        }
    }

    fn object(&self, node: &Node, title: &str) -> Object {
        let body = |piece| self.program.index.body(piece);
        match node.origin {
            Origin::Receiver => Object::Receiver(node.class.map_or(title.to_owned(), |class| class.to_string())),
            Origin::Root(name) => Object::Root(name.to_string()),
            Origin::Static(_) => Object::Root("static storage".to_owned()),
            Origin::Block(piece, it) => Object::Block(self.program.place(Site { piece, expr: body(piece)[it].expr })),
            Origin::Cell(piece, var) => Object::Other(format!("__block {}", body(piece)[var].name())),
            _ => Object::Other(node.class.or(node.name).map_or("id".to_owned(), |name| real_class(&name).to_owned())),
        }
    }
}
