//! Finds one name in one module, through its imports and globs.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Def, Found, Namespace};
use crate::ids::{CrateId, NodeId};
use crate::program::{Program, Role};
use crate::syntax::item::ItemKind;
use crate::syntax::token::unwrapped;

/// Where a module is looked at from, which decides what is visible in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Viewer {
    Inside,
    SameCrate,
    OtherCrate,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Query<'a> {
    module: NodeId,
    name: &'a str,
    namespace: Namespace,
    viewer: Viewer,
}

/// The modules that one search has entered. `None` while it is still in them.
type Visited<'a> = FxHashMap<(NodeId, Viewer), Option<Rc<Found<'a>>>>;

impl<'a> Program<'a> {
    pub fn viewer(&self, from: NodeId, module: NodeId) -> Viewer {
        if self.nodes[from].krate != self.nodes[module].krate {
            Viewer::OtherCrate
        } else if self.ancestors(from).any(|ancestor| ancestor == module) {
            Viewer::Inside
        } else {
            Viewer::SameCrate
        }
    }

    /// The viewer of what a glob in `module` reads from `source`.
    pub(super) fn viewer_through(&self, viewer: Viewer, module: NodeId, source: NodeId) -> Viewer {
        if viewer == Viewer::OtherCrate {
            viewer
        } else {
            self.viewer(module, source)
        }
    }

    /// Any `pub(..)` counts as visible to the whole crate, which can only keep too much.
    pub(super) fn is_visible(&self, node: NodeId, viewer: Viewer) -> bool {
        let node = &self.nodes[node];
        let is_public_anyway = matches!(node.item.kind, ItemKind::MacroRules | ItemKind::MacroCall);
        match (viewer, unwrapped(node.item.visibility())) {
            (Viewer::Inside, _) | (_, [_]) => true,
            (_, []) => is_public_anyway,
            (viewer, _) => viewer == Viewer::SameCrate,
        }
    }

    pub fn scopes_around(&self, scope: NodeId) -> Vec<NodeId> {
        let outer = |&scope: &NodeId| {
            self.nodes[scope]
                .is_block()
                .then(|| self.nodes[scope].scope)
        };
        std::iter::successors(Some(scope), outer).collect()
    }

    /// Whether an item or a named import has this name in `scope` or the blocks around it.
    pub fn is_declared_around(&self, scope: NodeId, name: &str) -> bool {
        let mut modules = self
            .scopes_around(scope)
            .into_iter()
            .filter_map(|scope| self.nodes[scope].module());
        modules.any(|module| module.names.contains_key(name))
    }

    /// Looks in `scope` and, if it is a block, outward to its module. Blocks do not shadow here,
    /// since a macro's items leak into its caller's block only roughly.
    pub fn lookup_around(
        &mut self,
        mut scope: NodeId,
        name: &'a str,
        namespace: Namespace,
    ) -> Found<'a> {
        let mut found = Found::default();
        loop {
            found.merge(&self.lookup(scope, name, namespace, Viewer::Inside));
            if !self.nodes[scope].is_block() {
                return found;
            }
            scope = self.nodes[scope].scope;
        }
    }

    /// Whether a new `name` in `module` could reach, through `use super::*`, live code that has that
    /// name from another glob. The two would be ambiguous there.
    pub fn is_contested(&mut self, module: NodeId, name: &'a str) -> bool {
        let is_within = |&id: &NodeId| {
            id != module
                && self.nodes[id].is_kept
                && self.ancestors(id).any(|outer| outer == module)
        };
        let inner: Vec<_> = self
            .loading
            .modules_with_globs
            .iter()
            .copied()
            .filter(is_within)
            .collect();
        inner.into_iter().any(|inner| {
            let found = self.lookup(inner, name, Namespace::Type, Viewer::Inside);
            let is_crate = |node: NodeId| self.nodes[node].parent.is_none();
            !self.is_declared_around(inner, name) && !found.nodes().all(is_crate)
        })
    }

    pub fn lookup(
        &mut self,
        module: NodeId,
        name: &'a str,
        namespace: Namespace,
        viewer: Viewer,
    ) -> Rc<Found<'a>> {
        self.search(
            Query {
                module,
                name,
                namespace,
                viewer,
            },
            &mut Visited::default(),
        )
    }

    fn search(&mut self, query: Query<'a>, visited: &mut Visited<'a>) -> Rc<Found<'a>> {
        if let Some(known) = self.memo.names.get(&query) {
            return known;
        }
        let is_outermost = visited.is_empty() && self.memo.underway.is_empty();
        if let Some(earlier) = visited.insert((query.module, query.viewer), None) {
            self.memo.cycles += 1;
            visited.insert((query.module, query.viewer), earlier.clone());
            return earlier.unwrap_or_default();
        }
        let cycles = self.memo.cycles;
        let found = Rc::new(self.search_module(query, visited));
        visited.insert((query.module, query.viewer), Some(Rc::clone(&found)));
        if query.viewer == Viewer::OtherCrate {
            self.note_if_ambiguous(&found, query.name);
        }
        let module = &self.nodes[query.module];
        // A block gains items after its crate has settled.
        if (is_outermost || cycles == self.memo.cycles) && !module.is_block() {
            self.memo
                .remember_name(module.krate, query, Rc::clone(&found));
        }
        found
    }

    fn search_module(&mut self, query: Query<'a>, visited: &mut Visited<'a>) -> Found<'a> {
        let mut found = Found::default();
        if self.crates[CrateId::OWN].root == Some(query.module)
            && query.namespace == Namespace::Type
        {
            self.loading.registry.ask_for(query.name);
        }
        let Some(module) = self.nodes[query.module].module() else {
            return found;
        };
        let declared = module.names.get(query.name).cloned().unwrap_or_default();
        let mut hidden = Vec::new();
        let mut shadows_globs = false;
        for node in declared {
            if !self.is_visible(node, query.viewer) {
                hidden.push(node);
                continue;
            }
            let meaning = self.meaning(node, query.namespace);
            // Which namespaces a name from std takes is not known.
            let is_certain = meaning
                .defs
                .iter()
                .any(|def| !matches!(def, Def::Outside(_) | Def::Procedural(_)));
            shadows_globs |= is_certain && !self.nodes[node].is_conditional;
            found.merge(&meaning);
        }
        if shadows_globs {
            return found;
        }
        let mut globbed = self.search_globs(query, &hidden, visited);
        if query.viewer != Viewer::Inside && !globbed.defs.is_empty() {
            // A rival that only the module sees can keep the name from being exported at all.
            let viewer = Viewer::Inside;
            let inside = self.search(Query { viewer, ..query }, visited);
            if inside.defs.iter().any(|def| !globbed.defs.contains(def)) {
                self.note_if_ambiguous(&inside, query.name);
                let via = inside.nodes().chain(inside.via.iter().copied()).collect();
                globbed.merge(&Found {
                    defs: Vec::new(),
                    via,
                });
            }
        }
        found.merge(&globbed);
        found
    }

    /// What the globs of `module` offer, even if it declares the name itself.
    pub(super) fn lookup_in_globs(
        &mut self,
        module: NodeId,
        name: &'a str,
        namespace: Namespace,
        viewer: Viewer,
    ) -> Found<'a> {
        let query = Query {
            module,
            name,
            namespace,
            viewer,
        };
        self.search_globs(query, &[], &mut Visited::default())
    }

    fn search_globs(
        &mut self,
        query: Query<'a>,
        hidden: &[NodeId],
        visited: &mut Visited<'a>,
    ) -> Found<'a> {
        let (mut found, mut offers) = (Found::default(), 0);
        for glob in self.globs_for(query.module, query.name, query.viewer) {
            if let Some(through) = self.search_glob(glob, query, visited) {
                offers += through.defs.len();
                found.merge(&through);
                // A private `fn drop` beside `pub use a::*` hides `a::drop` from other modules.
                found.merge(&Found {
                    defs: Vec::new(),
                    via: [&[glob], hidden].concat(),
                });
            }
        }
        // rustc overlooks that two globs differ if a third repeats the first.
        if offers > found.defs.len() {
            self.note_if_ambiguous(&found, query.name);
        }
        found
    }

    /// What one declaration of a name stands for in a namespace.
    fn meaning(&mut self, node: NodeId, namespace: Namespace) -> Found<'a> {
        use ItemKind::{
            Alias, Enum, ExternCrate, Fn, MacroCall, MacroRules, Module, Struct, Trait, Value,
        };
        if matches!(self.nodes[node].role, Role::Import(_)) {
            let mut found = self.resolve_import(node, namespace).found.clone();
            // With no definition, what it passed through is a glob of std that may have the name.
            let may_come_from_outside = found.via.iter().any(|&passed| self.reads_outside(passed));
            match found.defs.is_empty() && !may_come_from_outside {
                true => found.via.clear(),
                false => found.via.push(node),
            }
            return found;
        }
        match (self.nodes[node].item.kind, namespace) {
            (ExternCrate, Namespace::Type) => Found {
                defs: vec![self.def_of(self.extern_crate(node))],
                via: vec![node],
            },
            (Module | Alias | Enum | Struct | Trait, Namespace::Type)
            | (Fn | Value | Struct | MacroCall, Namespace::Value)
            | (MacroCall, Namespace::Type)
            | (MacroRules, Namespace::Macro) => self.declared(node, namespace),
            _ => Found::default(),
        }
    }

    /// A struct with named fields is not a value, and leaves that name to a glob's function.
    fn declared(&self, node: NodeId, namespace: Namespace) -> Found<'a> {
        let item = &self.nodes[node].item;
        let is_type_only = item.kind == ItemKind::Struct && item.body().is_some();
        if is_type_only && namespace == Namespace::Value {
            Found::default()
        } else {
            Found::of(Def::Node(node))
        }
    }

    /// Whether `node` is a glob of something whose names are not known.
    pub(super) fn reads_outside(&mut self, node: NodeId) -> bool {
        if !matches!(&self.nodes[node].role, Role::Import(leaf) if leaf.binding().is_none()) {
            return false;
        }
        let sources = &self.resolve_import(node, Namespace::Type).found;
        // In `use std::cmp::*; use Ordering::*;` the second has no definition, only a way there.
        let is_behind_glob = sources.defs.is_empty() && !sources.via.is_empty();
        is_behind_glob
            || sources
                .defs
                .iter()
                .any(|def| matches!(def, Def::Outside(_)))
    }

    /// `None` if the glob does not bring in the name. Of a glob of std, that is never known.
    fn search_glob(
        &mut self,
        glob: NodeId,
        query: Query<'a>,
        visited: &mut Visited<'a>,
    ) -> Option<Found<'a>> {
        let sources = self.resolve_import(glob, Namespace::Type);
        let mut found = None;
        for &source in &sources.found.defs {
            let through = match source {
                Def::Node(source) if self.nodes[source].module().is_some() => {
                    let viewer = self.viewer_through(query.viewer, query.module, source);
                    let through = self.search(
                        Query {
                            module: source,
                            viewer,
                            ..query
                        },
                        visited,
                    );
                    (!through.defs.is_empty() || !through.via.is_empty())
                        .then(|| (*through).clone())
                }
                Def::Node(source) => (query.namespace != Namespace::Macro
                    && self.has_variant(source, query.name))
                .then(|| Found::of(Def::Variant(source))),
                Def::Procedural(_) => (query.namespace == Namespace::Macro
                    && !crate::std_names::is_macro(query.name))
                .then(|| Found::of(source)),
                Def::Outside(_) | Def::Variant(_) => None,
            };
            if let Some(through) = through {
                found.get_or_insert_with(Found::default).merge(&through);
            }
        }
        found.or_else(|| self.reads_outside(glob).then(Found::default))
    }
}
