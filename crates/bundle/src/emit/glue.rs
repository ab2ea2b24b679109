//! The lines that solder adds so that modules can stand in for crates.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::names::spelled;
use super::{Printer, lints};
use crate::Edition;
use crate::cfg::common_platform;
use crate::ids::{CrateId, NodeId};
use crate::program::{Extern, Import, ModuleForm, Printing, Program, Treatment};
use crate::sources::Pos;

/// `path as name`, or `path` if it ends in that name.
pub fn aliased(path: &str, name: &str) -> String {
    match path.rsplit("::").next() == Some(name) {
        true => path.to_owned(),
        false => format!("{path} as {}", spelled(name)),
    }
}

/// The modules that need imports and are not written by themselves, by their first byte.
pub fn inner_modules(program: &Program) -> FxHashMap<Pos, Vec<NodeId>> {
    let mut modules = FxHashMap::<_, Vec<_>>::default();
    for &id in program.rewrites.imports.keys() {
        let node = &program.nodes[id];
        if let Some(module) = node.module().filter(|module| {
            module.form == ModuleForm::Inline && node.printing == Printing::WithParent
        }) {
            modules.entry(module.body.lo).or_default().push(id);
        }
    }
    modules
}

impl Printer<'_, '_> {
    pub(super) fn crate_attributes(&mut self) {
        let program = self.program;
        let crates = program.kept_crates();
        if let Some(limit) = crates
            .iter()
            .filter_map(|&krate| program.crates[krate].recursion_limit)
            .max()
        {
            self.page
                .line(&format!("#![recursion_limit = \"{limit}\"]"), "");
        }
        for lint in lints::allowed_everywhere(program) {
            self.page.line(&format!("#![allow({lint})]"), "");
        }
    }

    pub(super) fn library_attributes(&mut self, krate: CrateId) {
        if let Some(platform) = self.names.platform(krate) {
            self.page.line(&format!("#[cfg({platform})]"), "");
        }
        let lints = lints::allowed_in(self.program, krate).join(", ");
        self.page.line(&format!("#[allow({lints})]"), "");
    }

    pub(super) fn added_attributes(&mut self, id: NodeId, conditions: &[String]) {
        let (node, indent) = (&self.program.nodes[id], || self.page.indentation());
        let module = node.module();
        let guard = module.and_then(|module| module.guard.as_ref());
        let mut lines: Vec<_> = conditions
            .iter()
            .chain(guard)
            .map(|condition| format!("#[cfg({condition})]"))
            .collect();
        // In a binary, what only the tests or another solver use is dead.
        let is_top = self.is_own() && self.program.nodes[node.scope].parent.is_none();
        match module.map(|module| module.treatment) {
            Some(Treatment::Library) if self.treatment == Treatment::Solver => {
                lines.push("#[allow(unused)]".into())
            }
            Some(_) if is_top && self.treatment == Treatment::Library => {
                lines.push("#[allow(dead_code)]".into())
            }
            _ => {}
        }
        if !lines.is_empty() {
            let indent = indent();
            lines.iter().for_each(|line| self.page.line(line, &indent));
        }
    }

    pub(super) fn added_imports(&mut self, modules: &[NodeId], indent: &str) {
        let program = self.program;
        let imports: BTreeSet<_> = modules
            .iter()
            .filter_map(|module| program.rewrites.imports.get(module))
            .flatten()
            .collect();
        let is_top = program.crates[CrateId::OWN].root == modules.first().copied();
        let mut lines = BTreeSet::new();
        for &import in imports {
            let (path, name, condition) = match import {
                Import::Crate {
                    name,
                    target: Extern::Crate(krate),
                } if is_top && self.names.module(krate) == Some(name) => continue,
                Import::Crate { name, target } => {
                    let platform = match target {
                        Extern::Crate(krate) => self.names.platform(krate).cloned(),
                        Extern::Sysroot(_) => None,
                    };
                    (self.names.root(program, target), name, platform)
                }
                Import::Macro {
                    name,
                    source,
                    definition,
                } => {
                    // Its old path may lead to a function or a module as well.
                    let path = match definition {
                        Some(definition) => self.macro_path(definition),
                        None => format!("{}::{}", self.names.root(program, source), spelled(name)),
                    };
                    (
                        path,
                        name,
                        definition.and_then(|definition| self.condition_of_macro(definition)),
                    )
                }
            };
            lines.insert(guarded(condition, format!("use {};", aliased(&path, name))));
        }
        self.paragraph(lines, indent);
    }

    /// What the libraries need of the crate's root.
    pub(super) fn root_glue(&mut self) {
        let program = self.program;
        let mut lines = BTreeSet::new();
        for &target in &program.rewrites.outside {
            let has_macros = program.rewrites.outside_macros.contains(&target);
            let name = match target {
                Extern::Sysroot(name) => name.to_owned(),
                Extern::Crate(krate) => program.crates[krate].name(),
            };
            let is_implied = name == "std" || (name != "alloc" && program.edition > Edition::E2015);
            let is_declared = self.root_declares(&name);
            if has_macros && !(is_declared && self.root_has_macros_of(target)) {
                let alias = if is_declared { " as _" } else { "" };
                lines.insert(format!("#[macro_use] extern crate {name}{alias};"));
            } else if !is_implied && !is_declared {
                lines.insert(format!("extern crate {name};"));
            }
            self.page.draft.extern_crates += &match has_macros {
                true => format!("#[macro_use] extern crate {name};\n"),
                false if name == "std" => String::new(),
                false => format!("extern crate {name};\n"),
            };
        }
        self.paragraph(lines, "");
        if program
            .kept_crates()
            .iter()
            .any(|&krate| program.crates[krate].assumes_platform)
        {
            let guard = format!("#[cfg(not({}))]", common_platform());
            self.paragraph(
                [guard + " compile_error!(\"bundled for common platforms\");"].into(),
                "",
            );
        }
    }

    fn root_declares(&self, name: &str) -> bool {
        let root = self.program.nodes[self.module].module();
        let declared = root
            .and_then(|root| root.names.get(name))
            .into_iter()
            .flatten();
        declared.copied().any(|id| {
            self.program.nodes[id].is(crate::syntax::item::ItemKind::ExternCrate)
                && self.is_printed(id)
        })
    }

    fn root_has_macros_of(&self, target: Extern) -> bool {
        self.program.crates[CrateId::OWN]
            .macro_imports
            .iter()
            .any(|(imported, _)| *imported == target)
    }

    pub(super) fn paragraph(&mut self, lines: BTreeSet<String>, indent: &str) {
        if !lines.is_empty() {
            self.page.empty_line(indent);
            lines.iter().for_each(|line| self.page.line(line, indent));
            self.page.empty_line(indent);
        }
    }
}

pub fn guarded(condition: Option<String>, line: String) -> String {
    condition
        .map(|condition| format!("#[cfg({condition})] "))
        .unwrap_or_default()
        + &line
}
