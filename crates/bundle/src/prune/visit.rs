//! Reads one kept item for what it needs.

use super::Pruner;
use super::scan::Spot;
use crate::ids::{CrateId, NodeId};
use crate::program::{Call, Extern, ModuleForm, Patch, Printing, Role, Supply, Treatment};
use crate::resolve::{Def, Namespace};
use crate::syntax::item::ItemKind;
use crate::syntax::token::arguments;
use crate::{Pruning, std_names};

impl<'a> Pruner<'_, 'a> {
    pub(super) fn visit(&mut self, id: NodeId) {
        let spot = Spot::new(self.program.site_of(id));
        let node = &self.program.nodes[id];
        if matches!(node.role, Role::Import(_)) {
            return self.visit_import(id);
        }
        let item = node.item;
        self.scan_attributes(&node.attrs.clone(), spot);
        self.scan(item.visibility(), spot);
        match item.kind {
            ItemKind::Module => self.visit_module(id),
            ItemKind::Use => {}
            ItemKind::ExternCrate => self.visit_extern_crate(id),
            ItemKind::ExternBlock => self.refuse_native_code(id),
            ItemKind::Impl => self.visit_impl(id, spot),
            ItemKind::Trait => self.visit_trait(id, spot),
            ItemKind::MacroRules => self.rename_if_exported(id),
            ItemKind::MacroCall => self.visit_call(id, spot),
            ItemKind::Fn
            | ItemKind::Value
            | ItemKind::Alias
            | ItemKind::Struct
            | ItemKind::Enum => {
                let code = item.after_keyword().get(1..).unwrap_or_default();
                let end = code.len() - usize::from(self.put_off_body(id));
                self.scan(&code[..end], spot);
                self.keep_declaration_in_trait(id);
            }
        }
        if self.is_wanted_whole(id) {
            self.need_children(id);
        }
    }

    pub(super) fn is_wanted_whole(&self, id: NodeId) -> bool {
        self.program.request.pruning == Pruning::Whole || self.program.is_solver_code(id)
    }

    fn need_children(&mut self, id: NodeId) {
        self.open_rows(id);
        for child in self.program.nodes[id].children.clone() {
            let treatment = self.program.nodes[child]
                .module()
                .map(|module| module.treatment);
            let is_wanted = match treatment {
                Some(Treatment::Neighbour) => false,
                Some(Treatment::Library) => self.program.request.pruning == Pruning::Whole,
                Some(Treatment::Solver) | None => true,
            };
            if is_wanted {
                self.need_for(child, None);
            }
        }
    }

    fn visit_module(&mut self, id: NodeId) {
        let node = &self.program.nodes[id];
        let Some(module) = node.module() else { return };
        if let Some(fault) = module.fault.clone().filter(|_| !node.is_conditional) {
            return self.program.fail(fault);
        }
        let (is_root, is_block, krate) = (node.parent.is_none(), node.is_block(), node.krate);
        if matches!(module.form, ModuleForm::File(_))
            && let Err(error) = self.program.check_syntax(module.body.lo)
        {
            return self.program.fail(error);
        }
        if is_root {
            self.visit_crate(id, krate);
        }
        if !is_block {
            self.warn_of_procedural_items(id);
        }
    }

    fn visit_crate(&mut self, root: NodeId, krate: CrateId) {
        if let Some(feature) = self.program.nodes[root].attr("feature") {
            let names: Vec<_> = arguments(feature.list()).map(|name| name[0].text).collect();
            let message = format!(
                "`{}` is a nightly feature, and judges run stable Rust",
                names.join("`, `")
            );
            let remedy = "do without the feature, or turn off the cargo feature that asks for it";
            self.program
                .refuse(feature.tokens[0].span(), message, remedy);
        }
        self.link(krate);
        for (target, _) in self.program.crates[krate].macro_imports.clone() {
            if matches!(target, Extern::Crate(source) if self.program.crates[source].supply == Supply::Provided)
            {
                self.program.rewrites.outside.insert(target);
                self.program.rewrites.outside_macros.insert(target);
            }
        }
    }

    /// What a procedural macro makes is unknown, and may be an impl that live code relies on.
    fn warn_of_procedural_items(&mut self, module: NodeId) {
        for child in self.program.nodes[module].children.clone() {
            let node = &self.program.nodes[child];
            if let Role::Call(Call::Procedural(source)) = node.role {
                let name = &self.program.crates[source].package.name;
                let message =
                    format!("the items of this procedural macro from `{name}` are left out");
                self.program.warn(
                    node.landmark(),
                    message,
                    "write them out if the solver relies on them",
                );
            }
        }
    }

    /// Where rustc lets the first of two globs win, the other may come first in a bundle.
    pub(super) fn warn_of_ambiguities(&mut self) {
        for candidates in std::mem::take(&mut self.program.memo.ambiguous) {
            if let [first, second, ..] = candidates[..]
                && candidates.iter().all(|&id| self.program.nodes[id].is_kept)
            {
                let (first, second) = (&self.program.nodes[first], &self.program.nodes[second]);
                let message = format!(
                    "`{}` is ambiguous: globs bring it from both `{}` and `{}`",
                    first.name(),
                    self.program.full_path(first.scope),
                    self.program.full_path(second.scope)
                );
                self.program.warn(
                    second.landmark(),
                    message,
                    "`use` the one that you mean by its name, beside the globs",
                );
            }
        }
    }

    fn visit_import(&mut self, id: NodeId) {
        let namespaces = [Namespace::Type, Namespace::Value, Namespace::Macro];
        let all = namespaces.map(|namespace| self.program.resolve_import(id, namespace));
        let defs: Vec<Def> = all
            .iter()
            .flat_map(|resolved| resolved.found.defs.iter().copied())
            .collect();
        let is_procedural = |def: &Def| matches!(def, Def::Procedural(_));
        if let Some(&Def::Procedural(source)) =
            defs.first().filter(|_| defs.iter().all(is_procedural))
        {
            // The refusal comes where the macro is used, if it is.
            match self.program.nodes[id].printing {
                Printing::Alone => {
                    self.program.rewrites.omitted.insert(id);
                }
                Printing::WithParent => {
                    self.refuse_procedural(self.program.nodes[id].landmark(), source)
                }
            }
            return;
        }
        for (resolved, namespace) in all.iter().zip(namespaces) {
            self.need_found(&resolved.found);
            self.program
                .note_if_hidden_late(id, &resolved.found, namespace);
        }
        let fruitful = all.iter().find(|resolved| !resolved.found.defs.is_empty());
        let start = fruitful.unwrap_or(&all[0]).start;
        self.relocate_import(id, start);
        if start != all[2].start {
            self.relocate_textual_namesake(id, all[2].start);
        }
    }

    fn visit_extern_crate(&mut self, id: NodeId) {
        let target = self.program.extern_crate(id);
        match self.program.def_of(target) {
            Def::Node(root) => self.need(root),
            Def::Outside(_) => {
                self.program.rewrites.outside.insert(target);
            }
            Def::Procedural(_) | Def::Variant(_) => {
                self.program.rewrites.omitted.insert(id);
            }
        }
        if let (Extern::Crate(_), [first, .., last, _]) =
            (target, self.program.nodes[id].item.after_visibility())
        {
            let name = self.program.nodes[id].name();
            self.program.rewrites.patch(
                first.lo,
                Patch::ExternCrate {
                    end: last.hi,
                    target,
                    name,
                },
            );
        }
    }

    fn refuse_native_code(&mut self, block: NodeId) {
        let node = &self.program.nodes[block];
        let links = node.attrs.iter().filter(|meta| meta.name() == "link");
        let named = links
            .flat_map(|link| arguments(link.list()))
            .filter(|pair| pair[0].is("name"));
        let from_script = self.program.crates[node.krate]
            .script
            .native_libraries
            .iter();
        let mut libraries = (named.filter_map(|pair| pair.last()?.string_value()))
            .chain(from_script.filter_map(|library| Some(library.rsplit('=').next()?.to_owned())));
        if let Some(library) = libraries.find(|library| !std_names::is_system_library(library)) {
            let message =
                format!("this needs the native library `{library}`, which one file cannot carry");
            self.program.refuse(
                node.landmark(),
                message,
                "use a crate that is written in Rust alone",
            );
        }
    }
}
