//! Follows what is known of each macro from the top of a file down, for the conditions of its `#if`s.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::condition::Value;
use super::predefined;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Unknown,
    Undefined,
    Defined(Value),
}

impl State {
    pub fn is_defined(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self != Self::Undefined)
    }

    pub fn value(self) -> Value {
        match self {
            Self::Unknown => Value::Unknown,
            Self::Undefined => Value::Exactly(0),
            Self::Defined(value) => value,
        }
    }

    /// What holds whichever of the two does.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Defined(_), Self::Defined(_)) => Self::Defined(Value::Unknown),
            _ => Self::Unknown,
        }
    }
}

pub struct Switches<'a> {
    /// What the settings and the prefix headers define.
    given: &'a BTreeMap<String, String>,
    is_cpp: Option<bool>,
    /// What the file has defined or undefined so far.
    own: FxHashMap<&'a str, State>,
    /// What each change to `own` replaced.
    replaced: Vec<(&'a str, Option<State>)>,
    /// What has been undefined since the last import.
    undefined: Vec<&'a str>,
}

/// How the branches of one `#if` leave the macros that they change.
pub struct Outcomes<'a> {
    first_change: usize,
    branches: usize,
    /// With the number of branches that change it.
    states: FxHashMap<&'a str, (State, usize)>,
}

impl<'a> Switches<'a> {
    pub fn new(given: &'a BTreeMap<String, String>, is_cpp: Option<bool>) -> Self {
        Self { given, is_cpp, own: FxHashMap::default(), replaced: Vec::new(), undefined: Vec::new() }
    }

    pub fn state(&self, name: &str) -> State {
        let given = || self.given.get(name).map(|text| State::Defined(Value::of_text(text)));
        self.own.get(name).copied().or_else(given).unwrap_or_else(|| predefined::state(name, self.is_cpp))
    }

    /// Whether the file may have defined or undefined it.
    pub fn has_changed(&self, name: &str) -> bool {
        self.own.contains_key(name)
    }

    /// The macros that the file is sure to leave with a known value.
    pub fn constants(&self) -> impl Iterator<Item = (&'a str, i64)> {
        self.own.iter().filter_map(|(&name, state)| match *state {
            State::Defined(Value::Exactly(value)) => Some((name, value)),
            _ => None,
        })
    }

    /// What is given stands until the file undefines it.
    pub fn define(&mut self, name: &'a str, value: Value) {
        if !self.given.contains_key(name) || self.has_changed(name) {
            self.set(name, State::Defined(value));
        }
    }

    pub fn set(&mut self, name: &'a str, state: State) {
        self.undefined.extend((state == State::Undefined).then_some(name));
        self.replaced.push((name, self.own.insert(name, state)));
    }

    /// An imported header may define again what the file has undefined.
    pub fn note_import(&mut self) {
        for name in std::mem::take(&mut self.undefined) {
            if self.state(name) == State::Undefined {
                self.set(name, State::Unknown);
            }
        }
    }

    pub fn open_conditional(&self) -> Outcomes<'a> {
        Outcomes { first_change: self.replaced.len(), branches: 0, states: FxHashMap::default() }
    }

    /// Takes back the changes of a branch, and adds them to the outcomes if it `counts`.
    pub fn close_branch(&mut self, outcomes: &mut Outcomes<'a>, counts: bool) {
        let mut last_states = FxHashMap::default();
        for (name, earlier) in self.replaced.drain(outcomes.first_change..).rev() {
            let later = match earlier {
                Some(state) => self.own.insert(name, state),
                None => self.own.remove(name),
            };
            self.undefined.extend((earlier == Some(State::Undefined)).then_some(name));
            last_states.entry(name).or_insert(later.unwrap_or(State::Unknown));
        }
        if counts {
            outcomes.branches += 1;
            for (name, state) in last_states {
                let (joined, branches) = outcomes.states.entry(name).or_insert((state, 0));
                (*joined, *branches) = (joined.or(state), *branches + 1);
            }
        }
    }

    /// Keeps what all outcomes agree on. Unless `takes_a_branch`, no change at all is one of them.
    pub fn close_conditional(&mut self, outcomes: Outcomes<'a>, takes_a_branch: bool) {
        for (name, (state, branches)) in outcomes.states {
            let always_changes = takes_a_branch && branches == outcomes.branches;
            self.set(name, if always_changes { state } else { state.or(self.state(name)) });
        }
    }
}
