//! Builds the tree of items: reads files, applies `cfg`, and expands the macros that make items.
//!
//! A crate is loaded when a path first leads into it.

mod calls;
mod expand;
mod files;
mod modules;
pub mod registry;
mod strings;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::cfg::Configured;
use crate::ids::{CrateId, GateId, MacroScopeId, NodeId};
use crate::macros::outline::Outline;
use crate::macros::{Rules, muncher};
use crate::program::{Body, Call, Extern, MacroScope, Node, Printing, Program, Role, Treatment};
use crate::sources::Pos;
use crate::syntax::attr::{Attr, AttrStyle};
use crate::syntax::item::{Item, ItemKind};
use crate::syntax::token::{any_suffix, arguments};
use crate::syntax::use_tree::{Form, Leaf};
use crate::syntax::{Fragment, Kind, Token, Tokens};
use crate::{Cause, Error};

pub use expand::Site;
pub use modules::Folder;

#[derive(Default)]
pub struct State<'a> {
    /// The library module that is the solver.
    pub solver_file: Option<PathBuf>,
    pub solver: Option<NodeId>,
    pub registry: registry::Registry,
    /// Calls whose macro is found by path, which must wait until the rest of the crate is known.
    pending: Vec<calls::Pending>,
    /// The files whose items are being loaded, outermost first.
    open_files: Vec<PathBuf>,
    /// Local files that are yet to have their syntax checked, by their first position.
    unchecked: FxHashMap<Pos, proc_macro2::TokenStream>,
    included: FxHashMap<PathBuf, Body<'a>>,
    outlines: FxHashMap<(NodeId, usize), Rc<Outline>>,
    /// The gates on a template's item, by the position of its keyword.
    template_gates: FxHashMap<Pos, Vec<GateId>>,
    /// The names in `local_inner_macros` templates, with the crate whose macros they mean.
    local_inner_calls: FxHashMap<Pos, CrateId>,
    pub modules_with_globs: BTreeSet<NodeId>,
    /// All the gates in a macro's templates.
    pub gates_in_macro: FxHashMap<NodeId, Vec<GateId>>,
    /// The macros that have gained gates since this was last emptied.
    pub newly_gated: Vec<NodeId>,
}

/// Where the next item goes.
#[derive(Clone)]
pub struct Slot {
    pub parent: NodeId,
    pub scope: NodeId,
    pub macros: MacroScopeId,
    pub printing: Printing,
    pub depth: usize,
    pub folder: Rc<Folder>,
}

impl<'a> Program<'a> {
    /// Adds each item of `tokens`, and moves the slot's macro scope past them.
    pub fn add_items(&mut self, tokens: Tokens<'a>, slot: &mut Slot) -> Result<(), Error> {
        let mut rest = self.without_item_brackets(Attr::split(tokens, AttrStyle::Inner).1);
        while let Some(first) = rest.first().filter(|_| !self.has_failed()) {
            let Some(item) = Item::parse(rest) else {
                self.check_syntax(first.lo)?;
                let message = "syntax error: expected an item".to_owned();
                let remedy = "check for a missing `;` or a stray token here";
                return Err(self
                    .diagnostic(first.span(), message, remedy)
                    .blame(Cause::Source));
            };
            self.add_item(item, slot)?;
            rest = &rest[item.tokens.len()..];
        }
        Ok(())
    }

    /// `#[attr] $item` puts an attribute outside the invisible brackets of its item.
    pub fn without_item_brackets(&self, tokens: Tokens<'a>) -> Tokens<'a> {
        let is_wrapped = |kind| matches!(kind, Kind::Fragment(Fragment::Item | Fragment::Stmt));
        if !tokens.iter().any(|token| is_wrapped(token.kind)) {
            return tokens;
        }
        let mut unwrapped = Vec::new();
        for token in tokens {
            if is_wrapped(token.kind) {
                let inner = self.without_item_brackets(token.inner).iter();
                unwrapped.extend(inner.map(|inner| Token {
                    row: token.row.or(inner.row),
                    ..*inner
                }));
            } else {
                unwrapped.push(*token);
            }
        }
        self.arena.alloc_slice_copy(&unwrapped)
    }

    pub fn add_item(&mut self, item: Item<'a>, slot: &mut Slot) -> Result<(), Error> {
        let krate = self.nodes[slot.parent].krate;
        let Some(configured) = self.configure(item.attrs(), krate) else {
            self.add_node(item, Role::Absent, Configured::default(), slot);
            return Ok(());
        };
        match item.kind {
            ItemKind::Module => return self.add_module(item, configured, slot),
            ItemKind::MacroCall => {
                let call = self.add_node(item, Role::Call(Call::Pending), configured, slot);
                return self.add_call(call, slot);
            }
            ItemKind::MacroRules => self.add_macro(item, configured, slot),
            ItemKind::Use => self.add_imports(item, configured, slot),
            ItemKind::Impl | ItemKind::Trait | ItemKind::ExternBlock => {
                let owner = self.add_node(item, Role::Plain, configured, slot);
                self.bind(owner);
                let members = item.body().map_or(&[][..], |body| body.inner);
                return self.add_items(
                    members,
                    &mut Slot {
                        parent: owner,
                        ..slot.clone()
                    },
                );
            }
            _ => {
                let node = self.add_node(item, Role::Plain, configured, slot);
                self.bind(node);
                if item.kind == ItemKind::ExternCrate {
                    self.extend_preludes(node);
                }
                self.add_macros_exported_from(node, slot);
            }
        }
        Ok(())
    }

    fn add_node(
        &mut self,
        item: Item<'a>,
        role: Role<'a>,
        configured: Configured<'a>,
        slot: &Slot,
    ) -> NodeId {
        self.memo.forget_provisional();
        let id = self.nodes.next_id();
        let gates = match slot.printing {
            Printing::Alone => vec![self.gates.push(Default::default())],
            Printing::WithParent if matches!(role, Role::Import(_)) => Vec::new(),
            Printing::WithParent => {
                let in_template = item
                    .keyword()
                    .and_then(|keyword| self.loading.template_gates.get(&keyword.lo));
                let row = item.tokens.iter().find_map(|token| token.row);
                in_template
                    .into_iter()
                    .flatten()
                    .copied()
                    .chain(row)
                    .collect()
            }
        };
        for &gate in &gates {
            self.gates[gate].nodes.push(id);
        }
        let parent = &mut self.nodes[slot.parent];
        parent.children.push(id);
        let (krate, is_conditional) = (
            parent.krate,
            parent.is_conditional || !configured.conditions.is_empty(),
        );
        self.crates[krate].nodes.push(id);
        self.nodes.push(Node {
            item,
            role,
            krate,
            parent: Some(slot.parent),
            scope: slot.scope,
            macros: slot.macros,
            children: Vec::new(),
            printing: slot.printing,
            depth: slot.depth,
            attrs: configured.attrs,
            conditions: configured.conditions,
            is_conditional,
            gates,
            is_kept: false,
            kept_by: None,
        })
    }

    /// Enters a node under its name in its module, unless it is a member.
    fn bind(&mut self, node: NodeId) {
        let (name, scope) = (self.nodes[node].name(), self.nodes[node].scope);
        if !name.is_empty() && self.owner(node).is_none() {
            self.bind_as(node, name, scope);
        }
    }

    fn bind_as(&mut self, node: NodeId, name: &'a str, scope: NodeId) {
        self.memo.forget_provisional();
        let may_be_trait = matches!(self.nodes[node].item.kind, ItemKind::Trait | ItemKind::Use);
        if let Some(module) = self.nodes[scope].module_mut() {
            module.names.entry(name).or_default().push(node);
            module.trait_sources.extend(may_be_trait.then_some(node));
        }
    }

    fn add_imports(&mut self, item: Item<'a>, configured: Configured<'a>, slot: &Slot) {
        let declaration = self.add_node(item, Role::Plain, configured, slot);
        let slot = Slot {
            parent: declaration,
            ..slot.clone()
        };
        for leaf in Leaf::parse_all(item.use_tree()) {
            let form = leaf.form;
            let import = self.add_node(item, Role::Import(leaf), Configured::default(), &slot);
            match self.nodes[slot.scope].module_mut() {
                Some(module) if form == Form::Glob => {
                    module.globs.push(import);
                    self.loading.modules_with_globs.insert(slot.scope);
                }
                _ => self.bind(import),
            }
        }
    }

    fn add_macro(&mut self, item: Item<'a>, configured: Configured<'a>, slot: &mut Slot) {
        let krate = self.nodes[slot.parent].krate;
        // An exported macro is renamed, so its call of itself must be seen.
        let is_private = !configured
            .attrs
            .iter()
            .any(|meta| meta.name() == "macro_export");
        let rules = item.body().zip(item.name()).and_then(|(body, name)| {
            let repetition =
                muncher::as_repetition(self.arena, name.text, body.inner).filter(|_| is_private);
            Rules::parse(
                self.arena,
                repetition.unwrap_or(body.inner),
                krate,
                self.edition_of(body),
            )
        });
        let node = self.add_node(item, Role::Macro(rules.map(Rc::new)), configured, slot);
        let name = self.nodes[node].name();
        slot.macros = self
            .macro_scopes
            .push(MacroScope::Definition(node, slot.macros));
        self.crates[krate].textual_macro_names.insert(name);
        self.note_local_inner_calls(node);
        if self.nodes[node].is_exported_macro()
            && let Some(root) = self.crates[krate].root
        {
            self.bind_as(node, name, root);
        }
    }

    /// Bodies are read only once they are live, but what they export can be named before that.
    fn add_macros_exported_from(&mut self, holder: NodeId, slot: &Slot) {
        let mut exported = Vec::new();
        any_suffix(self.nodes[holder].item.after_keyword(), &mut |tokens| {
            if Attr::parse(tokens).is_some_and(|attr| attr.meta.name() == "macro_export") {
                exported.extend(Item::parse(tokens));
            }
            false
        });
        for item in exported {
            if let Some(configured) = self.configure(item.attrs(), self.nodes[holder].krate) {
                self.add_macro(
                    item,
                    configured,
                    &mut Slot {
                        parent: holder,
                        printing: Printing::WithParent,
                        ..slot.clone()
                    },
                );
            }
        }
    }

    /// The crate that an `extern crate` names.
    pub fn extern_crate(&self, node: NodeId) -> Extern<'a> {
        let krate = self.nodes[node].krate;
        let name = self.nodes[node].item.after_keyword()[0].text;
        let declared = self.crates[krate]
            .package
            .dependencies
            .iter()
            .find(|dependency| dependency.name == name);
        let own_library = self.crates.ids().last().filter(|&last| {
            krate == CrateId::OWN
                && std::ptr::eq(self.crates[last].package, self.project.own())
                && self.crates[last].name() == name
        });
        match declared
            .map(|dependency| dependency.krate())
            .or(own_library)
        {
            _ if name == "self" => Extern::Crate(krate),
            Some(dependency) => Extern::Crate(dependency),
            None => Extern::Sysroot(name),
        }
    }

    fn extend_preludes(&mut self, id: NodeId) {
        let (target, node) = (self.extern_crate(id), &self.nodes[id]);
        let krate = &mut self.crates[node.krate];
        if krate.root == Some(node.scope) {
            krate.prelude.insert(node.name(), target);
        }
        if let Some(macro_use) = node.attr("macro_use") {
            let listed = arguments(macro_use.list())
                .map(|name| name[0].text)
                .collect();
            krate.macro_imports.push((target, listed));
        }
    }

    /// Whether pruning leaves this node alone.
    pub fn is_solver_code(&self, node: NodeId) -> bool {
        self.treatment(node) == Treatment::Solver
    }

    /// Whether this is in the solver's library, but not in the solver.
    pub fn is_beside_solver(&self, node: NodeId) -> bool {
        self.nodes[node].krate == CrateId::OWN
            && self.loading.solver_file.is_some()
            && !self.is_solver_code(node)
    }
}
