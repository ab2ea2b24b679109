//! Finds the macros that a crate of procedural macros declares.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use crate::project::Package;
use crate::syntax::attr::Attr;
use crate::syntax::file::read_source;
use crate::syntax::lex::lex;
use crate::syntax::token::{any_suffix, walk};
use crate::syntax::{Token, Tokens};

/// A function with `#[proc_macro]` or one of its two relatives. It may stand in a template.
pub struct Declaration<'a> {
    pub attribute: Attr<'a>,
    /// The tokens between `fn` and the parameters.
    pub name: Tokens<'a>,
    pub parameters: &'a Token<'a>,
    pub body: &'a Token<'a>,
}

pub fn declarations(file: Tokens<'_>) -> Vec<Declaration<'_>> {
    let mut found = Vec::new();
    any_suffix(file, &mut |tokens| {
        found.extend(declaration(tokens));
        false
    });
    found
}

fn declaration(tokens: Tokens<'_>) -> Option<Declaration<'_>> {
    let names = ["proc_macro", "proc_macro_attribute", "proc_macro_derive"];
    let attribute = Attr::parse(tokens).filter(|attr| names.contains(&attr.meta.name()))?;
    let function = &tokens[tokens.iter().position(|token| token.is("fn"))? + 1..];
    let (name, rest) = function.split_at(function.iter().position(|token| token.is("("))?);
    let body = rest.iter().find(|token| token.is("{"))?;
    Some(Declaration {
        attribute,
        name,
        parameters: &rest[0],
        body,
    })
}

/// The names that a glob or a `#[macro_use]` may bring in from a crate of macros.
pub struct Exports(FxHashSet<String>);

impl Exports {
    pub fn of(package: &Package) -> Self {
        let root = package.library.as_ref().map(|library| &library.root);
        let text = root
            .and_then(|root| read_source(root).ok())
            .unwrap_or_default();
        let arena = Bump::new();
        let tokens = lex(&arena, &text, 0).unwrap_or_default();
        let mut names = FxHashSet::default();
        for Declaration {
            attribute, name, ..
        } in declarations(tokens)
        {
            let derived = attribute.meta.list();
            let name = if derived.is_empty() { name } else { derived };
            names.extend(name.first().map(|name| name.text.to_owned()));
        }
        // A `macro_rules!` declares the macros, so each argument of a call may be a name.
        if names.is_empty() || names.contains("$") {
            for call in tokens.windows(2).filter(|pair| pair[0].is("!")) {
                walk(call[1].inner, &mut |token| {
                    _ = names.insert(token.text.to_owned())
                });
            }
        }
        Self(names)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}
