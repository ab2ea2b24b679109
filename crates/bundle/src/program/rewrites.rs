//! What must change for code to mean the same in one file, noted by position as it is analysed.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Extern;
use crate::ids::{CrateId, GateId, NodeId};
use crate::sources::Pos;

/// Stands for `crate` where that must stay one token, or means several crates.
pub const CALLER_ALIAS: &str = "this_crate";

#[derive(Default)]
pub struct Rewrites<'a> {
    patches: FxHashMap<Pos, Patch<'a>>,
    /// For each name that a macro is called by, the renamed macros that it means, or `None` for another.
    meanings: FxHashMap<Pos, BTreeSet<Option<NodeId>>>,
    /// What stands in for the extern prelude and `#[macro_use]` in each module.
    pub imports: FxHashMap<NodeId, BTreeSet<Import<'a>>>,
    /// The stretches of macro templates that go unless their gate opens, by their start.
    pub cuts: FxHashMap<Pos, (Pos, GateId)>,
    /// Imports of procedural macros that nothing calls.
    pub omitted: FxHashSet<NodeId>,
    /// Default methods that every kept impl overrides.
    pub bodiless: FxHashSet<NodeId>,
    /// Private items on the way from the entry point to the solver.
    pub made_public: FxHashSet<NodeId>,
    /// The macros that the bundle calls.
    pub called: FxHashSet<NodeId>,
    /// Those of them that another crate than their own calls.
    pub called_from_outside: FxHashSet<NodeId>,
    /// The rules that some call takes, by their macro and their index.
    pub used_rules: FxHashSet<(NodeId, usize)>,
    /// The lone names that libraries call macros by, which the solver's macros must not capture.
    pub macros_in_libraries: FxHashSet<&'a str>,
    /// Attributes that were seen to end up on something, rather than in a matcher.
    pub applied_attrs: FxHashSet<Pos>,
    /// Attributes and doc comments that a macro needs or reads, by their start or their end.
    pub used_docs: FxHashSet<Pos>,
    /// Tokens that reach `stringify!`.
    pub stringified: FxHashSet<Pos>,
    /// Tokens and closing brackets after which `stringify!` prints a blank, if there is one.
    pub spaced: FxHashSet<Pos>,
    /// The crates outside the bundle that it names.
    pub outside: BTreeSet<Extern<'a>>,
    /// Those of them that need `#[macro_use]`.
    pub outside_macros: BTreeSet<Extern<'a>>,
}

/// A change to one token, or to the tokens from it up to `end`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Patch<'a> {
    Unchanged,
    /// The token is in a macro whose calls need different changes.
    Conflict,
    Delete {
        end: Pos,
    },
    Text {
        end: Pos,
        text: String,
    },
    /// The path of a crate's root, then some text.
    Root(Extern<'a>, String),
    /// A `use` whose path, which a macro is given, starts at this root.
    UseFrom(CrateId),
    /// The `crate` of `pub(crate)`.
    Within(CrateId),
    Macro(NodeId, MacroForm),
    /// The semicolon of a `use`, after which a renamed macro is exported under this name too.
    AlsoExport(NodeId, &'a str),
    /// Whether the `cfg` option that starts here holds.
    Option(bool),
    /// The semicolon of a `mod` line, where the file's items go.
    Module(NodeId),
    /// The expression in the included file that starts at `file`.
    Include {
        end: Pos,
        file: Pos,
    },
    ExternCrate {
        end: Pos,
        target: Extern<'a>,
        name: &'a str,
    },
}

/// How an exported macro's new name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroForm {
    Name,
    Path,
    /// The path, then `as` and the old name.
    Import,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Import<'a> {
    Crate {
        name: &'a str,
        target: Extern<'a>,
    },
    Macro {
        name: &'a str,
        source: Extern<'a>,
        definition: Option<NodeId>,
    },
}

impl<'a> Rewrites<'a> {
    pub fn patch(&mut self, at: Pos, patch: Patch<'a>) {
        let known = self.patches.entry(at).or_insert_with(|| patch.clone());
        if *known != patch {
            *known = Patch::Conflict;
        }
    }

    /// Whether two calls mean the same macro is for [`Self::note_meaning`] to tell.
    pub fn rename_macro(&mut self, at: Pos, definition: NodeId, form: MacroForm) {
        if !matches!(self.patches.get(&at), Some(Patch::Macro(..))) {
            self.patch(at, Patch::Macro(definition, form));
        }
    }

    pub fn note_meaning(&mut self, name: Pos, renamed: Option<NodeId>) {
        self.meanings.entry(name).or_default().insert(renamed);
    }

    pub fn patch_at(&self, at: Pos) -> Option<&Patch<'a>> {
        match self.patches.get(&at)? {
            Patch::Macro(..)
                if self
                    .meanings
                    .get(&at)
                    .is_some_and(|meanings| meanings.len() > 1) =>
            {
                Some(&Patch::Conflict)
            }
            Patch::Unchanged => None,
            patch => Some(patch),
        }
    }

    pub fn import(&mut self, module: NodeId, import: Import<'a>) {
        self.imports.entry(module).or_default().insert(import);
    }
}
