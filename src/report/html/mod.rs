//! One self-contained page, for auditing a code base: the findings by the class that leaks.

mod card;
mod ring;

use std::collections::{BTreeMap, BTreeSet};

use super::text::{self, count};
use super::{Entry, Report};
use crate::rule::Group;

/// With more findings than this, the classes start folded, so that the page opens as a list of them.
const MOST_UNFOLDED: usize = 40;

/// A leaked screen takes all that it owns with it, so these come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Controller,
    View,
    Class,
    UnknownClass,
    NoLeak,
}

pub fn render(report: &Report) -> String {
    let mut groups: BTreeMap<(Rank, &str), Vec<Entry>> = BTreeMap::new();
    let (mut rules, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for entry in report.entries() {
        rules.insert(entry.finding.rule.name.to_owned());
        let folder = folder_of(&entry);
        folders.extend(folder.match_indices('/').map(|(at, _)| folder[..=at].to_owned()));
        groups.entry(group_of(&entry)).or_default().push(entry);
    }
    let total: usize = groups.values().map(Vec::len).sum();
    let sections: String =
        groups.iter().map(|(&group, entries)| section(group, entries, total <= MOST_UNFOLDED)).collect();
    let summary = report.summary() + &report.problem_lines();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>retainlint: {findings}</title>
<style>{style}</style>
<header>
<h1>retainlint</h1>
<label>Rule <select id="rule"><option value="">all</option>{rules}</select></label>
<label>Folder <select id="folder"><option value="">all</option>{folders}</select></label>
<button id="unfold">Unfold all</button><button id="fold">Fold all</button>
<output id="shown">{findings}</output>
</header>
<main>
<p class="summary">{summary}</p>
{sections}</main>
<svg class="marks" aria-hidden="true">{arrowhead}</svg>
<script>{script}</script>
</html>
"#,
        findings = count(total, "finding", "findings"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        rules = options(&rules),
        folders = options(&folders),
        summary = summary.lines().map(escape).collect::<Vec<_>>().join("<br>"),
        arrowhead = ring::ARROWHEAD,
    )
}

fn group_of<'a>(entry: &Entry<'a>) -> (Rank, &'a str) {
    let Some(name) = entry.finding.leaked_class.as_deref() else {
        let is_leak = entry.finding.rule.group == Group::Leak;
        return if is_leak { (Rank::UnknownClass, "Other objects") } else { (Rank::NoLeak, "Other findings") };
    };
    let index = entry.files.index;
    let class = index.class(name.into(), entry.finding.primary.place.file);
    let is_a = |bases: &[&str]| class.is_some_and(|class| bases.iter().any(|&base| index.inherits(class, base.into())));
    let rank = if is_a(&["UIViewController", "NSViewController", "NSWindowController"]) {
        Rank::Controller
    } else if is_a(&["UIView", "NSView"]) {
        Rank::View
    } else {
        Rank::Class
    };
    (rank, name)
}

fn section((rank, name): (Rank, &str), entries: &[Entry], is_open: bool) -> String {
    let note = match (rank, entries.len()) {
        (Rank::NoLeak | Rank::UnknownClass, total) => count(total, "finding", "findings"),
        (_, 1) => "1 cycle".to_owned(),
        (_, total) => format!("{total} cycles, and freed only when all are cut"),
    };
    let kind = match rank {
        Rank::Controller => "<span class=\"tag\">controller</span> ",
        Rank::View => "<span class=\"tag\">view</span> ",
        _ => "",
    };
    format!(
        "<details class=\"class\"{}><summary><h2>{}</h2> {kind}<span class=\"note\">{note}</span></summary>\n{}</details>\n",
        if is_open { " open" } else { "" },
        escape(name),
        entries.iter().map(card::render).collect::<String>(),
    )
}

/// With a final slash, so that a folder is a prefix of exactly those inside it.
fn folder_of(entry: &Entry) -> String {
    let folder = entry.files.local(entry.files.path(entry.finding.primary.place.file)).parent();
    folder.filter(|it| !it.as_os_str().is_empty()).map_or("./".to_owned(), |folder| text::path(&folder.join("")))
}

fn options(values: &BTreeSet<String>) -> String {
    values.iter().map(|value| format!("<option value=\"{0}\">{0}</option>", escape(value))).collect()
}

/// Text for an element, or for an attribute in double quotes.
fn escape(text: &str) -> String {
    text::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
