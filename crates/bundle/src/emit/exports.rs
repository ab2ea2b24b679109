//! Gives a library's exported macros their old names back.
//!
//! rustc cannot always find a macro in the crate's root if another macro defined it. Such a one is
//! imported where it is in textual scope, and passed up from module to module.

use std::collections::BTreeSet;

use super::Printer;
use super::glue::{aliased, guarded};
use crate::cfg::combine;
use crate::ids::NodeId;
use crate::program::{Extern, Printing};

impl Printer<'_, '_> {
    /// A path that leads to an exported macro from anywhere.
    pub(super) fn macro_path(&self, definition: NodeId) -> String {
        let root = match self.is_passed_up(definition) {
            true => self.names.root(
                self.program,
                Extern::Crate(self.program.nodes[definition].krate),
            ),
            false => "crate".into(),
        };
        format!(
            "{root}::{}",
            self.names.exported_macro(self.program, definition)
        )
    }

    /// Writes the imports that end `module`.
    pub(super) fn exported_macros(&mut self, module: NodeId, indent: &str) {
        let program = self.program;
        let mut lines = BTreeSet::new();
        for &id in self.names.exported(self.krate()) {
            let Some(depth) = program.ancestors(id).position(|outer| outer == module) else {
                continue;
            };
            if program.nodes[module].parent.is_none() {
                let line = format!(
                    "pub use {};",
                    aliased(&self.macro_path(id), program.nodes[id].name())
                );
                lines.insert(guarded(self.condition_of_macro(id), line));
            }
            if self.is_passed_up(id) {
                let within: Vec<_> = program
                    .ancestors(id)
                    .take(depth)
                    .map(|id| &program.nodes[id])
                    .collect();
                let child = within
                    .iter()
                    .rfind(|node| node.module().is_some())
                    .and_then(|child| child.item.name());
                let prefix = child
                    .map(|name| format!("self::{}::", name.spelling()))
                    .unwrap_or_default();
                let conditions: Vec<_> = within
                    .iter()
                    .flat_map(|node| node.conditions.iter().cloned())
                    .collect();
                let line = format!(
                    "pub use {prefix}{};",
                    self.names.exported_macro(program, id)
                );
                lines.insert(guarded(
                    (!conditions.is_empty()).then(|| combine("all", conditions)),
                    line,
                ));
            }
        }
        self.paragraph(lines, indent);
    }

    fn is_passed_up(&self, definition: NodeId) -> bool {
        let (program, namesakes) = (self.program, self.namesakes(definition));
        let is_in_written_module =
            |&id: &NodeId| program.nodes[program.nodes[id].scope].printing == Printing::Alone;
        namesakes.iter().any(|&id| program.nodes[id].depth > 0)
            && namesakes.iter().all(is_in_written_module)
    }

    /// The kept macros that a crate exports under one name. A `cfg` chooses among them.
    fn namesakes(&self, definition: NodeId) -> Vec<NodeId> {
        let node = &self.program.nodes[definition];
        let exported = self.names.exported(node.krate).iter().copied();
        exported
            .filter(|&id| self.program.nodes[id].name() == node.name())
            .collect()
    }

    /// The `cfg` under which some macro of this name and crate exists.
    pub(super) fn condition_of_macro(&self, definition: NodeId) -> Option<String> {
        let mut cases = Vec::new();
        for id in self.namesakes(definition) {
            let around = self
                .program
                .ancestors(id)
                .flat_map(|id| &self.program.nodes[id].conditions);
            let parts: Vec<_> = around
                .chain(self.names.platform(self.program.nodes[id].krate))
                .cloned()
                .collect();
            cases.push((!parts.is_empty()).then(|| combine("all", parts))?);
        }
        Some(combine("any", cases))
    }
}
