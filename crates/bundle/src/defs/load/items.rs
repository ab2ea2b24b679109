//! Walks down through modules, impls and expansions, and adds each item on the way.
//!
//! The walk never resolves a path, so it never leaves its crate. A call or an attribute whose macro
//! must be found by a path is left [`Waiting`].

use std::rc::Rc;

use super::attributes::may_be_procedural;
use super::calls::{expand_items, position_of, print_as_expansion};
use super::declare::{Destination, add_imports, add_leaf, add_macro, add_node, bind};
use super::files::Files;
use super::generated::replace_in_code;
use super::module_files::{Folder, choices, find_file, inline_folder, treatment_of};
use super::procedural::ProceduralCalls;
use crate::defs::cfg::{Configured, configure, select};
use crate::defs::tree::{
    Body, Call, Module, ModuleForm, Node, Printed, Printing, Role, Supply, Treatment, Tree,
};
use crate::ids::{MacroScopeId, NodeId};
use crate::procedural::Position;
use crate::source::Error;
use crate::syntax::attr::{Attr, AttrStyle};
use crate::syntax::item::{Item, ItemKind, without_item_brackets};
use crate::syntax::{Kind, Token, Tokens};

/// A call that waits until the rest of its crate is loaded.
pub struct Waiting<'a> {
    pub call: NodeId,
    /// If this is set, `call` only holds the place of this item, whose attributes may be macros.
    pub attributed: Option<(Item<'a>, Configured<'a>)>,
    /// Where `call` was among its parent's children. It can only have moved further back.
    index: usize,
    pub destination: Destination,
    /// The macro scope after the call. It is updated once we know which macros the call defines.
    pub after: MacroScopeId,
}

/// After each method, `destination.macros` includes the macros that the new items define.
pub struct Walk<'w, 'a> {
    pub tree: &'w mut Tree<'a>,
    pub files: &'w mut Files,
    pub procedural: &'w ProceduralCalls<'a>,
    pub waiting: &'w mut Vec<Waiting<'a>>,
}

impl<'a> Walk<'_, 'a> {
    pub fn add_items(
        &mut self,
        tokens: Tokens<'a>,
        destination: &mut Destination,
    ) -> Result<(), Error> {
        let mut rest =
            without_item_brackets(self.tree.arena, Attr::split(tokens, AttrStyle::Inner).1);
        while let Some(first) = rest.first().filter(|_| !self.tree.has_failed()) {
            let Some(item) = Item::parse(rest) else {
                self.files.check_syntax(self.tree, first.lo)?;
                let message = "syntax error: expected an item";
                let remedy = "check for a missing `;` or a stray token here";
                return Err(self.tree.source_error(first.span(), message, remedy));
            };
            self.add_item(item, destination)?;
            rest = &rest[item.tokens.len()..];
        }
        Ok(())
    }

    pub fn add_item(&mut self, item: Item<'a>, destination: &mut Destination) -> Result<(), Error> {
        let tree = &mut *self.tree;
        let Some(configured) = configure(tree, item.attrs(), tree[destination.parent].krate) else {
            add_node(tree, item, Role::Absent, Configured::default(), destination);
            return Ok(());
        };
        let may_have_macro = configured.attrs.iter().any(may_be_procedural)
            && tree
                .crate_ids()
                .any(|id| tree[id].supply == Supply::ProcMacro);
        if !may_have_macro {
            return self.add_as_written(item, configured, destination);
        }
        let mut as_call = item;
        as_call.kind = ItemKind::MacroCall;
        let conditions = Configured::under(configured.conditions.clone());
        let role = Role::Call(Call::Pending);
        let call = add_node(tree, as_call, role, conditions, destination);
        self.put_off(call, Some((item, configured)), destination);
        Ok(())
    }

    fn add_as_written(
        &mut self,
        item: Item<'a>,
        configured: Configured<'a>,
        destination: &mut Destination,
    ) -> Result<(), Error> {
        let tree = &mut *self.tree;
        match item.kind {
            ItemKind::Module => self.add_module(item, configured, destination)?,
            ItemKind::MacroCall => {
                let role = Role::Call(Call::Pending);
                let call = add_node(tree, item, role, configured, destination);
                self.add_call(call, destination)?;
            }
            ItemKind::MacroRules => add_macro(tree, item, configured, destination),
            ItemKind::Use => add_imports(tree, item, configured, destination),
            ItemKind::Impl | ItemKind::Trait | ItemKind::ExternBlock => {
                let owner = add_node(tree, item, Role::Plain, configured, destination);
                bind(tree, owner);
                self.add_items(item.contents(), &mut destination.under(owner))?;
            }
            _ => add_leaf(tree, item, configured, destination),
        }
        Ok(())
    }

    // Modules

    fn add_module(
        &mut self,
        item: Item<'a>,
        configured: Configured<'a>,
        destination: &mut Destination,
    ) -> Result<(), Error> {
        let Some(name) = item.name() else {
            return Ok(());
        };
        let mut choices = choices(&configured.paths);
        if item.body().is_some() {
            choices.truncate(1);
            choices[0].guard = None;
        }
        for choice in choices {
            let (tree, folder) = (&mut *self.tree, &destination.folder);
            let found = match item.body() {
                Some(_) => Ok((ModuleForm::Inline, inline_folder(name, &choice, folder))),
                None => find_file(tree, name, &choice, folder),
            };
            // The default file need not exist: `cfg_attr(windows, path = ..)` and
            // `cfg_attr(not(windows), path = ..)` together cover every case.
            if found.is_err() && choice.path.is_none() && choice.guard.is_some() {
                continue;
            }
            let form = found
                .as_ref()
                .map_or(ModuleForm::Inline, |(form, _)| form.clone());
            let braces = item.body().filter(|_| destination.depth == 0);
            let outer = tree.treatment(destination.scope);
            let treatment = (tree.mode)
                .module_treatment(braces.map(|braces| braces.lo + 1), outer)
                .unwrap_or_else(|| treatment_of(tree, &form, &choice, destination.scope));
            let conditions = configured.conditions.iter().chain(&choice.guard);
            let own = Configured {
                attrs: configured.attrs.clone(),
                ..Configured::under(conditions.cloned().collect())
            };
            let module = Module {
                guard: choice.guard,
                ..Module::new(form, treatment)
            };
            let node = add_node(tree, item, Role::Module(Box::new(module)), own, destination);
            if treatment == Treatment::Solver && outer != Treatment::Solver {
                tree.solver.get_or_insert(node);
            }
            match found.and_then(|(form, folder)| self.load_module(node, &form, folder)) {
                Ok(macros) if self.tree[node].attr("macro_use").is_some() => {
                    destination.macros = macros
                }
                Ok(_) => {}
                Err(error) => defer_error(self.tree, node, error)?,
            }
            if !matches!(self.tree[node].role, Role::Absent) {
                bind(self.tree, node);
            }
        }
        Ok(())
    }

    /// Returns the macros that are in scope at the module's end.
    fn load_module(
        &mut self,
        node: NodeId,
        form: &ModuleForm,
        folder: Folder,
    ) -> Result<MacroScopeId, Error> {
        let Node { item, printing, .. } = self.tree[node];
        let ModuleForm::File(path) = form else {
            let body = item.body().map(Body::of).unwrap_or_default();
            return self.fill_module(node, body, folder, printing);
        };
        if printing == Printing::WithParent {
            self.tree.observed.nested_file_modules.push(node);
        }
        let (krate, declared_at) = (self.tree[node].krate, self.tree[node].message_span());
        self.files.open(self.tree, path, declared_at.clone())?;
        let body = self.files.read(self.tree, path, krate, declared_at);
        let filled = body.and_then(|body| self.fill_module(node, body, folder, Printing::Alone));
        self.files.close();
        filled
    }

    /// Returns the macros that are in scope at the module's end.
    pub fn fill_module(
        &mut self,
        id: NodeId,
        body: Body<'a>,
        folder: Folder,
        printing: Printing,
    ) -> Result<MacroScopeId, Error> {
        let (attrs, krate) = (
            Attr::split(body.tokens, AttrStyle::Inner).0,
            self.tree[id].krate,
        );
        let configured = configure(self.tree, attrs, krate);
        let node = &mut self.tree[id];
        let Some(inner) = configured else {
            // A crate's root, or a `mod` line inside a macro, cannot be removed. It stays, but empty.
            if node.parent.is_some() && node.printing == Printing::Alone {
                node.role = Role::Absent;
            }
            return Ok(node.macros);
        };
        node.is_conditional |= !inner.conditions.is_empty();
        node.conditions.extend(inner.conditions);
        node.attrs.extend(inner.attrs);
        if let Some(module) = node.module_mut() {
            module.body = body;
        }
        let mut destination = Destination {
            parent: id,
            scope: id,
            macros: node.macros,
            printing,
            depth: node.depth,
            outermost_end: node.outermost_end,
            folder: Rc::new(folder),
        };
        if node.parent.is_none() {
            let limit = node.attr("recursion_limit");
            self.tree[krate].recursion_limit = limit.and_then(|limit| limit.value()?.parse().ok());
        }
        self.add_items(body.tokens, &mut destination)?;
        Ok(destination.macros)
    }

    // Macro calls. `destination` is that of the call itself.

    fn add_call(&mut self, call: NodeId, destination: &mut Destination) -> Result<(), Error> {
        let tree = &mut *self.tree;
        let name = tree.call_path(call).as_name();
        let name = name.filter(|name| tree.local_inner_crate(name).is_none());
        let textual = name.map(|name| tree.textual_macros(name.text, tree.site_of(call)));
        match textual.filter(|macros| !macros.is_empty()) {
            Some(macros) => self.add_expansion(call, &macros, destination)?,
            None => self.put_off(call, None, destination),
        }
        Ok(())
    }

    fn put_off(
        &mut self,
        call: NodeId,
        attributed: Option<(Item<'a>, Configured<'a>)>,
        destination: &mut Destination,
    ) {
        let after = self.tree.macro_scopes.reserve(destination.macros);
        self.waiting.push(Waiting {
            call,
            attributed,
            index: self.tree[destination.parent].children.len() - 1,
            destination: destination.clone(),
            after,
        });
        destination.macros = after;
    }

    /// Adds an item in the place that `waiting` held for it, because no macro changes it.
    pub fn add_in_place(
        &mut self,
        waiting: &mut Waiting,
        item: Item<'a>,
        configured: Configured<'a>,
    ) -> Result<(), Error> {
        let parent = waiting.destination.parent;
        self.tree[waiting.call].role = Role::Absent;
        let known = self.tree[parent].children.len();
        self.add_as_written(item, configured, &mut waiting.destination)?;
        let children = &mut self.tree[parent].children;
        let added = children.split_off(known);
        let moved = children[waiting.index..]
            .iter()
            .position(|&child| child == waiting.call);
        let index = waiting.index + moved.unwrap_or_default();
        children.splice(index..=index, added);
        Ok(())
    }

    /// Adds what a call of a `macro_rules!` makes.
    pub fn add_expansion(
        &mut self,
        call: NodeId,
        macros: &[NodeId],
        destination: &mut Destination,
    ) -> Result<(), Error> {
        let tree = &mut *self.tree;
        let Some(arguments) = tree[call].item.body() else {
            return Ok(());
        };
        let (site, position) = (tree.site_of(call), position_of(tree, call));
        if let Some(body) = self
            .procedural
            .written_out(tree, macros, arguments, position, site)
        {
            return self.add_generated(call, body, false, destination);
        }
        let mut inner = destination.inside(call);
        for made in expand_items(tree, call, macros, arguments, &mut inner) {
            self.add_items(made, &mut inner)?;
        }
        destination.macros = inner.macros;
        Ok(())
    }

    /// Adds the code that is printed in place of `call`.
    pub fn add_generated(
        &mut self,
        call: NodeId,
        body: Body<'a>,
        is_derived: bool,
        destination: &mut Destination,
    ) -> Result<(), Error> {
        let node = &self.tree[call];
        if node.printing == Printing::WithParent {
            if !node.conditions.is_empty() {
                let message = "in a function, a procedural macro cannot be under a `cfg` that only the judge can decide";
                let remedy = "move the item out of the function";
                return Err(self.tree.refusal(node.message_span(), message, remedy));
            }
            replace_in_code(self.tree, node.item.tokens, body, Position::Items);
        }
        self.tree[call].role = Role::Call(Call::Generated { body, is_derived });
        let mut inner = destination.under(call);
        self.add_items(body.tokens, &mut inner)?;
        destination.macros = inner.macros;
        Ok(())
    }

    /// Each arm of a `cfg_select!` that the judge may choose is like an `include!` under a `cfg`.
    /// The bundle has only their items, so it does not need a judge that has the macro.
    pub fn add_arms(
        &mut self,
        call: NodeId,
        arguments: &Token<'a>,
        destination: &mut Destination,
    ) -> Result<(), Error> {
        self.tree[call].role = Role::Call(Call::Expanded(Printed::Call));
        print_as_expansion(self.tree, call);
        let Node { item, krate, .. } = self.tree[call];
        for (arm, conditions) in select(self.tree, arguments.inner, krate) {
            let bare = Body {
                tokens: arm.code,
                lo: arm.code[0].lo,
                hi: arm.code[arm.code.len() - 1].hi,
            };
            let body = arm.braces().map_or(bare, Body::of);
            let (role, own) = (
                Role::Call(Call::Include(body)),
                Configured::under(conditions),
            );
            let parent = add_node(self.tree, item, role, own, &destination.inside(call));
            let mut within = destination.under(parent);
            self.add_items(body.tokens, &mut within)?;
            destination.macros = within.macros;
        }
        Ok(())
    }

    /// Adds the statics of a `thread_local!`.
    pub fn add_statics(
        &mut self,
        call: NodeId,
        arguments: &Token<'a>,
        destination: &mut Destination,
    ) -> Result<(), Error> {
        self.tree[call].role = Role::Call(Call::Statics);
        let mut statics = arguments.inner.to_vec();
        if statics.last().is_some_and(|last| !last.is(";")) {
            statics.push(Token::new(Kind::Punct, ";", arguments.hi..arguments.hi));
        }
        let statics = self.tree.arena.alloc_slice_copy(&statics);
        self.add_items(statics, &mut destination.inside(call))
    }
}

/// Stores the error in the module if the solver may never use it, or the judge may never compile
/// it. Otherwise, returns the error.
fn defer_error(tree: &mut Tree, node: NodeId, error: Error) -> Result<(), Error> {
    let may_go_unused = tree.is_solvers_library(tree[node].krate) || tree[node].is_conditional;
    match tree[node].module_mut() {
        Some(module) if may_go_unused => module.load_error = Some(error),
        _ => return Err(error),
    }
    Ok(())
}
