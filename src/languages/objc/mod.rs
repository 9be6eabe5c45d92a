//! Objective-C, with the C and C++ in it. Data flows from `syntax` to `index`, `body`, `resolve` and `lower`.

pub mod body;
pub mod checks;
pub mod fixes;
pub mod index;
pub mod resolve;
pub mod syntax;
