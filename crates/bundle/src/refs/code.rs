//! Reads code as tokens, for the paths, members and macros that it names.

use super::scanner::Scanner;
use super::{Owner, Reading, Reference, ScanContext, TraitUse, attrs, blocks, calls, operators};
use crate::defs::{Callee, Def, Found, Namespace};
use crate::std_facts;
use crate::std_facts::versions::PRELUDE_FUNCTIONS;
use crate::syntax::attr::Attr;
use crate::syntax::item::{ItemKind, visibility_length};
use crate::syntax::path::Path;
use crate::syntax::token::{arguments, is_at, skip_angles};
use crate::syntax::{Fragment, Kind, Token, Tokens};

pub fn scan<'a>(scanner: &mut Scanner<'_, 'a>, tokens: Tokens<'a>, context: ScanContext) {
    scanner.add_rare(tokens);
    let mut index = 0;
    while index < tokens.len() {
        index = scan_at(scanner, tokens, index, context);
    }
}

/// Returns the index after what it read.
fn scan_at<'a>(
    scanner: &mut Scanner<'_, 'a>,
    tokens: Tokens<'a>,
    index: usize,
    context: ScanContext,
) -> usize {
    let (token, rest) = (&tokens[index], &tokens[index..]);
    match token.kind {
        Kind::Group if token.is("{") => blocks::scan_block(scanner, token.inner, context),
        // Deleting the `a` of `(#[cfg(..)] a, b)` would leave no tuple.
        Kind::Group if may_be_tuple(token, tokens[..index].last()) => {
            scan(scanner, token.inner, context.at_least(Reading::Arguments));
        }
        Kind::Fragment(Fragment::Path) if is_at(rest, 1, "!") => {
            return scan_path_at(scanner, tokens, index, context);
        }
        Kind::Group | Kind::Fragment(_) | Kind::Repetition { .. } => {
            scan(scanner, token.inner, context)
        }
        Kind::Literal if token.lo == token.hi => scanner.add(Reference::DocText(token.hi)),
        Kind::Literal | Kind::Lifetime | Kind::Variable(_) => {}
        Kind::Doc | Kind::Punct if Attr::parse(rest).is_some() => {
            return attrs::scan_attributed(scanner, tokens, index, context);
        }
        Kind::Punct if token.is(".") && rest.get(1).is_some_and(Token::is_ident) => {
            scan_after_dot(scanner, &rest[1..], context);
            return index + 2;
        }
        Kind::Punct if token.is("::") => return scan_after_colons(scanner, tokens, index, context),
        Kind::Punct | Kind::Doc => {
            let is_generated = || scanner.defs.sources.file(token.lo).generated.is_some();
            if starts_closure(token, tokens[..index].last())
                && (context.site.depth > 0 || is_generated())
            {
                let is_move = index > 0 && tokens[index - 1].is("move");
                let closure = &tokens[index - usize::from(is_move)..];
                scanner.add(Reference::ClosureInMacro(closure, context.site));
            }
            operators::scan_operator(scanner, tokens, index)
        }
        Kind::Ident if token.is("pub") && visibility_length(rest) == 2 => {
            scanner.add(Reference::Visibility(rest[1].inner, context.site));
            return index + 2;
        }
        // In `dyn ::a::Trait`, the path starts after `dyn`.
        Kind::Ident if token.is("dyn") && is_at(rest, 1, "::") && token.hi != rest[1].lo => {}
        Kind::Ident | Kind::RawIdent | Kind::Crate(_) => {
            return scan_path_at(scanner, tokens, index, context);
        }
    }
    index + 1
}

fn starts_closure(token: &Token, before: Option<&Token>) -> bool {
    token.is_any(&["|", "||"])
        && before
            .is_none_or(|before| before.is_any(&[",", ";", ":", "=", "=>", "&", "mut", "move"]))
}

/// `tokens` start at the name of a method or a field.
fn scan_after_dot<'a>(scanner: &mut Scanner<'_, 'a>, tokens: Tokens<'a>, context: ScanContext) {
    if is_at(tokens, 1, "(") || is_at(tokens, 1, "::") || context.is_loose() {
        let brackets = tokens.get(1).filter(|_| !context.is_loose());
        scanner.add(Reference::Method {
            name: tokens[0].text,
            arguments: brackets.and_then(argument_count),
            token: Some(&tokens[0]),
            site: context.site,
        });
    }
}

/// In `<T>::name` the `::` continues a type, but in `impl<T> ::name::Trait` it starts a path.
fn scan_after_colons<'a>(
    scanner: &mut Scanner<'_, 'a>,
    tokens: Tokens<'a>,
    index: usize,
    context: ScanContext,
) -> usize {
    let Some(path) = Path::parse(&tokens[index..]) else {
        return index + 1;
    };
    let Some(before) = tokens[..index].last() else {
        return scan_path_at(scanner, tokens, index, context);
    };
    let follows_type = matches!(
        before.kind,
        Kind::Fragment(Fragment::Ty | Fragment::Path) | Kind::Variable(_)
    );
    if !follows_type && !before.is_any(&[">", ">>"]) {
        return scan_path_at(scanner, tokens, index, context);
    }
    for segment in &path.segments {
        scanner.add_member(Owner::Unknown, segment.text, context.site);
    }
    let defs = &mut *scanner.defs;
    let names_crate = defs[defs.crate_at(context.site)]
        .prelude
        .contains_key(path.head().text);
    let may_start_path = before.hi != tokens[index].lo || (path.segments.len() > 1 && names_crate);
    if may_start_path
        && !follows_type
        && !defs
            .resolve(&path, Namespace::Type, context.site)
            .found
            .is_empty()
    {
        return scan_path_at(scanner, tokens, index, context);
    }
    scan_turbofish(scanner, &tokens[index..index + path.length], context);
    index + path.length
}

fn scan_path_at<'a>(
    scanner: &mut Scanner<'_, 'a>,
    tokens: Tokens<'a>,
    index: usize,
    context: ScanContext,
) -> usize {
    let Some(path) = Path::parse(&tokens[index..]) else {
        return index + 1;
    };
    let end = index + path.length;
    if is_at(tokens, end, "!") && tokens.get(end + 1).is_some_and(Token::is_group) {
        calls::scan_call(scanner, &path, &tokens[index..end + 2], context);
        return end + 2;
    }
    if scan_stand_in(scanner, &path).is_some() {
        return end;
    }
    if context.is_loose() {
        scan_as_anything(scanner, &path, context);
    }
    let (before, written) = (&tokens[..index], &tokens[index..end]);
    let as_value = match path.as_name() {
        Some(name) if name.is_keyword() => Found::default(),
        Some(name) => {
            let is_new_variable =
                is_at(tokens, end, ":") || before.last().is_some_and(|last| last.is("let"));
            let role = match is_new_variable && !context.is_loose() {
                true => NameRole::Declaration,
                false => NameRole::Use,
            };
            scan_name(scanner, name.text, before, role, context)
        }
        None => scan_path(scanner, &path, before, written, context),
    };
    scan_turbofish(scanner, written, context);
    let is_in_prelude = as_value.defs.is_empty() && PRELUDE_FUNCTIONS.contains(&path.head().text);
    if is_in_prelude || may_be_outside(&as_value) {
        scanner.add(Reference::OutsidePath(path, context));
    }
    end
}

/// `None` if `written` keeps its meaning.
fn scan_stand_in<'a>(scanner: &mut Scanner<'_, 'a>, written: &Path<'a>) -> Option<()> {
    let (defs, last) = (&mut *scanner.defs, written.last());
    let functions = Some(&defs.routes.functions).filter(|all| !all.is_empty())?;
    let path = *functions.get(&defs.sources.stable_place(last.lo))?;
    let found = defs.stand_in(path, Namespace::Value)?;
    let span = written.global.unwrap_or(written.head()).lo..last.hi;
    scanner.add_found(&found);
    scanner.add(Reference::StandIn { span, path });
    Some(())
}

fn may_be_outside(found: &Found) -> bool {
    match found.defs.first() {
        Some(def) => matches!(def, Def::Outside(_)),
        // A glob of std may have brought it in.
        None => !found.via.is_empty(),
    }
}

/// Reads the types in each `::<..>` of a path.
pub fn scan_turbofish<'a>(scanner: &mut Scanner<'_, 'a>, path: Tokens<'a>, context: ScanContext) {
    let mut index = 0;
    while index < path.len() {
        let end = skip_angles(path, index);
        scan(scanner, &path[index..end], context);
        index = end.max(index + 1);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameRole {
    Use,
    /// The `a` of `let a` or of `a: T`. It cannot mean a function, but it can mean a constant.
    Declaration,
}

/// Reads a path of one word, and returns what it means as a value.
///
/// The word may be a variable, but then it does no harm to keep an item of that name. In a pattern
/// it may be a constant. Without the constant, the pattern would match anything.
pub fn scan_name<'a>(
    scanner: &mut Scanner<'_, 'a>,
    name: &'a str,
    before: Tokens<'a>,
    role: NameRole,
    context: ScanContext,
) -> Found<'a> {
    let [as_value, _] = [Namespace::Value, Namespace::Type].map(|namespace| {
        let found = scanner
            .defs
            .lookup_around(context.site.scope, name, namespace);
        let cannot_be_meant = |def: &Def| match *def {
            Def::Node(node) => match scanner.defs[node].item.kind {
                ItemKind::Module => !context.is_loose(),
                kind => kind == ItemKind::Fn && role == NameRole::Declaration,
            },
            _ => false,
        };
        if found.defs.is_empty() || !found.defs.iter().all(cannot_be_meant) {
            scanner.add_found(&found);
            scan_end_of_path(scanner, &found, name, before);
        }
        found
    });
    as_value
}

/// Reads a path of several words, and returns what it means as a value.
fn scan_path<'a>(
    scanner: &mut Scanner<'_, 'a>,
    path: &Path<'a>,
    before: Tokens<'a>,
    written: Tokens<'a>,
    context: ScanContext,
) -> Found<'a> {
    let site = context.site;
    let as_type = scanner.defs.resolve(path, Namespace::Type, site);
    scanner.add_found(&as_type.found);
    // Where std's path ends and a member starts is not known. And with a bundled module `f64`,
    // `f64::EPS` may still mean a member of the primitive type.
    let is_outside = as_type.found.outside().is_some()
        || (as_type.found.defs.is_empty() && std_facts::is_in_prelude(path.head().text));
    match &path.segments[as_type.segments..] {
        [] => scan_end_of_path(scanner, &as_type.found, path.last().text, before),
        [member, further @ ..] => {
            let owner = match path.head().is("Self") {
                true => Owner::SelfType,
                false => Owner::Named(as_type.found),
            };
            scanner.add_member(owner, member.text, site);
            for name in further {
                scanner.add_member(Owner::Unknown, name.text, site);
            }
        }
    }
    if is_outside {
        for segment in &path.segments {
            scanner.add(Reference::Word(segment.text));
        }
        scanner.add_member(Owner::Outside, path.last().text, site);
    }
    let as_value = scanner.defs.resolve(path, Namespace::Value, site);
    scanner.add_found(&as_value.found);
    if as_value.segments == path.segments.len() {
        scan_end_of_path(scanner, &as_value.found, path.last().text, before);
    }
    scanner.add_start(path, written, as_type.start, site);
    as_value.found
}

/// A macro that is not expanded may use the path as a method, as a member or as a macro.
fn scan_as_anything<'a>(scanner: &mut Scanner<'_, 'a>, path: &Path<'a>, context: ScanContext) {
    scanner.add_implied_method(path.last().text, None, context.site);
    scanner.add_member(Owner::Unknown, path.last().text, context.site);
    let resolved = scanner.defs.resolve_macro(path, context.site);
    if let Callee::Rules(macros) = &resolved.callee {
        scanner.add_found(&resolved.resolved.found);
        calls::scan_unexpanded(scanner, macros, context);
    }
}

/// A whole path leads to `found`, with no member after it.
fn scan_end_of_path<'a>(
    scanner: &mut Scanner<'_, 'a>,
    found: &Found<'a>,
    last_segment: &'a str,
    before: Tokens<'a>,
) {
    if found.defs.is_empty() && !found.via.is_empty() {
        scanner.add(Reference::Word(last_segment));
    }
    for &def in &found.defs {
        match def {
            Def::Node(node) if scanner.defs[node].is(ItemKind::Trait) => {
                scanner.add(Reference::Trait(node, trait_use_after(before)));
            }
            Def::Outside(name) => scanner.add(Reference::Word(name)),
            _ => {}
        }
    }
}

fn trait_use_after(before: Tokens) -> TraitUse {
    let mut depth = 0;
    // In `T: A<u8> + B`, this goes back from `B` to the `:`.
    let introducer = before.iter().rev().find(|token| {
        depth += token.angles();
        depth > 0 || (depth == 0 && token.is_any(&[":", "impl", "as", "dyn", "&", ",", "="]))
    });
    let is_in_bounds = introducer.is_some_and(|token| token.is_any(&[":", "impl", "as"]));
    match before.last() {
        Some(last) if last.is("as") => TraitUse::Qualifier,
        Some(last) if last.is_any(&[":", "+", "impl"]) && is_in_bounds => TraitUse::Bound,
        _ => TraitUse::MaybeObject,
    }
}

fn may_be_tuple(group: &Token, before: Option<&Token>) -> bool {
    let is_call = before.is_some_and(Token::is_segment);
    group.is("(") && !is_call && !group.inner.iter().any(|token| token.is(":"))
}

/// `None` if a comma may belong to a closure or a type, or if a `cfg` may turn an argument off.
fn argument_count(group: &Token) -> Option<usize> {
    let count = arguments(group.inner).count();
    let has = |texts| group.inner.iter().any(|token| token.is_any(texts));
    (group.is("(") && !has(&["#"]) && (count < 2 || !has(&["|", "<", "<<", "<-"]))).then_some(count)
}
