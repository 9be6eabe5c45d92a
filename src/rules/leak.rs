//! Makes one finding for each cut, whichever leak rule it belongs to.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{
    Rule, block_cycle, block_var_cycle, flow, manual_teardown, never_released, object_cycle, recursive_block,
    retained_target, super_capture,
};
use crate::finding::{Finding, Flow, Label};
use crate::languages::objc::body::{BlockId, ExprId, VarId};
use crate::languages::objc::fixes::plan;
use crate::languages::objc::index::PieceId;
use crate::languages::objc::resolve::{Program, Resolved, Site, Via};
use crate::models::real_class;
use crate::ownership::{Cycle, Link, Origin};

/// The place to edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cut {
    Capture {
        piece: PieceId,
        block: BlockId,
        var: VarId,
    },
    /// The store of a back pointer, or the call that hands an object to a framework.
    Store(Site),
}

/// A cycle, with its cut.
pub struct Leak<'l, 'a> {
    pub program: &'l Program<'a>,
    pub cycle: &'l Cycle<'a>,
    pub cut: Cut,
}

pub(super) struct Wording {
    pub rule: &'static Rule,
    pub message: String,
    pub help: String,
}

/// The first that claims a cycle words it.
const CLAIMS: [fn(&Leak<'_, '_>) -> Option<Wording>; 6] = [
    never_released::claim,
    recursive_block::claim,
    block_var_cycle::claim,
    super_capture::claim,
    block_cycle::claim,
    retained_target::claim,
];

/// Only a finding that `is_shown` gets a fix.
pub fn findings_of<'a>(
    program: &Program<'a>,
    cycles: &[Cycle<'a>],
    is_shown: impl Fn(&Finding) -> bool + Sync,
) -> Vec<Finding> {
    let mut by_cut: BTreeMap<Cut, Vec<Leak<'_, 'a>>> = BTreeMap::new();
    for cycle in cycles {
        let leak = Leak::new(program, cycle);
        by_cut.entry(leak.cut).or_default().push(leak);
    }
    let cuts: Vec<Cut> = by_cut.keys().copied().collect();
    let worded = |leaks: Vec<Leak<'_, 'a>>| {
        program.attempt(leaks[0].cycle.cut().edge.outermost().piece, || Ok(finding(leaks, &cuts, &is_shown)))
    };
    by_cut.into_par_iter().filter_map(|(_, leaks)| worded(leaks)).collect()
}

/// The body that holds the place to edit.
pub fn piece_of_cut<'a>(program: &Program<'a>, cycle: &Cycle<'a>) -> PieceId {
    Leak::new(program, cycle).resolved().piece
}

fn finding(mut leaks: Vec<Leak<'_, '_>>, cuts: &[Cut], is_shown: impl Fn(&Finding) -> bool) -> Finding {
    if leaks.iter().any(|leak| leak.cycle.teardown.is_none()) {
        leaks.retain(|leak| leak.cycle.teardown.is_none());
    }
    let sources = leaks[0].program.index.sources();
    leaks.sort_by_cached_key(|leak| {
        let sites: Vec<Site> = leak.stores().collect();
        (
            sites.len(),
            sites
                .iter()
                .map(|site| (&sources[site.piece.file.0 as usize].path, site.piece.index, site.expr))
                .collect::<Vec<_>>(),
        )
    });
    // A caller sees again the cycle that its callee makes alone.
    let mut distinct: Vec<&Leak<'_, '_>> = Vec::new();
    for leak in &leaks {
        if !distinct.iter().take(32).any(|shorter| shorter.stores().all(|site| leak.stores().any(|it| it == site))) {
            distinct.push(leak);
        }
    }
    let leak = distinct[0];
    let flows: Vec<Flow> = distinct.iter().map(|leak| flow::of(leak)).collect();
    let wording = CLAIMS.iter().find_map(|claim| claim(leak)).unwrap_or_else(|| object_cycle::word(leak));
    let mut finding = Finding {
        rule: wording.rule,
        message: wording.message,
        primary: leak.primary(),
        statement: flow::statement_at(
            leak.resolved().body,
            match leak.cut {
                Cut::Capture { block, .. } => leak.resolved().body[block].expr,
                Cut::Store(site) => site.expr,
            },
        ),
        subject: flow::subject(leak),
        flows,
        related: Vec::new(),
        help: plan::macro_help(leak).unwrap_or(wording.help),
        fix: None,
        symbol: leak.program.index.symbol(leak.resolved().piece),
        leaked_class: leak.leaked_class(),
    };
    manual_teardown::demote(leak, &mut finding);
    finding.fix = is_shown(&finding).then(|| plan::for_leak(leak, cuts)).flatten();
    finding
}

impl<'l, 'a> Leak<'l, 'a> {
    fn new(program: &'l Program<'a>, cycle: &'l Cycle<'a>) -> Self {
        let hop = cycle.cut();
        let cut = match (hop.from.origin, hop.edge.link) {
            (Origin::Block(piece, block), Link::Capture(var)) => Cut::Capture { piece, block, var },
            _ => {
                let is_own = |site: &&Site| !program.index.source(site.piece.file).third_party;
                // A collection or a framework object is rightly strong: the fault lies with whoever hands it the object.
                let is_declared =
                    matches!(hop.edge.link, Link::Field { declared: Some(field), .. } if field.place.is_some());
                let site =
                    if is_declared { hop.edge.trail.iter().find(is_own) } else { hop.edge.trail.iter().rfind(is_own) };
                Cut::Store(*site.unwrap_or(&hop.edge.trail[0]))
            }
        };
        Self { program, cycle, cut }
    }

    fn stores(&self) -> impl Iterator<Item = Site> {
        self.cycle.hops.iter().filter(|hop| !hop.edge.is_load).flat_map(|hop| hop.edge.trail.iter().copied())
    }

    /// The body that the cut lies in.
    pub fn resolved(&self) -> &'l Resolved<'a> {
        self.program.resolved(match self.cut {
            Cut::Capture { piece, .. } => piece,
            Cut::Store(site) => site.piece,
        })
    }

    /// The variable that the block captures, the use to show, and how that use names it.
    pub fn capture(&self) -> Option<(VarId, ExprId, Via)> {
        let Cut::Capture { block, var, .. } = self.cut else { return None };
        let resolved = self.resolved();
        let uses = &resolved.captures(block).iter().find(|capture| capture.var == var)?.uses;
        let via = |id| resolved.variable_used(id).map_or(Via::Name, |(_, via)| via);
        // `super` needs another remedy than the other uses, so it is the one to show.
        let shown = uses.iter().copied().find(|&id| via(id) == Via::Super).unwrap_or(uses[0]);
        Some((var, shown, via(shown)))
    }

    fn primary(&self) -> Label {
        match (self.capture(), self.cut) {
            (Some((_, shown, _)), _) => flow::capture_label(self.resolved(), shown),
            (None, cut) => {
                let site = if let Cut::Store(site) = cut { site } else { self.cycle.cut().edge.trail[0] };
                Label {
                    place: self.program.place(site),
                    text: format!("this makes a strong reference to {}", self.held()),
                }
            }
        }
    }

    /// The captured variable, which is `self` for a mere alias of self.
    pub(super) fn captured_name(&self) -> Option<&str> {
        let (var, ..) = self.capture()?;
        let body = self.resolved().body;
        let is_self = self.cycle.cut().to.origin == Origin::Receiver && Some(body.original_of(var)) == body.receiver;
        Some(if is_self { "self" } else { body[var].name().as_str() })
    }

    /// The object that is held for good, as a message names it.
    pub fn held(&self) -> String {
        self.captured_name().map_or_else(|| flow::noun(self.program, &self.cycle.cut().to), |name| format!("`{name}`"))
    }

    /// The object whose reference is the cut, as a message names it.
    pub(super) fn holder(&self) -> String {
        let holder = flow::noun(self.program, &self.cycle.cut().from);
        if holder == self.held() { "another object".to_owned() } else { holder }
    }

    /// How the block comes to capture it, if that is not plain to see: ` through the ivar `_count``.
    pub(super) fn through(&self) -> String {
        let Some((var, shown, via)) = self.capture() else { return String::new() };
        let body = self.resolved().body;
        match (body[shown].hidden_in, via) {
            (Some(name), _) => format!(" through the macro `{name}`"),
            (_, Via::Ivar(name)) => format!(" through the ivar `{name}`"),
            (_, Via::Super) => " through `super`".to_owned(),
            _ if self.held() != format!("`{}`", body[var].name()) => format!(" through `{}`", body[var].name()),
            _ => String::new(),
        }
    }

    /// What the model of a framework call on the cycle advises.
    pub fn remedy(&self) -> Option<&'a str> {
        self.cycle.hops.iter().rev().find_map(|hop| match hop.edge.link {
            Link::Model(model) => model.remedy.as_deref(),
            _ => None,
        })
    }

    fn leaked_class(&self) -> Option<String> {
        let nodes = || self.cycle.hops.iter().rev().map(|hop| hop.to);
        let receiver = nodes().find(|node| node.origin == Origin::Receiver);
        receiver.into_iter().chain(nodes()).find_map(|node| node.class).map(|class| real_class(&class).to_owned())
    }
}
