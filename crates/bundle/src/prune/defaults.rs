//! A trait's default method keeps its body only if some kept impl leaves the method out.

use rustc_hash::FxHashSet;

use super::Pruner;
use super::scan::Spot;
use crate::ids::NodeId;
use crate::program::Printing;
use crate::syntax::item::ItemKind;
use crate::syntax::token::skip_angles;

/// The members that some impl leaves to their default.
#[derive(Default)]
pub struct Defaults(FxHashSet<NodeId>);

impl Pruner<'_, '_> {
    /// Returns whether `member` is a default method whose body need not be read yet.
    pub(super) fn put_off_body(&mut self, member: NodeId) -> bool {
        let node = &self.program.nodes[member];
        let is_default = node.is(ItemKind::Fn)
            && node.item.body().is_some()
            && self
                .program
                .owner(member)
                .is_some_and(|owner| self.program.nodes[owner].is(ItemKind::Trait));
        if !is_default
            || node.printing != Printing::Alone
            || self.defaults.0.contains(&member)
            || self.is_wanted_whole(member)
        {
            return false;
        }
        // A method with no body may have no patterns, such as `mut a` or `(a, b)`.
        let rest = node.item.after_keyword();
        let parameters = rest
            .get(skip_angles(rest, 1))
            .map_or(&[][..], |group| group.inner);
        let has_pattern = parameters.split(|token| token.is(",")).any(|parameter| match parameter {
            [first, ..] if first.is("mut") => true,
            [_, second, ..] => !second.is(":") && parameter.iter().any(|token| token.is(":")),
            _ => false,
        } || parameter.first().is_some_and(|first| first.is_group()));
        !has_pattern && !self.reaches_far(rest) && self.program.rewrites.bodiless.insert(member)
    }

    /// Notes the members that a kept impl of `owner` does not surely have.
    pub(super) fn inherit_defaults(&mut self, implementation: NodeId, owner: NodeId) {
        let is_certain = |member: NodeId| {
            let mut within_impl = self
                .program
                .ancestors(member)
                .take_while(|&node| node != implementation);
            within_impl.all(|node| self.program.nodes[node].conditions.is_empty())
        };
        let members = self
            .program
            .members(implementation)
            .into_iter()
            .filter(|&member| is_certain(member));
        let overridden: FxHashSet<_> = members
            .map(|member| self.program.nodes[member].name())
            .collect();
        for member in self.program.members(owner) {
            let is_new = !overridden.contains(self.program.nodes[member].name())
                && self.defaults.0.insert(member);
            if is_new && self.program.rewrites.bodiless.remove(&member) {
                let body = self.program.nodes[member]
                    .item
                    .body()
                    .map_or(&[][..], std::slice::from_ref);
                let reader = self.reader.replace(member);
                self.scan(body, Spot::new(self.program.site_of(member)));
                self.reader = reader;
            }
        }
    }
}
