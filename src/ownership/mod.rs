//! Who owns what: the graph of each body, summaries of callees, the graph of each class, and its cycles.

mod calls;
mod conditions;
mod cycles;
mod evaluate;
mod feasibility;
mod graph;
mod lifetime;
mod merge;
mod parents;
mod releases;
mod scope;
mod solve;
mod state;
mod summary;
mod usage;

use crate::languages::objc::body::branches;
use crate::languages::objc::resolve as subjects;
pub use cycles::{Cycle, Hop};
pub use evaluate::Effects;
pub use graph::{Edge, Graph, Link, Node, NodeId, Origin, spread};
pub use solve::{Owners, Unit};
pub use usage::{first_word, selector_at};
