//! Finds the macro that a call means: in textual scope, by path, or through `#[macro_use]`.

use super::{Def, Found, Namespace, Resolved, Start, Viewer};
use crate::ids::{CrateId, NodeId};
use crate::load::Site;
use crate::program::{Extern, MacroScope, Program};
use crate::std_names;
use crate::syntax::item::ItemKind;
use crate::syntax::path::Path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee<'a> {
    /// More than one where a `cfg` that is left to the judge chooses.
    Rules(Vec<NodeId>),
    /// A macro of std or of a crate that the judge provides, by its name there.
    Outside(&'a str),
    Procedural(CrateId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroRoute<'a> {
    Textual,
    Path,
    /// `#[macro_use]` on this crate.
    MacroUse(Extern<'a>),
    /// `local_inner_macros`.
    OwnCrate,
}

pub struct ResolvedMacro<'a> {
    pub callee: Callee<'a>,
    pub route: MacroRoute<'a>,
    pub resolved: Resolved<'a>,
}

impl<'a> Program<'a> {
    /// The definitions of `name` that may be the latest at `site`, nearest first.
    pub fn textual_macros(&self, name: &str, site: Site) -> Vec<NodeId> {
        let mut found = Vec::new();
        if !self.crates[self.crate_at(site)]
            .textual_macro_names
            .contains(name)
        {
            return found;
        }
        let mut link = site.macros;
        loop {
            link = match self.macro_scopes[link] {
                MacroScope::Empty => return found,
                MacroScope::After(outer) => outer,
                MacroScope::Definition(node, outer) => {
                    if self.nodes[node].name() == name {
                        found.push(node);
                        if !self.nodes[node].is_conditional {
                            return found;
                        }
                    }
                    outer
                }
            };
        }
    }

    pub fn resolve_macro(&mut self, path: &Path<'a>, site: Site) -> ResolvedMacro<'a> {
        let (route, resolved) = self.find_macro(path, site);
        let rules: Vec<_> = resolved
            .found
            .nodes()
            .filter(|&node| self.nodes[node].is(ItemKind::MacroRules))
            .collect();
        let other = resolved.found.defs.iter().find_map(|def| match *def {
            Def::Outside(name) => Some(Callee::Outside(name)),
            Def::Procedural(krate) => Some(Callee::Procedural(krate)),
            Def::Node(_) | Def::Variant(_) => None,
        });
        let callee = match rules.is_empty() {
            true => other.unwrap_or(Callee::Outside(path.last().text)),
            false => Callee::Rules(rules),
        };
        ResolvedMacro {
            callee,
            route,
            resolved,
        }
    }

    fn find_macro(&mut self, path: &Path<'a>, site: Site) -> (MacroRoute<'a>, Resolved<'a>) {
        let Some(name) = path.as_name() else {
            return (MacroRoute::Path, self.resolve(path, Namespace::Macro, site));
        };
        let by_name = |found| Resolved {
            found,
            start: Start::Scope,
            segments: 1,
        };
        if let Some(krate) = self.local_inner_crate(name) {
            let root = self.root_of(krate);
            let found = self.lookup(root, name.text, Namespace::Macro, Viewer::Inside);
            return (MacroRoute::OwnCrate, by_name((*found).clone()));
        }
        let textual = self.textual_macros(name.text, site);
        let is_certain = textual
            .last()
            .is_some_and(|&oldest| !self.nodes[oldest].is_conditional);
        let mut found = Found {
            defs: textual.iter().copied().map(Def::Node).collect(),
            via: Vec::new(),
        };
        if !is_certain {
            found.merge(&self.lookup_around(site.scope, name.text, Namespace::Macro));
        }
        if !textual.is_empty() {
            return (MacroRoute::Textual, by_name(found));
        }
        if found.nodes().next().is_none()
            && let Some((source, imported)) = self.imported_macro(name.text, self.crate_at(site))
        {
            return (MacroRoute::MacroUse(source), by_name(imported));
        }
        (MacroRoute::Path, by_name(found))
    }

    /// The macro that some `#[macro_use] extern crate` brings in. A later one wins.
    pub(super) fn imported_macro(
        &mut self,
        name: &'a str,
        krate: CrateId,
    ) -> Option<(Extern<'a>, Found<'a>)> {
        let mut unlisted = None;
        for (target, listed) in self.crates[krate].macro_imports.clone().into_iter().rev() {
            if !listed.is_empty() && !listed.contains(&name) {
                continue;
            }
            match self.def_of(target) {
                Def::Node(root) => {
                    let found = self.lookup(root, name, Namespace::Macro, Viewer::OtherCrate);
                    if !found.defs.is_empty() {
                        return Some((target, (*found).clone()));
                    }
                }
                def @ Def::Procedural(_) if !std_names::is_macro(name) => {
                    unlisted = Some((target, Found::of(def)))
                }
                _ => {}
            }
        }
        unlisted
    }
}
