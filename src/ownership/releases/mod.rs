//! Decides whether any release ends a cycle. A release counts only if it can run, and cuts this loop.

mod collections;
mod entry_points;
mod fields;
mod matching;
mod party;
mod registrations;

use rustc_hash::FxHashSet;

use super::branches;
use super::cycles::{Cycle, Hop};
use super::graph::{Link, NodeId, Origin};
use super::solve::Owners;
use super::subjects::{Source, Subject};
use super::usage::{is_nil, property_of};
use crate::languages::objc::body::{ExprId, Kind};
use crate::languages::objc::index::{Class, PieceId};
use crate::languages::objc::resolve::{Resolved, Site, is_initializer};
use crate::name::Name;
use party::Party;

/// How many callers back a release is followed. One that is still being called from there is taken to run.
const DEEPEST_CALLER: usize = 5;

/// Methods that frameworks no longer call, or call only on an object that goes on being used.
const NO_TEARDOWN: [&str; 4] = ["viewDidUnload", "finalize", "prepareForReuse", "didReceiveMemoryWarning"];

/// Methods that run once as an object is set up, as an initializer does.
const SETUP: [&str; 3] = ["viewDidLoad", "loadView", "awakeFromNib"];

#[derive(Debug)]
pub(super) enum Outcome {
    Leak,
    Teardown { hop: usize, release: Site },
    Quiet { hop: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Runs {
    Never,
    /// Only in the `dealloc` that the cycle keeps from running.
    TooLate,
    /// When something makes a separate call.
    OnRequest,
    /// When a framework or a timer gets to it. That may be certain, or may never happen.
    Eventually,
    /// From a block, which is most often a step in the normal course of the work.
    InDueCourse,
    ByItself,
}

pub(super) struct Judge<'j, 'p, 'a> {
    owners: &'j Owners<'p, 'a>,
    cycle: &'j Cycle<'a>,
    names_of: &'j dyn Fn(NodeId) -> Vec<Name>,
    party: Party<'a>,
    /// The names of the slots that hold the cycle's blocks.
    block_slots: Vec<Name>,
    /// The author declared a weak alias of what the block captures, and so meant there to be no cycle.
    ignores_weak_alias: bool,
}

/// One search back from the releases of a hop, through their callers.
struct Trace<'t, 'a> {
    hop: &'t Hop<'a>,
    seen: FxHashSet<PieceId>,
    depth: usize,
    /// The class of the method whose callers are being looked at.
    callee: Option<&'a Class>,
}

impl<'j, 'p, 'a> Judge<'j, 'p, 'a> {
    pub fn new(
        owners: &'j Owners<'p, 'a>,
        cycle: &'j Cycle<'a>,
        names_of: &'j dyn Fn(NodeId) -> Vec<Name>,
        keepers: &[&'a Class],
    ) -> Self {
        let index = owners.program.index;
        let into_blocks = cycle.hops.iter().filter(|hop| matches!(hop.to.origin, Origin::Block(..)));
        let slot_names = |hop: &Hop<'a>| match hop.edge.link {
            Link::Element => names_of(hop.edge.from),
            _ => Vec::from_iter(hop.edge.key()),
        };
        let ignores_weak_alias = match (cycle.cut().from.origin, cycle.cut().edge.link) {
            (Origin::Block(piece, block), Link::Capture(var)) => {
                index.body(piece).weak_aliases(var, index.body(piece)[block].expr).next().is_some()
            }
            _ => false,
        };
        let block_slots = into_blocks.flat_map(slot_names).collect();
        Self { owners, cycle, names_of, party: Party::of(index, cycle, keepers), block_slots, ignores_weak_alias }
    }

    pub fn outcome(&self) -> Outcome {
        if let Some(hop) =
            self.cycle.hops.iter().position(|hop| self.is_in_foreign_collection(hop) || self.is_anothers_to_end(hop))
        {
            return Outcome::Quiet { hop };
        }
        let mut waiting = None;
        let (mut is_meant_to_end, mut may_end_unasked) = (false, false);
        for (position, hop) in self.cycle.hops.iter().enumerate() {
            let mut trace = Trace { hop, seen: FxHashSet::default(), depth: 0, callee: None };
            for release in self.releases_of(hop) {
                let runs = self.runs(release, &mut trace);
                match runs {
                    Runs::ByItself => return Outcome::Quiet { hop: position },
                    Runs::OnRequest | Runs::Eventually | Runs::InDueCourse => {
                        waiting = waiting.or(Some(Outcome::Teardown { hop: position, release }))
                    }
                    Runs::TooLate => is_meant_to_end = true,
                    Runs::Never => {}
                }
                // A queue or a helper that lets go by itself is no slip of the author's.
                let is_creators = self.party.creator.has(self.owners.program.index.class_of(release.piece));
                may_end_unasked |= runs == Runs::InDueCourse
                    || runs == Runs::Eventually && (!is_creators || matches!(hop.edge.link, Link::Element));
            }
        }
        match waiting {
            _ if !is_meant_to_end && self.needs_proof_of_intent() => Outcome::Quiet { hop: self.cycle.hops.len() - 1 },
            Some(_) if self.ignores_weak_alias && !may_end_unasked => Outcome::Leak,
            Some(teardown) => teardown,
            None if self.is_never_registered() => Outcome::Quiet { hop: self.cycle.hops.len() - 1 },
            None => Outcome::Leak,
        }
    }

    /// A connection that a framework hands to its delegate ends when the far side ends it.
    fn is_anothers_to_end(&self, hop: &Hop<'a>) -> bool {
        let (Origin::Parameter(_), Link::Model(model)) = (hop.from.origin, hop.edge.link) else { return false };
        model.remedy.is_some()
            && !model.until.is_empty()
            && !self.cycle.hops.iter().any(|hop| matches!(hop.to.origin, Origin::Receiver | Origin::Block(..)))
    }

    /// Whether a root is given self only in a method that the class's header hides and that nothing calls.
    fn is_never_registered(&self) -> bool {
        let (index, resolved) =
            (self.owners.program.index, self.owners.program.resolved(self.cycle.cut().edge.outermost().piece));
        let has_header = |class: &Class| class.containers.iter().any(|id| index.source(id.file).is_header());
        self.cycle.is_rooted
            && resolved.class.is_some_and(has_header)
            && !is_initializer(&index.piece(resolved.piece).name)
            && self.is_dead(resolved)
    }

    /// A cache or a list of instances is there to keep them, and an object that self does not own may go first.
    /// Only a removal in `dealloc` shows that self was meant to be freed while it is still held.
    fn needs_proof_of_intent(&self) -> bool {
        let is_deliberate = match self.cycle.cut().edge.link {
            Link::Model(model) => model.remedy.is_some(),
            link => matches!(link, Link::Capture(_)),
        };
        let is_immortal = matches!(self.cycle.hops[0].from.origin, Origin::Root(_) | Origin::Static(_));
        self.cycle.is_rooted && !(is_deliberate && is_immortal)
    }

    /// Whether code outside the cycle's classes may be working on one of the cycle's objects.
    fn may_be_same(&self, resolved: &Resolved<'a>, object: Option<ExprId>) -> bool {
        let Some(object) = object else { return true };
        let class = self.owners.class(resolved.ty(object).class, resolved.piece);
        self.party.all.has(resolved.class)
            || self.party.creator.has(class.filter(|class| class.has_implementation))
            || Subject::of(resolved, object).source != Source::Owned
    }

    fn runs(&self, site: Site, trace: &mut Trace<'_, 'a>) -> Runs {
        let resolved = self.owners.program.resolved(site.piece);
        // It is handed on, to be called at some later time.
        if matches!(resolved.body[site.expr].kind, Kind::Selector(_) | Kind::Free(_)) {
            return Runs::Eventually;
        }
        if let Some(runs) = self.runs_beside_the_cycle(resolved, site.expr, trace) {
            return runs;
        }
        let name = self.owners.program.index.piece(site.piece).name;
        let is_in_block = resolved.body[site.expr].block.is_some();
        if name == "dealloc" {
            return match (self.party.held.has(resolved.class), self.party.creator.has(resolved.class)) {
                (true, true) => Runs::TooLate,
                (true, false) => Runs::Never,
                (false, _) => Runs::Eventually,
            };
        }
        let is_setup = is_initializer(&name) || SETUP.contains(&name.as_str());
        if is_setup && !is_in_block {
            return Runs::Never;
        }
        if self.reads_block(site.piece) && !NO_TEARDOWN.contains(&name.as_str()) {
            return if self.party.all.has(resolved.class) && self.is_dead(resolved) {
                Runs::Never
            } else {
                Runs::ByItself
            };
        }
        let is_outsider = resolved.class.is_some()
            && !self.party.all.has(resolved.class)
            && (trace.depth > 0 || !self.party.files.contains(&site.piece.file));
        if is_in_block {
            let is_close = trace.depth <= 1 || site.piece == self.cycle.cut().edge.outermost().piece;
            return if is_close { Runs::InDueCourse } else { Runs::Eventually };
        }
        if is_outsider && !self.party.creator.has(trace.callee) {
            return Runs::Eventually;
        }
        if trace.depth == DEEPEST_CALLER || is_outsider {
            return Runs::OnRequest;
        }
        if !trace.seen.insert(site.piece) {
            return Runs::Never;
        }
        let outer = (trace.depth, trace.callee);
        (trace.depth, trace.callee) = (trace.depth + 1, resolved.class);
        let runs = self.is_called(resolved, trace);
        (trace.depth, trace.callee) = outer;
        runs
    }

    fn is_called(&self, resolved: &Resolved<'a>, trace: &mut Trace<'_, 'a>) -> Runs {
        let usage = &self.owners.usage;
        let near: Vec<Site> =
            self.party.files.iter().flat_map(|&file| usage.callers(resolved.piece, Some(file)).to_vec()).collect();
        let is_passed_over = NO_TEARDOWN.contains(&self.owners.program.index.piece(resolved.piece).name.as_str());
        let mut runs = if is_passed_over { Runs::Never } else { self.runs_from_outside(resolved, near.is_empty()) };
        // Others ask a collection or a registry to remove their own entries, and not this one.
        let is_shared = (self.cycle.is_rooted || matches!(trace.hop.edge.link, Link::Element))
            && !self.party.creator.has(resolved.class);
        let is_neighbours_own = |caller: Site| {
            let calling = self.owners.program.resolved(caller.piece);
            let is_self = |&argument: &ExprId| Subject::of(calling, argument).source == Source::Receiver;
            is_shared && !self.party.all.has(calling.class) && calling.operands(caller.expr).1.iter().any(is_self)
        };
        for caller in near.into_iter().filter(|&it| !self.is_sent_to_another(it, resolved) && !is_neighbours_own(it)) {
            runs = runs.max(self.runs(caller, trace));
        }
        if runs >= Runs::Eventually || runs == Runs::OnRequest && !self.ignores_weak_alias {
            return runs;
        }
        let far = usage.callers(resolved.piece, None);
        for &caller in far.iter().filter(|caller| !self.party.files.contains(&caller.piece.file)) {
            let calling = self.owners.program.resolved(caller.piece);
            let is_concerned = match is_shared {
                // Several objects may refer to the collection's owner, and any of them may take an object out.
                true if !self.cycle.is_rooted && !matches!(self.cycle.cut().edge.link, Link::Capture(_)) => {
                    self.owners.program.index.piece(caller.piece).name != "dealloc"
                }
                true => {
                    self.party.creator.has(calling.class)
                        || self.reads_block(caller.piece)
                        || calling.operands(caller.expr).1.iter().any(|&it| {
                            let class = self
                                .owners
                                .class(calling.ty(it).class, caller.piece)
                                .filter(|class| class.has_implementation);
                            self.party.creator.has(class)
                        })
                        || !self.cycle.is_rooted && is_on_anothers_behalf(calling, caller.expr)
                }
                false => self.may_be_same(calling, calling.operands(caller.expr).0),
            };
            if is_concerned && runs != Runs::ByItself {
                runs = runs.max(self.runs(caller, trace));
            }
        }
        runs
    }

    /// Whether the creator sends the message to one of its other children, or to another local object.
    fn is_sent_to_another(&self, call: Site, callee: &Resolved<'a>) -> bool {
        let resolved = self.owners.program.resolved(call.piece);
        let Some(receiver) = resolved.operands(call.expr).0 else { return false };
        // A setter has nothing to let go of in an object that has only just been made.
        let is_setter = property_of(self.owners.program.index.piece(callee.piece).name).is_some();
        let made = resolved.body.var_of(receiver).and_then(|var| resolved.body.initial_value(var));
        if is_setter
            && made.is_some_and(|it| resolved.ty(it).is_exact)
            && !resolved.operands(call.expr).1.iter().all(|&it| is_nil(resolved, it))
        {
            return true;
        }
        if !self.party.creator.has(resolved.class) || self.party.creator.has(callee.class) {
            return false;
        }
        let names: Vec<Name> = self.cycle.hops.iter().flat_map(|hop| (self.names_of)(hop.edge.to)).collect();
        let subject = Subject::of(resolved, receiver);
        let is_on_cycle = self.cycle.hops.iter().any(|hop| self.owners.class(hop.to.class, call.piece) == callee.class);
        is_on_cycle && subject.source == Source::Owned && !subject.is_one_of(&names)
    }

    /// The answer for a release that stands in one of the cycle's blocks, or in a body that makes the cycle.
    fn runs_beside_the_cycle(&self, resolved: &Resolved<'a>, at: ExprId, trace: &Trace<'_, 'a>) -> Option<Runs> {
        let body = resolved.body;
        let is_on_cycle =
            |&block: &_| self.cycle.hops.iter().any(|hop| hop.to.origin == Origin::Block(resolved.piece, block));
        if let Some(block) = body.blocks_around(at).find(is_on_cycle) {
            // A method that the block calls only now and then is as good as a separate call.
            let is_occasional = trace.depth > 0 && branches::is_conditional(body, at, body[block].expr);
            let runs = if is_occasional { Runs::InDueCourse } else { Runs::ByItself };
            return Some(if self.are_blocks_invoked() { runs } else { Runs::Never });
        }
        // An element that is taken out of its collection, as from a pool.
        let read = trace.hop.edge.trail[0];
        if trace.hop.edge.is_load
            && trace.depth == 0
            && read.piece == resolved.piece
            && matches!(trace.hop.edge.link, Link::Element)
            && read.expr < at
        {
            return Some(Runs::ByItself);
        }
        let stores = self.cycle.hops.iter().filter(|hop| !hop.edge.is_load).flat_map(|hop| &hop.edge.trail);
        let stores = stores.filter(|site| site.piece == resolved.piece && Some(site.expr) != body.root());
        let last_store = stores.map(|site| site.expr).filter(|&store| body[store].block == body[at].block).max()?;
        if at != last_store && self.stores_on_setters_argument(resolved, last_store) {
            return None;
        }
        if at == last_store || branches::always_follows(body, at, last_store) {
            return Some(Runs::Never);
        }
        // A callee's self is another object than its caller's, even in the same class.
        let is_same_object = trace.hop.edge.trail.iter().any(|site| site.piece == resolved.piece)
            || self.cycle.cut().edge.outermost().piece == resolved.piece;
        let comes_later = is_same_object && last_store < at && !branches::are_exclusive(body, last_store, at);
        comes_later.then(|| if branches::returns_between(body, last_store, at) { Runs::Never } else { Runs::ByItself })
    }

    /// A setter that lets go of the old value and hooks up the new one hooks up nothing when it is given nil.
    fn stores_on_setters_argument(&self, resolved: &Resolved<'a>, store: ExprId) -> bool {
        let Some(key) = property_of(self.owners.program.index.piece(resolved.piece).name) else { return false };
        let subject = resolved.operands(store).0.map(|receiver| Subject::of(resolved, receiver));
        subject.is_some_and(|it| it.source == Source::Parameter || it.is_one_of(&[key]))
    }

    /// Whether the body takes a block out of one of the cycle's slots.
    fn reads_block(&self, piece: PieceId) -> bool {
        !self.block_slots.is_empty() && self.owners.usage.reads(piece).iter().any(|key| self.block_slots.contains(key))
    }

    /// False only when the class that keeps a block is in sight, and no code ever takes the block out.
    fn are_blocks_invoked(&self) -> bool {
        self.cycle.hops.iter().filter(|hop| matches!(hop.to.origin, Origin::Block(..))).all(|hop| {
            let Link::Field { key, declared: Some(field) } = hop.edge.link else { return true };
            let usage = &self.owners.usage;
            let class = self.owners.class(Some(field.class), hop.edge.trail[0].piece);
            let words = usage.words_for(key, Some(field));
            let mut near = self.party.files.iter().flat_map(|&file| usage.mentioning_in(file, words.iter().copied()));
            !class.is_some_and(|class| class.has_implementation)
                || near.any(|piece| self.reads_block(piece))
                || usage.mentioning(words.iter().copied()).into_iter().any(|piece| self.reads_block(piece))
        })
    }
}

/// Whether a call goes to an object that the caller was handed, and is not about the caller itself.
fn is_on_anothers_behalf(resolved: &Resolved<'_>, call: ExprId) -> bool {
    let (receiver, arguments) = resolved.operands(call);
    let source = |&operand: &ExprId| Subject::of(resolved, operand).source;
    receiver.is_some_and(|it| matches!(source(&it), Source::Parameter | Source::Other))
        && !arguments.iter().any(|it| source(it) == Source::Receiver)
}
