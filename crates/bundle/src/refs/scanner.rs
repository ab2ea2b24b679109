//! Collects the references of one scan.

use rustc_hash::FxHashSet;

use super::{Owner, Reference};
use crate::defs::{Defs, Found, PathStart, Site};
use crate::ids::NodeId;
use crate::std_facts::rare::Rare;
use crate::syntax::path::Path;
use crate::syntax::{Token, Tokens, shipped};

pub struct Scanner<'s, 'a> {
    pub defs: &'s mut Defs<'a>,
    /// The item whose code is being read.
    pub item: NodeId,
    pub references: Vec<Reference<'a>>,
    /// The macros whose templates were read without expanding them, each with the scope. So a macro
    /// that calls itself is read once.
    pub unexpanded: FxHashSet<(NodeId, NodeId)>,
}

impl<'a> Scanner<'_, 'a> {
    pub fn add(&mut self, reference: Reference<'a>) {
        self.references.push(reference);
    }

    /// Adds every item that a name may mean, and the way to each.
    pub fn add_found(&mut self, found: &Found<'a>) {
        self.references
            .extend(found.needed_nodes().map(Reference::Item));
    }

    pub fn add_rare<'t>(&mut self, tokens: impl IntoIterator<Item = &'t Token<'t>>) {
        let defs = &*self.defs;
        let library = (defs.stream_library()).filter(|&(krate, _)| krate == defs[self.item].krate);
        // As it is shipped, the stream library has arrays and `io` everywhere, but needs no impl for them.
        let is_shipped = |token: &Token| {
            library.is_some_and(|(_, it)| shipped::is_one(it, defs.sources.file(token.lo).text))
        };
        let mut before = None;
        let found = tokens.into_iter().filter_map(|token| {
            Rare::may_come_from(token, before.replace(token))
                .filter(|kind| kind.is_number() || !is_shipped(token))
        });
        self.references.extend(found.map(Reference::Rare));
    }

    pub fn add_member(&mut self, owner: Owner<'a>, name: &'a str, site: Site) {
        self.add(Reference::Member { owner, name, site });
    }

    /// Adds a call of a method that is not written as `value.name(..)`.
    pub fn add_implied_method(&mut self, name: &'a str, arguments: Option<usize>, site: Site) {
        self.add(Reference::Method {
            name,
            arguments,
            token: None,
            site,
        });
    }

    /// Adds the start of `path`, which is at the front of `tokens`, if it depends on the crate.
    pub fn add_start(
        &mut self,
        path: &Path<'a>,
        mut tokens: Tokens<'a>,
        start: PathStart<'a>,
        site: Site,
    ) {
        if matches!(start, PathStart::Prelude(_) | PathStart::Root) {
            self.add(Reference::AbsolutePath {
                path: path.clone(),
                start,
                site,
            });
        }
        // A macro may have captured the path.
        while let Some(first) = tokens.first().filter(|first| !first.inner.is_empty()) {
            tokens = first.inner;
        }
        if tokens.len() > 1 && tokens[0].is("crate") {
            self.add(Reference::CratePath(tokens, site));
        }
    }
}
