//! Tells which objects live as long as the process anyway, so that being held for good costs them nothing.

use super::branches;
use super::cycles::Cycle;
use super::graph::{Link, Origin};
use super::solve::Owners;
use crate::languages::objc::body::{ExprId, Kind};
use crate::languages::objc::index::Class;
use crate::languages::objc::resolve::{Meaning, Resolved, Site, is_initializer};

/// How many owners back a class that is made only once is followed.
const DEEPEST_OWNER: usize = 2;

impl<'a> Owners<'_, 'a> {
    pub(super) fn is_harmless(&self, cycle: &Cycle<'a>) -> bool {
        let registers = |link| matches!(link, Link::Model(model) if model.root.is_some());
        let is_registered = cycle.hops.iter().any(|hop| registers(hop.edge.link));
        // A single slot of a shared object holds only the latest instance.
        let accumulates = is_registered
            || cycle.hops.iter().any(|hop| match hop.edge.link {
                Link::Model(model) => model.remedy.is_some() && !model.until.is_empty(),
                link => matches!(link, Link::Element),
            });
        let holds_self = cycle.is_rooted || cycle.hops.iter().any(|hop| hop.to.origin == Origin::Receiver);
        // A collection that takes in another's elements is drawn as holding that collection.
        let is_only_collections = cycle.hops.iter().all(|hop| matches!(hop.edge.link, Link::Element | Link::Alias))
            && cycle.hops.iter().any(|hop| hop.edge.trail.len() > 1 || !self.adds_one_element(hop.edge.trail[0]));
        is_only_collections
            || cycle.is_rooted && !accumulates
            || (cycle.is_rooted || is_registered)
                && holds_self
                && cycle.creator.is_some_and(|it| {
                    self.is_long_lived(it) || cycle.is_rooted && self.is_kept_from_above(it, DEEPEST_OWNER)
                })
    }

    fn adds_one_element(&self, site: Site) -> bool {
        match self.program.index.body(site.piece)[site.expr].kind {
            Kind::Message(selector) => {
                matches!(selector.split(':').next(), Some("addObject" | "setObject" | "insertObject"))
            }
            kind => kind == Kind::Assign,
        }
    }

    pub fn is_long_lived(&self, class: &'a Class) -> bool {
        self.usage.long_lived.get((class.name, class.home), || self.lives_long(class, DEEPEST_OWNER))
    }

    /// Whether every instance is made by the initializer, or for a field, of an object that lives long or is kept
    /// so. It may be replaced there, which is too little to report a registration on.
    fn is_kept_from_above(&self, class: &'a Class, depth: usize) -> bool {
        let bodies = self.usage.mentioning([class.name]).into_iter().map(|piece| self.program.resolved(piece));
        let mut sites = bodies
            .flat_map(|it| it.body.ids().filter(move |&id| is_allocation(it, id, class)).map(move |id| (it, id)))
            .peekable();
        sites.peek().is_some()
            && sites.all(|(resolved, made)| {
                let is_kept = |id| matches!(resolved.meaning(id), Meaning::Field(field) if field.is_strong);
                (is_initializer(&self.program.index.piece(resolved.piece).name)
                    || assignment_of(resolved, made).is_some_and(is_kept))
                    && resolved.class.is_some_and(|owner| {
                        self.is_long_lived(owner) || depth > 0 && self.is_kept_from_above(owner, depth - 1)
                    })
            })
    }

    fn lives_long(&self, class: &'a Class, depth: usize) -> bool {
        let index = self.program.index;
        let mut names = index.adopted(class);
        names.extend(index.lineage(class).flat_map(|it| [Some(it.name), it.superclass]).flatten());
        let is_named = |name: &crate::name::Name| {
            index.options.long_lived.iter().any(|it| it == name.as_str())
                || index.models.classes.get(name).is_some_and(|it| it.long_lived)
        };
        if names.iter().any(is_named) {
            return true;
        }
        let mut pieces = self.usage.mentioning([class.name]);
        pieces.extend(index.pieces_of(class).filter(|&piece| !index.is_instance_method(piece)));
        pieces.sort_unstable();
        pieces.dedup();
        let (mut count, mut is_singleton, mut is_made_again) = (0, false, false);
        let mut are_all_kept = true;
        for resolved in pieces.into_iter().map(|piece| self.program.resolved(piece)) {
            for made in resolved.body.ids().filter(|&id| is_allocation(resolved, id, class)) {
                let is_shared =
                    static_that_keeps(resolved, made).is_some_and(|it| !self.clears_itself(class, resolved, it));
                is_singleton |= is_shared && resolved.class == Some(class);
                is_made_again |= !is_shared && depth == DEEPEST_OWNER && self.is_passing_client(resolved, class);
                count += 1;
                are_all_kept =
                    are_all_kept && (is_shared || depth > 0 && self.is_made_once_by_owner(resolved, made, depth));
            }
        }
        // Tests often make a second instance of a singleton. A public initializer invites everyone to.
        let has_public_initializer =
            class.declared.iter().any(|(key, &(_, is_public))| is_public && key.0 != "init" && is_initializer(&key.0));
        count > 0 && are_all_kept || is_singleton && depth == DEEPEST_OWNER && !has_public_initializer && !is_made_again
    }

    /// Whether the body is a method of another object, which is known to be no test and may come and go.
    fn is_passing_client(&self, resolved: &Resolved<'a>, class: &'a Class) -> bool {
        let index = self.program.index;
        let is_in_sight = |client| index.lineage(client).last().is_some_and(|top| top.name == "NSObject");
        index.is_instance_method(resolved.piece)
            && resolved
                .class
                .is_some_and(|client| client != class && is_in_sight(client) && !self.lives_long(client, 0))
    }

    /// Whether an instance empties the global that holds it, to make way for the next one.
    fn clears_itself(&self, class: &'a Class, resolved: &Resolved<'a>, global: ExprId) -> bool {
        let index = self.program.index;
        let Kind::Free(name) = resolved.body[global].kind else { return false };
        self.usage.clearings_near(name).iter().filter(|clearing| clearing.key == name).any(|clearing| {
            let piece = clearing.site.piece;
            index.class_of(piece) == Some(class)
                && index.is_instance_method(piece)
                && index.piece(piece).name != "dealloc"
        })
    }

    /// Whether a long-lived object makes it as it starts, or lazily, and keeps it in a field.
    fn is_made_once_by_owner(&self, resolved: &Resolved<'a>, made: ExprId, depth: usize) -> bool {
        let name = self.program.index.piece(resolved.piece).name;
        if name.contains("FinishLaunching") {
            return resolved.body[made].block.is_none() && branches::conditions(resolved.body, made).next().is_none();
        }
        let Some(Meaning::Field(field)) = assignment_of(resolved, made).map(|id| resolved.meaning(id)) else {
            return false;
        };
        // Screens come and go, even when their owner remembers the latest.
        let is_screen = self.class(resolved.ty(made).class, resolved.piece).is_some_and(|class| {
            self.program.index.lineage(class).any(|it| matches!(it.name.as_str(), "UIResponder" | "NSResponder"))
        });
        (is_initializer(&name) || name == field.key || !is_screen && depth == DEEPEST_OWNER)
            && resolved.class.is_some_and(|owner| self.lives_long(owner, depth - 1))
    }
}

fn is_allocation(resolved: &Resolved<'_>, id: ExprId, class: &Class) -> bool {
    let is_alloc = |name: &str| matches!(name, "alloc" | "allocWithZone:" | "new");
    let is_super = || resolved.body.child(id, 0).is_some_and(|it| resolved.body[it].kind == Kind::Super);
    matches!(resolved.body[id].kind, Kind::Message(name) | Kind::Property(name) if is_alloc(&name))
        && (resolved.ty(id).class == Some(class.name) || resolved.class == Some(class) && is_super())
}

fn assignment_of(resolved: &Resolved<'_>, made: ExprId) -> Option<ExprId> {
    let body = resolved.body;
    body.ancestors(made)
        .find(|&id| !matches!(body[id].kind, Kind::Message(_) | Kind::Cast(_)))
        .filter(|&id| body[id].kind == Kind::Assign)
}

fn static_that_keeps(resolved: &Resolved<'_>, made: ExprId) -> Option<ExprId> {
    let body = resolved.body;
    assignment_of(resolved, made).and_then(|id| body.child(id, 0)).filter(|&target| {
        matches!(resolved.meaning(target), Meaning::Global(_))
            || body.var_of(target).is_some_and(|it| body[it].ty().is_static)
    })
}
