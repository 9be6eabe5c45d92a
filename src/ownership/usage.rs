//! Finds the code that names a field or calls a method, anywhere in the project.

use std::sync::Arc;

use super::subjects::key_of;
use crate::languages::objc::body::{ExprId, Kind, VarId};
use crate::languages::objc::index::{Field, PieceId, setter_of};
use crate::languages::objc::resolve::{Meaning, Program, Resolved, Site};
use crate::languages::objc::syntax::has_word;
use crate::lexer::words_from;
use crate::memo::Memo;
use crate::name::Name;
use crate::source::{FileId, Place};

/// A statement that sets a field to nil, or releases it by hand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearing {
    pub site: Site,
    pub key: Name,
    /// Whose field it is. `None` for a bare ivar.
    pub object: Option<ExprId>,
}

/// What a search of one file looks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Creation(Name),
    Replacement { key: Name, field: Name, declared: Option<Place> },
}

pub(super) struct Usage<'p, 'a> {
    program: &'p Program<'a>,
    mentions: Memo<Name, Arc<[(PieceId, u32)]>>,
    callers: Memo<(PieceId, Option<FileId>), Arc<[Site]>>,
    clearings: Memo<Name, Arc<[Clearing]>>,
    reads: Memo<PieceId, Arc<[Name]>>,
    pub searches: Memo<(Topic, FileId), Arc<[Site]>>,
    pub long_lived: Memo<(Name, Option<PieceId>), bool>,
}

/// The first part of a selector, which every send of it spells out.
pub fn first_word(selector: Name) -> Name {
    Name::from(selector.split(':').next().unwrap_or_default())
}

/// The property that a setter's selector stands for.
pub fn property_of(setter: Name) -> Option<Name> {
    let name = setter.strip_prefix("set")?.strip_suffix(':').filter(|name| !name.contains(':'))?;
    let mut letters = name.chars();
    let initial = letters.next()?;
    let is_acronym = letters.clone().next().is_some_and(|second| second.is_ascii_uppercase());
    let initial = if is_acronym { initial } else { initial.to_ascii_lowercase() };
    Some(Name::from(&format!("{initial}{}", letters.as_str())))
}

/// The words by which code sends a selector, in brackets or with a dot.
pub fn words_of(selector: Name) -> impl Iterator<Item = Name> {
    std::iter::once(first_word(selector)).chain(property_of(selector))
}

/// The selector that `id` sends, in any syntax, or the function that it calls.
pub fn selector_at(resolved: &Resolved<'_>, id: ExprId) -> Option<Name> {
    let body = resolved.body;
    match (body[id].kind, body.child(id, 0).map(|first| body[first].kind)) {
        (Kind::Message(name), _) | (Kind::Call, Some(Kind::Free(name))) => Some(name),
        (Kind::Property(name), _) if !body.is_written(id) => Some(name),
        (Kind::Assign, Some(Kind::Property(name))) => Some(setter_of(name)),
        _ => None,
    }
}

pub fn is_nil(resolved: &Resolved<'_>, id: ExprId) -> bool {
    let id = resolved.body.without_casts(id);
    match resolved.body[id].kind {
        // `a = b = nil`
        Kind::Assign => is_nil(resolved, resolved.body.children(id)[1]),
        // An empty block in place of another lets go of it just as well.
        Kind::Block(_) => resolved.body.subtree(id).count() == 2,
        kind => kind == Kind::Zero,
    }
}

fn clearing_at(resolved: &Resolved<'_>, id: ExprId) -> Option<Clearing> {
    let body = resolved.body;
    let of_field = |field: ExprId| Some((key_of(resolved, field)?, body.child(field, 0)));
    let (key, object) = match (body[id].kind, resolved.meaning(id), body.children(id)) {
        (Kind::Assign, _, &[target, value]) if is_nil(resolved, value) => of_field(target)?,
        (Kind::Message(setter), meaning, &[object, value]) if is_nil(resolved, value) => match meaning {
            Meaning::Field(field) => (field.key, Some(object)),
            _ => (property_of(setter)?, Some(object)),
        },
        // Key-value coding.
        (Kind::Message(_), Meaning::Field(field), &[object, value, _]) if is_nil(resolved, value) => {
            (field.key, Some(object))
        }
        (Kind::Message(name), _, &[field]) if name == "release" || name == "autorelease" => of_field(field)?,
        (Kind::Call, _, &[_, field]) if selector_at(resolved, id)? == "Block_release" => of_field(field)?,
        (_, Meaning::Associated { key, .. }, &[_, object, _, value, _]) if is_nil(resolved, value) => {
            (*key, Some(object))
        }
        _ => return None,
    };
    Some(Clearing { site: resolved.site(id), key, object })
}

/// Whether the value of `id` is used, other than to change or test the collection that it is.
fn is_taken(resolved: &Resolved<'_>, id: ExprId) -> bool {
    let body = resolved.body;
    let parent = body.parent(id).filter(|&parent| body.child(parent, 0) == Some(id));
    let is_only_changed = parent.is_some_and(|it| match (body[it].kind, resolved.meaning(it)) {
        (Kind::Message(_) | Kind::Property(_), Meaning::Model(model)) => model.result.is_none() && model.runs.is_none(),
        (Kind::Message(_) | Kind::Property(_), meaning) => !matches!(meaning, Meaning::Same | Meaning::Copy),
        _ => body.is_written(it),
    });
    body[id].kind != Kind::Assign && !body.is_written(id) && resolved.is_used(id) && !is_only_changed
}

/// Whether `id` is a collection of collections, one of which is looked up only to be changed or tested.
fn leads_only_to_changes(resolved: &Resolved<'_>, id: ExprId) -> bool {
    let body = resolved.body;
    let lookup = |id: ExprId| {
        body.parent(id).filter(|&it| body.child(it, 0) == Some(id)).filter(|&it| match resolved.meaning(it) {
            Meaning::Model(model) => model.result.as_ref().is_some_and(|end| end.element),
            meaning => matches!(meaning, Meaning::Element),
        })
    };
    let variable = lookup(id).and_then(|it| body.parent(it)).and_then(|parent| match body[parent].kind {
        Kind::Declare(var) => Some(var),
        Kind::Assign => body.var_of(body.children(parent)[0]),
        _ => None,
    });
    let is_mutable = |&var: &VarId| resolved.var_ty(var).class.is_some_and(|it| it.starts_with("NSMutable"));
    variable.filter(is_mutable).is_some_and(|var| {
        let mut uses = body.ids().filter(|&it| body[it].kind == Kind::Var(var));
        uses.all(|it| !is_taken(resolved, it) || lookup(it).is_some_and(|element| !resolved.is_used(element)))
    })
}

/// Whether the statement at `offset` has the look of one that drops a reference, perhaps through a macro.
fn may_clear(text: &[u8], offset: usize) -> bool {
    const BYTES_BEFORE: usize = 160;
    const WORDS_AFTER: usize = 60;
    let is_boundary = |byte: &u8| matches!(byte, b';' | b'{' | b'}');
    let before = &text[offset.saturating_sub(BYTES_BEFORE)..offset];
    // Text cannot be lexed backwards, and what looks like a boundary may stand in a comment.
    let start = if before.contains(&b'/') { before } else { before.rsplit(is_boundary).next().unwrap_or_default() };
    let mut statement = start.to_vec();
    statement.extend(words_from(text, offset).take(WORDS_AFTER).take_while(|word| !is_boundary(&word[0])).flatten());
    statement.make_ascii_lowercase();
    statement.ends_with(b"0")
        || ["nil", "null", "release", "destroy", "^"]
            .iter()
            .any(|it| statement.windows(it.len()).any(|part| part == it.as_bytes()))
}

impl<'p, 'a> Usage<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            mentions: Memo::default(),
            callers: Memo::default(),
            clearings: Memo::default(),
            reads: Memo::default(),
            searches: Memo::default(),
            long_lived: Memo::default(),
        }
    }

    fn mentions(&self, word: Name) -> Arc<[(PieceId, u32)]> {
        self.mentions.get(word, || self.program.index.mentions_of(&word).into())
    }

    /// The bodies that have any of these words, in order.
    pub fn mentioning(&self, words: impl IntoIterator<Item = Name>) -> Vec<PieceId> {
        let mut pieces = Vec::new();
        words.into_iter().for_each(|word| pieces.extend(self.mentions(word).iter().map(|&(piece, _)| piece)));
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    /// The bodies in which one of these words is followed by `=` or a colon, in order.
    pub fn assigning(&self, words: impl IntoIterator<Item = Name>) -> Vec<PieceId> {
        let mut pieces = Vec::new();
        for word in words {
            let is_assigned = |(piece, at): &&(PieceId, u32)| {
                let next = words_from(&self.program.index.source(piece.file).text, *at as usize).nth(1);
                matches!(next, Some(b":" | b"="))
            };
            pieces.extend(self.mentions(word).iter().filter(is_assigned).map(|&(piece, _)| piece));
        }
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    /// The bodies of one file that have any of these words, in order.
    pub fn mentioning_in(&self, file: FileId, words: impl IntoIterator<Item = Name>) -> Vec<PieceId> {
        let mut pieces = Vec::new();
        for word in words {
            pieces.extend(self.program.index.mentions_in(file, &word).into_iter().map(|(piece, _)| piece));
        }
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    /// The words by which code names a field.
    pub fn words_for(&self, key: Name, declared: Option<&Field>) -> Vec<Name> {
        let class = declared.and_then(|field| self.program.index.class(field.class, field.place?.file));
        let ivars = class.iter().flat_map(|class| &class.ivars).filter(|(_, it)| it.key == key).map(|(&name, _)| name);
        let mut words: Vec<Name> = [first_word(key), first_word(setter_of(key))].into_iter().chain(ivars).collect();
        words.extend(declared.into_iter().flat_map(|field| [field.name, Name::from(&format!("_{key}"))]));
        words.sort_unstable();
        words.dedup();
        words
    }

    /// The clearings, of any field, in the bodies where one may name `word`.
    pub fn clearings_near(&self, word: Name) -> Arc<[Clearing]> {
        self.clearings.get(word, || {
            let is_likely =
                |(piece, at): &&(PieceId, u32)| may_clear(&self.program.index.source(piece.file).text, *at as usize);
            let mut pieces: Vec<PieceId> =
                self.mentions(word).iter().filter(is_likely).map(|&(piece, _)| piece).collect();
            pieces.dedup();
            let mut files: Vec<FileId> = self.mentions(word).iter().map(|(piece, _)| piece.file).collect();
            files.dedup();
            // A macro of the same file may do the clearing.
            for file in files {
                let text = &self.program.index.source(file).text;
                let macros = self
                    .program
                    .index
                    .outline(file)
                    .definitions
                    .iter()
                    .filter(|it| has_word(&text[it.span.range()], &word));
                pieces.extend(self.mentioning_in(file, macros.map(|it| it.name)));
            }
            let bodies = pieces.into_iter().map(|piece| self.program.resolved(piece));
            bodies.flat_map(|resolved| resolved.body.ids().filter_map(|id| clearing_at(resolved, id))).collect()
        })
    }

    /// The fields whose value, or an element of it, the body takes out to use.
    pub fn reads(&self, piece: PieceId) -> Arc<[Name]> {
        self.reads.get(piece, || {
            let resolved = self.program.resolved(piece);
            let body = resolved.body;
            let is_read = |&id: &ExprId| is_taken(resolved, id) && !leads_only_to_changes(resolved, id);
            body.ids().filter_map(|id| key_of(resolved, id).filter(|_| is_read(&id))).collect()
        })
    }

    /// The places that may run `callee`, in one file or in all: sends that resolve to it or to nothing, and
    /// `@selector`s.
    pub fn callers(&self, callee: PieceId, within: Option<FileId>) -> Arc<[Site]> {
        self.callers.get((callee, within), || {
            let words = || words_of(self.program.index.piece(callee).name);
            let pieces = within.map_or_else(|| self.mentioning(words()), |file| self.mentioning_in(file, words()));
            let sites = pieces.into_iter().filter(|&piece| piece != callee).flat_map(|piece| {
                let resolved = self.program.resolved(piece);
                resolved.body.ids().filter(move |&id| self.may_run(resolved, id, callee)).map(|id| resolved.site(id))
            });
            sites.collect()
        })
    }

    fn may_run(&self, resolved: &Resolved<'a>, id: ExprId, callee: PieceId) -> bool {
        let index = self.program.index;
        let (body, selector) = (resolved.body, index.piece(callee).name);
        let is_method = index.container_of(callee).is_some();
        let is_related =
            |other| index.class_of(callee).zip(other).is_none_or(|(class, other)| index.are_related(class, other));
        match (body[id].kind, resolved.meaning(id)) {
            (Kind::Selector(name), _) => name == selector && is_related(resolved.class),
            // A function that is passed as a callback.
            (Kind::Free(name), _) => {
                name == selector && !is_method && body.parent(id).is_some_and(|it| body.child(it, 0) != Some(id))
            }
            (Kind::Property(_), _) if body.is_written(id) => false,
            (_, Meaning::Source(pieces)) if pieces.contains(&callee) => true,
            (Kind::Assign, _) if !selector.starts_with("set") => false,
            _ if !is_method || selector_at(resolved, id) != Some(selector) => false,
            // The receiver may be of a subclass that overrides what it resolved to.
            _ => resolved.operands(id).0.is_some_and(|receiver| {
                let ty = resolved.ty(receiver);
                let written = ty.class.map(|name| index.class(name, resolved.piece.file));
                !ty.is_exact && ty.may_hold() && written.is_none_or(|written| written.is_some() && is_related(written))
            }),
        }
    }
}
