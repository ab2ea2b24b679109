//! The traits whose methods can be called in a module.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Def, Namespace, Viewer};
use crate::ids::NodeId;
use crate::program::Program;
use crate::syntax::item::ItemKind;

/// Something in scope that is a trait, or may be one.
#[derive(Clone, Debug)]
pub struct InScope<'a> {
    /// `None` for whatever a glob of std brings in.
    pub def: Option<Def<'a>>,
    /// The name that it has here.
    pub name: &'a str,
    pub via: Vec<NodeId>,
}

impl<'a> Program<'a> {
    /// For one module or block, without the blocks around it.
    pub fn traits_in(&mut self, scope: NodeId) -> Rc<Vec<InScope<'a>>> {
        if let Some(known) = self.memo.traits.get(&scope) {
            return Rc::clone(known);
        }
        let mut traits = Vec::new();
        self.collect_traits(
            scope,
            Viewer::Inside,
            &[],
            &mut FxHashSet::default(),
            &mut traits,
        );
        let traits = Rc::new(traits);
        self.memo.traits.insert(scope, Rc::clone(&traits));
        traits
    }

    fn collect_traits(
        &mut self,
        scope: NodeId,
        viewer: Viewer,
        globs: &[NodeId],
        followed: &mut FxHashSet<(NodeId, Viewer)>,
        traits: &mut Vec<InScope<'a>>,
    ) {
        let Some(module) = self.nodes[scope].module() else {
            return;
        };
        let visible = |nodes: &[NodeId]| {
            nodes
                .iter()
                .copied()
                .filter(|&node| self.is_visible(node, viewer))
                .collect::<Vec<_>>()
        };
        let (sources, own_globs) = (visible(&module.trait_sources), visible(&module.globs));
        for source in sources {
            let name = self.nodes[source].name();
            if self.nodes[source].is(ItemKind::Trait) {
                traits.push(InScope {
                    def: Some(Def::Node(source)),
                    name,
                    via: globs.to_vec(),
                });
                continue;
            }
            let found = &self.resolve_import(source, Namespace::Type).found;
            let via = [globs, &[source]].concat();
            let is_trait = |def: &Def| match *def {
                Def::Node(node) => self.nodes[node].is(ItemKind::Trait),
                other => matches!(other, Def::Outside(_)),
            };
            let mut defs: Vec<_> = found.defs.iter().copied().filter(is_trait).collect();
            if found.defs.is_empty() && found.via.iter().any(|&passed| self.reads_outside(passed)) {
                defs.push(Def::Outside(name));
            }
            traits.extend(defs.into_iter().map(|def| InScope {
                def: Some(def),
                name,
                via: via.clone(),
            }));
        }
        for glob in own_globs {
            if !followed.insert((glob, viewer)) {
                continue;
            }
            let via = [globs, &[glob]].concat();
            if self.reads_outside(glob) {
                traits.push(InScope {
                    def: None,
                    name: "",
                    via: via.clone(),
                });
            }
            for source in self
                .resolve_import(glob, Namespace::Type)
                .found
                .nodes()
                .collect::<Vec<_>>()
            {
                self.collect_traits(
                    source,
                    self.viewer_through(viewer, scope, source),
                    &via,
                    followed,
                    traits,
                );
            }
        }
    }
}
