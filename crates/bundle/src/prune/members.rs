//! Methods and associated constants, which are kept by name, since types are not known.
//!
//! Deleting a method that is called may still compile: rustc goes on to a trait's method, or to
//! that of a `Deref` target. So a mention keeps every member that it could mean.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Pruner;
use super::facts::{Fact, any_kept};
use super::scan::Spot;
use super::types::Outer;
use crate::ids::{CrateId, NodeId};
use crate::load::Site;
use crate::program::Role;
use crate::resolve::{Def, Found, Namespace, Viewer};
use crate::std_names;
use crate::syntax::item::ItemKind;
use crate::syntax::token::unwrapped;
use crate::syntax::{Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mention {
    /// `value.name(..)`, with the number of arguments if that is plain to see. A method that takes
    /// another number cannot be the one that rustc picks, or the program would not compile.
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
pub enum Audience {
    /// A module, with the modules in it.
    Within(NodeId),
    /// A crate, with all that depend on it.
    UsersOf(CrateId),
}

#[derive(Default)]
pub struct Mentions<'a> {
    searched_scopes: FxHashSet<(NodeId, &'a str, Mention)>,
    members: FxHashMap<NodeId, FxHashMap<&'a str, Vec<NodeId>>>,
    traits_of_impls: FxHashMap<NodeId, Vec<NodeId>>,
    visible_crates: FxHashMap<CrateId, Vec<CrateId>>,
}

impl<'a> Pruner<'_, 'a> {
    pub(super) fn keep_inherent_members_when_named(
        &mut self,
        implementation: NodeId,
        owner: &Outer,
    ) {
        for member in self.program.members(implementation) {
            let Outer::Bundled(types) = owner else {
                self.keep_when(
                    member,
                    vec![vec![Fact::Word(self.program.nodes[member].name())]],
                );
                continue;
            };
            if matches!(self.program.nodes[member].role, Role::Call(_)) {
                self.keep_when(member, vec![any_kept(types)]);
                continue;
            }
            let node = &self.program.nodes[member];
            let audience = match (
                unwrapped(node.item.visibility()),
                self.program.crates[node.krate].root,
            ) {
                ([], _) => Audience::Within(self.program.named_module(node.scope)),
                ([_, _], Some(root)) => Audience::Within(root),
                _ => Audience::UsersOf(node.krate),
            };
            let by_path = types
                .iter()
                .copied()
                .map(Mention::Of)
                .chain([Mention::OfUnknownType]);
            let named = self.is_named(member, by_path, audience);
            self.keep_when(member, vec![any_kept(types), named]);
        }
    }

    pub(super) fn visit_trait(&mut self, id: NodeId, spot: Spot) {
        let rest = self.program.nodes[id].item.after_keyword();
        self.scan(
            rest.get(1..rest.len().saturating_sub(1))
                .unwrap_or_default(),
            spot,
        );
        for member in self.program.members(id) {
            let node = &self.program.nodes[member];
            if matches!(node.item.kind, ItemKind::Fn | ItemKind::Value) {
                let named = self.is_named(
                    member,
                    [Mention::Path].into_iter(),
                    Audience::UsersOf(node.krate),
                );
                self.keep_when(member, vec![vec![Fact::Object(id)], named]);
            } else {
                self.need(member);
            }
        }
    }

    fn is_named(
        &self,
        member: NodeId,
        by_path: impl Iterator<Item = Mention>,
        audience: Audience,
    ) -> Vec<Fact<'a>> {
        let node = &self.program.nodes[member];
        let counts = match node.item.method_parameters() {
            None => 0..0,
            Some(parameters) => possible_counts(parameters),
        };
        let by_method = (!counts.is_empty())
            .then_some(None)
            .into_iter()
            .chain(counts.map(Some));
        let mentions = by_path.chain(by_method.map(Mention::Method));
        mentions
            .map(|mention| Fact::Member(node.name(), mention, audience))
            .collect()
    }

    /// `head::..::name`, where the path before `name` leads to `owner`.
    pub(super) fn mention_member_of(
        &mut self,
        head: &Token,
        owner: &Found<'a>,
        name: &'a str,
        site: Site,
    ) {
        // In a trait, its own members come before those of any other in scope.
        let owner_trait = self
            .reader
            .and_then(|reader| self.program.owner(reader))
            .filter(|&owner| self.program.nodes[owner].is(ItemKind::Trait));
        if let Some(owner) = owner_trait.filter(|_| head.is("Self"))
            && !self.members_named(owner, name).is_empty()
        {
            self.use_trait(owner, name, Mention::Path);
            return;
        }
        let outer = if head.is("Self") {
            self.meaning_of_self()
        } else {
            self.outer_of(owner, 0)
        };
        match outer {
            Outer::Bundled(types) => {
                for owner in types {
                    // `<dyn Trait>::name` may be a supertrait's, and before edition 2021 needs no `dyn`.
                    if !self.use_trait(owner, name, Mention::Path)
                        && self.program.nodes[owner].is(ItemKind::Trait)
                    {
                        self.note_object(owner);
                    }
                    self.mention(name, Mention::Of(owner), site);
                }
            }
            // So is a parameter, which has no members of its own.
            Outer::Foreign => self.mention(name, Mention::Path, site),
            Outer::Unknown => self.mention(name, Mention::OfUnknownType, site),
        }
    }

    pub(super) fn mention(&mut self, name: &'a str, mention: Mention, site: Site) {
        self.announce(name, mention, site);
        if mention == Mention::OfUnknownType {
            for owner in self.bounds.qualifying.clone() {
                self.use_trait(owner, name, Mention::Path);
            }
        }
        if !matches!(mention, Mention::Method(_) | Mention::Path) {
            return self.mention(name, Mention::Path, site);
        }
        self.learn(Fact::Word(name));
        for scope in self.program.scopes_around(site.scope) {
            if self.mentions.searched_scopes.insert((scope, name, mention)) {
                self.use_traits_in(scope, name, mention);
            }
        }
        let Some(reader) = self.reader else { return };
        let mut traits = self.bounds_in(reader).to_vec();
        // A trait is in scope within its own impls, even in the functions nested there.
        for owner in self.program.ancestors(reader).collect::<Vec<_>>() {
            traits.extend(self.traits_of(owner));
        }
        for owner in traits {
            self.use_trait(owner, name, mention);
        }
    }

    /// Tells each audience that `site` is in, from the narrowest, until one has heard already.
    fn announce(&mut self, name: &'a str, mention: Mention, site: Site) {
        let mut module = self.program.named_module(site.scope);
        while self.learn(Fact::Member(name, mention, Audience::Within(module))) {
            if self.program.nodes[module].parent.is_none() {
                for krate in self.visible_crates(self.program.crate_at(site)) {
                    self.learn(Fact::Member(name, mention, Audience::UsersOf(krate)));
                }
            }
            module = self.program.named_module(self.program.nodes[module].scope);
        }
    }

    fn visible_crates(&mut self, krate: CrateId) -> Vec<CrateId> {
        let program = &*self.program;
        let visible = self
            .mentions
            .visible_crates
            .entry(krate)
            .or_insert_with(|| {
                let mut visible = vec![krate];
                let mut index = 0;
                while let Some(&user) = visible.get(index) {
                    let mut dependencies = program.direct_dependencies(user);
                    dependencies.retain(|dependency| !visible.contains(dependency));
                    visible.extend(dependencies);
                    index += 1;
                }
                visible.sort();
                visible
            });
        visible.clone()
    }

    fn use_traits_in(&mut self, scope: NodeId, name: &'a str, mention: Mention) {
        for candidate in self.program.traits_in(scope).iter() {
            let may_have_it = match candidate.def {
                Some(Def::Node(owner)) => self.use_trait(owner, name, mention),
                Some(Def::Outside(owner)) => std_names::may_have_method(owner, name),
                _ => true,
            };
            if may_have_it {
                self.need_all(candidate.via.iter().copied());
                // An item of the same name keeps a glob's trait out of scope, and must go on doing so.
                if !matches!(candidate.name, "" | "_") {
                    let namesakes =
                        self.program
                            .lookup(scope, candidate.name, Namespace::Type, Viewer::Inside);
                    self.need_found(&namesakes);
                    // Of two traits with one name, only the first to arrive is in scope.
                    self.program.note_if_ambiguous(&namesakes, candidate.name);
                }
            }
        }
    }

    /// Keeps the members of a trait that the mention may mean, and returns whether there are any.
    fn use_trait(&mut self, owner: NodeId, name: &'a str, mention: Mention) -> bool {
        if !self.program.nodes[owner].is(ItemKind::Trait) {
            return false;
        }
        let mut members = self.members_named(owner, name);
        if let Mention::Method(count) = mention {
            members.retain(|&member| {
                let parameters = self.program.nodes[member].item.method_parameters();
                parameters.is_some_and(|parameters| {
                    count.is_none_or(|count| possible_counts(parameters).contains(&count))
                })
            });
        }
        // A call that could not be expanded has no name, and may make any member.
        members.extend(self.members_named(owner, ""));
        self.need_all(members.iter().copied());
        !members.is_empty()
    }

    pub(super) fn members_named(&mut self, owner: NodeId, name: &str) -> Vec<NodeId> {
        let by_name = self.mentions.members.entry(owner).or_insert_with(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for member in self.program.members(owner) {
                by_name
                    .entry(self.program.nodes[member].name())
                    .or_default()
                    .push(member);
            }
            by_name
        });
        by_name.get(name).cloned().unwrap_or_default()
    }

    /// The bundled traits that `node` is an impl of.
    pub(super) fn traits_of(&mut self, node: NodeId) -> Vec<NodeId> {
        if !self.program.nodes[node].is(ItemKind::Impl) {
            return Vec::new();
        }
        if let Some(known) = self.mentions.traits_of_impls.get(&node) {
            return known.clone();
        }
        let traits = self
            .implemented(node)
            .map(|implemented| implemented.bundled)
            .unwrap_or_default();
        self.mentions.traits_of_impls.insert(node, traits.clone());
        traits
    }

    /// What `Self` is in the code being read. In a trait it has only the members of traits.
    fn meaning_of_self(&mut self) -> Outer {
        let around: Vec<_> = self
            .reader
            .into_iter()
            .flat_map(|reader| self.program.ancestors(reader))
            .collect();
        let meaning = |node: NodeId| match self.program.nodes[node].item.kind {
            ItemKind::Impl => Some(self.outer(self.self_type(node))),
            ItemKind::Struct | ItemKind::Enum => Some(Outer::Bundled(vec![node])),
            ItemKind::Trait => Some(Outer::Foreign),
            _ => None,
        };
        around
            .into_iter()
            .find_map(meaning)
            .unwrap_or(Outer::Unknown)
    }
}

/// How many arguments a method takes. A `cfg` may turn some off.
fn possible_counts(parameters: Tokens) -> Range<usize> {
    let mut depth = 0;
    let all = parameters.split(|token| {
        depth += token.angles();
        depth == 0 && token.is(",")
    });
    let count = all
        .skip(1)
        .filter(|parameter| !parameter.is_empty())
        .count();
    let may_be_fewer = parameters.iter().any(|token| token.is("#"));
    if may_be_fewer {
        0..count + 1
    } else {
        count..count + 1
    }
}
