//! Names that globs leave ambiguous and rustc lets pass. It then goes by the order in which imports
//! resolve, which changes when the crates become one.

use super::{Found, Namespace, Viewer};
use crate::ids::NodeId;
use crate::program::Program;

impl<'a> Program<'a> {
    /// A name that a `cfg` or a private item decides is not ambiguous.
    pub fn note_if_ambiguous(&mut self, found: &Found<'a>, name: &str) {
        let is_hidden = |&node: &NodeId| {
            self.nodes[node].name() == name && !self.is_visible(node, Viewer::OtherCrate)
        };
        let mut nodes = found.nodes().chain(found.via.iter().copied());
        if found.defs.len() > 1
            && !nodes.any(|node| self.nodes[node].is_conditional)
            && !found.via.iter().any(is_hidden)
        {
            self.memo.ambiguous.insert(found.nodes().collect());
        }
    }

    /// In one crate, `import` may take a glob's item before a macro has made the one that hides it,
    /// and rustc crashes. Another crate's macros have all run.
    pub fn note_if_hidden_late(&mut self, import: NodeId, found: &Found<'a>, namespace: Namespace) {
        for id in found.nodes() {
            let made = &self.nodes[id];
            if made.depth > 0 && made.krate != self.nodes[import].krate && !found.via.is_empty() {
                let (module, name) = (made.scope, made.name());
                let mut rivals = self.lookup_in_globs(module, name, namespace, Viewer::OtherCrate);
                rivals.merge(found);
                self.note_if_ambiguous(&rivals, name);
            }
        }
    }
}
