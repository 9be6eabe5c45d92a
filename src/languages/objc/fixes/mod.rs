//! The edit for a finding. `docs/fixes.md` describes what they look like.
//!
//! `edit` knows text and layout, and nothing of cycles. `plan` chooses the edits.

pub mod edit;
pub mod plan;
