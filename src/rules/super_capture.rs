use super::SUPER_CAPTURE;
use super::leak::{Leak, Wording};
use crate::languages::objc::resolve::Via;

pub(super) fn claim(leak: &Leak<'_, '_>) -> Option<Wording> {
    leak.capture().filter(|&(.., via)| via == Via::Super).map(|_| Wording {
        rule: &SUPER_CAPTURE,
        message: "`self` owns a block that captures `self` through `super`".to_owned(),
        help: "move the call of `super` into a method, and send that to a weak reference".to_owned(),
    })
}
