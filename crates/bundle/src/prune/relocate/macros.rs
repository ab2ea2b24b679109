//! The names of macros. Those that libraries export are renamed, since they all land in one root.

use crate::ids::{CrateId, NodeId};
use crate::load::Site;
use crate::program::{Extern, Import, MacroForm, Patch, Role};
use crate::prune::Pruner;
use crate::resolve::{Callee, Def, MacroRoute, Namespace, ResolvedMacro, Start};
use crate::syntax::Token;
use crate::syntax::token::any_suffix;

impl<'a> Pruner<'_, 'a> {
    pub fn rename_if_exported(&mut self, definition: NodeId) {
        let node = &self.program.nodes[definition];
        let Some(name) = node
            .item
            .name()
            .filter(|_| self.program.is_renamed(definition))
        else {
            return;
        };
        // A macro that is given the name may use it for something else too.
        let mut siblings = node
            .parent
            .iter()
            .flat_map(|&parent| &self.program.nodes[parent].children)
            .filter(|_| node.depth > 0);
        let has_other_use = siblings.any(|&sibling| any_suffix(self.program.nodes[sibling].item.tokens, &mut |rest| {
    matches!(rest, [before, same, after, ..] if same.lo == name.lo && same.text == name.text && !before.is("!") && !after.is("!"))
}));
        if has_other_use {
            self.program.rewrites.patch(name.lo, Patch::Conflict);
        }
        // Each call that `local_inner_macros` would redirect is given its path instead.
        if let Some([_, list]) = node.attr("macro_export").map(|export| export.tokens) {
            self.program
                .rewrites
                .patch(list.lo, Patch::Delete { end: list.hi });
        }
        self.program
            .rewrites
            .rename_macro(name.lo, definition, MacroForm::Name);
    }

    pub(super) fn note_macro_name(&mut self, name: &Token<'a>, site: Site) {
        if self.program.crate_at(site) != CrateId::OWN {
            self.program.rewrites.macros_in_libraries.insert(name.text);
        }
    }

    /// For a call by a lone `name`, followed by `bang`.
    pub fn relocate_macro_name(
        &mut self,
        name: &Token<'a>,
        bang: Option<&Token<'a>>,
        found: &ResolvedMacro<'a>,
        site: Site,
    ) {
        let renamed = match &found.callee {
            Callee::Rules(macros) => macros
                .iter()
                .copied()
                .find(|&definition| self.program.is_renamed(definition)),
            Callee::Outside(_) | Callee::Procedural(_) => None,
        };
        self.note_macro_name(name, site);
        self.program.rewrites.note_meaning(name.lo, renamed);
        match (found.route, renamed) {
            // Where the `cfg` is off the name means another macro, so it must stay.
            (MacroRoute::Textual, Some(definition))
                if self.program.nodes[definition].is_conditional =>
            {
                let module = self.program.named_module(site.scope);
                let by_path = self
                    .program
                    .lookup_around(module, name.text, Namespace::Macro);
                if self.program.is_declared_around(module, name.text) && !by_path.defs.is_empty() {
                    self.need_found(&by_path);
                } else {
                    let source = Extern::Crate(self.program.nodes[definition].krate);
                    self.program.rewrites.import(
                        module,
                        Import::Macro {
                            name: name.text,
                            source,
                            definition: Some(definition),
                        },
                    );
                }
            }
            (MacroRoute::Textual, Some(definition)) => {
                let is_direct = bang.is_some_and(|bang| self.program.are_adjacent(name, bang));
                // The name alone is in scope here, but a template may be expanded elsewhere too.
                let form = if is_direct && !site.has_written(name) {
                    MacroForm::Path
                } else {
                    MacroForm::Name
                };
                self.program
                    .rewrites
                    .rename_macro(name.lo, definition, form);
            }
            (MacroRoute::MacroUse(source), definition) => {
                let module = self.program.named_module(site.scope);
                self.program.rewrites.import(
                    module,
                    Import::Macro {
                        name: name.text,
                        source,
                        definition,
                    },
                );
            }
            (MacroRoute::OwnCrate, _) => {
                if let Some(krate) = self
                    .program
                    .local_inner_crate(name)
                    .filter(|&krate| krate != CrateId::OWN)
                {
                    self.program.rewrites.patch(
                        name.lo,
                        Patch::Root(Extern::Crate(krate), format!("::{}", name.spelling())),
                    );
                }
            }
            _ => {}
        }
    }

    /// For an import that names a renamed macro in textual scope along with a function or a type.
    pub fn relocate_textual_namesake(&mut self, id: NodeId, start: Start<'a>) {
        let node = &self.program.nodes[id];
        let (Role::Import(leaf), Start::Textual(definition)) = (&node.role, start) else {
            return;
        };
        let (Some(semicolon), true) =
            (node.item.tokens.last(), self.program.is_renamed(definition))
        else {
            return;
        };
        let (name, scope) = (leaf.end.text, node.scope);
        // With a new name, the import can go through the old one, once the module has that.
        let is_renaming = leaf.rename.is_some() && node.item.attrs().is_empty();
        let by_path = self.program.lookup_around(scope, name, Namespace::Macro);
        let can_add_old_name = is_renaming
            && (by_path.defs.is_empty() || !self.program.is_declared_around(scope, name));
        let is_root = self.program.nodes[scope].parent.is_none();
        match by_path.defs == [Def::Node(definition)] {
            true if is_root || !can_add_old_name => self.need_found(&by_path),
            _ if can_add_old_name => self
                .program
                .rewrites
                .patch(semicolon.lo, Patch::AlsoExport(definition, name)),
            _ => self.program.rewrites.patch(semicolon.lo, Patch::Conflict),
        }
    }
}
