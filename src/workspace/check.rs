//! Runs the stages for a set of files, and gathers what they find.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::finding::{Analysis, Finding, Label};
use crate::guard;
use crate::languages::objc::checks::Context;
use crate::languages::objc::index::{Index, PieceId};
use crate::languages::objc::resolve::Program;
use crate::ownership::Owners;
use crate::rule::{Group, MANUAL_TEARDOWN, Rule};
use crate::rules;
use crate::source::{FileId, Place, Span};

pub fn check(index: &Index, files: &[FileId], selected: &[&'static Rule]) -> Analysis {
    let Some(&file) = files.first() else { return Analysis::default() };
    let program = Program::new(index);
    // For a panic that no single body or class accounts for.
    let name = || Label { place: Place { file, span: Span::default() }, text: "the whole check".to_owned() };
    let analysis = guard::on_large_stack(|| program.skipped.attempt(name, || Ok(analyse(&program, files, selected))));
    Analysis { errors: program.errors(), ..analysis.unwrap_or_default() }
}

fn analyse(program: &Program<'_>, files: &[FileId], selected: &[&'static Rule]) -> Analysis {
    let index = program.index;
    let mut owners = Owners::new(program);
    let pieces: Vec<PieceId> = files.iter().flat_map(|&file| index.pieces_in(file)).collect();
    let reported: FxHashSet<FileId> = files.iter().copied().collect();
    let cycles = owners.cycles_touching(&reported, |cycle| rules::piece_of_cut(program, cycle));
    let is_reported = |finding: &Finding| finding.places().any(|place| reported.contains(&place.file));
    let mut findings = rules::findings_of(program, &cycles, |it| selected.contains(&it.rule) && is_reported(it));
    findings.retain(is_reported);

    let mut analysis = Analysis::default();
    if !selected.contains(&&MANUAL_TEARDOWN) {
        analysis.hidden_teardowns = findings.iter().filter(|finding| finding.rule == &MANUAL_TEARDOWN).count();
    }
    findings.retain(|finding| selected.contains(&finding.rule));
    let leaks: FxHashSet<Place> = findings.iter().map(|finding| finding.primary.place).collect();
    let per_body = pieces.par_iter().filter_map(|&piece| {
        // No rule has anything to say of a body that was forgotten.
        index.parsed_body(piece)?;
        let context = Context { owners: &owners, resolved: program.resolved(piece), effects: owners.effects(piece)? };
        program.attempt(piece, || Ok((context.check(selected), context.unmodelled())))
    });
    for (found, unmodelled) in per_body.collect::<Vec<_>>() {
        // A suspicion adds nothing to a leak that is proved.
        let is_new =
            |finding: &Finding| finding.rule.group != Group::Suspect || !leaks.contains(&finding.primary.place);
        findings.extend(found.into_iter().filter(is_new));
        analysis.unmodelled.extend(unmodelled);
    }
    findings
        .sort_by(|a, b| (a.primary.place, a.rule.name, &a.subject).cmp(&(b.primary.place, b.rule.name, &b.subject)));
    findings.dedup_by(|a, b| {
        a.primary.place == b.primary.place
            && a.rule == b.rule
            && (a.subject == b.subject || a.rule.group != Group::Leak)
    });
    analysis.unparsed.extend(pieces.iter().filter_map(|&piece| unparsed(index, piece)));
    analysis.unparsed.extend(files.iter().flat_map(|&file| index.unread_in(file)));
    // Each side of an `#if` may have a copy of one call.
    analysis.unmodelled.sort();
    analysis.unmodelled.dedup();
    Analysis { findings, ..analysis }
}

fn unparsed(index: &Index, piece: PieceId) -> Option<Label> {
    index.parsed_body(piece).filter(|body| !body.is_clean)?;
    Some(Label { text: index.symbol(piece), ..index.label(piece) })
}
