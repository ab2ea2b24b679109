//! Notes how each path must change once its crate is a module.
//!
//! Only paths that take effect are changed. The same tokens in a macro's matcher, or under
//! `stringify!`, stay as they are.

use std::collections::{BTreeMap, BTreeSet};

use super::Pruner;
use crate::Edition;
use crate::ids::{CrateId, NodeId};
use crate::load::Site;
use crate::program::{CALLER_ALIAS, Extern, Import, MacroForm, Patch, Role, Supply};
use crate::resolve::{Callee, MacroRoute, Namespace, ResolvedMacro, Start, Viewer};
use crate::sources::Pos;
use crate::syntax::path::Path;
use crate::syntax::token::unwrapped;
use crate::syntax::use_tree::Leaf;
use crate::syntax::{Token, Tokens, trivia};

/// Each `crate`, with the modules where it takes effect. In a macro there may be several.
#[derive(Default)]
pub struct Callers(BTreeMap<(Pos, Pos), (CrateUse, BTreeSet<NodeId>)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CrateUse {
    /// `pub(crate)`
    Visibility,
    Path,
    /// A macro takes it as one token, so it must stay one.
    Alone,
}

impl<'a> Pruner<'_, 'a> {
    pub(super) fn relocate_path(&mut self, path: &Path<'a>, start: Start<'a>, site: Site) {
        match start {
            Start::Prelude(target) if self.keeps_its_name(path, target, site) => {}
            Start::Prelude(target) => {
                match path.global.is_some() || self.is_taken(path.head().text, site) {
                    true => self.patch_head(path, target, String::new()),
                    false => self.import_crate(path.head().text, target, site),
                }
            }
            Start::Root => self.start_at_root(path, site),
            Start::Scope | Start::Keyword | Start::Textual(_) => {}
        }
    }

    pub(super) fn relocate_import(&mut self, id: NodeId, start: Start<'a>) {
        let Role::Import(leaf) = &self.program.nodes[id].role else {
            return;
        };
        let (leaf, site) = (leaf.clone(), self.program.site_of(id));
        let Some(&head) = leaf.path.segments.first() else {
            let root = Extern::Crate(self.program.crate_at(site));
            return self.patch_first(leaf.path.global, leaf.end, Patch::Root(root, "::*".into()));
        };
        let after_head = self.program.sources.file(head.lo);
        let after_head = trivia::skip(&after_head.text[(head.hi - after_head.start) as usize..]);
        let goes_on = after_head.starts_with("::") || after_head.starts_with("as");
        let is_2015 = self.program.edition == Edition::E2015;
        match start {
            Start::Keyword if head.is("crate") => {
                self.note_caller(
                    head,
                    if goes_on {
                        CrateUse::Path
                    } else {
                        CrateUse::Alone
                    },
                    site,
                );
            }
            Start::Prelude(target) if self.keeps_its_name(&leaf.path, target, site) => {}
            Start::Prelude(target) => {
                let is_at_top = self.program.crates[CrateId::OWN].root
                    == Some(self.program.named_module(site.scope));
                let reads_better_in_place = !is_at_top && (site.depth == 0 || is_2015);
                match reads_better_in_place
                    || leaf.path.global.is_some()
                    || self.is_taken(head.text, site)
                {
                    true => self.patch_import(&leaf, target),
                    false => self.import_crate(head.text, target, site),
                }
            }
            Start::Textual(definition) if self.program.is_renamed(definition) => {
                let form = if leaf.rename.is_some() {
                    MacroForm::Path
                } else {
                    MacroForm::Import
                };
                self.program
                    .rewrites
                    .patch(head.lo, Patch::Macro(definition, form));
            }
            Start::Scope
                if is_2015
                    && leaf.path.global.is_none()
                    && self.program.edition_of(head) > Edition::E2015 =>
            {
                self.patch_text(head, format!("self::{}", head.spelling()));
            }
            Start::Root => {
                let item = self.program.nodes[id].item;
                match item
                    .keyword()
                    .filter(|keyword| !self.program.are_adjacent(keyword, &item.use_tree()[0]))
                {
                    Some(keyword) if leaf.path.global.is_none() => self
                        .program
                        .rewrites
                        .patch(keyword.lo, Patch::UseFrom(self.program.crate_at(site))),
                    _ => self.start_at_root(&leaf.path, site),
                }
            }
            Start::Scope | Start::Keyword | Start::Textual(_) => {}
        }
    }

    /// Whether the path starts at a crate outside the bundle, by the name that it has there.
    fn keeps_its_name(&mut self, path: &Path<'a>, target: Extern<'a>, site: Site) -> bool {
        let name = match target {
            Extern::Sysroot(name) => name.to_owned(),
            Extern::Crate(krate) => match self.program.crates[krate].supply {
                Supply::Provided => self.program.crates[krate].name(),
                Supply::Bundled => return false,
                Supply::ProcMacro => return true,
            },
        };
        self.program.rewrites.outside.insert(target);
        // The 2015 edition starts an import at the root, whatever the module declares.
        let is_exposed = self.program.edition_of(path.head()) == Edition::E2015
            && self.is_hidden(path.head().text, site);
        name == path.head().text && (path.global.is_some() || !is_exposed)
    }

    fn is_hidden(&mut self, name: &'a str, site: Site) -> bool {
        self.program
            .lookup_around(site.scope, name, Namespace::Type)
            .nodes()
            .next()
            .is_some()
    }

    fn is_taken(&mut self, name: &'a str, site: Site) -> bool {
        let module = self.program.named_module(site.scope);
        !self
            .program
            .lookup(module, name, Namespace::Type, Viewer::Inside)
            .defs
            .is_empty()
    }

    fn import_crate(&mut self, name: &'a str, target: Extern<'a>, site: Site) {
        let module = self.program.named_module(site.scope);
        self.program
            .rewrites
            .import(module, Import::Crate { name, target });
    }

    /// An import of the crate itself must go on binding the same name.
    fn patch_import(&mut self, leaf: &Leaf<'a>, target: Extern<'a>) {
        let binding = leaf
            .binding()
            .filter(|_| leaf.rename.is_none() && leaf.path.segments.len() == 1);
        let mut rename = binding
            .map(|name| format!(" as {}", name.spelling()))
            .unwrap_or_default();
        if leaf.end.is("self") {
            self.patch_text(leaf.end, format!("self{}", std::mem::take(&mut rename)));
        }
        self.patch_head(&leaf.path, target, rename);
    }

    fn start_at_root(&mut self, path: &Path<'a>, site: Site) {
        let krate = self.program.crate_at(site);
        if krate != CrateId::OWN || self.program.edition > Edition::E2015 {
            self.patch_head(
                path,
                Extern::Crate(krate),
                format!("::{}", path.head().spelling()),
            );
        }
    }

    fn patch_head(&mut self, path: &Path<'a>, target: Extern<'a>, suffix: String) {
        self.patch_first(path.global, path.head(), Patch::Root(target, suffix));
    }

    fn patch_first(&mut self, colons: Option<&Token<'a>>, first: &Token<'a>, patch: Patch<'a>) {
        if let Some(colons) = colons {
            self.program
                .rewrites
                .patch(colons.lo, Patch::Delete { end: colons.hi });
        }
        self.program.rewrites.patch(first.lo, patch);
    }

    fn patch_text(&mut self, token: &Token<'a>, text: String) {
        self.program.rewrites.patch(
            token.lo,
            Patch::Text {
                end: token.hi,
                text,
            },
        );
    }

    /// `scope` is what stands in the brackets of `pub(..)`.
    pub(super) fn relocate_visibility(&mut self, scope: Tokens<'a>, site: Site) {
        let Some((first, rest)) = scope.split_first() else {
            return;
        };
        match Path::parse(unwrapped(rest)) {
            None if first.is("crate") => self.note_caller(first, CrateUse::Visibility, site),
            Some(path) if path.head().is("crate") => {
                self.note_caller(path.head(), CrateUse::Path, site)
            }
            Some(path) if path.head().is_ident() && !path.head().is_keyword() => {
                self.start_at_root(&path, site)
            }
            _ => {}
        }
    }

    /// Notes the `crate` at the front of `path`, if there is one.
    pub(super) fn note_crate_keyword(&mut self, path: Tokens<'a>, site: Site) {
        match path {
            [first, ..] if !first.inner.is_empty() => self.note_crate_keyword(first.inner, site),
            [first, next, ..] if first.is("crate") => {
                let usage = if self.program.are_adjacent(first, next) {
                    CrateUse::Path
                } else {
                    CrateUse::Alone
                };
                self.note_caller(first, usage, site);
            }
            _ => {}
        }
    }

    fn note_caller(&mut self, keyword: &Token<'a>, usage: CrateUse, site: Site) {
        let (known, modules) = self
            .callers
            .0
            .entry((keyword.lo, keyword.hi))
            .or_insert((usage, BTreeSet::new()));
        *known = usage.max(*known);
        modules.insert(self.program.named_module(site.scope));
    }

    pub(super) fn relocate_callers(&mut self) {
        for ((start, end), (usage, modules)) in std::mem::take(&mut self.callers.0) {
            let crates: BTreeSet<_> = modules
                .iter()
                .map(|&module| self.program.nodes[module].krate)
                .collect();
            let depths: BTreeSet<_> = modules
                .iter()
                .map(|&module| self.program.module_path(module).len())
                .collect();
            let patch = match (
                usage,
                Vec::from_iter(crates).as_slice(),
                Vec::from_iter(depths).as_slice(),
            ) {
                (_, [CrateId::OWN], _) => continue,
                (CrateUse::Path, &[krate], _) => Patch::Root(Extern::Crate(krate), String::new()),
                (CrateUse::Visibility, _, [0]) => Patch::Text {
                    end,
                    text: "self".into(),
                },
                (CrateUse::Visibility, _, [1]) => Patch::Text {
                    end,
                    text: "super".into(),
                },
                (CrateUse::Visibility, &[krate], _) => Patch::Within(krate),
                (CrateUse::Visibility, _, _) => continue,
                (CrateUse::Path | CrateUse::Alone, _, _) => {
                    for &module in &modules {
                        let target = Extern::Crate(self.program.nodes[module].krate);
                        self.program.rewrites.import(
                            module,
                            Import::Crate {
                                name: CALLER_ALIAS,
                                target,
                            },
                        );
                    }
                    Patch::Text {
                        end,
                        text: CALLER_ALIAS.into(),
                    }
                }
            };
            self.program.rewrites.patch(start, patch);
        }
    }

    pub(super) fn rename_if_exported(&mut self, definition: NodeId) {
        let node = &self.program.nodes[definition];
        let Some(name) = node
            .item
            .name()
            .filter(|_| self.program.is_renamed(definition))
        else {
            return;
        };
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

    /// For a call by a lone `name`, followed by `bang`.
    pub(super) fn relocate_macro_name(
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
        if self.program.crate_at(site) != CrateId::OWN {
            self.program.rewrites.macros_in_libraries.insert(name.text);
        }
        self.program.rewrites.note_meaning(name.lo, renamed);
        match (found.route, renamed) {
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
}
