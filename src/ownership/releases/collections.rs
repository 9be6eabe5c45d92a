//! Finds what takes an element out of a collection.

use super::Judge;
use crate::languages::objc::body::{ExprId, Kind};
use crate::languages::objc::resolve::{Meaning, Resolved, Site};
use crate::name::Name;
use crate::ownership::cycles::Hop;
use crate::ownership::graph::{Link, Origin};
use crate::ownership::subjects::{Source, Subject, key_of};
use crate::ownership::usage::{Topic, is_nil, selector_at};

impl<'a> Judge<'_, '_, 'a> {
    /// Whether the collection comes from a C function. Core Foundation's can be made to retain nothing.
    pub(super) fn is_in_foreign_collection(&self, hop: &Hop<'a>) -> bool {
        let (Link::Element, Origin::Field(_, key)) = (hop.edge.link, hop.from.origin) else { return false };
        let is_made_in_c = |resolved: &Resolved<'a>, id: ExprId| {
            let is_function = |part: ExprId| {
                resolved.body[part].kind == Kind::Call
                    && matches!(resolved.meaning(part), Meaning::Unknown | Meaning::Source(_))
                    && selector_at(resolved, part).is_some_and(|name| name.contains("Create"))
            };
            resolved.body[id].kind == Kind::Assign
                && key_of(resolved, id) == Some(key)
                && resolved.body.subtree(id).any(is_function)
        };
        !self.find_once(Topic::Creation(key), &[key, Name::from(&format!("_{key}"))], is_made_in_c).is_empty()
    }

    pub(super) fn removals(&self, hop: &Hop<'a>) -> Vec<Site> {
        let names = (self.names_of)(hop.edge.from);
        let mut words: Vec<Name> = names.iter().flat_map(|name| [*name, Name::from(&format!("_{name}"))]).collect();
        let store = self.owners.program.resolved(hop.edge.trail[0].piece);
        let is_found_local = |it| store.body.var_of(it).is_some() && Subject::of(store, it).source == Source::Other;
        // A callee that digs its collection out of some structure knows it by a new name each time.
        let is_dug_out = hop.edge.trail.len() > 1
            && !self.party.creator.has(store.class)
            && store.operands(hop.edge.trail[0].expr).0.is_some_and(is_found_local);
        words.extend(["removeObject", "removeObjectAtIndex"].into_iter().filter(|_| is_dug_out).map(Name::from));
        self.find(&words, |resolved, id| {
            let is_ours = |subject: Subject| {
                subject.is_one_of(&names)
                    || is_dug_out && resolved.class == store.class && subject.source == Source::Other
            };
            removes(hop, resolved, id) && resolved.operands(id).0.is_some_and(|it| is_ours(Subject::of(resolved, it)))
        })
    }
}

fn removes(hop: &Hop<'_>, resolved: &Resolved<'_>, id: ExprId) -> bool {
    let body = resolved.body;
    // A collection inside another is emptied by putting a new one in its place.
    let is_reset = |value: ExprId| {
        let Kind::Message(selector) = body[value].kind else { return false };
        matches!(selector.as_str(), "new" | "init" | "array" | "set" | "dictionary")
            && resolved.ty(value).class.is_some_and(|class| class.starts_with("NSMutable"))
            && !body.ancestors(id).any(|it| body[it].kind == Kind::If)
            && !hop.edge.trail.iter().any(|site| site.piece == resolved.piece)
    };
    let is_nothing = |value| is_nil(resolved, value) || is_reset(value);
    match (body[id].kind, body.children(id)) {
        (Kind::Message(it), &[_, value, _]) if it == "setValue:forKey:" || it == "setObject:forKey:" => {
            is_nothing(value)
        }
        (Kind::Message(it), _) => ["remove", "filterUsing", "minusSet"].iter().any(|start| it.starts_with(start)),
        (Kind::Assign, &[_, value]) => matches!(resolved.meaning(id), Meaning::Element) && is_nothing(value),
        _ => false,
    }
}
