//! Reads code as tokens, for the paths, members and macros that it names.

use super::Pruner;
use super::bounds::is_bound_position;
use super::facts::Fact;
use super::members::Mention;
use crate::ids::NodeId;
use crate::load::Site;
use crate::resolve::{Def, Found, Namespace, Start};
use crate::std_names;
use crate::syntax::attr::Attr;
use crate::syntax::item::{ItemKind, visibility_length};
use crate::syntax::path::Path;
use crate::syntax::token::{arguments, is_at, skip_angles};
use crate::syntax::{Fragment, Kind, Token, Tokens};

/// Where some tokens take effect, and how much is known about them.
#[derive(Clone, Copy)]
pub struct Spot {
    pub site: Site,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Code,
    /// Code in a tuple or in one of std's macros, where nothing is deleted.
    Arguments,
    /// The same, where it only goes to stderr.
    Report,
    /// Tokens for a macro that cannot be expanded here. Any word may name anything.
    Loose,
}

impl Spot {
    pub fn new(site: Site) -> Self {
        Self {
            site,
            reading: Reading::Code,
        }
    }

    pub fn at_least(self, reading: Reading) -> Self {
        Self {
            reading: self.reading.max(reading),
            ..self
        }
    }
}

impl<'a> Pruner<'_, 'a> {
    pub(super) fn scan(&mut self, tokens: Tokens<'a>, spot: Spot) {
        let mut index = 0;
        while index < tokens.len() {
            index = self.scan_at(tokens, index, spot);
        }
    }

    /// Returns the index after what it read.
    fn scan_at(&mut self, tokens: Tokens<'a>, index: usize, spot: Spot) -> usize {
        let (token, rest) = (&tokens[index], &tokens[index..]);
        match token.kind {
            Kind::Group if token.is("{") => self.scan_block(token.inner, spot),
            // Deleting the `a` of `(#[cfg(..)] a, b)` would leave no tuple.
            Kind::Group if may_be_tuple(token, tokens[..index].last()) => {
                self.scan(token.inner, spot.at_least(Reading::Arguments))
            }
            Kind::Fragment(Fragment::Path) if is_at(rest, 1, "!") => {
                return self.scan_path_at(tokens, index, spot);
            }
            Kind::Group if token.is("[") => {
                self.note_index(token.inner);
                self.scan(token.inner, spot);
            }
            Kind::Group | Kind::Fragment(_) | Kind::Repetition { .. } => {
                self.scan(token.inner, spot)
            }
            // A macro has made code of a doc comment's text.
            Kind::Literal if token.lo == token.hi => {
                self.program.rewrites.used_docs.insert(token.hi);
            }
            Kind::Literal | Kind::Lifetime | Kind::Variable(_) => {}
            Kind::Doc | Kind::Punct if Attr::parse(rest).is_some() => {
                return self.scan_attributed(tokens, index, spot);
            }
            Kind::Punct if token.is(".") && rest.get(1).is_some_and(Token::is_ident) => {
                if is_at(rest, 2, "(") || is_at(rest, 2, "::") || spot.reading == Reading::Loose {
                    let count = rest
                        .get(2)
                        .filter(|_| spot.reading != Reading::Loose)
                        .and_then(argument_count);
                    self.mention(rest[1].text, Mention::Method(count), spot.site);
                    self.program.screen_edition(&rest[1..], spot.site);
                }
                return index + 2;
            }
            Kind::Punct if token.is("::") => return self.scan_after_colons(tokens, index, spot),
            Kind::Punct | Kind::Doc => self.note_operator(tokens, index),
            Kind::Ident if token.is("pub") && visibility_length(rest) == 2 => {
                self.relocate_visibility(rest[1].inner, spot.site);
                return index + 2;
            }
            Kind::Ident if token.is("if") => {
                self.program.screen_edition(rest, spot.site);
                self.program.note_if(rest);
            }
            Kind::Ident if token.is("dyn") && is_at(rest, 1, "::") && token.hi != rest[1].lo => {}
            Kind::Ident | Kind::RawIdent | Kind::Crate(_) => {
                return self.scan_path_at(tokens, index, spot);
            }
        }
        index + 1
    }

    /// `<T>::name` goes on from a type, but `impl<T> ::name::Trait` starts a path.
    fn scan_after_colons(&mut self, tokens: Tokens<'a>, index: usize, spot: Spot) -> usize {
        let Some(path) = Path::parse(&tokens[index..]) else {
            return index + 1;
        };
        let Some(before) = tokens[..index].last() else {
            return self.scan_path_at(tokens, index, spot);
        };
        let follows_type = matches!(
            before.kind,
            Kind::Fragment(Fragment::Ty | Fragment::Path) | Kind::Variable(_)
        );
        if !follows_type && !before.is_any(&[">", ">>"]) {
            return self.scan_path_at(tokens, index, spot);
        }
        for segment in &path.segments {
            self.mention(segment.text, Mention::OfUnknownType, spot.site);
        }
        let prelude = &self.program.crates[self.program.crate_at(spot.site)].prelude;
        let may_start = before.hi != tokens[index].lo
            || (path.segments.len() > 1 && prelude.contains_key(path.head().text));
        if may_start
            && !follows_type
            && !self
                .program
                .resolve(&path, Namespace::Type, spot.site)
                .is_blank()
        {
            return self.scan_path_at(tokens, index, spot);
        }
        self.scan_turbofish(&tokens[index..index + path.length], spot);
        index + path.length
    }

    fn scan_path_at(&mut self, tokens: Tokens<'a>, index: usize, spot: Spot) -> usize {
        let Some(path) = Path::parse(&tokens[index..]) else {
            return index + 1;
        };
        let end = index + path.length;
        if is_at(tokens, end, "!") && tokens.get(end + 1).is_some_and(Token::is_group) {
            self.scan_call(&path, &tokens[index..end + 2], spot);
            return end + 2;
        }
        if spot.reading == Reading::Loose {
            self.scan_loosely(&path, spot);
        }
        let before = &tokens[..index];
        match path.as_name() {
            Some(name) if name.is_keyword() => {}
            Some(name) => {
                let is_declared =
                    is_at(tokens, end, ":") || before.last().is_some_and(|last| last.is("let"));
                self.scan_name(
                    name.text,
                    before,
                    is_declared && spot.reading != Reading::Loose,
                    spot,
                );
            }
            None => {
                self.scan_path(&path, before, spot);
                self.note_crate_keyword(&tokens[index..end], spot.site);
            }
        }
        self.scan_turbofish(&tokens[index..end], spot);
        if path.last().is_any(&["exit", "stdin", "stdout"]) && self.is_from_std(&path, spot) {
            self.warn_of_bypass(path.last().text, path.last(), spot);
        }
        let is_location = matches!(path.segments[..], [.., owner, last] if owner.is("Location") && last.is("caller"));
        if is_location || path.last().is_any(&["type_name", "type_name_of_val"]) {
            self.warn_of_changed_text(path.last(), spot);
        }
        end
    }

    fn is_from_std(&mut self, path: &Path<'a>, spot: Spot) -> bool {
        let found = self
            .program
            .resolve(path, Namespace::Value, spot.site)
            .found;
        match found.defs[..] {
            // A glob of std may have brought it in.
            [] => !found.via.is_empty(),
            [def, ..] => matches!(def, Def::Outside(_)),
        }
    }

    pub(super) fn scan_turbofish(&mut self, path: Tokens<'a>, spot: Spot) {
        let mut index = 0;
        while index < path.len() {
            let end = skip_angles(path, index);
            self.scan(&path[index..end], spot);
            index = end.max(index + 1);
        }
    }

    /// A lone word may be a variable, but then keeping an item of that name does no harm. In a
    /// pattern it may be a constant, and without the constant it would match anything.
    pub(super) fn scan_name(
        &mut self,
        name: &'a str,
        before: Tokens<'a>,
        is_declared: bool,
        spot: Spot,
    ) {
        for namespace in [Namespace::Value, Namespace::Type] {
            let found = self.program.lookup_around(spot.site.scope, name, namespace);
            let cannot_be_meant = |def: &Def| match *def {
                Def::Node(node) => match self.program.nodes[node].item.kind {
                    ItemKind::Module => spot.reading != Reading::Loose,
                    kind => kind == ItemKind::Fn && is_declared,
                },
                _ => false,
            };
            if found.defs.is_empty() || !found.defs.iter().all(cannot_be_meant) {
                self.need_found(&found);
                self.note_named(&found, name, before);
            }
        }
    }

    fn scan_path(&mut self, path: &Path<'a>, before: Tokens<'a>, spot: Spot) {
        let mut start = Start::Scope;
        for namespace in [Namespace::Type, Namespace::Value] {
            let resolved = self.program.resolve(path, namespace, spot.site);
            start = if namespace == Namespace::Type {
                resolved.start
            } else {
                start
            };
            self.need_found(&resolved.found);
            match &path.segments[resolved.segments..] {
                [] => self.note_named(&resolved.found, path.last().text, before),
                _ if namespace == Namespace::Value => {}
                [member, further @ ..] => {
                    self.mention_member_of(path.head(), &resolved.found, member.text, spot.site);
                    further.iter().for_each(|name| {
                        self.mention(name.text, Mention::OfUnknownType, spot.site)
                    });
                }
            }
            // Where std's path ends and the member starts is not known.
            // `f64::EPS` may also pass a module `f64` by, for the primitive.
            let is_outside = resolved.found.outside().is_some()
                || (resolved.found.defs.is_empty() && std_names::is_in_prelude(path.head().text));
            if is_outside && namespace == Namespace::Type {
                for segment in &path.segments {
                    self.learn(Fact::Word(segment.text));
                }
                self.mention(path.last().text, Mention::Path, spot.site);
            }
        }
        self.relocate_path(path, start, spot.site);
    }

    fn scan_loosely(&mut self, path: &Path<'a>, spot: Spot) {
        for mention in [Mention::Method(None), Mention::OfUnknownType] {
            self.mention(path.last().text, mention, spot.site);
        }
        let resolved = self.program.resolve_macro(path, spot.site);
        if let crate::resolve::Callee::Rules(macros) = &resolved.callee {
            self.need_found(&resolved.resolved.found);
            self.keep_unexpanded(macros, spot);
        }
    }

    /// Notes that a whole path, rather than the start of one, leads to `found`.
    fn note_named(&mut self, found: &Found<'a>, last_segment: &'a str, before: Tokens<'a>) {
        if found.defs.is_empty() && !found.via.is_empty() {
            self.learn(Fact::Word(last_segment));
        }
        for &def in &found.defs {
            match def {
                Def::Node(node) if self.program.nodes[node].is(ItemKind::Trait) => {
                    self.learn(Fact::Bound(node));
                    if before.last().is_some_and(|last| last.is("as")) {
                        self.bounds.qualifying.push(node);
                    }
                    if !is_bound_position(before) {
                        self.note_object(node);
                    }
                }
                Def::Outside(name) => {
                    self.learn(Fact::Word(name));
                }
                _ => {}
            }
        }
    }

    pub(super) fn need_found(&mut self, found: &Found<'a>) {
        let defined = found.defs.iter().filter_map(|def| match *def {
            Def::Node(node) | Def::Variant(node) => Some(node),
            Def::Outside(_) | Def::Procedural(_) => None,
        });
        let nodes: Vec<NodeId> = defined.chain(found.via.iter().copied()).collect();
        self.need_all(nodes);
    }
}

fn may_be_tuple(group: &Token, before: Option<&Token>) -> bool {
    let is_call = before.is_some_and(Token::is_segment);
    group.is("(") && !is_call && !group.inner.iter().any(|token| token.is(":"))
}

/// `None` where a comma may belong to a closure or a type, or a `cfg` may turn an argument off.
fn argument_count(group: &Token) -> Option<usize> {
    let count = arguments(group.inner).count();
    let has = |texts| group.inner.iter().any(|token| token.is_any(texts));
    (group.is("(") && !has(&["#"]) && (count < 2 || !has(&["|", "<", "<<", "<-"]))).then_some(count)
}
