//! The program's items, and what each name means.
//!
//! | To find | Read |
//! |---|---|
//! | What is known about an item, a crate or a file | `tree` |
//! | Which `cfg` options are set, and what they turn off | `cfg` |
//! | What a name, a path or a macro call means | `resolve` |
//! | Why a program is loaded several times | `missing` |
//! | How files and macros become items | `load` |
//!
//! Each of these imports only from those above it. Resolving sometimes needs a crate that is not
//! loaded yet, and asks for it through [`resolve::LoadOnDemand`].
//!
//! A stage that only reads takes a [`Tree`]. A stage that asks what a name means takes [`Defs`],
//! because the answer may load more code.

mod cfg;
mod load;
mod missing;
mod resolve;
#[cfg(test)]
mod tests;
mod tree;

use std::cell::RefCell;
use std::ops::{Deref, Range};
use std::path::{Path as FilePath, PathBuf};
use std::rc::Rc;

use bumpalo::Bump;
use solder_toolchain::Cache;

pub use self::cfg::{Configured, cfg_option};
use self::load::Loader;
use self::load::declare::{Destination, add_scope};
pub use self::load::expand::Expansion;
pub use self::load::strings::{cargo_variable, cargo_variables, is_from_config};
pub use self::missing::MissingInputs;
use self::resolve::paths::PathIn;
pub use self::resolve::traits::InScope;
use self::resolve::visibility::Viewer;
pub use self::resolve::{
    Callee, Def, Found, MacroRoute, Namespace, PathStart, Resolved, ResolvedMacro,
};
use self::resolve::{Memo, Resolver};
use self::tree::Mode;
pub use self::tree::{
    Body, Call, Crate, Extern, FinishedBundle, KeptCalls, Module, ModuleForm, Node, Printed,
    Printing, Role, Routes, Site, Supply, Treatment, Tree,
};
use crate::ids::{CrateId, MacroScopeId, NodeId};
use crate::options::Options;
use crate::procedural::Position;
use crate::project::{Project, Target};
use crate::source::{Error, Pos};
use crate::syntax::item::Item;
use crate::syntax::path::Path;
use crate::syntax::{Token, Tokens};

/// All that a program is loaded from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Holds the text and the tokens of every file.
    pub arena: &'a Bump,
    pub options: &'a Options,
    pub project: &'a Project,
    pub cache: &'a Cache,
    pub missing: &'a RefCell<MissingInputs<'a>>,
}

/// The [`Tree`], with the questions that may make it grow. No node is ever removed.
pub struct Defs<'a> {
    tree: Tree<'a>,
    memo: Memo<'a>,
    loader: Loader<'a>,
}

impl<'a> Deref for Defs<'a> {
    type Target = Tree<'a>;

    fn deref(&self) -> &Tree<'a> {
        &self.tree
    }
}

impl<'a> Defs<'a> {
    /// Nothing is loaded yet. `own` is the solver's crate, and `solver_file` is the solver's module
    /// if that crate is a library.
    pub fn new(inputs: Inputs<'a>, own: &Target, solver_file: Option<PathBuf>) -> Self {
        let mut tree = Tree::new(inputs.arena, inputs.options, inputs.project, own);
        tree.solver_file = solver_file;
        tree.routes = inputs.missing.borrow().routes.clone();
        Self {
            tree,
            memo: Memo::default(),
            loader: Loader::new(inputs.cache, inputs.missing),
        }
    }

    /// Nothing is loaded yet. The text of `own` is a finished bundle.
    pub fn of_bundle(inputs: Inputs<'a>, own: &Target, bundle: FinishedBundle<'a>) -> Self {
        let mut defs = Self::new(inputs, own, None);
        defs.tree.mode = Mode::Shrinking(bundle);
        defs
    }

    fn resolver(&mut self) -> Resolver<'_, 'a> {
        Resolver::new(&mut self.tree, &mut self.memo, &mut self.loader)
    }

    // Names

    pub fn root_of(&mut self, krate: CrateId) -> NodeId {
        self.resolver().root_of(krate)
    }

    pub fn def_of(&mut self, target: Extern<'a>) -> Def<'a> {
        self.resolver().def_of(target)
    }

    /// What a path in code means.
    pub fn resolve(&mut self, path: &Path<'a>, namespace: Namespace, site: Site) -> Resolved<'a> {
        resolve::paths::resolve_path(&mut self.resolver(), path, namespace, site, PathIn::Code)
    }

    /// What one name of a `use` imports. For a glob, this is the module that it reads.
    pub fn resolve_import(&mut self, import: NodeId, namespace: Namespace) -> Rc<Resolved<'a>> {
        resolve::imports::resolve_import(&mut self.resolver(), import, namespace)
    }

    pub fn resolve_macro(&mut self, path: &Path<'a>, site: Site) -> ResolvedMacro<'a> {
        resolve::macros::resolve_macro(&mut self.resolver(), path, site)
    }

    /// What `name` means inside one module or block.
    pub fn lookup(&mut self, scope: NodeId, name: &'a str, namespace: Namespace) -> Rc<Found<'a>> {
        resolve::names::lookup(&mut self.resolver(), scope, name, namespace, Viewer::Inside)
    }

    /// Like [`Self::lookup`], but it also looks in the blocks around `scope` and in their module.
    pub fn lookup_around(
        &mut self,
        scope: NodeId,
        name: &'a str,
        namespace: Namespace,
    ) -> Found<'a> {
        resolve::names::lookup_around(&mut self.resolver(), scope, name, namespace)
    }

    /// An item of the stream library, by its path there. `None` if this version lacks it.
    pub fn stand_in(&mut self, path: &'a str, namespace: Namespace) -> Option<Found<'a>> {
        resolve::streams::stand_in(&mut self.resolver(), path, namespace)
    }

    /// The traits that one module or block brings into scope.
    pub fn traits_in(&mut self, scope: NodeId) -> Rc<Vec<InScope<'a>>> {
        resolve::traits::traits_in(&mut self.resolver(), scope)
    }

    // `cfg` and macros in code

    /// Applies the attributes at the front of `tokens`. `None` if they turn off what they are on.
    pub fn configure(&mut self, tokens: Tokens<'a>, site: Site) -> Option<Configured<'a>> {
        let krate = self.crate_at(site);
        cfg::configure(&mut self.tree, tokens, krate)
    }

    /// Evaluates the predicate of a `cfg!`, so that its options are [`tree::Observed`].
    pub fn decide(&mut self, predicate: Tokens<'a>, site: Site) {
        let krate = self.crate_at(site);
        cfg::decide(&mut self.tree, predicate, krate);
    }

    /// The code of each arm of a `cfg_select!` that the judge may choose.
    pub fn select(&mut self, arms: Tokens<'a>, site: Site) -> Vec<Tokens<'a>> {
        let krate = self.crate_at(site);
        let chosen = cfg::select(&mut self.tree, arms, krate).into_iter();
        chosen
            .map(|(arm, _)| arm.braces().map_or(arm.code, |braces| braces.inner))
            .collect()
    }

    /// `None` if no rule of the macro fits.
    pub fn expand(
        &mut self,
        definition: NodeId,
        arguments: &Token<'a>,
        site: Site,
    ) -> Option<Expansion<'a>> {
        load::expand::expand(&mut self.tree, definition, arguments, site)
    }

    /// The code that is printed in place of a call in a function, if there is any. That is so for a
    /// procedural macro, and for a `macro_rules!` that puts a call of one together. `call` starts at
    /// the path, and a statement includes its attributes and its semicolon.
    pub fn generate(
        &mut self,
        callee: &Callee<'a>,
        call: Tokens<'a>,
        position: Position,
        site: Site,
    ) -> Option<Tokens<'a>> {
        self.loader
            .procedural
            .in_code(&mut self.tree, callee, call, position, site)
    }

    /// The value of a string literal, or of a macro call that makes one.
    pub fn constant_string(&mut self, tokens: Tokens<'a>, site: Site) -> Option<String> {
        load::strings::constant_string(&mut self.resolver(), tokens, site)
    }

    /// The file that `include!`, `include_str!` or `include_bytes!` names.
    pub fn included_path(&mut self, arguments: &Token<'a>, site: Site) -> Result<PathBuf, Error> {
        load::strings::included_path(&mut self.resolver(), arguments, site)
    }

    /// Reads the expression in an included file. Until [`Self::close_included`] is called, it is an
    /// error to include that file again.
    pub fn open_included(
        &mut self,
        path: &FilePath,
        krate: CrateId,
        wanted_at: Range<Pos>,
    ) -> Result<Body<'a>, Error> {
        self.loader
            .files
            .open(&mut self.tree, path, wanted_at.clone())?;
        load::files::included_expression(&mut self.tree, path, krate, wanted_at)
            .inspect_err(|_| self.close_included())
    }

    /// Counts a data file towards the limit on the size of all files.
    pub fn spend_bytes(&mut self, path: &FilePath, bytes: usize) -> Result<(), Error> {
        self.tree.budget.spend_bytes(path, bytes)
    }

    pub fn close_included(&mut self) {
        self.loader.files.close();
    }

    // Items that are found late

    /// Adds the scope of a block in the code of `holder`.
    pub fn add_block(&mut self, holder: NodeId, outer_scope: NodeId) -> NodeId {
        let module = Module::new(ModuleForm::Block, self.treatment(outer_scope));
        let krate = self[outer_scope].krate;
        add_scope(&mut self.tree, module, krate, Some((holder, outer_scope)))
    }

    /// Adds an item to a block, and returns the macros that are in scope after it.
    pub fn add_to_block(&mut self, block: NodeId, item: Item<'a>, site: Site) -> MacroScopeId {
        let (krate, file) = (self[block].krate, self.sources.file(item.tokens[0].lo));
        let mut destination = Destination::late(block, site, Printing::WithParent, &file.path);
        let added = self
            .loader
            .load(&mut self.tree, &mut self.memo, krate, |loader, tree| {
                loader.walk(tree).add_item(item, &mut destination)
            });
        if let Err(error) = added {
            self.tree.fail(error);
        }
        destination.macros
    }

    /// A macro scope for the code after a call that is not expanded yet. It starts as `before`.
    pub fn reserve_macro_scope(&mut self, before: MacroScopeId) -> MacroScopeId {
        self.tree.macro_scopes.reserve(before)
    }

    /// Gives a reserved scope the macros that are in scope at the end of the expansion.
    pub fn fill_macro_scope(&mut self, reserved: MacroScopeId, after: MacroScopeId) {
        self.tree.macro_scopes.fill(reserved, after);
    }

    /// Lexes text that is not read from the solver's crate, as if it were.
    pub fn add_source(&mut self, path: PathBuf, text: &str) -> Result<Body<'a>, Error> {
        self.loader
            .files
            .add(&mut self.tree, path, text, CrateId::OWN)
    }

    /// Adds the items of `body` to the root of the solver's crate.
    pub fn add_to_root(&mut self, body: Body<'a>) -> Result<(), Error> {
        let root = self.root_of(CrateId::OWN);
        let (site, file) = (self.site_of(root), self.sources.file(body.lo));
        let mut destination = Destination::late(root, site, Printing::Alone, &file.path);
        self.loader.load(
            &mut self.tree,
            &mut self.memo,
            CrateId::OWN,
            |loader, tree| loader.walk(tree).add_items(body.tokens, &mut destination),
        )
    }

    /// Checks the syntax of the file that holds `within`, if it is the user's own. A file is
    /// checked only once.
    pub fn check_syntax(&mut self, within: Pos) -> Result<(), Error> {
        self.loader.files.check_syntax(&self.tree, within)
    }
}
