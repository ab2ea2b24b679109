//! Blocks, whose items are in scope from their first line, even those that a macro makes.

use std::rc::Rc;

use super::Pruner;
use super::scan::{Reading, Spot};
use crate::ids::{MacroScopeId, NodeId};
use crate::load::{Folder, Site, Slot};
use crate::program::{MacroScope, Module, ModuleForm, Printing, Role};
use crate::resolve::Callee;
use crate::syntax::item::{Item, ItemKind};
use crate::syntax::path::Path;
use crate::syntax::{Fragment, Kind, Tokens};

struct Block<'a> {
    /// Its own scope, once it has an item.
    node: Option<NodeId>,
    /// The code between its items, to be read when all of them are known.
    code: Vec<(Tokens<'a>, Spot)>,
}

/// A macro call that stands as a statement.
struct Statement<'a> {
    call: Item<'a>,
    spot: Spot,
    /// The link to redirect once the macros that the call defines are known.
    after: MacroScopeId,
}

impl Block<'_> {
    fn enter(&self, spot: Spot) -> Spot {
        Spot {
            site: Site {
                scope: self.node.unwrap_or(spot.site.scope),
                ..spot.site
            },
            ..spot
        }
    }
}

impl<'a> Pruner<'_, 'a> {
    pub(super) fn scan_block(&mut self, tokens: Tokens<'a>, spot: Spot) {
        if spot.reading == Reading::Loose {
            return self.scan(tokens, spot);
        }
        let mut block = Block {
            node: None,
            code: Vec::new(),
        };
        self.declare(tokens, spot, &mut block);
        if let Some(node) = block.node {
            self.need(node);
        }
        for &(code, spot) in &block.code {
            self.scan(code, block.enter(spot));
        }
    }

    /// Adds the items among `statements`, and returns the macros that are in scope after them.
    fn declare(
        &mut self,
        statements: Tokens<'a>,
        mut spot: Spot,
        block: &mut Block<'a>,
    ) -> MacroScopeId {
        let tokens = self.program.without_item_brackets(statements);
        let mut calls = Vec::new();
        let (mut code_start, mut index) = (0, 0);
        while index < tokens.len() {
            let Some(item) = statement_item(tokens, index) else {
                index += 1;
                continue;
            };
            block.code.push((&tokens[code_start..index], spot));
            spot.site.macros = if item.kind == ItemKind::MacroCall {
                let after = self
                    .program
                    .macro_scopes
                    .push(MacroScope::After(spot.site.macros));
                calls.push(Statement {
                    call: item,
                    spot,
                    after,
                });
                after
            } else {
                self.declare_item(item, spot, block)
            };
            index += item.tokens.len();
            code_start = index;
        }
        block.code.push((&tokens[code_start..], spot));
        calls
            .into_iter()
            .for_each(|call| self.declare_made_items(call, block));
        spot.site.macros
    }

    fn declare_item(&mut self, item: Item<'a>, spot: Spot, block: &mut Block<'a>) -> MacroScopeId {
        let Site {
            scope,
            macros,
            depth,
            ..
        } = spot.site;
        let krate = self.program.crate_at(spot.site);
        let node = *block.node.get_or_insert_with(|| {
            let module = Module::new(ModuleForm::Block, self.program.treatment(scope));
            self.program
                .add_scope(module, krate, Some((self.reader.unwrap_or(scope), scope)))
        });
        let folder = Rc::new(Folder::around(
            &self.program.sources.file(item.tokens[0].lo).path,
        ));
        let mut slot = Slot {
            parent: node,
            scope: node,
            macros,
            printing: Printing::WithParent,
            depth,
            folder,
        };
        if let Err(error) = self
            .program
            .settle(krate, |program| program.add_item(item, &mut slot))
        {
            self.program.fail(error);
        }
        let added = self.program.nodes[node].children.last();
        if added.is_some_and(|&added| matches!(self.program.nodes[added].role, Role::Absent)) {
            self.delete_if_plain(item.tokens, spot);
        }
        slot.macros
    }

    fn declare_made_items(
        &mut self,
        Statement { call, spot, after }: Statement<'a>,
        block: &mut Block<'a>,
    ) {
        let spot = block.enter(spot);
        if self
            .program
            .configure(call.attrs(), self.program.crate_at(spot.site))
            .is_none()
        {
            return self.delete_if_plain(call.tokens, spot);
        }
        let tokens = call.after_visibility();
        let Some(path) = Path::parse(tokens) else {
            return;
        };
        let resolved = self.program.resolve_macro(&path, spot.site);
        if !matches!(resolved.callee, Callee::Rules(_)) {
            return block.code.push((tokens, spot));
        }
        for (made, within) in self.expand_call(&path, &tokens[..path.length + 2], &resolved, spot) {
            let macros = self.declare(made, within, block);
            self.program.macro_scopes[after] = MacroScope::After(macros);
        }
    }
}

/// The item or the macro statement that starts at `index`.
fn statement_item(tokens: Tokens<'_>, index: usize) -> Option<Item<'_>> {
    let starts_statement = tokens[..index].last().is_none_or(|last| {
        last.is_any(&[";", "{"]) || last.kind == Kind::Fragment(Fragment::Block)
    });
    // A captured statement needs no semicolon after it.
    let starts_statement =
        starts_statement || tokens[index].is_any(&["enum", "mod", "struct", "trait", "use"]);
    let item = starts_statement.then(|| Item::parse(&tokens[index..]))??;
    let is_whole =
        item.tokens.last()?.is_any(&[";", "{"]) || index + item.tokens.len() == tokens.len();
    is_whole.then_some(item)
}
