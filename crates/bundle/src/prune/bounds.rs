//! The traits whose methods can be called with no import: the bounds of a type parameter, and the
//! trait of an object. The bounds of an associated type or of a returned `impl Trait` are not.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Pruner;
use super::facts::Fact;
use crate::ids::NodeId;
use crate::load::Site;
use crate::resolve::Namespace;
use crate::syntax::Tokens;
use crate::syntax::item::ItemKind;
use crate::syntax::path::Path;
use crate::syntax::token::walk;

#[derive(Default)]
pub struct Bounds {
    /// The traits that each item's header names.
    named: FxHashMap<NodeId, Vec<NodeId>>,
    in_force: FxHashMap<NodeId, Rc<[NodeId]>>,
    /// The traits that the item being read names as in `<T as Trait>::member`.
    pub qualifying: Vec<NodeId>,
}

impl<'a> Pruner<'_, 'a> {
    /// The traits that may bound a parameter within `item`, with their supertraits.
    pub(super) fn bounds_in(&mut self, item: NodeId) -> Rc<[NodeId]> {
        if let Some(known) = self.bounds.in_force.get(&item) {
            return Rc::clone(known);
        }
        let mut holders = vec![item];
        holders.extend(self.program.owner(item));
        let mut index = 0;
        while let Some(&holder) = holders.get(index) {
            let mut named = self.traits_in_header(holder);
            named.retain(|named| !holders.contains(named));
            holders.extend(named);
            index += 1;
        }
        holders.retain(|&holder| self.program.nodes[holder].is(ItemKind::Trait));
        Rc::clone(self.bounds.in_force.entry(item).or_insert(holders.into()))
    }

    /// Any live code may call the methods of an object, those of its supertraits too.
    pub(super) fn note_object(&mut self, object: NodeId) {
        for &supertrait in self.bounds_in(object).iter() {
            self.learn(Fact::Object(supertrait));
        }
    }

    fn traits_in_header(&mut self, id: NodeId) -> Vec<NodeId> {
        if let Some(known) = self.bounds.named.get(&id) {
            return known.clone();
        }
        let (item, site) = (self.program.nodes[id].item, self.program.site_of(id));
        let header = match item.kind {
            ItemKind::Impl => [item.impl_header().generics, item.impl_header().where_clause],
            ItemKind::Fn | ItemKind::Trait => [
                item.after_keyword()
                    .split_last()
                    .map_or(&[][..], |(_, header)| header),
                &[],
            ],
            _ => [&[][..]; 2],
        };
        let mut traits = Vec::new();
        for tokens in header {
            self.collect_traits(tokens, site, &mut traits);
            walk(tokens, &mut |token| {
                self.collect_traits(token.inner, site, &mut traits)
            });
        }
        traits.sort();
        traits.dedup();
        self.bounds.named.insert(id, traits.clone());
        traits
    }

    fn collect_traits(&mut self, mut tokens: Tokens<'a>, site: Site, traits: &mut Vec<NodeId>) {
        while let [first, rest @ ..] = tokens {
            let Some(path) = Path::parse(tokens).filter(|_| first.inner.is_empty()) else {
                tokens = rest;
                continue;
            };
            let found = self.program.resolve(&path, Namespace::Type, site).found;
            traits.extend(
                found
                    .nodes()
                    .filter(|&node| self.program.nodes[node].is(ItemKind::Trait)),
            );
            tokens = &tokens[path.length..];
        }
    }
}

/// Whether a trait that follows `before` is surely no object. Before edition 2021 one needs no `dyn`.
pub fn is_bound_position(before: Tokens) -> bool {
    let mut depth = 0;
    let mut outside_arguments = before.iter().rev().filter(|token| {
        depth += token.angles();
        depth > 0 || (depth == 0 && token.is_any(&[":", "impl", "as", "dyn", "&", ",", "="]))
    });
    let follows_directly = before
        .last()
        .is_some_and(|last| last.is_any(&[":", "+", "impl", "as"]));
    follows_directly
        && outside_arguments
            .next()
            .is_some_and(|token| token.is_any(&[":", "impl", "as"]))
}
