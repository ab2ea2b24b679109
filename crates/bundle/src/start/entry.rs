//! Gives a library's module the `main` that starts it.

use std::ops::Range;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Harness, Solver, signature};
use crate::defs::{Defs, Namespace, Tree};
use crate::graph::reachable;
use crate::ids::NodeId;
use crate::options::EntryPoint;
use crate::source::{Cause, Diagnostic, Error, Pos};
use crate::syntax::item::{Item, ItemKind};
use crate::syntax::lex::lex;
use crate::syntax::token::is_at;
use crate::syntax::{Token, Tokens};

/// What a template calls the solver's module.
const PLACEHOLDER: &str = "solver";

/// Adds the entry point for `module` to the root of its crate.
pub fn add<'a>(
    defs: &mut Defs<'a>,
    mut solver: Solver<'a>,
    module: NodeId,
    entry: Option<&EntryPoint>,
) -> Result<Solver<'a>, Error> {
    defs.check_syntax(top_of(defs, module).start)?;
    let path = path_to(defs, module);
    solver.made_public.extend(defs.ancestors(module));
    let has_own_main = publish(defs, &mut solver, module, "main").is_some();
    let (file, text) = match entry {
        _ if has_own_main => ("main.rs".into(), big_stack_main(&path)),
        Some(entry) => (
            entry.template_path.clone(),
            fill_template(defs, &mut solver, entry, module, &path)?,
        ),
        None => return Err(missing_main(defs, module)),
    };
    append(defs, solver, module, file, &text)
}

/// Imports the items of `module` into the root, where the judge's own `main` looks for them.
pub fn export<'a>(
    defs: &mut Defs<'a>,
    mut solver: Solver<'a>,
    module: NodeId,
    judges_code: &str,
) -> Result<Solver<'a>, Error> {
    defs.check_syntax(top_of(defs, module).start)?;
    let harness = Harness::plan(defs, solver.crate_root, module, judges_code)?;
    let exports = harness.exports(defs, solver.crate_root);
    let names = exports.iter().filter_map(|&id| defs[id].item.name());
    let names: Vec<_> = names.map(Token::spelling).collect();
    solver.made_public.extend(defs.ancestors(module));
    solver.made_public.extend(exports);
    solver.made_public.extend(harness.methods(defs));
    solver.harness = Some(harness);
    if names.is_empty() {
        solver.roots = vec![module];
        return Ok(solver);
    }
    let (path, names) = (path_to(defs, module), names.join(", "));
    let text = format!("#[allow(unused_imports)]\nuse {path}::{{{names}}};\n");
    append(defs, solver, module, "main.rs".into(), &text)
}

fn path_to(tree: &Tree, module: NodeId) -> String {
    format!("crate::{}", tree.module_path(module).join("::"))
}

/// Adds the items of `text` to the root. Pruning then starts from them and from `module`.
fn append<'a>(
    defs: &mut Defs<'a>,
    mut solver: Solver<'a>,
    module: NodeId,
    file: PathBuf,
    text: &str,
) -> Result<Solver<'a>, Error> {
    let body = defs.add_source(file, text)?;
    defs.check_syntax(body.lo)?;
    let known = defs[solver.crate_root].children.len();
    defs.add_to_root(body)?;
    solver.entry = Some(body);
    // The entry point is kept whole, so the children of its items are roots too.
    let added = defs[solver.crate_root].children[known..].to_vec();
    solver.roots = vec![module];
    solver
        .roots
        .extend(reachable(added, |&id| defs[id].children.clone()));
    Ok(solver)
}

/// Finds a function of the solver's, and lets the root call it.
fn publish<'a>(
    defs: &mut Defs<'a>,
    solver: &mut Solver,
    module: NodeId,
    name: &'a str,
) -> Option<NodeId> {
    let declared = defs[module].declared(name);
    solver.made_public.extend(declared);
    // `use super::*` may bring in the `main` of another solver.
    let is_own = name != "main" || !declared.is_empty();
    let found = defs.lookup(module, name, Namespace::Value);
    found.nodes().next().filter(|_| is_own)
}

pub fn missing_main(tree: &Tree, module: NodeId) -> Error {
    let remedy =
        "add `fn main() { .. }`, bundle the file that has one, or choose a judge that has its own";
    tree.source_error(top_of(tree, module), "this file has no `fn main`", remedy)
}

pub fn top_of(tree: &Tree, module: NodeId) -> Range<Pos> {
    let start = tree[module].module_body().lo;
    start..start
}

/// The template, with `path` in place of each `solver` that starts a path.
fn fill_template<'a>(
    defs: &mut Defs<'a>,
    solver: &mut Solver<'a>,
    entry: &EntryPoint,
    module: NodeId,
    path: &str,
) -> Result<String, Error> {
    let mut text = entry
        .template
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n");
    let body = defs.add_source(entry.template_path.clone(), &text)?;
    let mut uses = Vec::new();
    placeholders(body.tokens, &mut uses);
    if uses.is_empty() {
        let message = format!("{} never starts the solver", entry.template_path.display());
        let function = expected_function(defs, entry).and_then(|function| function.name());
        let remedy = format!(
            "have its `main` use `solver::{}`",
            function.map_or("..", |name| name.text)
        );
        return Err(Diagnostic::new(message, remedy).blame(Cause::Environment));
    }
    for usage in uses.into_iter().rev() {
        check_function(defs, solver, entry, module, usage)?;
        let offset = |position: Pos| (position - body.lo) as usize;
        text.replace_range(offset(usage[0].lo)..offset(usage[0].hi), path);
    }
    Ok(text)
}

fn expected_function<'a>(tree: &Tree<'a>, entry: &EntryPoint) -> Option<Item<'a>> {
    let declaration = tree.arena.alloc_str(&format!("{} {{}}", entry.signature));
    Item::parse(lex(tree.arena, declaration, 0).ok()?)
}

/// `usage` starts with `solver::name`.
fn check_function<'a>(
    defs: &mut Defs<'a>,
    solver: &mut Solver<'a>,
    entry: &EntryPoint,
    module: NodeId,
    usage: Tokens<'a>,
) -> Result<(), Error> {
    let name = usage[2].text;
    let found = publish(defs, solver, module, name);
    let is_expected = |expected: &Item| expected.name().is_some_and(|token| token.text == name);
    let Some(expected) = expected_function(defs, entry).filter(is_expected) else {
        return Ok(());
    };
    let remedy = format!("write `{}`, or give the file a `fn main`", entry.signature);
    let Some(found) = found.map(|id| &defs[id]) else {
        let message = format!("this solver has no function `{name}`");
        return Err(defs.source_error(likely_typo(defs, module, name), message, remedy));
    };
    solver.function = name;
    // A template that calls the function itself may have been edited to pass other arguments.
    if found.is(ItemKind::Fn)
        && !is_at(usage, 3, "(")
        && !signature::could_match(expected, found.item)
    {
        let message = format!("`{name}` has the wrong signature");
        return Err(defs.source_error(found.message_span(), message, remedy));
    }
    Ok(())
}

/// The function whose name is most likely a typo of `name`, or else the top of the file.
fn likely_typo(tree: &Tree, module: NodeId, name: &str) -> Range<Pos> {
    let mut items = tree[module].children.iter().map(|&child| &tree[child]);
    let typo = items
        .find(|item| item.is(ItemKind::Fn) && strsim::damerau_levenshtein(item.name(), name) <= 2);
    typo.map_or(top_of(tree, module), |typo| typo.message_span())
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
