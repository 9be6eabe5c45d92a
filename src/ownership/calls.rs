//! Applies what a message, a call or an accessor does: a summary, a model, or a plain load or store.

use smallvec::{SmallVec, smallvec};

use super::branches;
use super::conditions::is_turned_off;
use super::evaluate::Evaluator;
use super::graph::{Edge, Link, Origin, Value};
use super::state::unite;
use super::summary::Summary;
use crate::languages::objc::body::{ExprId, Kind};
use crate::languages::objc::index::{Class, Field, setter_of};
use crate::languages::objc::resolve::{Meaning, Site, Sort, is_initializer};
use crate::languages::objc::syntax::PieceKind;
use crate::models::{CallModel, End, Role};
use crate::name::Name;

/// A longer trail keeps its innermost and its outermost steps.
const LONGEST_TRAIL: usize = 16;

/// A call, with the objects that take part in it.
struct Call<'a> {
    at: ExprId,
    selector: Option<Name>,
    receiver: Value,
    arguments: SmallVec<[Value; 3]>,
    written_arguments: &'a [ExprId],
    result: Value,
}

impl Call<'_> {
    fn position(&self, role: &Role) -> Option<usize> {
        match role {
            Role::Argument(position) => Some(*position),
            Role::LastArgument => self.arguments.len().checked_sub(1),
            Role::Keyword(keyword) => self.selector?.split(':').position(|part| part == keyword),
            _ => None,
        }
    }
}

/// Whether an edge that depends on an argument exists.
enum Guard {
    Never,
    /// Always, or when this parameter of the caller is true.
    When(Option<u32>),
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn call(&mut self, at: ExprId) -> Value {
        let kind = self.body[at].kind;
        let (written_receiver, written_arguments) = self.resolved.operands(at);
        let receiver = match (kind, written_receiver) {
            (Kind::Call, _) => self.value(self.body.children(at)[0]),
            (_, Some(receiver)) => self.value(receiver),
            (_, None) => self.receiver(),
        };
        let arguments = written_arguments.iter().map(|&argument| self.value(argument)).collect();
        let selector = match kind {
            Kind::Message(name) | Kind::Property(name) | Kind::Member(name) => Some(name),
            _ => None,
        };
        let mut call = Call { at, selector, receiver, arguments, written_arguments, result: Value::new() };
        let result = self.dispatch(&mut call);
        if kind == Kind::Assign { call.arguments.swap_remove(0) } else { result }
    }

    fn dispatch(&mut self, call: &mut Call<'_>) -> Value {
        let at = call.at;
        match *self.resolved.meaning(at) {
            Meaning::Field(field) if call.arguments.is_empty() => self.load_field(&call.receiver, field, at),
            Meaning::Field(field) => self.store_field(call, field),
            Meaning::Element if self.body[at].kind == Kind::Assign => {
                self.connect(&call.receiver, &call.arguments[0], &self.edge(Link::Element, at));
                Value::new()
            }
            Meaning::Element => self.element_if_used(&call.receiver, at),
            Meaning::Same if self.body[at].kind == Kind::Call => call.arguments.first().cloned().unwrap_or_default(),
            Meaning::Same => {
                self.note_escapes(call);
                call.receiver.clone()
            }
            Meaning::Copy => {
                let copy = self.opaque(at);
                self.connect(&copy, &call.receiver, &self.edge(Link::Element, at));
                self.copied_from.extend(copy.iter().map(|&copy| (copy, call.receiver.clone())));
                copy
            }
            Meaning::Associated { key, is_strong } => {
                let edge = Edge { is_strong, ..self.edge(Link::Field { key, declared: None }, at) };
                let Some(value) = call.arguments.get(2) else {
                    return self.load(&call.arguments[0], key, Some(&edge), None);
                };
                self.store(&call.arguments[0], value, &edge, true);
                Value::new()
            }
            Meaning::Model(model) => self.apply_model(call, model),
            Meaning::Source(_) => self.apply_callees(call),
            Meaning::Unknown => self.unknown(call),
            Meaning::Fresh | Meaning::Global(_) => self.opaque(at),
        }
    }

    fn element_if_used(&mut self, collections: &Value, at: ExprId) -> Value {
        let ty = self.resolved.ty(at);
        if ty.may_hold() && self.resolved.is_used(at) { self.element(collections, at, ty.class) } else { Value::new() }
    }

    fn store_field(&mut self, call: &Call<'_>, field: &'a Field) -> Value {
        let mut edge = self.field_edge(field, call.at);
        let target = self.body.children(call.at)[0];
        let is_ivar = self.body[call.at].kind == Kind::Assign && !matches!(self.body[target].kind, Kind::Property(_));
        let ty = self.resolved.ty(call.written_arguments[0]);
        if is_ivar && !self.body.arc {
            edge.is_strong = self.is_retained_by_hand(call.written_arguments[0], target);
        } else if let Link::Outlet(_) = edge.link {
            edge.is_strong = false;
        }
        let file = self.resolved.piece.file;
        let is_collection = |class| self.index.is_known_as(class, |known| known.collection);
        let stores_a_copy = !is_ivar
            && field.attribute.is_some_and(|attribute| attribute == "copy")
            && ty.class.and_then(|class| self.index.class(class, file)).is_some_and(|class| !is_collection(class));
        let holds_objects = crate::languages::objc::resolve::Ty::written(self.index, field.ty, file, ty).may_hold();
        if holds_objects && !stores_a_copy {
            self.store(&call.receiver, &call.arguments[0], &edge, true);
        }
        Value::new()
    }

    /// Whether code without ARC takes ownership of what it stores in an ivar.
    fn is_retained_by_hand(&self, source: ExprId, target: ExprId) -> bool {
        let body = self.body;
        let gives_ownership =
            |id: ExprId| match (body[body.without_casts(id)].kind, self.resolved.meaning(body.without_casts(id))) {
                (Kind::Message(it), _) => {
                    is_initializer(&it) || matches!(it.as_str(), "retain" | "copy" | "mutableCopy" | "new")
                }
                (kind, meaning) => kind == Kind::Call && matches!(meaning, Meaning::Same),
            };
        let is_sent = |selector: &str, to: ExprId| {
            let is_message = |id: ExprId| matches!(body[id].kind, Kind::Message(sent) if sent == selector);
            body.ids().any(|id| is_message(id) && body[body.children(id)[0]].kind == body[to].kind)
        };
        let variable = body.var_of(source);
        let was_owned = variable.and_then(|var| body.initial_value(var)).is_some_and(gives_ownership);
        gives_ownership(source)
            || was_owned && !is_sent("release", source) && !is_sent("autorelease", source)
            || is_sent("retain", target)
            || variable.is_some() && is_sent("retain", source)
    }

    fn unknown(&mut self, call: &Call<'_>) -> Value {
        let at = call.at;
        match self.body[at].kind {
            // Assigning a block to a property stores it, wherever that is declared.
            Kind::Assign => {
                if let Kind::Property(key) = self.body[self.body.children(at)[0]].kind {
                    let is_strong = self.resolved.ty(call.written_arguments[0]).sort == Sort::Block;
                    let edge = Edge { is_strong, ..self.edge(Link::Field { key, declared: None }, at) };
                    self.store(&call.receiver, &call.arguments[0], &edge, true);
                }
                return Value::new();
            }
            Kind::Call => {
                if let Some(result) = self.call_local_block(call) {
                    return result;
                }
            }
            _ => {}
        }
        self.note_escapes(call);
        let ty = self.resolved.ty(at);
        match call.selector {
            Some(key)
                if call.arguments.is_empty()
                    && !call.receiver.is_empty()
                    && ty.may_hold()
                    && self.resolved.is_used(at) =>
            {
                self.load(&call.receiver, key, None, ty.class)
            }
            _ => self.opaque(at),
        }
    }

    /// Runs a block of this body again, now that its arguments are known.
    fn call_local_block(&mut self, call: &Call<'_>) -> Option<Value> {
        const LARGEST: usize = 300;
        let &[callee] = &call.receiver[..] else { return None };
        let Origin::Block(piece, block) = self.builder.graph[callee].origin else { return None };
        let is_small = || self.body.subtree(self.body[block].expr).count() <= LARGEST;
        (piece == self.resolved.piece && !self.is_in_block() && is_small())
            .then(|| self.run_block(block, &call.arguments, call.at))
    }

    fn note_escapes(&mut self, call: &Call<'_>) {
        for &node in call.arguments.iter().flatten() {
            match self.builder.graph[node].origin {
                Origin::Block(piece, block) if piece == self.resolved.piece => self.escapes.push((block, call.at)),
                _ => {}
            }
        }
    }

    fn is_initializer(&self, call: &Call<'_>) -> bool {
        call.selector.is_some_and(|selector| is_initializer(&selector)) && !call.receiver.is_empty()
    }

    fn guard(&self, call: &Call<'_>, position: Option<usize>) -> Guard {
        let Some(position) = position else { return Guard::When(None) };
        let Some(&argument) = call.written_arguments.get(position) else { return Guard::Never };
        match self.body[self.body.without_casts(argument)].kind {
            Kind::Nonzero => Guard::When(None),
            Kind::Var(var) => match self.body.parameters.iter().position(|&parameter| parameter == Some(var)) {
                Some(position) => Guard::When(Some(position as u32)),
                None => Guard::Never,
            },
            _ => Guard::Never,
        }
    }

    /// Whether a step of the trail lies under a test of a parameter for which this call passes the other constant.
    fn is_ruled_out(&self, call: &Call<'_>, trail: &[Site]) -> bool {
        let truth =
            |kind| [(Kind::Zero, false), (Kind::Nonzero, true)].into_iter().find(|it| it.0 == kind).map(|it| it.1);
        let mut constants: SmallVec<[Option<bool>; 6]> =
            call.written_arguments.iter().map(|&it| truth(self.body[it].kind)).collect();
        for site in trail.iter().rev() {
            if constants.iter().all(Option::is_none) {
                break;
            }
            let callee = self.index.body(site.piece);
            let known =
                |var| constants.get(callee.parameters.iter().position(|&it| it == Some(var))?).copied().flatten();
            let is_contradicted = |(tested, needed): (ExprId, bool)| {
                callee.var_of(tested).is_some_and(|var| known(var) == Some(!needed) && !callee.is_ever_assigned(var))
            };
            if branches::conditions(callee, site.expr).any(is_contradicted) {
                return true;
            }
            let passed = callee.children(site.expr).iter().skip(1);
            constants = passed.map(|&it| callee.var_of(it).and_then(known)).collect();
        }
        false
    }

    fn apply_callees(&mut self, call: &Call<'_>) -> Value {
        let callees = self.resolved.callees_at(call.at);
        let mut result = Value::new();
        for summary in callees.iter().filter_map(|&callee| (self.summaries)(callee)) {
            unite(&mut result, self.apply_summary(call, summary));
        }
        if result.is_empty() && self.is_initializer(call) {
            return call.receiver.clone();
        }
        if result.is_empty() { self.opaque(call.at) } else { result }
    }

    fn apply_summary(&mut self, call: &Call<'_>, summary: &Summary<'a>) -> Value {
        let site = self.resolved.site(call.at);
        let through_call = |edge: &Edge<'a>| {
            let mut edge = edge.clone();
            if edge.trail.len() == LONGEST_TRAIL {
                edge.trail.remove(LONGEST_TRAIL / 2);
            }
            edge.trail.push(site);
            edge
        };
        let graph = &summary.graph;
        let is_field_load = |edge: &Edge<'a>| edge.is_load && matches!(graph[edge.to].origin, Origin::Field(..));
        let mut values: Vec<Value> = Vec::with_capacity(graph.nodes.len());
        for id in graph.node_ids() {
            let node = graph[id];
            let value = match node.origin {
                Origin::Receiver => call.receiver.clone(),
                Origin::Parameter(position) => call.arguments.get(position as usize).cloned().unwrap_or_default(),
                Origin::Field(base, key) => {
                    let shown = graph.edges.iter().find(|edge| edge.to == id && is_field_load(edge)).map(through_call);
                    self.load(&values[base.0 as usize].clone(), key, shown.as_ref(), node.class)
                }
                origin => {
                    let is_result = summary.result.contains(&id) && matches!(origin, Origin::Made(_));
                    // A factory that sends `alloc` to self makes whichever subclass it was called on.
                    let is_narrower = |&name: &Name| {
                        node.class.is_none_or(|made| {
                            self.index
                                .class(name, site.piece.file)
                                .is_some_and(|class| self.index.inherits(class, made))
                        })
                    };
                    let class = self.resolved.ty(call.at).class.filter(|name| is_result && is_narrower(name));
                    let made = self.builder.node(origin, class.or(node.class));
                    self.builder.graph.nodes[made.0 as usize].name = node.name.filter(|_| !is_result);
                    smallvec![made]
                }
            };
            values.push(value);
        }
        for edge in graph.edges.iter().filter(|edge| !is_field_load(edge)) {
            if self.is_ruled_out(call, &edge.trail) {
                continue;
            }
            if let Guard::When(when) = self.guard(call, edge.when.map(|position| position as usize)) {
                let is_setter = (graph[edge.from].origin, graph[edge.to].origin)
                    == (Origin::Receiver, Origin::Parameter(0))
                    && edge.key().is_some_and(|key| setter_of(key) == self.index.piece(edge.outermost().piece).name);
                let edge = Edge { when, ..through_call(edge) };
                self.store(&values[edge.from.0 as usize], &values[edge.to.0 as usize], &edge, is_setter);
            }
        }
        let mut result = Value::new();
        summary.result.iter().for_each(|id| unite(&mut result, values[id.0 as usize].clone()));
        result
    }

    fn apply_model(&mut self, call: &mut Call<'_>, model: &'a CallModel) -> Value {
        call.result = match &model.result {
            Some(end) if end.element => {
                let collections = self.end(call, model, end);
                self.element_if_used(&collections, call.at)
            }
            Some(end) => self.end(call, model, end),
            None if self.is_initializer(call) => call.receiver.clone(),
            None if model.keeps.is_empty() => self.opaque(call.at),
            None => {
                smallvec![self.builder.node(Origin::Made(self.resolved.site(call.at)), self.resolved.ty(call.at).class)]
            }
        };
        if self.meets_conditions(call, model) {
            self.keep(call, model);
        }
        self.pass_element(call, model);
        call.result.clone()
    }

    fn meets_conditions(&self, call: &Call<'_>, model: &CallModel) -> bool {
        let is_off = |end: &End| {
            let argument = call.position(&end.role).and_then(|position| call.written_arguments.get(position));
            let found = argument.zip(end.properties.first());
            found.is_some_and(|(&it, property)| is_turned_off(self.resolved, call.at, it, Name::from(property)))
        };
        let is_given = |class: &String| {
            call.written_arguments.first().is_some_and(|&it| self.resolved.ty(it).class == Some(Name::from(class)))
        };
        model.when_off.as_ref().is_none_or(is_off) && model.when_given.as_ref().is_none_or(is_given)
    }

    /// Shows that the receiver holds what it hands to the call's block.
    fn pass_element(&mut self, call: &Call<'_>, model: &CallModel) -> Option<()> {
        let position = model.element_parameter?.checked_sub(1)?;
        let Kind::Block(block) = self.body[*call.written_arguments.last()?].kind else { return None };
        let element = *self.block_parameters.get(self.body[block].parameters.get(position)?.as_ref()?)?;
        self.show_element(&call.receiver, element, call.at);
        Some(())
    }

    fn keep(&mut self, call: &Call<'_>, model: &'a CallModel) {
        let position = model.when.as_ref().map(|end| call.position(&end.role).unwrap_or(usize::MAX));
        let Guard::When(when) = self.guard(call, position) else { return };
        let class = model.classes.first().and_then(|name| self.index.class(Name::from(name), self.resolved.piece.file));
        let is_collection = class.is_some_and(|class| self.index.is_known_as(class, |known| known.collection));
        let edge = Edge { when, ..self.edge(if is_collection { Link::Element } else { Link::Model(model) }, call.at) };
        for keep in &model.keeps {
            let held = self.end(call, model, &keep.held);
            if !held.is_empty() {
                let holders = self.end(call, model, &keep.holder);
                self.connect(&holders, &held, &edge);
            }
        }
    }

    /// To hold the elements of a collection is taken as holding the collection, so `[]` is ignored here.
    fn end(&mut self, call: &Call<'_>, model: &'a CallModel, end: &End) -> Value {
        let mut value = match &end.role {
            Role::Receiver => call.receiver.clone(),
            Role::Result => call.result.clone(),
            Role::Root => {
                let name = Name::from(model.root.as_deref().unwrap_or("the process"));
                smallvec![self.builder.node(Origin::Root(name), None)]
            }
            Role::EveryArgument => call.arguments.iter().flatten().copied().collect(),
            role => call.position(role).and_then(|it| call.arguments.get(it)).cloned().unwrap_or_default(),
        };
        for key in end.properties.iter().map(|name| Name::from(name)) {
            let edge = self.edge(Link::Field { key, declared: None }, call.at);
            value = self.load(&value, key, Some(&edge), None);
        }
        value
    }

    /// Adds what is known to hold when a framework calls this method.
    pub(super) fn apply_callback_models(&mut self, root: ExprId, result: &Value) {
        let piece = self.index.piece(self.resolved.piece);
        let (Some(class), PieceKind::Method { is_class, .. }) = (self.resolved.class, piece.kind) else { return };
        let models = &self.index.models;
        // The lineage may end at a superclass that is out of sight.
        let ancestors = self.index.lineage(class).map(|class| class.name).filter(|name| *name != "NSObject");
        let known = ancestors.chain([Name::from("NSObject")]).filter_map(|name| models.classes.get(&name));
        let callbacks = known.filter_map(|known| known.callbacks.get(&(piece.name, is_class)));
        for (position, &model) in callbacks.enumerate() {
            let parameter =
                |position| self.builder.named.get(&Origin::Parameter(position)).copied().into_iter().collect();
            let call = Call {
                at: root,
                selector: Some(piece.name),
                receiver: self.receiver(),
                arguments: (0..self.body.parameters.len() as u32).map(parameter).collect(),
                written_arguments: &[],
                result: result.clone(),
            };
            let model = models.call(model);
            if position == 0 && model.keeps.iter().all(|keep| keep.holder.role != Role::Receiver) {
                self.recognize_sender(&call, class);
            }
            self.keep(&call, model);
        }
    }

    /// An object that has one field for a table, and is called back by a table, is called by that one.
    fn recognize_sender(&mut self, call: &Call<'a>, class: &'a Class) -> Option<()> {
        let sender = call.arguments.first()?;
        let kind = self.builder.graph[*sender.first()?].class?;
        let is_of_kind = |field: &&Field| {
            let class = field.ty.name.and_then(|name| self.index.class(name, self.resolved.piece.file));
            class.is_some_and(|class| self.index.inherits(class, kind))
        };
        let fields = self.index.lineage(class).flat_map(|it| it.properties.values().chain(it.ivars.values()));
        let fields: Vec<&Field> = fields.filter(is_of_kind).collect();
        let field = *fields.first().filter(|first| fields.iter().all(|it| it.key == first.key && it.is_strong))?;
        self.connect(&call.receiver, sender, &Edge { is_load: true, ..self.field_edge(field, call.at) });
        Some(())
    }
}
