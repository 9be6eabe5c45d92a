//! The integration tests share one binary, since each binary costs a link.

mod arc_modes;
mod bad_files;
mod baseline;
mod command_line;
mod corpus;
mod editor;
mod edits;
mod fix_files;
mod fix_properties;
mod fixes;
mod formats;
mod inspecting;
mod layout_properties;
mod lifetime_rules;
mod limits;
mod on_demand;
mod reading;
mod rule_pages;
mod sandbox;
mod scope;
mod server;
mod settings;
mod support;
mod suppressions;
mod wording;
