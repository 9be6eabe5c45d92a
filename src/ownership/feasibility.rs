//! Tells when the conditions that a cycle's stores stand under cannot all hold.

use super::branches;
use super::cycles::{Cycle, Hop};
use super::graph::Origin;
use super::solve::Owners;
use super::subjects::key_of;
use crate::languages::objc::body::{ExprId, Kind};
use crate::languages::objc::resolve::{Resolved, Sort};
use crate::name::Name;

impl<'a> Owners<'_, 'a> {
    pub(super) fn is_infeasible(&self, cycle: &Cycle<'a>) -> bool {
        let mut flags: Vec<(Name, bool)> = Vec::new();
        for hop in cycle.hops.iter().filter(|hop| !hop.edge.is_load) {
            for site in &hop.edge.trail {
                let resolved = self.program.resolved(site.piece);
                for (tested, needed) in branches::conditions(resolved.body, site.expr) {
                    if needed
                        && (self.asks_for_missing_protocol(resolved, tested, hop)
                            || self.asks_for_another_class(resolved, tested, site.expr, hop))
                    {
                        return true;
                    }
                    let flag = key_of(resolved, tested).filter(|_| resolved.ty(tested).sort == Sort::Plain);
                    flags.extend(flag.map(|name| (Name::from(name.trim_start_matches('_')), needed)));
                }
            }
        }
        flags.iter().any(|&(name, needed)| flags.contains(&(name, !needed))) || self.spans_two_tests(cycle)
    }

    /// XCTest runs each test on an instance of its own.
    fn spans_two_tests(&self, cycle: &Cycle<'a>) -> bool {
        let index = self.program.index;
        let pieces = cycle.hops.iter().filter(|hop| !hop.edge.is_load).map(|hop| hop.edge.outermost().piece);
        let mut tests = pieces.filter(|&piece| index.piece(piece).name.starts_with("test"));
        tests.next().is_some_and(|first| tests.any(|other| other != first))
            && cycle.creator.is_some_and(|class| index.inherits(class, Name::from("XCTestCase")))
    }

    /// Whether `tested` asks that what `store` is given be of a class that the held object is not.
    fn asks_for_another_class(&self, resolved: &Resolved<'a>, tested: ExprId, store: ExprId, hop: &Hop<'a>) -> bool {
        let body = resolved.body;
        let (Kind::Message(selector), &[object, class]) = (body[tested].kind, body.children(tested)) else {
            return false;
        };
        let is_stored = |var| matches!(resolved.operands(store).1, &[only] if body.var_of(only) == Some(var));
        let classes = [resolved.ty(class).class, hop.to.class].map(|name| self.class(name, resolved.piece));
        matches!(selector.as_str(), "isKindOfClass:" | "isMemberOfClass:")
            && body.var_of(object).is_some_and(is_stored)
            && matches!(classes, [Some(asked), Some(held)] if !self.program.index.are_related(asked, held))
    }

    /// Whether `tested` asks that the held object conform to a protocol that no class which it may be of adopts.
    fn asks_for_missing_protocol(&self, resolved: &Resolved<'a>, tested: ExprId, hop: &Hop<'a>) -> bool {
        let (index, body) = (self.program.index, resolved.body);
        let (Kind::Message(selector), &[object, protocol]) = (body[tested].kind, body.children(tested)) else {
            return false;
        };
        let is_held = |object| match hop.to.origin {
            Origin::Field(_, key) => key_of(resolved, object) == Some(key),
            _ => resolved.ty(object).class == hop.to.class,
        };
        if selector != "conformsToProtocol:" || !is_held(object) {
            return false;
        }
        let written = &index.source(resolved.piece.file).text[body[protocol].span.range()];
        let adopts =
            |class| index.adopted(class).iter().any(|name| crate::languages::objc::syntax::has_word(written, name));
        self.class(hop.to.class, resolved.piece).filter(|class| class.has_implementation).is_some_and(|class| {
            !adopts(class) && index.heirs_of(class.name, usize::MAX).is_some_and(|heirs| !heirs.into_iter().any(adopts))
        })
    }
}
