//! Marks items as live: now, or once enough is known about the live code.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Liveness, Overrides};
use crate::defs::{Defs, Role};
use crate::ids::{CrateId, GateId, NodeId};
use crate::std_facts::rare::Rare;

/// Something that is true of the live code. A fact never becomes false again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    Kept(NodeId),
    /// The trait is named as a bound or as an object.
    Bound(NodeId),
    /// The trait may be that of an object, so its methods can be called anywhere with no import.
    Object(NodeId),
    /// One of these viewers names a member in this way.
    Member(&'a str, Mention, Viewers),
    /// An operator, a format, a member's name or a name from std is used somewhere.
    Word(&'a str),
    /// Some code may use a value or a trait of this kind.
    Rare(Rare),
}

/// A way to name a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mention {
    /// `value.name(..)`, with the number of arguments if that is plain to see. rustc cannot pick a
    /// method that takes another number, since the program would then not compile.
    Method(Option<usize>),
    /// `Anything::name`, which may be a trait's member.
    Path,
    /// `Type::name`, for one of the bundle's types.
    Of(NodeId),
    /// `<..>::name`, which may be any type's own member.
    OfUnknownType,
}

/// The code that can see a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Viewers {
    /// A module, with the modules in it.
    Within(NodeId),
    /// A crate, with all crates that depend on it.
    UsersOf(CrateId),
}

/// A clause is met when one of its facts is true.
pub type Clause<'a> = Vec<Fact<'a>>;

pub fn any_kept<'a>(nodes: &[NodeId]) -> Clause<'a> {
    nodes.iter().copied().map(Fact::Kept).collect()
}

struct Rule<'a> {
    goal: NodeId,
    /// The clauses that are not met yet. The next one is last.
    clauses: Vec<Clause<'a>>,
}

pub struct Marker<'p, 'a> {
    pub defs: &'p mut Defs<'a>,
    pub overrides: &'p Overrides,
    pub liveness: Liveness<'a>,
    /// The item whose references are being applied.
    pub reader: Option<NodeId>,
    /// Kept items whose code is not read yet. The oldest is first, which keeps `--why` chains short.
    unread: VecDeque<NodeId>,
    /// Each fact that is true, with the item that showed it.
    known: FxHashMap<Fact<'a>, Option<NodeId>>,
    rules: Vec<Rule<'a>>,
    /// The rules whose next clause has this fact.
    waiting: FxHashMap<Fact<'a>, Vec<usize>>,
}

impl<'p, 'a> Marker<'p, 'a> {
    pub fn new(defs: &'p mut Defs<'a>, overrides: &'p Overrides) -> Self {
        Self {
            defs,
            overrides,
            liveness: Liveness {
                lost_derives: overrides.derives.clone(),
                ..Liveness::default()
            },
            reader: None,
            unread: VecDeque::new(),
            known: FxHashMap::default(),
            rules: Vec::new(),
            waiting: FxHashMap::default(),
        }
    }

    pub fn next_unread(&mut self) -> Option<NodeId> {
        self.unread.pop_front()
    }

    pub fn is_withheld(&self, node: NodeId) -> bool {
        self.overrides.withheld.contains(&node)
    }

    pub fn keep(&mut self, node: NodeId) {
        self.keep_for(node, self.reader);
    }

    pub fn keep_all(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        nodes.into_iter().for_each(|node| self.keep(node));
    }

    /// Keeps `id` and all that holds it. `--why` gives `user` as the reason.
    pub fn keep_for(&mut self, id: NodeId, user: Option<NodeId>) {
        let is_absent = matches!(self.defs[id].role, Role::Absent);
        if self.liveness.is_kept(id) || is_absent || self.is_withheld(id) {
            return;
        }
        self.liveness.reasons.set(id, user);
        if let Some(parent) = self.defs[id].parent {
            self.keep_for(parent, user);
        }
        for gate in self.defs[id].gates.clone() {
            self.open(gate, id);
        }
        self.keep_if_printed(id, user);
    }

    pub fn open(&mut self, gate: GateId, user: NodeId) {
        let was_open = self.liveness.open.set(gate, true);
        if !was_open {
            for node in self.defs.nodes_behind(gate).to_owned() {
                self.keep_if_printed(node, Some(user));
            }
        }
    }

    /// Code that is in the bundle must compile there, even if nothing uses it:
    ///
    /// ```text
    /// macro_rules! items { ($($all:tt)*) => { $($all)* } }
    /// items! { fn used() {} fn unused() { helper() } }   // `helper` stays too
    /// ```
    fn keep_if_printed(&mut self, id: NodeId, user: Option<NodeId>) {
        let (node, liveness) = (&self.defs[id], &mut self.liveness);
        let is_printed = !matches!(node.role, Role::Absent)
            && node.parent.is_none_or(|parent| liveness.is_kept(parent))
            && node.gates.iter().all(|&gate| liveness.is_open(gate));
        if liveness.is_kept(id) || !is_printed {
            return;
        }
        liveness.kept.set(id, true);
        let reason = liveness.kept_by(id).or(user.filter(|&user| user != id));
        liveness.reasons.set(id, reason);
        self.unread.push_back(id);
        for child in node.children.clone() {
            self.keep_if_printed(child, Some(id));
        }
    }

    /// Keeps `goal` once every clause is met. `--why` gives the last clause as the reason.
    pub fn keep_when(&mut self, goal: NodeId, mut clauses: Vec<Clause<'a>>) {
        if clauses.is_empty() {
            return self.keep(goal);
        }
        clauses.reverse();
        self.rules.push(Rule { goal, clauses });
        self.advance(self.rules.len() - 1);
    }

    /// Returns whether `fact` is new.
    pub fn learn(&mut self, fact: Fact<'a>) -> bool {
        if self.known.contains_key(&fact) {
            return false;
        }
        self.known.insert(fact, self.reader);
        for rule in self.waiting.remove(&fact).unwrap_or_default() {
            self.advance(rule);
        }
        true
    }

    /// Takes the clauses that are met off a rule.
    fn advance(&mut self, index: usize) {
        let rule = &mut self.rules[index];
        while let Some(clause) = rule.clauses.last() {
            let Some(&witness) = clause.iter().find_map(|fact| self.known.get(fact)) else {
                for &fact in clause {
                    self.waiting.entry(fact).or_default().push(index);
                }
                return;
            };
            rule.clauses.pop();
            if rule.clauses.is_empty() {
                let goal = rule.goal;
                return self.keep_for(goal, witness);
            }
        }
    }
}
