//! What must change for code to mean the same in one file, noted by position as it is analysed.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Extern;
use crate::ids::{CrateId, GateId, NodeId};
use crate::sources::Pos;

#[derive(Default)]
pub struct Rewrites<'a> {
    patches: FxHashMap<Pos, Patch<'a>>,
    /// For each `crate` in a macro, the modules that it is expanded in.
    pub callers: FxHashMap<Pos, Vec<NodeId>>,
    /// What stands in for the extern prelude and `#[macro_use]` in each module.
    pub imports: FxHashMap<NodeId, BTreeSet<Import<'a>>>,
    /// The stretches of macro templates that go unless their gate opens, by their start.
    pub cuts: FxHashMap<Pos, (Pos, GateId)>,
    /// Doc comments among a macro's arguments that were seen to end up as plain attributes.
    pub idle_docs: FxHashSet<Pos>,
    /// Doc comments that a macro needs or reads, by their start or their end.
    pub used_docs: FxHashSet<Pos>,
    /// Tokens that reach `stringify!`, which prints the blanks around them.
    pub stringified: FxHashSet<Pos>,
    /// The crates outside the bundle that it names.
    pub outside: BTreeSet<Extern<'a>>,
}

/// A change to one token, or to the tokens from it up to `end`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Patch<'a> {
    Unchanged,
    /// The token is in a macro whose calls need different changes.
    Conflict,
    Text { end: Pos, text: String },
    /// The path of a crate's root, then some text.
    Root(Extern<'a>, String),
    /// The path of an exported macro, then some text.
    Macro(NodeId, String),
    /// Whether the `cfg` option that starts here holds.
    Option(bool),
    /// The semicolon of a `mod` line, where the file's items go.
    Module(NodeId),
    /// The expression in the included file that starts at `file`.
    Include { end: Pos, file: Pos },
    /// An `extern crate` within a function or a macro, which becomes a `use`.
    ExternCrate(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Import<'a> {
    Crate { name: &'a str, target: Extern<'a> },
    Macro { name: &'a str, definition: NodeId },
    /// What `crate` means in a macro that several crates call.
    Caller(CrateId),
}

impl<'a> Rewrites<'a> {
    pub fn patch(&mut self, at: Pos, patch: Patch<'a>) {
        let known = self.patches.entry(at).or_insert_with(|| patch.clone());
        if *known != patch {
            *known = Patch::Conflict;
        }
    }

    pub fn patch_at(&self, at: Pos) -> Option<&Patch<'a>> {
        self.patches.get(&at)
    }

    pub fn import(&mut self, module: NodeId, import: Import<'a>) {
        self.imports.entry(module).or_default().insert(import);
    }
}
