//! Builds the tree: reads files, applies `cfg`, and expands the macros that make items.
//!
//! Each file imports only from those above it:
//!
//! | File | Job |
//! |---|---|
//! | `siblings` | Skips the other programs in the solver's library |
//! | `files` | Reads and lexes a file |
//! | `module_files` | Finds the file of a module |
//! | `declare` | Puts one item into the tree |
//! | `expand` | Expands one call of a `macro_rules!` |
//! | `calls` | Decides how the bundle shows such a call among items |
//! | `strings` | Evaluates `concat!`, `env!` and the paths of included files |
//! | `generated` | Makes a source file of what a macro made |
//! | `procedural` | Gets the output of a procedural macro |
//! | `attributes` | Does that for derives and attribute macros |
//! | `items` | Walks down through the items of one crate |
//! | This one | Loads a crate: runs that walk, and then resolves the calls that it left waiting |

mod attributes;
mod calls;
pub mod declare;
pub mod expand;
pub mod files;
mod generated;
mod items;
mod module_files;
mod procedural;
mod siblings;
pub mod strings;

use std::cell::RefCell;
use std::mem;
use std::path::Path;
use std::rc::Rc;

use solder_toolchain::Cache;

use self::calls::{position_of, print_as_expansion};
use self::declare::{Destination, add_scope, guess_names};
use self::files::Files;
use self::items::{Waiting, Walk};
use self::module_files::Folder;
use self::procedural::{Called, ProceduralCalls};
use self::siblings::Siblings;
use super::cfg::Configured;
use super::missing::MissingInputs;
use super::resolve::macros::resolve_macro;
use super::resolve::{Callee, LoadOnDemand, Memo, Resolver};
use super::tree::{Call, Module, ModuleForm, Printing, Role, Treatment, Tree};
use crate::ids::{CrateId, NodeId};
use crate::source::Error;
use crate::syntax::Token;
use crate::syntax::file::read_source;
use crate::syntax::item::Item;

pub struct Loader<'a> {
    pub files: Files,
    pub procedural: ProceduralCalls<'a>,
    siblings: Siblings<'a>,
    waiting: Vec<Waiting<'a>>,
    cache: &'a Cache,
}

impl<'a> LoadOnDemand<'a> for Loader<'a> {
    fn load_crate(&mut self, tree: &mut Tree<'a>, memo: &mut Memo<'a>, krate: CrateId) -> NodeId {
        let target = tree[krate].target.as_ref();
        let path = target.map(|target| target.root.clone()).unwrap_or_default();
        let treatment = match tree.mode.root() {
            Some((_, treatment)) => treatment,
            None if krate == CrateId::OWN && tree.solver_file.is_none() => Treatment::Solver,
            None => Treatment::Library,
        };
        let module = Module::new(ModuleForm::File(path.clone()), treatment);
        let root = add_scope(tree, module, krate, None);
        tree[krate].root = Some(root);
        // The files of the crate that led here cannot make a cycle with this one's.
        let outer = mem::take(&mut self.files.open);
        let loaded = self.load(tree, memo, krate, |loader, tree| {
            loader.load_root(tree, root, &path)
        });
        if let Err(error) = loaded {
            tree.fail(error);
        }
        self.files.open = outer;
        root
    }

    fn want_module(&mut self, name: &str) {
        self.siblings.want(name);
    }
}

impl<'a> Loader<'a> {
    pub fn new(cache: &'a Cache, missing: &'a RefCell<MissingInputs<'a>>) -> Self {
        Self {
            files: Files::default(),
            procedural: ProceduralCalls::new(missing),
            siblings: Siblings::new(missing),
            waiting: Vec::new(),
            cache,
        }
    }

    pub fn walk<'w>(&'w mut self, tree: &'w mut Tree<'a>) -> Walk<'w, 'a> {
        Walk {
            tree,
            files: &mut self.files,
            procedural: &self.procedural,
            waiting: &mut self.waiting,
        }
    }

    /// Runs `add`, which adds items to `krate`, and then expands the calls that it left waiting.
    pub fn load(
        &mut self,
        tree: &mut Tree<'a>,
        memo: &mut Memo<'a>,
        krate: CrateId,
        add: impl FnOnce(&mut Self, &mut Tree<'a>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let outer = mem::take(&mut self.waiting);
        let loaded = memo.while_loading(krate, |memo| {
            add(self, tree)?;
            self.expand_waiting(tree, memo)
        });
        self.waiting = outer;
        loaded
    }

    fn load_root(&mut self, tree: &mut Tree<'a>, root: NodeId, path: &Path) -> Result<(), Error> {
        let krate = tree[root].krate;
        let package = tree[krate].package;
        if package.build_script.is_some() {
            tree[krate].script = tree.project.script_output(package, self.cache)?;
        }
        let mut text = match tree.mode.root() {
            Some((text, _)) => text.to_owned(),
            None => read_source(path).map_err(|error| tree.locate(error, krate, None))?,
        };
        if let (CrateId::OWN, Some(solver)) = (krate, &tree.solver_file) {
            let base = path.parent().unwrap_or(path).canonicalize();
            let own = siblings::folder_of(solver, &base.unwrap_or_default(), &text);
            text = self.siblings.remove_unwanted(tree, &text, &own);
        }
        let body = self.files.add(tree, path.to_owned(), &text, krate)?;
        self.files.open(tree, path, body.lo..body.lo)?;
        let folder = Folder::around(path);
        let filled = self
            .walk(tree)
            .fill_module(root, body, folder, Printing::Alone);
        self.files.close();
        filled.map(drop)
    }

    fn expand_waiting(&mut self, tree: &mut Tree<'a>, memo: &mut Memo<'a>) -> Result<(), Error> {
        // One expansion may define the macro that another call needs. So an unknown macro is assumed
        // to be from std only after a round in which no call could be expanded.
        let mut is_stuck = false;
        while !self.waiting.is_empty() && !tree.has_failed() {
            let mut has_advanced = false;
            for mut waiting in mem::take(&mut self.waiting) {
                let callee = callee_of(&mut Resolver::new(tree, memo, self), &waiting);
                if matches!(callee, Callee::Outside(_)) && !is_stuck {
                    self.waiting.push(waiting);
                    continue;
                }
                match waiting.attributed.take() {
                    Some(item) => self.apply_attributes(tree, memo, &mut waiting, callee, item)?,
                    None => self.apply_call(tree, memo, &mut waiting, callee)?,
                }
                tree.macro_scopes
                    .fill(waiting.after, waiting.destination.macros);
                tree.revision += 1;
                has_advanced = true;
            }
            is_stuck = !has_advanced;
        }
        Ok(())
    }

    fn apply_attributes(
        &mut self,
        tree: &mut Tree<'a>,
        memo: &mut Memo<'a>,
        waiting: &mut Waiting,
        callee: Callee,
        (item, configured): (Item<'a>, Configured<'a>),
    ) -> Result<(), Error> {
        let (call, site) = (waiting.call, tree.site_of(waiting.call));
        let expanded = match callee {
            Callee::Procedural(..) if site.depth > 0 => self.procedural.write_out_later(tree, site),
            Callee::Procedural(..) => {
                let found = attributes::find(&mut Resolver::new(tree, memo, self), item, site);
                let position = position_of(tree, call);
                attributes::expand(tree, &self.procedural, item, found, position, site)
            }
            _ => None,
        };
        let mut walk = self.walk(tree);
        match expanded {
            Some(made) => {
                walk.add_generated(call, made.body, made.is_derived, &mut waiting.destination)
            }
            None => walk.add_in_place(waiting, item, configured),
        }
    }

    fn apply_call(
        &mut self,
        tree: &mut Tree<'a>,
        memo: &mut Memo<'a>,
        waiting: &mut Waiting,
        callee: Callee<'a>,
    ) -> Result<(), Error> {
        let (call, destination) = (waiting.call, &mut waiting.destination);
        let Some(arguments) = tree[call].item.body() else {
            return Ok(());
        };
        match callee {
            Callee::Rules(macros) => self.walk(tree).add_expansion(call, &macros, destination)?,
            Callee::Outside("include") => self.include(tree, memo, call, arguments, destination)?,
            Callee::Outside("cfg_select") => {
                self.walk(tree).add_arms(call, arguments, destination)?
            }
            Callee::Outside("thread_local") => {
                self.walk(tree).add_statics(call, arguments, destination)?
            }
            Callee::Outside(_) => guess_names(tree, call, Call::Opaque, arguments),
            Callee::Procedural(krate, name) => {
                let path = tree.call_path(call);
                let tokens = &tree[call].item.after_visibility()[..path.length + 2];
                let called = Called::new(krate, name, &path);
                let (site, position) = (tree.site_of(call), position_of(tree, call));
                match self.procedural.expand(tree, called, tokens, position, site) {
                    Some(body) => self
                        .walk(tree)
                        .add_generated(call, body, false, destination)?,
                    None => guess_names(tree, call, Call::Procedural(krate), arguments),
                }
            }
        }
        Ok(())
    }

    fn include(
        &mut self,
        tree: &mut Tree<'a>,
        memo: &mut Memo<'a>,
        call: NodeId,
        arguments: &Token<'a>,
        destination: &mut Destination,
    ) -> Result<(), Error> {
        let (site, krate) = (tree.site_of(call), tree[call].krate);
        let path = strings::included_path(&mut Resolver::new(tree, memo, self), arguments, site)?;
        let mut inner = destination.under(call);
        (inner.printing, inner.folder) = (Printing::Alone, Rc::new(Folder::around(&path)));
        self.files.open(tree, &path, arguments.span())?;
        let body = self.files.read(tree, &path, krate, arguments.span());
        let included = body.and_then(|body| {
            tree[call].role = Role::Call(Call::Include(body));
            print_as_expansion(tree, call);
            let earlier = self.waiting.len();
            self.walk(tree).add_items(body.tokens, &mut inner)?;
            // Nested `include!` calls are expanded while this file is open, so that a cycle is found.
            self.expand_includes(tree, memo, earlier)
        });
        self.files.close();
        destination.macros = inner.macros;
        included
    }

    /// Expands the `include!` calls that are waiting, except among the first `earlier` calls.
    fn expand_includes(
        &mut self,
        tree: &mut Tree<'a>,
        memo: &mut Memo<'a>,
        earlier: usize,
    ) -> Result<(), Error> {
        let new = self.waiting.split_off(earlier).into_iter();
        let (includes, others): (Vec<_>, Vec<_>) = new.partition(|waiting| {
            waiting.attributed.is_none() && tree.call_path(waiting.call).last().is("include")
        });
        let mut rest = mem::replace(&mut self.waiting, includes);
        let expanded = self.expand_waiting(tree, memo);
        rest.extend(others);
        self.waiting = rest;
        expanded
    }
}

/// For an item with attributes, this is its first procedural macro, if it has one.
fn callee_of<'a>(resolver: &mut Resolver<'_, 'a>, waiting: &Waiting<'a>) -> Callee<'a> {
    let site = resolver.tree.site_of(waiting.call);
    let Some((_, configured)) = &waiting.attributed else {
        return resolve_macro(resolver, &resolver.tree.call_path(waiting.call), site).callee;
    };
    let attrs = configured.attrs.iter();
    let mut macros = attrs.flat_map(|&meta| attributes::macros_in(resolver, meta, site));
    macros.next().map_or(Callee::Outside(""), |(called, _)| {
        Callee::Procedural(called.krate, called.name)
    })
}
