//! Translates between the places of a project and the URIs and ranges of the protocol.

use gen_lsp_types::{Location, Position, Range, Uri};

use super::document::{Document, uri_of};
use crate::position::{self, Positions, Unit};
use crate::source::{FileId, Place, Span};
use crate::workspace::OpenProject;

/// A project as one open document sees it.
pub struct View<'a> {
    pub project: &'a OpenProject,
    pub positions: Positions<'a>,
    pub file: FileId,
    document: &'a Document,
    open: &'a [Document],
    unit: Unit,
}

impl<'a> View<'a> {
    /// `None` if the document is no part of the project.
    pub fn new(project: &'a OpenProject, document: &'a Document, open: &'a [Document], unit: Unit) -> Option<Self> {
        let file = project.workspace.file_id(&document.path)?;
        Some(Self { project, positions: Positions::new(project.workspace.sources()), file, document, open, unit })
    }

    /// The buffer that holds a file, if it is open.
    pub fn document(&self, file: FileId) -> Option<&'a Document> {
        let path = &self.positions.source(file).path;
        self.open.iter().chain([self.document]).rfind(|document| document.path == *path)
    }

    pub fn uri(&self, file: FileId) -> Uri {
        self.document(file).map_or_else(|| uri_of(&self.positions.source(file).path), |document| document.uri.clone())
    }

    pub fn range(&self, place: Place) -> Range {
        let [start, end] = [self.positions.start(place, self.unit), self.positions.end(place, self.unit)]
            .map(|it| Position { line: it.line as u32 - 1, character: it.column as u32 - 1 });
        Range { start, end }
    }

    pub fn location(&self, place: Place) -> Location {
        Location { uri: self.uri(place.file), range: self.range(place) }
    }

    /// The empty place at an offset of this document.
    pub fn point(&self, offset: usize) -> Place {
        Place { file: self.file, span: Span::new(offset, offset) }
    }

    pub fn place_at(&self, Position { line, character }: Position) -> Place {
        let position = position::Position { line: line as usize + 1, column: character as usize + 1 };
        self.point(self.positions.lines(self.file).offset(position, self.unit))
    }
}
