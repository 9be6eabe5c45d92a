//! Finds the statements that would remove one edge of a cycle, if they ran.

use super::Judge;
use crate::languages::objc::body::{ExprId, Kind};
use crate::languages::objc::index::{Class, PieceId};
use crate::languages::objc::resolve::{Resolved, Site};
use crate::name::Name;
use crate::ownership::cycles::Hop;
use crate::ownership::graph::{Link, Origin};
use crate::ownership::solve::Owners;
use crate::ownership::usage::{Topic, is_nil};

impl<'a> Judge<'_, '_, 'a> {
    pub(super) fn releases_of(&self, hop: &Hop<'a>) -> Vec<Site> {
        let mut found = match (hop.edge.link, hop.from.origin) {
            (Link::Field { key, declared }, _) => {
                [self.clearings(hop, key, declared), self.replacements(key, declared)].concat()
            }
            (Link::Outlet(_), _) => self.until(hop, &["removeFromSuperview".to_owned()]),
            (Link::Element, _) => self.removals(hop),
            (Link::Model(model), _) if !model.until.is_empty() => self.until(hop, &model.until),
            (Link::Cell, Origin::Cell(piece, var)) => {
                let resolved = self.owners.program.resolved(piece);
                let clears = |&id: &ExprId| {
                    let children = resolved.body.children(id);
                    resolved.body[id].kind == Kind::Assign
                        && resolved.body.var_of(children[0]) == Some(var)
                        && is_nil(resolved, children[1])
                };
                resolved.body.ids().filter(clears).map(|id| resolved.site(id)).collect()
            }
            _ => Vec::new(),
        };
        for &call in &hop.edge.trail[1..] {
            found.extend(self.call_given_nil(call));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The matching expressions in those bodies of the cycle's classes that have one of `words`.
    pub(super) fn find(&self, words: &[Name], is_release: impl Fn(&Resolved<'a>, ExprId) -> bool) -> Vec<Site> {
        let pieces =
            self.party.files.iter().flat_map(|&file| self.owners.usage.mentioning_in(file, words.iter().copied()));
        let bodies = pieces.filter(|&piece| self.takes_part(piece)).map(|piece| self.owners.program.resolved(piece));
        bodies.flat_map(|it| it.body.ids().filter(|&id| is_release(it, id)).map(|id| it.site(id))).collect()
    }

    /// Like [`Self::find`], for a test that depends on nothing but `topic`. All cycles then share one search of a file.
    pub(super) fn find_once(
        &self,
        topic: Topic,
        words: &[Name],
        test: impl Fn(&Resolved<'a>, ExprId) -> bool,
    ) -> Vec<Site> {
        let Owners { program, usage, .. } = self.owners;
        let mut found = Vec::new();
        for &file in &self.party.files {
            let sites = usage.searches.get((topic, file), || {
                let bodies =
                    usage.mentioning_in(file, words.iter().copied()).into_iter().map(|it| program.resolved(it));
                bodies.flat_map(|it| it.body.ids().filter(|&id| test(it, id)).map(|id| it.site(id))).collect()
            });
            found.extend(sites.iter().filter(|site| self.takes_part(site.piece)));
        }
        found
    }

    fn takes_part(&self, piece: PieceId) -> bool {
        let is_stranger = |class: &'a Class| class.has_implementation && !self.party.all.has(Some(class));
        self.is_in_callees_file(piece) || !self.owners.program.index.class_of(piece).is_some_and(is_stranger)
    }

    /// Whether the body stands beside a callee that stores for the cycle, and apart from the cycle's creator.
    /// A wrapper often leaves the undoing to a handle class in its own file.
    fn is_in_callees_file(&self, piece: PieceId) -> bool {
        let is_there =
            |hop: &Hop<'a>| hop.edge.trail[0].piece.file == piece.file && hop.edge.outermost().piece.file != piece.file;
        self.cycle.hops.iter().any(is_there)
    }
}
