//! Finds what empties a field.

use super::Judge;
use super::party::Family;
use crate::languages::objc::body::{Kind, branches};
use crate::languages::objc::index::Field;
use crate::languages::objc::resolve::{Meaning, Site};
use crate::name::Name;
use crate::ownership::cycles::Hop;
use crate::ownership::graph::Origin;
use crate::ownership::subjects::{Source, Subject};
use crate::ownership::usage::{Clearing, Topic, is_nil, property_of, selector_at};

impl<'a> Judge<'_, '_, 'a> {
    pub(super) fn clearings(&self, hop: &Hop<'a>, key: Name, declared: Option<&'a Field>) -> Vec<Site> {
        let index = self.owners.program.index;
        let from = hop.edge.trail[0].piece;
        let declarer = declared.and_then(|field| self.owners.class(Some(field.class), from));
        let holder =
            Family::new(index, self.owners.class(hop.from.class, from).filter(|it| it.has_implementation).or(declarer));
        let names = (self.names_of)(hop.edge.from);
        let is_same_field = |clearing: &Clearing| {
            let resolved = self.owners.program.resolved(clearing.site.piece);
            let class =
                clearing.object.map_or(resolved.class, |it| self.owners.class(resolved.ty(it).class, resolved.piece));
            let is_inside = self.party.all.has(resolved.class);
            let is_compatible = match (hop.from.origin, class, declarer) {
                (Origin::Static(place), ..) => place.file == resolved.piece.file,
                // Every view has a `delegate`, so the framework class that declares one says little.
                (_, Some(_), Some(declarer)) => {
                    holder.has(class)
                        && (declarer.has_implementation || is_inside || std::ptr::eq(hop, self.cycle.cut()))
                }
                _ => is_inside || self.party.all.has(class),
            };
            let is_sibling = || {
                let subject = clearing.object.map(|object| Subject::of(resolved, object));
                subject.is_some_and(|it| it.source == Source::Owned && !it.is_one_of(&names))
                    && self.party.creator.has(resolved.class)
                    && hop.from.origin != Origin::Receiver
            };
            is_compatible && !is_sibling() && self.may_be_same(resolved, clearing.object)
        };
        self.clearings_of(key, declared).into_iter().filter(is_same_field).map(|clearing| clearing.site).collect()
    }

    fn clearings_of(&self, key: Name, declared: Option<&'a Field>) -> Vec<Clearing> {
        let usage = &self.owners.usage;
        let mut found = Vec::new();
        // Key-value coding names the field in a string, which is no word.
        for word in usage.words_for(key, declared).into_iter().chain([Name::from("setValue")]) {
            found.extend(usage.clearings_near(word).iter().filter(|clearing| clearing.key == key));
        }
        found
    }

    /// A field that is given a new, empty object once the old one has been used, as a queue is when it is drained.
    pub(super) fn replacements(&self, key: Name, declared: Option<&'a Field>) -> Vec<Site> {
        let Some(field) = declared.filter(|field| field.place.is_some()) else { return Vec::new() };
        let topic = Topic::Replacement { key, field: field.name, declared: field.place };
        let mut found = self.find_once(topic, &self.owners.usage.words_for(key, declared), |resolved, id| {
            let body = resolved.body;
            let is_field =
                |id| matches!(resolved.meaning(id), Meaning::Field(it) if it.key == key && it.class == field.class);
            let (Kind::Assign, &[_, value]) = (body[id].kind, body.children(id)) else { return false };
            let is_empty = || {
                body.subtree(value).all(|part| {
                    !resolved.ty(part).may_hold()
                        || matches!(body[part].kind, Kind::Message(_) | Kind::Property(_) | Kind::Collection)
                })
            };
            let is_lazy = || {
                body.ancestors(id)
                    .any(|it| body[it].kind == Kind::If && body.subtree(body.children(it)[0]).any(is_field))
            };
            let was_used = || {
                body.ids().take_while(|&it| it < id).any(|it| {
                    is_field(it)
                        && body[it].kind != Kind::Assign
                        && !body.is_written(it)
                        && resolved.is_used(it)
                        && !branches::are_exclusive(body, it, id)
                })
            };
            is_field(id) && body[value].kind != Kind::Zero && is_empty() && !is_lazy() && was_used()
        });
        found.retain(|site| !self.cycle.hops.iter().any(|hop| hop.edge.outermost().piece == site.piece));
        found
    }

    /// A method that stored an object, called again with nil in its place.
    pub(super) fn call_given_nil(&self, call: Site) -> Vec<Site> {
        let (program, original) = (self.owners.program, self.owners.program.resolved(call.piece));
        let Meaning::Source(callees) = original.meaning(call.expr) else { return Vec::new() };
        let Some(selector) = selector_at(original, call.expr).filter(|it| it.starts_with("set")) else {
            return Vec::new();
        };
        let objects: Vec<usize> = original
            .operands(call.expr)
            .1
            .iter()
            .enumerate()
            .filter(|&(_, &it)| original.ty(it).may_hold())
            .map(|(position, _)| position)
            .collect();
        let is_same_method = |&site: &Site| {
            let resolved = program.resolved(site.piece);
            let (receiver, arguments) = resolved.operands(site.expr);
            let Meaning::Source(others) = resolved.meaning(site.expr) else { return false };
            others.iter().any(|it| callees.contains(it))
                && objects
                    .first()
                    .is_some_and(|&position| arguments.get(position).is_some_and(|&it| is_nil(resolved, it)))
                && (self.may_be_same(resolved, receiver) || property_of(selector).is_none())
        };
        let sites: Vec<Site> = match property_of(selector) {
            Some(key) => self.clearings_of(key, None).into_iter().map(|clearing| clearing.site).collect(),
            None => callees.iter().flat_map(|&callee| self.owners.usage.callers(callee, None).to_vec()).collect(),
        };
        sites.into_iter().filter(is_same_method).collect()
    }
}
