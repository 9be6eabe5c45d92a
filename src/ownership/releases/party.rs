//! The classes, files and objects that one cycle involves.

use crate::languages::objc::index::{Class, Field, Index};
use crate::name::Name;
use crate::ownership::cycles::Cycle;
use crate::ownership::graph::{Link, Origin};
use crate::source::FileId;

/// Classes, with a quick test of whether another is related to any.
pub(super) struct Family<'a> {
    index: &'a Index,
    members: Vec<&'a Class>,
    ancestors: Vec<&'a Class>,
}

impl<'a> Family<'a> {
    pub fn new(index: &'a Index, classes: impl IntoIterator<Item = &'a Class>) -> Self {
        let mut members: Vec<&Class> = Vec::new();
        for class in classes {
            members.extend((!members.contains(&class)).then_some(class));
        }
        Self { index, ancestors: members.iter().flat_map(|class| index.lineage(class)).collect(), members }
    }

    pub fn properties(&self, name: Name) -> impl Iterator<Item = &'a Field> {
        self.ancestors.iter().filter_map(move |class| class.properties.get(&name))
    }

    /// Whether one object can be of `class` and of a member.
    pub fn has(&self, class: Option<&'a Class>) -> bool {
        class.is_some_and(|class| {
            self.ancestors.contains(&class) || self.index.lineage(class).any(|it| self.members.contains(&it))
        })
    }
}

pub(super) struct Party<'a> {
    pub creator: Family<'a>,
    /// The classes whose instances the cycle keeps alive.
    pub held: Family<'a>,
    /// Those, and the classes whose code makes the cycle.
    pub all: Family<'a>,
    /// Where the methods of all of them stand.
    pub files: Vec<FileId>,
}

impl<'a> Party<'a> {
    pub fn of(index: &'a Index, cycle: &Cycle<'a>, keepers: &[&'a Class]) -> Self {
        let (mut held, mut makers, mut files) = (Vec::new(), Vec::from_iter(cycle.creator), Vec::new());
        for hop in &cycle.hops {
            let piece = hop.edge.trail[0].piece;
            let declarer = match hop.edge.link {
                Link::Field { declared: Some(field), .. } => Some(field.class),
                _ => None,
            };
            held.extend([hop.to.class, declarer].into_iter().filter_map(|name| index.class(name?, piece.file)));
            // A callee that stores in a field does so on its own self, whatever type the caller knows it by.
            let is_callee = hop.edge.key().is_some() && hop.edge.trail.len() > 1;
            held.extend(index.class_of(piece).filter(|_| is_callee || hop.to.origin == Origin::Receiver));
            makers.extend(hop.edge.trail.iter().filter_map(|site| index.class_of(site.piece)));
            files.extend(hop.edge.trail.iter().map(|site| site.piece.file));
        }
        makers.extend(keepers);
        // Every view is related to a category on `UIView`.
        held.retain(|class| class.has_implementation);
        makers.retain(|class| class.has_implementation || Some(*class) == cycle.creator);
        let all = Family::new(index, makers.into_iter().chain(held.iter().copied()));
        let implemented = all.ancestors.iter().filter(|class| class.has_implementation).flat_map(|it| &it.containers);
        files.extend(implemented.filter(|&&id| !index.container(id).pieces.is_empty()).map(|id| id.file));
        files.sort_unstable();
        files.dedup();
        Self { creator: Family::new(index, cycle.creator), held: Family::new(index, held), all, files }
    }
}
