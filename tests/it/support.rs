//! Text in, findings out, with no disk and no process.

use std::fs;
use std::path::{Path, PathBuf};

use retainlint::finding::Finding;
use retainlint::position::Lines;
use retainlint::project::Options;
use retainlint::rule::{self, Rule};
use retainlint::source::{Place, Source};
use retainlint::workspace::Workspace;

/// A file that is compiled under ARC, unless its first line is `// flags: -fno-objc-arc`.
pub fn source(path: impl Into<PathBuf>, text: &str) -> Source {
    let mut source = Source::new(path, text);
    source.arc = (!source.is_header()).then_some(!text.starts_with("// flags: -fno-objc-arc"));
    source
}

pub fn workspace(sources: Vec<Source>) -> Workspace {
    Workspace::new(Options::default(), sources)
}

pub fn default_rules() -> Vec<&'static Rule> {
    rule::ALL.iter().copied().filter(|rule| rule.on_by_default).collect()
}

/// What these rules find in all the files.
pub fn findings(workspace: &Workspace, rules: &[&'static Rule]) -> Vec<Finding> {
    workspace.check(&workspace.index().file_ids().collect::<Vec<_>>(), rules).findings
}

/// The line that a place starts on, counted from 1.
pub fn line_of(workspace: &Workspace, place: Place) -> usize {
    Lines::new(&workspace.index().source(place.file).text).line_of(place.span.start as usize)
}

/// The numbers of the lines that end in `marker`.
pub fn marked_lines(text: &str, marker: &str) -> Vec<usize> {
    (1..).zip(text.lines()).filter(|(_, line)| line.trim_end().ends_with(marker)).map(|(number, _)| number).collect()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a folder holds, in order, without hidden files.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let shown = listed.map(Result::unwrap).filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
