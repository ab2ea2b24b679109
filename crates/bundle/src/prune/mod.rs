//! Marks the code that the solver can reach, and notes what must change in it.
//!
//! The dangerous deletions are those after which rustc finds another candidate, so whatever is in
//! doubt stays. An unpruned bundle takes the same road, with every item wanted.

mod attrs;
mod blocks;
mod bounds;
mod builtins;
mod calls;
mod defaults;
mod facts;
mod impls;
mod members;
mod operators;
mod relocate;
mod rivals;
mod roots;
mod scan;
mod streams;
mod types;
mod visit;

use std::collections::VecDeque;

use crate::ids::{CrateId, GateId, NodeId};
use crate::program::{Program, Role};

struct Pruner<'p, 'a> {
    program: &'p mut Program<'a>,
    /// Nodes that are kept, and whose code is yet to be read. Oldest first, for short `--why` chains.
    unread: VecDeque<NodeId>,
    /// The node whose code is being read.
    reader: Option<NodeId>,
    facts: facts::Facts<'a>,
    survey: roots::Survey<'a>,
    mentions: members::Mentions<'a>,
    bounds: bounds::Bounds,
    defaults: defaults::Defaults,
    rivals: rivals::Rivals<'a>,
    macros: calls::Macros,
    crate_names: relocate::CrateNames<'a>,
    crate_keywords: relocate::CrateKeywords,
}

/// Keeps `roots` and all that they lead to.
pub fn prune(program: &mut Program, roots: &[NodeId]) {
    let mut pruner = Pruner {
        program,
        unread: VecDeque::new(),
        reader: None,
        facts: Default::default(),
        survey: Default::default(),
        mentions: Default::default(),
        bounds: Default::default(),
        defaults: Default::default(),
        rivals: Default::default(),
        macros: Default::default(),
        crate_names: Default::default(),
        crate_keywords: Default::default(),
    };
    pruner.need_all(roots.iter().copied());
    pruner.link(CrateId::OWN);
    pruner.run();
    pruner.warn_of_ambiguities();
    pruner.relocate_crate_names();
    pruner.relocate_crate_keywords();
}

impl Pruner<'_, '_> {
    fn run(&mut self) {
        while !self.program.has_failed() {
            self.reader = None;
            self.survey_new_nodes();
            let Some(node) = self.unread.pop_front() else {
                return;
            };
            self.reader = Some(node);
            self.bounds.qualifying.clear();
            self.learn(facts::Fact::Kept(node));
            self.visit(node);
        }
    }

    fn need(&mut self, node: NodeId) {
        self.need_for(node, self.reader);
    }

    fn need_all(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        nodes.into_iter().for_each(|node| self.need(node));
    }

    fn need_for(&mut self, id: NodeId, user: Option<NodeId>) {
        let node = &mut self.program.nodes[id];
        if node.is_kept || matches!(node.role, Role::Absent) {
            return;
        }
        node.kept_by = user;
        if let Some(parent) = node.parent {
            self.need_for(parent, user);
        }
        for gate in self.program.nodes[id].gates.clone() {
            self.open(gate, Some(id));
        }
        self.keep_if_printed(id, user);
    }

    fn open(&mut self, gate: GateId, user: Option<NodeId>) {
        if !std::mem::replace(&mut self.program.gates[gate].is_open, true) {
            for node in self.program.gates[gate].nodes.clone() {
                self.keep_if_printed(node, user);
            }
        }
    }

    /// Code that ends up in the bundle must compile there, whether or not anything uses it.
    fn keep_if_printed(&mut self, id: NodeId, user: Option<NodeId>) {
        let Program { nodes, gates, .. } = &mut *self.program;
        let node = &nodes[id];
        let is_printed = !matches!(node.role, Role::Absent)
            && node.parent.is_none_or(|parent| nodes[parent].is_kept)
            && node.gates.iter().all(|&gate| gates[gate].is_open);
        if node.is_kept || !is_printed {
            return;
        }
        let node = &mut nodes[id];
        node.is_kept = true;
        node.kept_by = node.kept_by.or(user.filter(|&user| user != id));
        self.unread.push_back(id);
        for child in node.children.clone() {
            self.keep_if_printed(child, Some(id));
        }
    }
}
