//! Turns cycles and blocks into findings.
//!
//! The leak rules share one search for cycles. Each one's module says which cycles are its own, and words them.
//! Every other rule looks at one body at a time.

mod block_cycle;
mod block_var_cycle;
pub mod flow;
mod leak;
mod manual_teardown;
mod never_released;
mod object_cycle;
mod recursive_block;
mod retained_target;
mod super_capture;

use crate::rule::*;
pub use flow::callee_name;
pub use leak::{Cut, Leak, findings_of, piece_of_cut};
