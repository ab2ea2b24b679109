//! When an impl is kept, and which of its members.

use super::Pruner;
use super::facts::{Clause, Fact, any_kept};
use super::scan::Spot;
use super::types::{Outer, Written};
use crate::ids::NodeId;
use crate::program::{Role, Supply};
use crate::resolve::Namespace;
use crate::std_names;
use crate::syntax::Tokens;
use crate::syntax::item::ItemKind;
use crate::syntax::path::Path;
use crate::syntax::token::unwrapped;

/// The trait of an impl.
pub struct Implemented<'a> {
    pub bundled: Vec<NodeId>,
    /// Its name, if it is or may be from outside the bundle.
    outside: Option<&'a str>,
    pub arguments: Tokens<'a>,
}

impl<'a> Pruner<'_, 'a> {
    /// `None` for an inherent impl.
    pub(super) fn implemented(&mut self, id: NodeId) -> Option<Implemented<'a>> {
        let tokens = unwrapped(self.program.nodes[id].item.impl_header().implemented?);
        let Some(path) = Path::parse(tokens) else {
            return Some(Implemented {
                bundled: Vec::new(),
                outside: Some(""),
                arguments: &[],
            });
        };
        let found = self
            .program
            .resolve(&path, Namespace::Type, self.program.site_of(id))
            .found;
        let bundled: Vec<_> = found
            .nodes()
            .filter(|&node| self.program.nodes[node].is(ItemKind::Trait))
            .collect();
        let outside = found
            .outside()
            .or(bundled.is_empty().then_some(path.last().text));
        Some(Implemented {
            bundled,
            outside,
            arguments: &tokens[path.length..],
        })
    }

    pub(super) fn survey_impl(&mut self, id: NodeId) {
        let self_type = self.self_type(id);
        let clauses = match self.implemented(id) {
            None => {
                let owner = self.outer(self_type);
                return self.keep_inherent_members_when_named(id, &owner);
            }
            Some(Implemented {
                bundled,
                outside: None,
                ..
            }) => {
                let mut clauses = vec![self.is_used(&bundled)];
                match self.outer(self_type) {
                    Outer::Bundled(types) => {
                        clauses.extend(self.named_parts(id).into_iter().chain([any_kept(&types)]))
                    }
                    Outer::Foreign => clauses.extend(self.named_parts(id)),
                    Outer::Unknown => {}
                }
                clauses
            }
            Some(Implemented {
                outside: Some(name),
                arguments,
                ..
            }) => {
                let mut clauses = self.parts(Written {
                    tokens: arguments,
                    ..self_type
                });
                if let Some(inference) = std_names::infers_argument(name) {
                    clauses
                        .iter_mut()
                        .for_each(|clause| clause.push(Fact::Word(inference)));
                }
                clauses.extend(self.parts(self_type));
                if clauses.is_empty() {
                    clauses.extend(
                        self.program.crates[self.program.nodes[id].krate]
                            .root
                            .map(|root| any_kept(&[root])),
                    );
                }
                // A crate that the judge provides may use any operator unseen.
                let sees_all_code = self
                    .program
                    .crates
                    .ids()
                    .all(|id| self.program.crates[id].supply != Supply::Provided);
                if let Some([method, operator]) =
                    std_names::triggers(name).filter(|_| sees_all_code)
                {
                    clauses.insert(0, [name, method, operator].map(Fact::Word).into());
                }
                clauses
            }
        };
        self.keep_when(id, clauses);
    }

    /// A trait that is only imported, or only implemented, has no need of its impls.
    fn is_used(&self, traits: &[NodeId]) -> Clause<'a> {
        let members = traits.iter().flat_map(|&owner| self.program.members(owner));
        let callable = members.filter(|&member| !self.program.nodes[member].is(ItemKind::Alias));
        traits
            .iter()
            .copied()
            .map(Fact::Bound)
            .chain(callable.map(Fact::Kept))
            .collect()
    }

    pub(super) fn visit_impl(&mut self, id: NodeId, spot: Spot) {
        let header = self.program.nodes[id].item.impl_header();
        for part in [header.generics, header.self_type, header.where_clause] {
            self.scan(part, spot);
        }
        if let Some(tokens) = header.implemented {
            self.scan_implemented(unwrapped(tokens), spot);
        }
        for owner in self.traits_of(id) {
            self.inherit_defaults(id, owner);
        }
        let implemented = self.implemented(id);
        for member in self.program.members(id) {
            let node = &self.program.nodes[member];
            let (name, is_unknown) = (node.name(), matches!(node.role, Role::Call(_)));
            let Some(implemented) = &implemented else {
                self.need_all(is_unknown.then_some(member));
                continue;
            };
            let declared: Vec<_> = implemented
                .bundled
                .iter()
                .flat_map(|&owner| self.members_named(owner, name))
                .collect();
            match declared.is_empty() || implemented.outside.is_some() {
                true => self.need(member),
                false => self.keep_when(member, vec![any_kept(&declared)]),
            }
            for &owner in implemented.bundled.iter().filter(|_| is_unknown) {
                self.need_all(self.program.members(owner));
            }
        }
    }

    /// Implementing a trait is not using it: this makes it no bound, and asks for no operator.
    fn scan_implemented(&mut self, tokens: Tokens<'a>, spot: Spot) {
        let Some(path) = Path::parse(tokens) else {
            return self.scan(tokens, spot);
        };
        let resolved = self.program.resolve(&path, Namespace::Type, spot.site);
        self.need_found(&resolved.found);
        self.relocate_path(&path, resolved.start, spot.site);
        self.note_crate_keyword(tokens, spot.site);
        self.scan_turbofish(&tokens[..path.length], spot);
        self.scan(&tokens[path.length..], spot);
    }

    /// A member leaves a trait and all of its impls together, or none of them.
    pub(super) fn keep_declaration_in_trait(&mut self, member: NodeId) {
        let Some(owner) = self.program.owner(member) else {
            return;
        };
        let name = self.program.nodes[member].name();
        for implemented in self.traits_of(owner) {
            let declared = self.members_named(implemented, name);
            self.need_all(declared);
        }
    }
}
