//! Finds the `if let` whose guard is released before the `else` only from edition 2024 on:
//!
//! ```text
//! if let Some(v) = memo.borrow().get(&n) { *v } else { memo.borrow_mut().. }
//! ```
//!
//! rustc's own lint misses a guard that is used through `Deref`, as most are.

use rustc_hash::FxHashSet;

use crate::Edition;
use crate::program::{Node, Program};
use crate::syntax::item::ItemKind;
use crate::syntax::token::{any_suffix, is_at};
use crate::syntax::{Token, Tokens};

const STD_GUARDS: [&str; 6] = [
    "Ref",
    "RefMut",
    "MutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "PeekMut",
];
const STD_MAKERS: [&str; 7] = [
    "borrow",
    "borrow_mut",
    "try_borrow",
    "try_borrow_mut",
    "lock",
    "try_lock",
    "peek_mut",
];

impl<'a> Program<'a> {
    /// `tokens` start at an `if` in live code.
    pub fn note_if(&mut self, tokens: Tokens<'a>) {
        if !is_at(tokens, 1, "let")
            || (self.edition_of(&tokens[0]) < Edition::E2024) == (self.edition < Edition::E2024)
        {
            return;
        }
        let Some(equals) = tokens.iter().position(|token| token.is("=")) else {
            return;
        };
        let Some(length) = tokens[equals..].iter().position(|token| token.is("{")) else {
            return;
        };
        if is_at(tokens, equals + length + 1, "else") {
            self.moved_scrutinees
                .push(&tokens[equals + 1..equals + length]);
        }
    }

    pub(super) fn warn_of_guards(&mut self) {
        let scrutinees = std::mem::take(&mut self.moved_scrutinees);
        let makers = if scrutinees.is_empty() {
            FxHashSet::default()
        } else {
            self.makers_of_guards()
        };
        for scrutinee in scrutinees {
            let mut maker = None;
            // A guard that is the whole value is moved into the pattern, and rustc's lint sees it.
            any_suffix(scrutinee, &mut |rest| {
                let is_lock = rest[0].is_any(&["read", "write"]) && is_at(rest, 3, "unwrap");
                let is_used_further =
                    is_at(rest, 1, "(") && (rest.len() > 2 || scrutinee[0].is_any(&["*", "&"]));
                maker = Some(&rest[0])
                    .filter(|name| is_used_further && (is_lock || makers.contains(name.text)));
                maker.is_some()
            });
            if let Some(maker) = maker {
                let (own, bundle) = (self.edition_of(maker), self.edition);
                let message = format!(
                    "this guard is held through the `else` before edition 2024 and not after; it is written in edition {own}, and the bundle's is {bundle}"
                );
                self.warn(
                    maker.span(),
                    message,
                    "take the value out with a `let` before the `if let`",
                );
            }
        }
    }

    /// The names of the functions that return something with both a `Deref` and a `Drop`.
    fn makers_of_guards(&self) -> FxHashSet<&'a str> {
        let kept = || {
            self.nodes
                .ids()
                .map(|id| &self.nodes[id])
                .filter(|node| node.is_kept)
        };
        let types_with = |name| -> FxHashSet<&str> {
            let headers = kept()
                .filter(|node| node.is(ItemKind::Impl))
                .map(|node| node.item.impl_header());
            headers
                .filter_map(|header| {
                    header
                        .implemented?
                        .last()?
                        .is(name)
                        .then_some(header.self_type.first()?.text)
                })
                .collect()
        };
        let mut guards = &types_with("Deref") & &types_with("Drop");
        guards.extend(STD_GUARDS);
        let returns_guard = |node: &&Node<'a>| {
            let mut returned = node
                .item
                .header()
                .iter()
                .skip_while(|token| !token.is("->"));
            node.is(ItemKind::Fn) && returned.any(|token: &Token| guards.contains(token.text))
        };
        kept()
            .filter(returns_guard)
            .map(Node::name)
            .chain(STD_MAKERS)
            .collect()
    }
}
