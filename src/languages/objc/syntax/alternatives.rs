//! Joins the trees that the readings of a file give one body.
//!
//! A statement that all of them have is kept once. Where they differ, the new tree has [`Form::Alternatives`].

use super::parser::Form;
use super::tree::{Node, Tree};

/// A node of one of the trees.
#[derive(Clone, Copy)]
struct At {
    tree: usize,
    node: usize,
}

impl Tree {
    /// There must be at least one.
    pub fn merge(mut trees: Vec<Self>) -> Self {
        if trees.len() == 1 {
            return trees.remove(0);
        }
        let is_clean = trees.iter().all(|tree| tree.is_clean);
        trees.retain(|tree| !tree.nodes.is_empty());
        let mut merger = Merger { trees: &trees, nodes: Vec::new() };
        merger.roots();
        Self { nodes: merger.nodes, units: trees.into_iter().flat_map(|tree| tree.units).collect(), is_clean }
    }
}

struct Merger<'a> {
    trees: &'a [Tree],
    /// They count in the units of all the trees, one after the other.
    nodes: Vec<Node>,
}

impl Merger<'_> {
    fn form(&self, at: At) -> Form {
        self.trees[at.tree].nodes[at.node].form
    }

    fn children(&self, at: At) -> impl Iterator<Item = At> {
        self.trees[at.tree].children(at.node).map(move |node| At { node, ..at })
    }

    /// Whether two nodes are the same code, but for the statements in their scopes.
    fn are_twins(&self, one: At, other: At) -> bool {
        let identity = |at: At| {
            let (tree, node) = (&self.trees[at.tree], &self.trees[at.tree].nodes[at.node]);
            let token = tree.units[node.units.start as usize].token;
            (node.form, token.span, token.name)
        };
        identity(one) == identity(other)
            && (matches!(self.form(one), Form::Scope | Form::Case)
                || self.children(one).count() == self.children(other).count()
                    && self.children(one).zip(self.children(other)).all(|(one, other)| self.are_twins(one, other)))
    }

    /// Adds a node that covers the units of `like`, with the children that `fill` adds.
    fn add(&mut self, form: Form, like: At, fill: impl FnOnce(&mut Self)) {
        let offset = self.trees[..like.tree].iter().map(|tree| tree.units.len() as u32).sum::<u32>();
        let units = &self.trees[like.tree].nodes[like.node].units;
        let index = self.nodes.len();
        self.nodes.push(Node { form, units: units.start + offset..units.end + offset, end: 0 });
        fill(self);
        self.nodes[index].end = self.nodes.len() as u32;
    }

    fn roots(&mut self) {
        let roots: Vec<At> = (0..self.trees.len()).map(|tree| At { tree, node: 0 }).collect();
        let Some(&first) = roots.first() else { return };
        // Each side of an `#if` may have its own brace to open the body.
        let scope_of = |&root: &At| match self.children(root).collect::<Vec<_>>()[..] {
            [only] if self.form(only) == Form::Scope => Some(only),
            _ => None,
        };
        match roots.iter().map(scope_of).collect::<Option<Vec<At>>>() {
            Some(scopes) => self.add(Form::Other, first, |this| this.twins(&scopes)),
            None => self.add(Form::Other, first, |this| this.statements_in(&roots)),
        }
    }

    fn twins(&mut self, twins: &[At]) {
        let form = self.form(twins[0]);
        self.add(form, twins[0], |this| {
            if matches!(form, Form::Scope | Form::Case) {
                return this.statements_in(twins);
            }
            let children: Vec<Vec<At>> = twins.iter().map(|&twin| this.children(twin).collect()).collect();
            for position in 0..children[0].len() {
                this.twins(&children.iter().map(|list| list[position]).collect::<Vec<_>>());
            }
        });
    }

    fn statements_in(&mut self, parents: &[At]) {
        let lists: Vec<Vec<At>> = parents.iter().map(|&parent| self.children(parent).collect()).collect();
        self.statements(lists.iter().map(Vec::as_slice).collect());
    }

    fn statements(&mut self, mut lists: Vec<&[At]>) {
        while let Some(positions) = lists[0].iter().find_map(|&statement| self.positions(statement, &lists)) {
            self.differences(lists.iter().zip(&positions).map(|(list, &at)| &list[..at]).collect());
            self.twins(&lists.iter().zip(&positions).map(|(list, &at)| list[at]).collect::<Vec<_>>());
            lists = lists.iter().zip(&positions).map(|(list, &at)| &list[at + 1..]).collect();
        }
        self.differences(lists);
    }

    /// Where each list has the statement, if all do.
    fn positions(&self, statement: At, lists: &[&[At]]) -> Option<Vec<usize>> {
        lists.iter().map(|list| list.iter().position(|&other| self.are_twins(statement, other))).collect()
    }

    /// Adds runs of statements, of which none is in every run.
    fn differences(&mut self, mut runs: Vec<&[At]>) {
        // As with an `#if` that has no `#else`, code that faces nothing is taken to be compiled.
        runs.retain(|run| !run.is_empty());
        let start = |run: &&[At]| {
            let tree = &self.trees[run[0].tree];
            tree.units[tree.nodes[run[0].node].units.start as usize].token.span.start
        };
        runs.sort_by_key(start);
        let Some(first) = runs.first().map(|run| run[0]) else { return };
        let has_labels = runs.iter().copied().flatten().any(|&statement| self.form(statement) == Form::Case);
        let (one, other): (Vec<&[At]>, Vec<&[At]>) = runs.into_iter().partition(|run| self.are_twins(first, run[0]));
        match other.first().map(|run| run[0]) {
            None => self.statements(one),
            // Labels stay directly in their `switch`, which already sets them apart.
            Some(_) if has_labels => [one, other].into_iter().for_each(|side| self.statements(side)),
            Some(second) => self.add(Form::Alternatives, first, |this| {
                this.add(Form::Side, first, |this| this.statements(one));
                this.add(Form::Side, second, |this| this.statements(other));
            }),
        }
    }
}
