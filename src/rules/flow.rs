//! Puts a cycle into words: its ring, and a step for each declaration, store, call, block and capture.

use std::collections::BTreeSet;

use super::leak::Leak;
use crate::finding::{Flow, Label};
use crate::languages::objc::body::{Body, ExprId, Kind};
use crate::languages::objc::index::Field;
use crate::languages::objc::resolve::{Program, Resolved, Site, Via};
use crate::models::real_class;
use crate::ownership::{Hop, Link, Node, Origin};
use crate::source::{Place, Span};

/// The hops from `start` on, less those that join two views of one object.
fn hops_from<'l, 'a>(leak: &Leak<'l, 'a>, start: usize) -> impl Iterator<Item = &'l Hop<'a>> {
    let hops = &leak.cycle.hops;
    hops[start..].iter().chain(&hops[..start]).filter(|hop| !matches!(hop.edge.link, Link::Alias))
}

/// The ring starts at the root, or at the owner that the message names.
pub fn of(leak: &Leak<'_, '_>) -> Flow {
    let (program, cycle) = (leak.program, leak.cycle);
    // The owner of a block that captures a `__block` variable is that variable's value.
    let is_through_cell = matches!(cycle.hops[0].from.origin, Origin::Cell(..));
    let owner = match leak.captured_name() {
        _ if cycle.is_rooted => short_name(program, &cycle.hops[0].from),
        _ if is_through_cell => short_name(program, &cycle.hops[0].to),
        Some(name) => Some(name.to_owned()),
        None => short_name(program, &cycle.cut().to),
    };
    let owner = owner.unwrap_or_else(|| "object".to_owned());
    let hops: Vec<&Hop<'_>> = hops_from(leak, usize::from(is_through_cell)).collect();

    let mut ring = vec![owner.clone()];
    for (position, hop) in hops.iter().enumerate() {
        let key = hop.edge.key();
        ring.extend(key.map(|key| key.to_string()));
        match hop.to.origin {
            _ if position + 1 == hops.len() && !cycle.is_rooted => ring.push(owner.clone()),
            Origin::Cell(piece, var) => ring.push(format!("__block {}", program.index.body(piece)[var].name())),
            Origin::Receiver | Origin::Block(..) => ring.extend(short_name(program, &hop.to)),
            _ if key.is_some() => {}
            // A chain of a framework's objects, such as one signal made from another, is named once.
            _ => ring.extend(short_name(program, &hop.to).filter(|name| Some(name) != ring.last())),
        }
    }

    let mut steps = Vec::new();
    // One call may make a nameless object, such as a token, and both of its references.
    let is_one_step =
        |a: &&Hop<'_>, b: &&Hop<'_>| a.edge.trail[0] == b.edge.trail[0] && short_name(program, &a.to).is_none();
    for run in hops.chunk_by(is_one_step) {
        add_steps(program, run[0], &run[run.len() - 1].to, &mut steps);
    }
    // Several references are often made by way of the same calls.
    let mut seen = BTreeSet::new();
    steps.retain(|step| seen.insert((step.place, step.text.clone())));
    steps.dedup_by(|later, earlier| later.place == earlier.place);
    Flow { ring, steps, subject: subject(leak), closed_by: program.index.symbol(cycle.cut().edge.outermost().piece) }
}

/// The fields on the way, and what is held. Local names stay out where they can, so that renaming one changes nothing.
pub fn subject(leak: &Leak<'_, '_>) -> String {
    let start = leak.cycle.hops.iter().position(|hop| hop.from.origin == Origin::Receiver).unwrap_or(0);
    let parts = hops_from(leak, start).filter_map(|hop| match hop.edge.link {
        Link::Model(_) if !hop.edge.is_load => {
            let site = hop.edge.trail[0];
            Some(callee_name(leak.program.resolved(site.piece), site.expr))
        }
        _ => hop.edge.key().map(|key| key.to_string()),
    });
    parts.collect::<Vec<_>>().join(" ")
}

/// A node as a ring names it, if anything is known of it.
fn short_name(program: &Program<'_>, node: &Node) -> Option<String> {
    Some(match (node.origin, node.name) {
        (Origin::Receiver, _) => "self".to_owned(),
        (Origin::Block(..), _) => "block".to_owned(),
        (Origin::Root(name), _) => name.to_string(),
        (Origin::Static(_), _) => "static".to_owned(),
        (Origin::Field(_, name), None) | (_, Some(name)) => name.to_string(),
        _ if is_collection_literal(program, node) => "collection".to_owned(),
        _ => real_class(&node.class?).to_owned(),
    })
}

/// The analysis gives arrays and dictionaries one class.
fn is_collection_literal(program: &Program<'_>, node: &Node) -> bool {
    matches!(node.origin, Origin::Made(site) if program.index.body(site.piece)[site.expr].kind == Kind::Collection)
}

/// A node as a sentence names it.
pub fn noun(program: &Program<'_>, node: &Node) -> String {
    match (node.origin, short_name(program, node)) {
        (Origin::Root(name), _) => name.to_string(),
        (Origin::Static(_), _) => "a static variable".to_owned(),
        (Origin::Block(..), _) => "the block".to_owned(),
        (Origin::Receiver | Origin::Field(..), Some(name)) => format!("`{name}`"),
        (_, Some(name)) if node.name.is_some() => format!("`{name}`"),
        _ if is_collection_literal(program, node) => "the collection".to_owned(),
        (_, Some(class)) => format!("the `{class}`"),
        (_, None) => "an object".to_owned(),
    }
}

pub fn callee_name(resolved: &Resolved<'_>, call: ExprId) -> String {
    let body = resolved.body;
    let named = if matches!(body[call].kind, Kind::Call | Kind::Assign) { body.children(call)[0] } else { call };
    match body[named].kind {
        Kind::Message(name) | Kind::Property(name) | Kind::Member(name) | Kind::Free(name) => name.to_string(),
        Kind::Var(var) => body[var].name().to_string(),
        Kind::Scope => resolved.class.map_or("the framework".to_owned(), |class| class.name.to_string()),
        _ => "a call".to_owned(),
    }
}

pub fn capture_label(resolved: &Resolved<'_>, at: ExprId) -> Label {
    let (name, via) =
        resolved.variable_used(at).map_or(("self", Via::Name), |(var, via)| (resolved.body[var].name().as_str(), via));
    let text = match (resolved.body[at].hidden_in, via) {
        (Some(hider), Via::Ivar(ivar)) => format!("`{hider}` uses the ivar `{ivar}`, which captures `self`"),
        (Some(hider), _) => format!("`{hider}` uses `{name}`"),
        (None, Via::Ivar(ivar)) => format!("this means `self->{ivar}`"),
        (None, Via::Super) => "`super` is the method's own `self`".to_owned(),
        (None, Via::Name) => format!("`{name}` is captured strongly"),
    };
    Label { place: resolved.place(at), text }
}

fn declaration_label(field: &Field) -> Option<Label> {
    let how = match field.attribute.map(|attribute| attribute.as_str()) {
        Some("copy") => "is copied",
        Some("retain") => "is retained",
        None if field.ty.ownership.is_none() && field.is_strong => "is strong by default",
        _ if field.is_strong => "is strong",
        _ if field.ty.outlet => "is an outlet, which the view hierarchy owns",
        _ => "is retained by hand",
    };
    Some(Label { place: field.place?, text: format!("`{}` {how}", field.name) })
}

fn add_steps(program: &Program<'_>, hop: &Hop<'_>, held: &Node, steps: &mut Vec<Label>) {
    let site = hop.edge.trail[0];
    let label = |site: Site, text: String| Label { place: program.place(site), text };
    let (holder, held) = (noun(program, &hop.from), noun(program, held));
    if let Link::Field { declared: Some(field), .. } | Link::Outlet(field) = hop.edge.link {
        steps.extend(declaration_label(field));
    }
    if !hop.edge.is_load {
        let calls = hop.edge.trail[1..].iter().rev();
        steps.extend(
            calls.map(|&it| label(it, format!("through `{}`", callee_name(program.resolved(it.piece), it.expr)))),
        );
    }
    let resolved = program.resolved(site.piece);
    match (hop.edge.link, hop.edge.is_load) {
        (Link::Capture(_), _) => {
            if let Origin::Block(piece, block) = hop.from.origin {
                let Place { file, mut span } = program.place(Site { piece, expr: resolved.body[block].expr });
                span.end = span.end.min(span.start + 1);
                steps.push(Label { place: Place { file, span }, text: "the block starts here".to_owned() });
            }
            steps.push(capture_label(resolved, site.expr));
        }
        (Link::Cell, _) => steps.push(label(site, format!("the `__block` variable retains {held}"))),
        (Link::Field { declared: Some(field), .. } | Link::Outlet(field), true) if field.place.is_some() => {}
        (Link::Field { key, .. }, true) if matches!(hop.from.origin, Origin::Static(_)) => {
            steps.push(label(site, format!("`{key}` is a static variable")))
        }
        (Link::Field { key, .. }, true) => steps.push(label(site, format!("{holder} owns its `{key}`"))),
        (Link::Field { key, .. }, false) if held == format!("`{key}`") => {
            steps.push(label(site, format!("{held} is stored in {holder}")))
        }
        (Link::Field { key, .. }, false) => steps.push(label(site, format!("{held} is stored in `{key}`"))),
        _ if Some(site.expr) == resolved.body.root() => {
            let place = Place { file: site.piece.file, span: program.index.piece(site.piece).signature };
            steps.push(Label { place, text: format!("{holder} owns {held} when the framework calls this") });
        }
        _ if holder == held => steps.push(label(site, format!("{holder} retains another"))),
        _ => steps.push(label(site, format!("{holder} retains {held}"))),
    }
}

/// The span of the innermost statement around `id`.
pub fn statement_at(body: &Body, id: ExprId) -> Span {
    let statement = body.ancestors(id).find(|&it| matches!(body[it].kind, Kind::Statement | Kind::Return));
    body[statement.unwrap_or(id)].span
}
