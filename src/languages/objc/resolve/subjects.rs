//! Tells what an expression stands for by name, which is all that two unrelated methods have in common.

use smallvec::SmallVec;

use crate::languages::objc::body::{ExprId, Kind, VarId};
use crate::languages::objc::resolve::{Meaning, Resolved};
use crate::name::Name;

#[derive(Debug, Default)]
pub struct Subject {
    /// The variables and the field that it comes from. An element goes by the name of its collection.
    pub names: SmallVec<[Name; 2]>,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    Receiver,
    Parameter,
    /// A field of self, or an object made on the spot.
    Owned,
    /// A weak field of self.
    Referred,
    #[default]
    Other,
}

impl Subject {
    pub fn of(resolved: &Resolved<'_>, mut id: ExprId) -> Self {
        let body = resolved.body;
        let mut subject = Self::default();
        let mut is_element = false;
        loop {
            id = body.without_casts(id);
            let first = body.child(id, 0);
            let inner = match (body[id].kind, resolved.meaning(id)) {
                (Kind::Super, _) => return Self { source: Source::Receiver, ..subject },
                (Kind::Var(var), _) if Some(var) == body.receiver => {
                    return Self { source: Source::Receiver, ..subject };
                }
                (Kind::Var(var), _) => {
                    subject.names.push(body[var].name());
                    if body[var].declared_at.is_none() {
                        return Self { source: Source::Parameter, ..subject };
                    }
                    is_element |= body.initial_value(var).is_none();
                    first_value(resolved, var).filter(|&value| value < id && !body.is_within(id, value))
                }
                (_, Meaning::Fresh) => return Self { source: Source::Owned, ..subject },
                (Kind::Call, Meaning::Same) => body.child(id, 1),
                (_, Meaning::Same | Meaning::Copy) => first,
                (Kind::Subscript, _) => {
                    is_element = true;
                    first
                }
                (_, Meaning::Model(model)) if model.result.is_some() => {
                    is_element = true;
                    first
                }
                (Kind::Message(selector), _) if crate::languages::objc::resolve::is_initializer(&selector) => first,
                _ => {
                    subject.names.extend(key_of(resolved, id));
                    let is_on_self = first.is_none_or(|base| {
                        body.var_of(base).is_some_and(|it| Some(body.original_of(it)) == body.receiver)
                    });
                    let is_weak = match resolved.meaning(id) {
                        // An object that is declared as `id` was handed in, and so is shared.
                        Meaning::Field(it) => !it.is_strong && (body.arc || it.is_property) || it.ty.name.is_none(),
                        _ => false,
                    };
                    let source = match (is_on_self && !is_element && !subject.names.is_empty(), is_weak) {
                        (true, false) => Source::Owned,
                        (true, true) => Source::Referred,
                        (false, _) => Source::Other,
                    };
                    return Self { source, ..subject };
                }
            };
            let Some(inner) = inner else { return subject };
            id = inner;
        }
    }

    pub fn is_one_of(&self, names: &[Name]) -> bool {
        self.names.iter().any(|name| names.contains(name))
    }
}

/// The variable's initializer, the collection that it runs over, or what is first assigned to it.
fn first_value(resolved: &Resolved<'_>, var: VarId) -> Option<ExprId> {
    let body = resolved.body;
    let declaration = body[var].declared_at?;
    let enumeration = body.parent(declaration).filter(|&parent| body[parent].kind == Kind::ForIn);
    let is_assignment = |&id: &ExprId| body[id].kind == Kind::Assign && body.var_of(body.children(id)[0]) == Some(var);
    let initial = body.initial_value(var).filter(|&value| body[value].kind != Kind::Zero);
    initial.or_else(|| body.child(enumeration.or_else(|| body.ids().find(is_assignment))?, 1))
}

/// The field that `id` reads or writes, or the name of the accessor that stands for one.
pub fn key_of(resolved: &Resolved<'_>, id: ExprId) -> Option<Name> {
    match (resolved.body[id].kind, resolved.meaning(id)) {
        (_, Meaning::Field(field)) => Some(field.key),
        (_, Meaning::Associated { key, .. }) => Some(*key),
        (Kind::Free(name) | Kind::Property(name) | Kind::Member(name), _) => Some(name),
        (Kind::Message(name), _) if !name.ends_with(':') => Some(name),
        (Kind::Assign, _) => key_of(resolved, resolved.body.child(id, 0)?),
        _ => None,
    }
}
