//! Each language gives declarations, lowered bodies, and its own fixes and rules about one body.

pub mod objc;
