use super::BLOCK_CYCLE;
use super::leak::{Leak, Wording};
use crate::languages::objc::syntax::has_word;

pub(super) fn claim(leak: &Leak<'_, '_>) -> Option<Wording> {
    let (is_self, held) = (leak.captured_name()? == "self", leak.held());
    // A model's advice about self would mislead when something else is captured.
    let remedy = leak.remedy().filter(|remedy| is_self || !has_word(remedy.as_bytes(), "self"));
    Some(Wording {
        rule: &BLOCK_CYCLE,
        message: format!("{held} owns a block that captures {held}{}", leak.through()),
        help: remedy.map_or_else(|| format!("capture {held} weakly"), str::to_owned),
    })
}
