//! Notes how each path must change once its crate is a module.
//!
//! Only paths that take effect are changed. The same tokens in a macro's matcher, or under
//! `stringify!`, stay as they are.

mod keyword;
mod macros;

use std::collections::BTreeMap;

pub use keyword::CrateKeywords;

use super::Pruner;
use crate::Edition;
use crate::ids::{CrateId, NodeId};
use crate::load::Site;
use crate::program::{Extern, Import, MacroForm, Patch, Role, Supply};
use crate::resolve::{Namespace, Start, Viewer};
use crate::syntax::path::Path;
use crate::syntax::use_tree::Leaf;
use crate::syntax::{Token, trivia};
use keyword::CrateUse;

/// The paths that start with a crate's name, by their module. Their change depends on all live code.
#[derive(Default)]
pub struct CrateNames<'a>(BTreeMap<(NodeId, &'a str, Extern<'a>), Vec<Named<'a>>>);

enum Named<'a> {
    InCode(Path<'a>),
    InImport(Leaf<'a>),
}

impl<'a> Pruner<'_, 'a> {
    pub(super) fn relocate_path(&mut self, path: &Path<'a>, start: Start<'a>, site: Site) {
        match start {
            Start::Prelude(target) if self.keeps_its_name(path, target, site) => {}
            Start::Prelude(target) => {
                match path.global.is_some() || self.is_taken(path.head().text, site) {
                    true => self.patch_head(path, target, String::new()),
                    false => self.import_crate(
                        path.head().text,
                        target,
                        site,
                        Named::InCode(path.clone()),
                    ),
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
        let after_head = trivia::skip(self.program.sources.after(head.hi));
        let goes_on = after_head.starts_with("::") || after_head.starts_with("as");
        if let Some(name) = leaf.path.as_name() {
            self.note_macro_name(name, site);
        }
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
                    false => self.import_crate(head.text, target, site, Named::InImport(leaf)),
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

    fn import_crate(&mut self, name: &'a str, target: Extern<'a>, site: Site, named: Named<'a>) {
        let module = self.program.named_module(site.scope);
        self.crate_names
            .0
            .entry((module, name, target))
            .or_default()
            .push(named);
    }

    /// An import leaves the paths as they were written, and is used wherever it does no harm.
    pub(super) fn relocate_crate_names(&mut self) {
        for ((module, name, target), paths) in std::mem::take(&mut self.crate_names.0) {
            if !self.program.is_contested(module, name) {
                self.program
                    .rewrites
                    .import(module, Import::Crate { name, target });
                continue;
            }
            for named in paths {
                match named {
                    Named::InCode(path) => self.patch_head(&path, target, String::new()),
                    Named::InImport(leaf) => self.patch_import(&leaf, target),
                }
            }
        }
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
}
