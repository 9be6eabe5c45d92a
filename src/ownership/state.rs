//! What variables and fields hold at one point of a body, with the means to try a branch and join it.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::graph::{NodeId, Value};
use crate::languages::objc::body::VarId;
use crate::name::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Var(VarId),
    Field(NodeId, Name),
}

/// Stands in a field's value for whatever it held before this body ran.
pub const ORIGINAL: NodeId = NodeId(u32::MAX);

/// A value of more objects than this says little, and would make every store slow.
const MOST_OBJECTS: usize = 12;

pub fn unite(into: &mut Value, more: impl IntoIterator<Item = NodeId>) {
    for node in more {
        if into.len() < MOST_OBJECTS && !into.contains(&node) {
            into.push(node);
        }
    }
}

pub type Changes = Vec<(Slot, Value)>;

#[derive(Default)]
pub struct State {
    values: FxHashMap<Slot, Value>,
    undo: Changes,
}

impl State {
    pub fn get(&self, slot: Slot) -> Value {
        match (self.values.get(&slot), slot) {
            (Some(value), _) => value.clone(),
            (None, Slot::Var(_)) => Value::new(),
            (None, Slot::Field(..)) => smallvec![ORIGINAL],
        }
    }

    pub fn set(&mut self, slot: Slot, value: Value) {
        self.undo.push((slot, self.get(slot)));
        self.values.insert(slot, value);
    }

    pub fn add(&mut self, slot: Slot, more: Value) {
        let mut value = self.get(slot);
        unite(&mut value, more);
        self.set(slot, value);
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    /// Goes back to `mark`, and gives the last value of each slot that was set since.
    pub fn rewind(&mut self, mark: usize) -> Changes {
        let mut changes: Changes = Vec::new();
        for (slot, earlier) in self.undo.drain(mark..).rev() {
            changes.extend(self.values.insert(slot, earlier).map(|latest| (slot, latest)));
        }
        changes.sort_by_key(|&(slot, _)| slot);
        changes.dedup_by_key(|&mut (slot, _)| slot);
        changes
    }

    /// Goes on as if one of the two arms had run. An arm that does not come back is `None`.
    pub fn join(&mut self, one: Option<Changes>, other: Option<Changes>) {
        let (one, other) = match (one, other) {
            (Some(one), Some(other)) => (one, other),
            (only, None) | (None, only) => return only.into_iter().flatten().for_each(|(slot, it)| self.set(slot, it)),
        };
        for (slot, value) in one {
            let is_set_in_both = other.binary_search_by_key(&slot, |&(slot, _)| slot).is_ok();
            if is_set_in_both { self.set(slot, value) } else { self.add(slot, value) }
        }
        other.into_iter().for_each(|(slot, value)| self.add(slot, value));
    }
}
