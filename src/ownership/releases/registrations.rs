//! Finds the calls that a model names as the end of what it keeps.

use super::Judge;
use super::party::Family;
use crate::languages::objc::body::{ExprId, Kind};
use crate::languages::objc::index::PieceId;
use crate::languages::objc::resolve::{Resolved, Site};
use crate::languages::objc::syntax::has_word;
use crate::name::Name;
use crate::ownership::cycles::Hop;
use crate::ownership::graph::{Link, Origin};
use crate::ownership::subjects::{Source, Subject, key_of};
use crate::ownership::usage::{first_word, is_nil, selector_at};

impl<'a> Judge<'_, '_, 'a> {
    /// One of `selectors`, sent to or given an object at either end of the edge.
    pub(super) fn until(&self, hop: &Hop<'a>, selectors: &[String]) -> Vec<Site> {
        let mut names = [hop.edge.from, hop.edge.to].map(self.names_of).concat();
        for site in &hop.edge.trail {
            let resolved = self.owners.program.resolved(site.piece);
            let assignment = resolved.body.parent(site.expr).filter(|&it| resolved.body[it].kind == Kind::Assign);
            names.extend(assignment.and_then(|it| key_of(resolved, it)));
        }
        names.extend(self.keepers(hop, &names));
        names.extend(self.fields_given_result(hop.edge.outermost().piece));
        // A wrapper keeps its token under a name of its own.
        let is_wrapped =
            hop.edge.trail.len() > 1 && matches!(hop.edge.link, Link::Model(model) if model.root.is_some());
        let classes = [hop.from, hop.to].map(|node| self.owners.class(node.class, hop.edge.trail[0].piece));
        let ends = Family::new(self.owners.program.index, classes.into_iter().flatten());
        let words: Vec<Name> = selectors.iter().map(|selector| first_word(Name::from(selector))).collect();
        let far = self.sent_from_outside(&words, &names);
        let near = self.find(&words, |resolved, id| {
            if !matches!(resolved.body[id].kind, Kind::Message(_) | Kind::Call) {
                return false;
            }
            let (receiver, arguments) = resolved.operands(id);
            let is_an_end = |operand: ExprId| {
                let (subject, ty) = (Subject::of(resolved, operand), resolved.ty(operand));
                subject.is_one_of(&names)
                    || match subject.source {
                        Source::Receiver => Some(operand) == receiver && ends.has(resolved.class),
                        Source::Parameter => {
                            ty.may_hold()
                                && (ty.class.is_none() || ends.has(self.owners.class(ty.class, resolved.piece)))
                        }
                        Source::Owned | Source::Referred | Source::Other => {
                            let class =
                                self.owners.class(ty.class, resolved.piece).filter(|class| class.has_implementation);
                            is_wrapped && resolved.piece.file == hop.edge.trail[0].piece.file && ty.may_hold()
                                || subject.source == Source::Other && ends.has(class)
                        }
                    }
            };
            // A setter releases only when it is given nil.
            let is_release = |sent: Name| {
                selectors.iter().any(|it| it == sent.as_str())
                    && (!sent.contains("set_") && !sent.starts_with("set")
                        || arguments.last().is_some_and(|&it| is_nil(resolved, it)))
            };
            selector_at(resolved, id).is_some_and(is_release)
                && receiver.into_iter().chain(arguments.iter().copied()).any(is_an_end)
        });
        [near, far].concat()
    }

    /// The names of the objects that a token is handed to where it is made. They may end it with their own ending.
    fn keepers(&self, hop: &Hop<'a>, names: &[Name]) -> Vec<Name> {
        let resolved = self.owners.program.resolved(hop.edge.outermost().piece);
        let is_token = |&argument: &ExprId| {
            argument == hop.edge.outermost().expr
                || resolved.body.var_of(argument).is_some_and(|var| names.contains(&resolved.body[var].name()))
        };
        let messages = resolved
            .body
            .ids()
            .filter(|&id| matches!(resolved.body[id].kind, Kind::Message(_)))
            .map(|id| resolved.operands(id));
        let receivers = messages
            .filter(|(_, arguments)| matches!(arguments, [only] if is_token(only)))
            .filter_map(|(receiver, _)| receiver);
        receivers
            .map(|it| Subject::of(resolved, it))
            .filter(|it| {
                it.source == Source::Owned
                    && hop.from.origin != Origin::Receiver
                    && matches!(hop.to.origin, Origin::Block(..))
            })
            .flat_map(|it| it.names)
            .collect()
    }

    /// The fields that callers in the same file assign a method's result to.
    fn fields_given_result(&self, piece: PieceId) -> Vec<Name> {
        if self.owners.effects(piece).is_none_or(|effects| effects.summary.result.is_empty()) {
            return Vec::new();
        }
        let field = |call: &Site| {
            let resolved = self.owners.program.resolved(call.piece);
            key_of(resolved, resolved.body.parent(call.expr).filter(|&it| resolved.body[it].kind == Kind::Assign)?)
        };
        self.owners.usage.callers(piece, Some(piece.file)).iter().filter_map(field).collect()
    }

    /// An owner may reach through a public property, as in `[client.session invalidateAndCancel]`.
    fn sent_from_outside(&self, words: &[Name], names: &[Name]) -> Vec<Site> {
        let index = self.owners.program.index;
        let is_public = |name: &Name| {
            self.party
                .all
                .properties(*name)
                .any(|it| it.place.is_some_and(|place| index.source(place.file).is_header()))
        };
        let names: Vec<Name> = names.iter().copied().filter(is_public).collect();
        let mut pieces =
            if names.is_empty() { Vec::new() } else { self.owners.usage.mentioning(words.iter().copied()) };
        pieces.retain(|&piece| names.iter().any(|name| has_word(index.text_of(piece), name)));
        let bodies = pieces.into_iter().map(|piece| self.owners.program.resolved(piece));
        let is_release = |resolved: &Resolved<'a>, id: ExprId| {
            let is_ours = |&operand: &ExprId| {
                let owner = resolved
                    .body
                    .child(operand, 0)
                    .and_then(|it| self.owners.class(resolved.ty(it).class, resolved.piece));
                key_of(resolved, operand).is_some_and(|key| names.contains(&key)) && self.party.all.has(owner)
            };
            matches!(resolved.body[id].kind, Kind::Message(sent) if words.contains(&first_word(sent)))
                && resolved.body.children(id).iter().any(is_ours)
        };
        bodies.flat_map(|it| it.body.ids().filter(|&id| is_release(it, id)).map(|id| it.site(id))).collect()
    }
}
