//! Tells which methods may be called by code that is out of sight.

use super::{Judge, Runs};
use crate::languages::objc::body::Kind;
use crate::languages::objc::index::Class;
use crate::languages::objc::resolve::Resolved;
use crate::languages::objc::syntax::{PieceKind, has_word};

impl<'a> Judge<'_, '_, 'a> {
    /// Whether it is a private method that nothing calls.
    pub(super) fn is_dead(&self, resolved: &Resolved<'a>) -> bool {
        let index = self.owners.program.index;
        let name = index.piece(resolved.piece).name;
        let is_declared =
            |class: &Class| class.declared.contains_key(&(name, false)) || class.accessors.contains_key(&name);
        resolved.class.is_some_and(|class| !index.lineage(class).chain(index.protocols_of(class)).any(is_declared))
            && self.runs_from_outside(resolved, true) == Runs::Never
            && self.owners.usage.callers(resolved.piece, Some(resolved.piece.file)).is_empty()
            && self.owners.usage.callers(resolved.piece, None).is_empty()
    }

    /// Whether a framework may call the method, or a client of the cycle's creator. What the creator keeps to
    /// itself has no other clients.
    pub(super) fn runs_from_outside(&self, resolved: &Resolved<'a>, has_no_callers: bool) -> Runs {
        let index = self.owners.program.index;
        let (file, piece) = (resolved.piece.file, index.piece(resolved.piece));
        let (Some(class), PieceKind::Method { is_class, by_macro, .. }) = (resolved.class, piece.kind) else {
            // The compiler warns of an unused function, so this one stands in some table of callbacks.
            return if has_no_callers { Runs::Eventually } else { Runs::Never };
        };
        let declarers: Vec<&Class> = index.lineage(class).chain(index.protocols_of(class)).collect();
        let declarations = declarers.iter().filter_map(|class| class.declared.get(&(piece.name, is_class)));
        let is_public = declarations.map(|&(_, is_public)| is_public).max();
        let is_accessor = declarers.iter().any(|class| class.accessors.contains_key(&piece.name));
        let has_unseen_interface = || {
            index.lineage(class).any(|it| !it.has_implementation && it.name != "NSObject")
                || index.lineage(class).last().is_some_and(|top| top.superclass.is_some())
                || index.adopted(class).iter().any(|&name| name != "NSObject" && index.protocol(name, file).is_none())
                || piece.name.starts_with("observeValueForKeyPath:")
        };
        let calls_super = || resolved.body.ids().any(|id| resolved.body[id].kind == Kind::Super);
        let is_action = has_word(&index.source(file).text[piece.signature.range()], "IBAction");
        let is_callback =
            is_public.is_none() && !is_accessor && (has_no_callers || calls_super()) && has_unseen_interface();
        let has_header = class.containers.iter().any(|id| index.source(id.file).is_header());
        let mut properties =
            declarers.iter().filter_map(|class| class.properties.get(class.accessors.get(&piece.name)?));
        let is_public_accessor =
            properties.any(|it| !has_header || it.place.is_none_or(|place| index.source(place.file).is_header()));
        let is_offered = (is_public == Some(true) || is_public_accessor) && self.party.creator.has(Some(class));
        match (is_callback && !by_macro && !is_action, by_macro || is_action || is_offered) {
            (true, _) => Runs::Eventually,
            (_, true) => Runs::OnRequest,
            _ => Runs::Never,
        }
    }
}
