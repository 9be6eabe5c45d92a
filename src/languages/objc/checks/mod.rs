//! The rules that look at one body at a time.

mod abandoned_registration;
mod block_var_alias;
mod captured_before_assignment;
mod mixed_self;
mod needless_block_var;
mod stack_block_escape;
mod unchecked_strong_self;
mod weak;
mod weak_self_race;

use crate::finding::{Finding, Fix, Label};
use crate::languages::objc::body::ExprId;
use crate::languages::objc::fixes::edit::{Writer, fix_of};
use crate::languages::objc::resolve::Resolved;
use crate::ownership::{Effects, Owners};
use crate::rule::*;
use crate::rules::{callee_name, flow};

/// What a rule that looks at one body is given.
pub struct Context<'c, 'a> {
    pub owners: &'c Owners<'c, 'a>,
    pub resolved: &'c Resolved<'a>,
    pub effects: &'c Effects<'a>,
}

type Check = fn(&Context<'_, '_>) -> Vec<Finding>;

static BODY_RULES: &[(&Rule, Check)] = &[
    (&MIXED_SELF, mixed_self::check),
    (&BLOCK_VAR_ALIAS, block_var_alias::check),
    (&STACK_BLOCK_ESCAPE, stack_block_escape::check),
    (&UNCHECKED_STRONG_SELF, unchecked_strong_self::check),
    (&CAPTURED_BEFORE_ASSIGNMENT, captured_before_assignment::check),
    (&WEAK_SELF_RACE, weak_self_race::check),
    (&ABANDONED_REGISTRATION, abandoned_registration::check),
    (&NEEDLESS_BLOCK_VAR, needless_block_var::check),
];

impl Context<'_, '_> {
    /// The rules about one body suggest only edits that free no object.
    fn safe_fix(&self, title: impl Into<String>, write: impl FnOnce(&mut Writer<'_>) -> Option<()>) -> Option<Fix> {
        let index = self.owners.program.index;
        let mut writer = Writer::new(index, self.resolved.piece)?;
        write(&mut writer)?;
        fix_of(index, title.into(), writer.edits, true)
    }

    /// Whether a macro writes the expression. Its arguments are the user's own text, and can be edited.
    fn is_in_macro(&self, id: ExprId) -> bool {
        self.resolved.body[id].hidden_in.is_some()
    }

    pub fn check(&self, selected: &[&'static Rule]) -> Vec<Finding> {
        BODY_RULES.iter().filter(|(rule, _)| selected.contains(rule)).flat_map(|(_, check)| check(self)).collect()
    }

    pub fn label(&self, at: ExprId, text: impl Into<String>) -> Label {
        Label { place: self.resolved.place(at), text: text.into() }
    }

    /// A finding with no flow, no related label and no fix.
    pub fn finding(
        &self,
        rule: &'static Rule,
        message: String,
        primary: Label,
        help: String,
        subject: String,
    ) -> Finding {
        let symbol = self.owners.program.index.symbol(self.resolved.piece);
        let body = self.resolved.body;
        let labelled = body.ids().find(|&id| body[id].span.contains(primary.place.span));
        Finding {
            rule,
            message,
            statement: labelled.map_or(primary.place.span, |id| flow::statement_at(body, id)),
            primary,
            flows: Vec::new(),
            related: Vec::new(),
            help,
            fix: None,
            symbol,
            subject,
            leaked_class: None,
        }
    }

    /// The blocks that hold self and go to code with no source or model.
    pub fn unmodelled(&self) -> Vec<Label> {
        let body = self.resolved.body;
        let holds_self = |block| {
            let mut captured = self.resolved.captures(block).iter().map(|capture| capture.var);
            captured.any(|var| body.is_retained_by_capture(var) && Some(body.original_of(var)) == body.receiver)
        };
        let escapes = self.effects.escapes.iter().filter(|&&(block, _)| holds_self(block));
        escapes.map(|&(block, call)| self.label(body[block].expr, flow::callee_name(self.resolved, call))).collect()
    }
}
