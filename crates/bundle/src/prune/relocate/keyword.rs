//! The keyword `crate`, which in a macro means the crate of each call.

use std::collections::{BTreeMap, BTreeSet};

use crate::ids::{CrateId, NodeId};
use crate::load::Site;
use crate::program::{CALLER_ALIAS, Extern, Import, Patch};
use crate::prune::Pruner;
use crate::sources::Pos;
use crate::syntax::path::Path;
use crate::syntax::token::unwrapped;
use crate::syntax::{Token, Tokens};

/// Each `crate`, with the modules where it takes effect.
#[derive(Default)]
pub struct CrateKeywords(BTreeMap<(Pos, Pos), (CrateUse, BTreeSet<NodeId>)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CrateUse {
    /// `pub(crate)`
    Visibility,
    Path,
    /// A macro takes it as one token, so it must stay one.
    Alone,
}

impl<'a> Pruner<'_, 'a> {
    /// `scope` is what stands in the brackets of `pub(..)`.
    pub fn relocate_visibility(&mut self, scope: Tokens<'a>, site: Site) {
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
    pub fn note_crate_keyword(&mut self, path: Tokens<'a>, site: Site) {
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

    pub(super) fn note_caller(&mut self, keyword: &Token<'a>, usage: CrateUse, site: Site) {
        let (known, modules) = self
            .crate_keywords
            .0
            .entry((keyword.lo, keyword.hi))
            .or_insert((usage, BTreeSet::new()));
        *known = usage.max(*known);
        modules.insert(self.program.named_module(site.scope));
    }

    pub fn relocate_crate_keywords(&mut self) {
        for ((start, end), (usage, modules)) in std::mem::take(&mut self.crate_keywords.0) {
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
                (CrateUse::Visibility, _, _) => {
                    if self.program.crates[self.program.sources.file(start).krate].is_local() {
                        let message = "several crates call this macro, so in one file its `pub(crate)` reaches them all".into();
                        self.program.warn(
                            start..end,
                            message,
                            "pass the visibility to the macro as an argument",
                        );
                    }
                    continue;
                }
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
}
