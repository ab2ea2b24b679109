//! Rules that keep an item once enough is known about the live code.

use rustc_hash::FxHashMap;

use super::Pruner;
use super::members::{Audience, Mention};
use crate::ids::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    Kept(NodeId),
    /// The trait is named as a bound or an object.
    Bound(NodeId),
    /// The trait may be that of an object, so its methods can be called anywhere with no import.
    Object(NodeId),
    /// Code in this audience names a member in this way.
    Member(&'a str, Mention, Audience),
    /// An operator, a format, a member or something of std's is used somewhere.
    Word(&'a str),
}

/// Facts of which one must hold.
pub type Clause<'a> = Vec<Fact<'a>>;

struct Rule<'a> {
    goal: NodeId,
    /// The clauses that are not yet met, the next one last.
    clauses: Vec<Clause<'a>>,
}

#[derive(Default)]
pub struct Facts<'a> {
    /// Each fact that holds, with the node that showed it.
    known: FxHashMap<Fact<'a>, Option<NodeId>>,
    rules: Vec<Rule<'a>>,
    waiting: FxHashMap<Fact<'a>, Vec<usize>>,
}

impl<'a> Pruner<'_, 'a> {
    /// Keeps `goal` once every clause is met. The last one is what `--why` gives as the reason.
    pub(super) fn keep_when(&mut self, goal: NodeId, mut clauses: Vec<Clause<'a>>) {
        if clauses.is_empty() {
            return self.need(goal);
        }
        clauses.reverse();
        self.facts.rules.push(Rule { goal, clauses });
        self.advance(self.facts.rules.len() - 1);
    }

    /// Returns whether `fact` is news.
    pub(super) fn learn(&mut self, fact: Fact<'a>) -> bool {
        if self.facts.known.contains_key(&fact) {
            return false;
        }
        self.facts.known.insert(fact, self.reader);
        for rule in self.facts.waiting.remove(&fact).unwrap_or_default() {
            self.advance(rule);
        }
        true
    }

    fn advance(&mut self, index: usize) {
        let Facts {
            known,
            rules,
            waiting,
        } = &mut self.facts;
        let rule = &mut rules[index];
        while let Some(clause) = rule.clauses.last() {
            let Some(&witness) = clause.iter().find_map(|fact| known.get(fact)) else {
                for &fact in clause {
                    waiting.entry(fact).or_default().push(index);
                }
                return;
            };
            rule.clauses.pop();
            if rule.clauses.is_empty() {
                let goal = rule.goal;
                return self.need_for(goal, witness);
            }
        }
    }
}

pub fn any_kept<'a>(nodes: &[NodeId]) -> Clause<'a> {
    nodes.iter().copied().map(Fact::Kept).collect()
}
