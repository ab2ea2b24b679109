//! Gives a library's module the `main` that starts it.

use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use crate::ids::{CrateId, NodeId};
use crate::load::{Folder, Slot};
use crate::program::{Printing, Program};
use crate::resolve::{Namespace, Viewer};
use crate::syntax::item::{Item, ItemKind};
use crate::syntax::lex::lex;
use crate::syntax::token::{any_suffix, arguments, is_at, skip_angles};
use crate::syntax::{Token, Tokens};
use crate::{Cause, Diagnostic, Entry, Error};

/// What a template calls the solver's module.
const PLACEHOLDER: &str = "solver";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
}

impl<'a> Program<'a> {
    /// Adds the entry point to the root, and returns its items.
    pub fn add_entry(&mut self, solver: NodeId) -> Result<Vec<NodeId>, Error> {
        let body = self.nodes[solver]
            .module()
            .map(|module| module.body)
            .unwrap_or_default();
        self.check_syntax(body.lo)?;
        let modules: Vec<_> = self
            .module_path(solver)
            .into_iter()
            .map(Token::spelling)
            .collect();
        let path = format!("crate::{}", modules.join("::"));
        self.rewrites
            .made_public
            .extend(self.ancestors(solver).collect::<Vec<_>>());
        let (file, text) = match &self.request.entry {
            _ if self.publish(solver, "main").is_some() => {
                ("main.rs".into(), big_stack_main(&path))
            }
            Some(entry) => (
                entry.template_path.clone(),
                self.fill_template(entry, solver, &path)?,
            ),
            None => return Err(self.missing_main(solver)),
        };
        let body = self.add_source(file, &text, CrateId::OWN)?;
        self.check_syntax(body.lo)?;
        self.entry = Some(body);
        let root = self.root_of(CrateId::OWN);
        let known = self.nodes[root].children.len();
        let folder = Folder::around(&self.sources.file(body.lo).path).into();
        let macros = self.empty_macro_scope();
        let mut slot = Slot {
            parent: root,
            scope: root,
            macros,
            printing: Printing::Alone,
            depth: 0,
            folder,
        };
        self.settle(CrateId::OWN, |program| {
            program.add_items(body.tokens, &mut slot)
        })?;
        let mut items = self.nodes[root].children[known..].to_vec();
        let mut index = 0;
        while let Some(&item) = items.get(index) {
            items.extend(&self.nodes[item].children);
            index += 1;
        }
        Ok(items)
    }

    /// Finds a function of the solver's, and lets the root call it.
    fn publish(&mut self, solver: NodeId, name: &'a str) -> Option<NodeId> {
        let declared = self.nodes[solver]
            .module()?
            .names
            .get(name)
            .cloned()
            .unwrap_or_default();
        self.rewrites.made_public.extend(declared);
        // `use super::*` may bring in the `main` of another solver.
        let is_own = name != "main" || self.nodes[solver].module()?.names.contains_key(name);
        self.lookup(solver, name, Namespace::Value, Viewer::Inside)
            .nodes()
            .next()
            .filter(|_| is_own)
    }

    pub fn missing_main(&self, module: NodeId) -> Error {
        let message = "this file has no `fn main`".to_owned();
        self.diagnostic(
            self.top_of(module),
            message,
            "add `fn main() { .. }`, or bundle the file that has one",
        )
        .blame(Cause::Source)
    }

    fn top_of(&self, module: NodeId) -> std::ops::Range<crate::sources::Pos> {
        let start = self.nodes[module]
            .module()
            .map_or(0, |module| module.body.lo);
        start..start
    }

    fn fill_template(
        &mut self,
        entry: &'a Entry,
        solver: NodeId,
        path: &str,
    ) -> Result<String, Error> {
        let template = entry
            .template
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        let tokens = self.add_source(entry.template_path.clone(), &template, CrateId::OWN)?;
        let mut uses = Vec::new();
        placeholders(tokens.tokens, &mut uses);
        if uses.is_empty() {
            let message = format!("{} never starts the solver", entry.template_path.display());
            return Err(
                Diagnostic::new(message, "have its `main` use `solver::solve`")
                    .blame(Cause::Environment),
            );
        }
        let mut filled = template.clone();
        for rest in uses.into_iter().rev() {
            self.check_function(entry, solver, rest)?;
            filled.replace_range(
                (rest[0].lo - tokens.lo) as usize..(rest[0].hi - tokens.lo) as usize,
                path,
            );
        }
        Ok(filled)
    }

    /// `usage` starts with `solver::name`.
    fn check_function(
        &mut self,
        entry: &'a Entry,
        solver: NodeId,
        usage: Tokens<'a>,
    ) -> Result<(), Error> {
        let name = usage[2].text;
        let found = self.publish(solver, name);
        let declaration: &'a str = self.arena.alloc_str(&format!("{} {{}}", entry.signature));
        let expected = lex(self.arena, declaration, 0)
            .ok()
            .and_then(|lexed| Item::parse(lexed.tokens));
        let Some(expected) = expected.filter(|expected| {
            expected
                .name()
                .is_some_and(|expected| expected.text == name)
        }) else {
            return Ok(());
        };
        let remedy = format!("write `{}`, or give the file a `fn main`", entry.signature);
        let Some(found) = found else {
            let message = format!("this solver has no function `{name}`");
            return Err(self
                .diagnostic(self.near_miss(solver, name), message, remedy)
                .blame(Cause::Source));
        };
        self.buffered = used_streams(self.nodes[found].item);
        // A template that calls the function itself may have been edited to pass other things.
        let node = &self.nodes[found];
        if node.is(ItemKind::Fn)
            && !is_at(usage, 3, "(")
            && !could_match(shape(expected), shape(node.item))
        {
            let message = format!("`{name}` has the wrong signature");
            return Err(self
                .diagnostic(node.landmark(), message, remedy)
                .blame(Cause::Source));
        }
        Ok(())
    }

    /// The function whose name is most likely a slip for `name`, or else the top of the file.
    fn near_miss(&self, solver: NodeId, name: &str) -> std::ops::Range<crate::sources::Pos> {
        let mut items = self.nodes[solver]
            .children
            .iter()
            .map(|&child| &self.nodes[child]);
        let slip = items.find(|item| {
            item.is(ItemKind::Fn) && strsim::damerau_levenshtein(item.name(), name) <= 2
        });
        slip.map_or(self.top_of(solver), |slip| slip.landmark())
    }
}

/// Collects the tokens from each `solver::name` on.
fn placeholders<'a>(tokens: Tokens<'a>, uses: &mut Vec<Tokens<'a>>) {
    for (index, token) in tokens.iter().enumerate() {
        let is_head = !tokens[..index].last().is_some_and(|before| before.is("::"));
        if token.is(PLACEHOLDER)
            && is_head
            && is_at(tokens, index + 1, "::")
            && index + 2 < tokens.len()
        {
            uses.push(&tokens[index..]);
        }
        placeholders(token.inner, uses);
    }
}

/// The types of a function's parameters, and whether it returns anything.
fn shape<'a>(function: Item<'a>) -> (Vec<Tokens<'a>>, bool) {
    let rest = function.after_keyword();
    let at = skip_angles(rest, 1);
    let mut depth = 0;
    let parameters = rest
        .get(at)
        .map_or(&[][..], |group| group.inner)
        .split(|token| {
            depth += token.angles();
            depth == 0 && token.is(",")
        });
    let types = parameters.filter_map(|parameter| {
        Some(&parameter[parameter.iter().position(|token| token.is(":"))? + 1..])
    });
    let is_unit = rest
        .get(at + 2)
        .is_some_and(|returned| returned.is("(") && returned.inner.is_empty());
    (types.collect(), is_at(rest, at + 1, "->") && !is_unit)
}

/// The `Input` and `Output` among a function's parameters that its body names.
fn used_streams(function: Item) -> Vec<Stream> {
    let rest = function.after_keyword();
    let parameters = rest
        .get(skip_angles(rest, 1))
        .map_or(&[][..], |group| group.inner);
    let body = function.body().map_or(&[][..], |body| body.inner);
    let stream = |parameter: Tokens| {
        let name = parameter.iter().take_while(|token| !token.is(":")).last()?;
        let stream = match parameter.last()?.text {
            "Input" => Stream::Input,
            "Output" => Stream::Output,
            _ => return None,
        };
        (name.is_segment() && any_suffix(body, &mut |rest| rest[0].text == name.text))
            .then_some(stream)
    };
    arguments(parameters).filter_map(stream).collect()
}

/// An alias or a parameter may stand for any type, so only what is surely wrong counts.
fn could_match(
    (expected, returns): (Vec<Tokens>, bool),
    (found, found_returns): (Vec<Tokens>, bool),
) -> bool {
    let name = |tokens: Tokens| {
        tokens
            .iter()
            .rfind(|token| token.is_ident())
            .map(|name| name.text.to_owned())
    };
    let is_mutable = |tokens: Tokens| tokens.iter().take(3).any(|token| token.is("mut"));
    let fits = |(expected_here, found): (&Tokens, &Tokens)| match name(found) == name(expected_here)
    {
        true => is_mutable(found) == is_mutable(expected_here),
        false => !expected.iter().any(|other| name(other) == name(found)),
    };
    returns == found_returns
        && expected.len() == found.len()
        && expected.iter().zip(&found).all(fits)
}

/// A `main` that runs the module's own on a stack that deep recursion does not overflow.
fn big_stack_main(module: &str) -> String {
    let module: TokenStream = module.parse().unwrap_or_default();
    let file = quote! {
        fn main() -> std::process::ExitCode {
            let solver = || std::process::Termination::report(#module::main());
            let thread = std::thread::Builder::new().stack_size(256 << 20);
            let running = thread.spawn(solver).expect("no room for the stack");
            running.join().unwrap_or(101.into())
        }
    };
    syn::parse2(file)
        .map(|file| prettyplease::unparse(&file))
        .unwrap_or_default()
}

/// Whether a file declares `fn main`, as far as its words show.
pub fn has_main(file: &Path) -> bool {
    let text = crate::sources::read_source(file).unwrap_or_default();
    let arena = bumpalo::Bump::new();
    let tokens = lex(&arena, &text, 0)
        .map(|lexed| lexed.tokens)
        .unwrap_or_default();
    tokens
        .windows(2)
        .any(|pair| pair[0].is("fn") && pair[1].is("main"))
}
