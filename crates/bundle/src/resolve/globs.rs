//! Narrows a search to the globs that can have a name, so that a library with hundreds of
//! `pub use module::*` takes no longer for each name than one with a few.

use rustc_hash::FxHashMap;

use super::{Def, Namespace, Viewer};
use crate::ids::NodeId;
use crate::program::Program;

/// Up to this many globs are searched one by one.
const FEW: usize = 8;

#[derive(Default)]
pub struct GlobIndex<'a> {
    /// The globs whose names are all declared in the one module that they read.
    by_name: FxHashMap<&'a str, Vec<NodeId>>,
    others: Vec<NodeId>,
}

impl<'a> Program<'a> {
    /// The globs of `module` that `viewer` sees and that may bring in `name`.
    pub(super) fn globs_for(&mut self, module: NodeId, name: &str, viewer: Viewer) -> Vec<NodeId> {
        if let Some(index) = self.memo.globs.get(&(module, viewer)) {
            return index
                .by_name
                .get(name)
                .into_iter()
                .flatten()
                .chain(&index.others)
                .copied()
                .collect();
        }
        let node = &self.nodes[module];
        let all = node.module().map_or(&[][..], |module| &module.globs);
        let visible: Vec<_> = all
            .iter()
            .copied()
            .filter(|&glob| self.is_visible(glob, viewer))
            .collect();
        let is_final =
            self.memo.unsettled.is_empty() && self.memo.underway.is_empty() && !node.is_block();
        if is_final && visible.len() > FEW {
            let index = self.index_globs(module, viewer, &visible);
            self.memo.globs.insert((module, viewer), index);
        }
        visible
    }

    fn index_globs(&mut self, module: NodeId, viewer: Viewer, globs: &[NodeId]) -> GlobIndex<'a> {
        let mut index = GlobIndex::default();
        for &glob in globs {
            let closed = match self.resolve_import(glob, Namespace::Type).found.defs[..] {
                [Def::Node(source)] if self.nodes[source].parent.is_some() => {
                    self.nodes[source].module().filter(|read| {
                        let viewer = self.viewer_through(viewer, module, source);
                        !read
                            .globs
                            .iter()
                            .any(|&further| self.is_visible(further, viewer))
                    })
                }
                _ => None,
            };
            match closed {
                Some(read) => read
                    .names
                    .keys()
                    .for_each(|name| index.by_name.entry(name).or_default().push(glob)),
                None => index.others.push(glob),
            }
        }
        index
    }
}
