//! The formats that look like a compiler's: `concise` and `xcode`.

use std::path::Path;

use super::text::{self, printable};
use super::{Entry, Files, Report, severity_name};
use crate::finding::Edit;
use crate::position::{Position, Unit};
use crate::problem::Problem;
use crate::source::Place;

pub fn concise(report: &Report) -> String {
    let findings = report.entries().map(|Entry { files, finding, severity }| {
        let location = files.location(finding.primary.place);
        format!("{location}: {}[{}]: {}\n", severity_name(severity), finding.rule.name, printable(&finding.message))
    });
    findings.collect::<String>() + &report.problem_lines()
}

pub fn problem(files: &Files, problem: &Problem) -> String {
    let position = problem.position.map(|position| format!(":{position}")).unwrap_or_default();
    let path = text::path(files.local(&problem.path));
    format!("{path}{position}: {}: {}\n", severity_name(problem.severity), printable(&problem.message))
}

pub fn xcode(report: &Report) -> String {
    let mut out = String::new();
    for Entry { files, finding, severity } in report.entries() {
        // Like clang's, Xcode's columns count bytes.
        let start = |place: Place| files.positions.start(place, Unit::Byte);
        let line =
            |place: Place, kind, message: &str| xcode_line(files, files.path(place.file), start(place), kind, message);
        let message = format!("{} ({})", finding.message, finding.rule.name);
        out += &line(finding.primary.place, severity_name(severity), &message);
        let can_be_named = |edit: &Edit| !has_quote(&xcode_path(files, files.path(edit.place.file)));
        for edit in finding.fix.iter().filter(|fix| fix.edits.iter().all(can_be_named)).flat_map(|fix| &fix.edits) {
            let (path, end) =
                (xcode_path(files, files.path(edit.place.file)), files.positions.end(edit.place, Unit::Byte));
            let quoted = text::json(&edit.text.as_str().into());
            let escaped = &quoted[1..quoted.len() - "\"\n".len()];
            out += &format!("{path}:{}-{end}: fixit: {}\n", start(edit.place), defuse(escaped, "\\u003a"));
        }
        for label in finding.flows.iter().flat_map(|flow| &flow.steps).chain(&finding.related) {
            out += &line(label.place, "note", &label.text);
        }
    }
    for (files, problem) in report.problems() {
        let position = problem.position.unwrap_or(Position { line: 1, column: 1 });
        out += &xcode_line(files, &problem.path, position, severity_name(problem.severity), &problem.message);
    }
    out
}

/// Xcode ignores a line whose location has a quote, so such a location goes into the message.
fn xcode_line(files: &Files, path: &Path, position: Position, kind: &str, message: &str) -> String {
    let (path, message) = (xcode_path(files, path), defuse(&printable(message), ""));
    match has_quote(&path) {
        true => format!("{kind}: {path}:{position}: {message}\n"),
        false => format!("{path}:{position}: {kind}: {message}\n"),
    }
}

/// Xcode has no way to quote a path, so a colon in one is spelt out before it can pass for a location.
fn xcode_path(files: &Files, path: &Path) -> String {
    let absolute = text::path(path);
    let is_plain = !has_quote(&absolute) && !absolute.contains(':');
    if is_plain { absolute } else { text::path(files.local(path)).replace(':', "\\u{3a}") }
}

fn has_quote(path: &str) -> bool {
    path.contains(['\'', '"'])
}

/// Replaces the colon after each word that Xcode would take for the start of another message.
fn defuse(message: &str, colon: &str) -> String {
    let kinds = ["error", "warning", "note", "notice", "remark", "fixit"];
    kinds
        .iter()
        .fold(message.to_owned(), |message, kind| message.replace(&format!("{kind}: "), &format!("{kind}{colon} ")))
}
