//! Drops `_Pragma(…)` and `[[attributes]]`, which can stand almost anywhere and say nothing of ownership.

use super::token::{Kind, Token, Tokens};
use crate::name::Name;

pub fn drop_annotations(tokens: &mut Vec<Token>) {
    let pragma = Some(Name::from("_Pragma"));
    let starts_one =
        |at: &usize| tokens[*at].name == pragma || tokens[*at].is(b'[') && after_attributes(tokens, *at).is_some();
    let Some(first) = (0..tokens.len()).find(starts_one) else { return };
    let (mut kept, mut at) = (first, first);
    while let Some(&token) = tokens.get(at) {
        if token.name == pragma && tokens.at(at + 1).is(b'(') {
            at = tokens.after(at + 1);
        } else if token.is(b'[')
            && let Some(end) = after_attributes(tokens, at)
        {
            at = end;
        } else {
            tokens[kept] = token;
            (kept, at) = (kept + 1, at + 1);
        }
    }
    tokens.truncate(kept);
}

/// The index after `[[a, b::c(d)]]`. A message, as in `list[[a b]]`, has no comma between its words.
fn after_attributes(tokens: &[Token], open: usize) -> Option<usize> {
    let mut at = open + 1;
    tokens.at(at).is(b'[').then_some(())?;
    loop {
        tokens.at(at + 1).is_word().then_some(())?;
        at += 2;
        if tokens.at(at).is(b'(') {
            // The bound keeps nested brackets from being read again from each of them.
            const LONGEST_ARGUMENTS: usize = 100;
            at = tokens[..tokens.len().min(at + LONGEST_ARGUMENTS)].after(at);
        }
        if !matches!(tokens.at(at).kind, Kind::Scope | Kind::Mark(b',')) {
            return (tokens.at(at).is(b']') && tokens.at(at + 1).is(b']')).then_some(at + 2);
        }
    }
}
