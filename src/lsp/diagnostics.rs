//! Shows findings and problems as the protocol's diagnostics.

use gen_lsp_types::{self as lsp, Code, DiagnosticRelatedInformation, DiagnosticSeverity, Position, Range};

use super::view::View;
use crate::finding::Finding;
use crate::lint::Diagnostic;
use crate::problem::Problem;
use crate::report::text;
use crate::rule::Severity;
use crate::source::Place;

/// Where the document shows a finding: at the place to edit or, if that is in another file, at its own first edge.
pub fn anchor(view: &View, finding: &Finding) -> Place {
    finding.places().find(|place| place.file == view.file).unwrap_or(view.point(0))
}

pub fn of_finding(view: &View, Diagnostic { finding, severity }: &Diagnostic) -> lsp::Diagnostic {
    let anchor = anchor(view, finding);
    let cycle = finding.flows.first().map(|flow| format!("\ncycle: {}", text::ring(flow))).unwrap_or_default();
    let elsewhere = if anchor == finding.primary.place { String::new() } else { format!("in `{}`, ", finding.symbol) };
    let mut labels: Vec<_> = finding.flows.iter().flat_map(|flow| &flow.steps).chain(&finding.related).collect();
    if !labels.iter().any(|label| label.place == finding.primary.place) {
        labels.insert(0, &finding.primary);
    }
    let related = labels.into_iter().map(|label| DiagnosticRelatedInformation {
        location: view.location(label.place),
        message: label.text.clone(),
    });
    lsp::Diagnostic {
        code: Some(Code::String(finding.rule.name.to_owned())),
        related_information: Some(related.collect()),
        ..plain(view.range(anchor), *severity, format!("{elsewhere}{}{cycle}\nhelp: {}", finding.message, finding.help))
    }
}

/// It covers the problem's whole line, or the first.
pub fn of_problem(problem: Problem) -> lsp::Diagnostic {
    let line = problem.position.map_or(0, |position| position.line as u32 - 1);
    let range = Range { start: Position { line, character: 0 }, end: Position { line: line + 1, character: 0 } };
    plain(range, problem.severity, problem.message)
}

fn plain(range: Range, severity: Severity, message: String) -> lsp::Diagnostic {
    lsp::Diagnostic {
        range,
        severity: Some(match severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: None,
        code_description: None,
        source: Some("retainlint".to_owned()),
        message: message.into(),
        tags: None,
        related_information: None,
        data: None,
    }
}
