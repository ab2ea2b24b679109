//! Resolves imports, which may each depend on all the others.
//!
//! In `use a::*; use b::*;` either glob may bring in the other's first word. So imports that meet
//! each other are resolved in rounds, each seeing what the others found in the round before.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Found, Namespace, Resolved, Start, Usage};
use crate::ids::NodeId;
use crate::limits;
use crate::program::{Program, Role};
use crate::syntax::use_tree::Form;

/// The imports that the outermost one has led to.
#[derive(Default)]
pub struct Underway<'a> {
    stack: Vec<NodeId>,
    /// What each has found so far, and the last round that it was started in.
    partial: FxHashMap<(NodeId, Namespace), (Rc<Resolved<'a>>, usize)>,
    round: usize,
    has_changed: bool,
}

impl Underway<'_> {
    pub fn is_empty(&self) -> bool {
        self.stack.is_empty()
    }
}

fn nothing<'a>() -> Rc<Resolved<'a>> {
    Rc::new(Resolved {
        found: Found::default(),
        start: Start::Scope,
        segments: 0,
    })
}

impl<'a> Program<'a> {
    /// What one name of a `use` imports in a namespace. For a glob, the module that it reads.
    pub fn resolve_import(&mut self, import: NodeId, namespace: Namespace) -> Rc<Resolved<'a>> {
        // `use grid::grid;` does not start at itself.
        if self.memo.underway.stack.last() == Some(&import) {
            self.memo.cycles += 1;
            return nothing();
        }
        if let Some(known) = self.memo.imports.get(&(import, namespace)) {
            return known;
        }
        if !self.memo.underway.is_empty() {
            return self.resolve_in_round(import, namespace);
        }
        let resolved = loop {
            let resolved = self.resolve_in_round(import, namespace);
            let underway = &mut self.memo.underway;
            underway.round += 1;
            let has_changed = std::mem::take(&mut underway.has_changed);
            if !has_changed || underway.partial.len() < 2 || underway.round > limits::NESTING {
                break resolved;
            }
        };
        for (key, (resolved, _)) in std::mem::take(&mut self.memo.underway).partial {
            self.memo
                .remember_import(self.nodes[key.0].krate, key, resolved);
        }
        resolved
    }

    fn resolve_in_round(&mut self, import: NodeId, namespace: Namespace) -> Rc<Resolved<'a>> {
        let path = match &self.nodes[import].role {
            Role::Import(leaf) if leaf.form == Form::Name || namespace == Namespace::Type => {
                leaf.path.clone()
            }
            _ => return nothing(),
        };
        let (key, underway) = ((import, namespace), &mut self.memo.underway);
        let (earlier, started) = underway
            .partial
            .entry(key)
            .or_insert_with(|| (nothing(), usize::MAX));
        let earlier = Rc::clone(earlier);
        if std::mem::replace(started, underway.round) == underway.round {
            self.memo.cycles += 1;
            return earlier;
        }
        underway.stack.push(import);
        let cycles = self.memo.cycles;
        let resolved =
            Rc::new(self.resolve_path(&path, namespace, self.site_of(import), Usage::Import));
        let underway = &mut self.memo.underway;
        underway.stack.pop();
        underway.has_changed |= resolved.found.defs != earlier.found.defs
            || resolved.found.via.len() != earlier.found.via.len();
        if cycles == self.memo.cycles {
            underway.partial.remove(&key);
            self.memo
                .remember_import(self.nodes[import].krate, key, Rc::clone(&resolved));
        } else {
            underway
                .partial
                .insert(key, (Rc::clone(&resolved), underway.round));
        }
        resolved
    }
}
