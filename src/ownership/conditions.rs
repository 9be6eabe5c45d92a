//! Tells whether a call's arguments are such that its model applies.

use super::usage::{is_nil, selector_at};
use crate::languages::objc::body::ExprId;
use crate::languages::objc::index::setter_of;
use crate::languages::objc::resolve::{Resolved, key_of};
use crate::name::Name;

/// Whether the body sets `property` of `object` to `NO`, at some point before `call`.
pub(super) fn is_turned_off(resolved: &Resolved<'_>, call: ExprId, object: ExprId, property: Name) -> bool {
    let body = resolved.body;
    let name = |id: ExprId| (body.var_of(id), key_of(resolved, id));
    let setter = setter_of(property);
    let sets_it = |&id: &ExprId| {
        selector_at(resolved, id) == Some(setter) && resolved.operands(id).0.is_some_and(|it| name(it) == name(object))
    };
    let latest = (0..call.0).rev().map(ExprId).find(sets_it);
    name(object) != (None, None)
        && latest.and_then(|id| resolved.operands(id).1.first()).is_some_and(|&value| is_nil(resolved, value))
}
