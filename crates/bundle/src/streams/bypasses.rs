//! Finds the code that reaches standard input or output, or ends the program, without the library.

use std::ops::Range;

use crate::defs::{Callee, Defs, Extern, Found, Namespace, PathStart, Role, Site, Supply, Tree};
use crate::graph::reachable;
use crate::ids::{CrateId, NodeId};
use crate::prune::Liveness;
use crate::refs::{MacroCall, Reference, Scan};
use crate::source::Pos;
use crate::std_facts::streams::{
    self, STREAM_FUNCTIONS, SYSTEM_INPUT, SYSTEM_OUTPUT, SystemStream, THREAD_CRATES,
    THREAD_STARTERS, WRITER_ATTRIBUTE,
};
use crate::syntax::bindings::bindings;
use crate::syntax::item::ItemKind;
use crate::syntax::path::Path;
use crate::syntax::token::{any_suffix, is_at};
use crate::syntax::{Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// `print!` or `println!`.
    Print,
    Dbg,
    /// A `dbg!` that cannot get the stand-in, because its block has `use std::*`.
    GlobbedDbg,
    Exit,
    /// `stdout().flush()`.
    Flush,
    Reader,
    Writer,
}

pub struct Bypass<'a> {
    pub way: Way,
    /// The last word of its path.
    pub name: &'a Token<'a>,
    /// The crate in which it takes effect.
    pub krate: CrateId,
    /// What a message points at. In a published crate, that is the user's code that leads there.
    pub shown: Range<Pos>,
    /// Whether another path can be written in its place.
    pub is_replaceable: bool,
}

pub fn find<'a>(defs: &mut Defs<'a>, liveness: &Liveness<'a>) -> Vec<Bypass<'a>> {
    let library = defs.stream_library().map(|(library, _)| library);
    let exempt = reachable(library, |&krate| defs.direct_dependencies(krate));
    let mut all = Vec::new();
    for scan in liveness.scans() {
        if exempt.contains(&defs[scan.item].krate) {
            continue;
        }
        let mut found = through_system(defs, scan.item);
        for reference in &scan.references {
            found.extend(match reference {
                Reference::Macro(call) => of_macro(defs, call),
                Reference::OutsidePath(path, context) => {
                    of_path(defs, scan.item, path, context.site)
                }
                _ => None,
            });
        }
        // The library's own macros may print too.
        found.retain(|bypass| !exempt.contains(&defs.home_of(bypass.name)));
        for bypass in &mut found {
            if let Some(span) = users_way_to(defs, liveness, scan.item) {
                bypass.shown = span;
            }
        }
        all.extend(found);
    }
    all
}

pub fn starts_threads(tree: &Tree, liveness: &Liveness) -> bool {
    let library = tree.stream_library().map(|(library, _)| library);
    let mut scans = liveness
        .scans()
        .filter(|scan| Some(tree[scan.item].krate) != library);
    let is_thread_crate = |reference: &Reference| match *reference {
        Reference::AbsolutePath {
            start: PathStart::Prelude(Extern::Crate(krate)),
            ..
        }
        | Reference::Import(PathStart::Prelude(Extern::Crate(krate))) => {
            THREAD_CRATES.contains(&&*tree[krate].name())
        }
        _ => false,
    };
    scans.any(|scan| {
        scan.member_names()
            .any(|name| THREAD_STARTERS.contains(&name))
            || scan.references.iter().any(is_thread_crate)
    })
}

impl<'a> Bypass<'a> {
    fn new(tree: &Tree, way: Way, name: &'a Token<'a>, site: Site) -> Self {
        let outermost_call = site.call.filter(|_| !site.has_written(name));
        Self {
            way,
            name,
            krate: tree.crate_at(site),
            shown: outermost_call.map_or(name.span(), |(start, end)| start..end),
            is_replaceable: false,
        }
    }
}

fn of_macro<'a>(defs: &mut Defs<'a>, call: &MacroCall<'a>) -> Option<Bypass<'a>> {
    let Callee::Outside(name) = call.callee else {
        return None;
    };
    // `std::println!` names std's own macro, and so does a name that the user has imported. Only in
    // a module can the stand-in's import hide that of `use std::*`. In a block, it would be ambiguous.
    let imported = (call.path.as_name())
        .map(|name| defs.lookup_around(call.site.scope, name.text, Namespace::Macro))
        .filter(|imported| imported.defs.is_empty());
    let is_std_in_block = |(id, import): (NodeId, &Path)| {
        ends_with(import, &["std"]) && defs[defs[id].scope].is_block()
    };
    let is_globbed = (imported.iter()).any(|found| imports(defs, found).any(is_std_in_block));
    let is_from_prelude = imported.is_some() && !is_globbed;
    let tree: &Tree = defs;
    let mut provided = tree
        .crate_ids()
        .filter(|&id| tree[id].supply == Supply::Provided);
    let names_its_source = || {
        let arguments = call.tokens.get(call.path.length + 1);
        arguments.is_some_and(|group| is_at(group.inner, 0, "from") && !is_at(group.inner, 1, ":"))
    };
    let way = match name {
        "print" | "println" if is_from_prelude => Way::Print,
        "print" | "println" => Way::Writer,
        "dbg" if is_from_prelude => Way::Dbg,
        "dbg" if is_globbed => Way::GlobbedDbg,
        _ if provided.any(|id| streams::reads_input(&tree[id].name(), name))
            && !names_its_source() =>
        {
            Way::Reader
        }
        _ => return None,
    };
    Some(Bypass::new(tree, way, call.path.last(), call.site))
}

fn of_path<'a>(
    defs: &mut Defs<'a>,
    item: NodeId,
    path: &Path<'a>,
    site: Site,
) -> Option<Bypass<'a>> {
    let last = path.last();
    let name = function_of_std(defs, path, site)?;
    let after = squeezed(defs.sources.after(last.hi).chars());
    let is_field_or_parameter = after.starts_with(':');
    let may_be_variable = path.as_name().is_some()
        && (bindings(defs[item].item.tokens).iter()).any(|bound| bound.text == last.text);
    let is_variable = may_be_variable && !after.starts_with('(');
    if is_field_or_parameter || is_variable || after.starts_with("().is_terminal(") {
        return None;
    }
    let span = path.global.unwrap_or(path.head()).lo..last.hi;
    let is_only_flushed = || {
        let reversed = squeezed(defs.sources.before(span.start).chars().rev());
        let before: String = reversed.chars().rev().collect();
        after.starts_with("().flush(")
            || after.starts_with("().lock().flush(")
            || before.ends_with("flush(&mut")
    };
    let way = match name {
        "stdin" => Way::Reader,
        "stdout" if is_only_flushed() => Way::Flush,
        "stdout" => Way::Writer,
        _ => Way::Exit,
    };
    let is_replaceable =
        (way == Way::Flush || !may_be_variable) && is_in_one_piece(defs, path, span);
    Some(Bypass {
        is_replaceable,
        // A handle that cannot get the stand-in would flush only std's buffer.
        ..match way {
            Way::Flush if !is_replaceable => Bypass::new(defs, Way::Writer, last, site),
            _ => Bypass::new(defs, way, last, site),
        }
    })
}

/// The first few characters that are not whitespace.
fn squeezed(text: impl Iterator<Item = char>) -> String {
    const ENOUGH: usize = 20;
    text.filter(|c| !c.is_whitespace()).take(ENOUGH).collect()
}

/// Which of `STREAM_FUNCTIONS` the path means.
///
/// A glob of std may bring in any name, even `Self`. So behind a glob, the code must spell the
/// function's module:
///
/// ```text
/// use std::*;
/// process::exit(0);   // std's
/// Self::exit(0);      // the user's
/// ```
fn function_of_std<'a>(defs: &mut Defs<'a>, path: &Path<'a>, site: Site) -> Option<&'static str> {
    let (found, is_member) = match path.as_name() {
        Some(name) => (
            defs.lookup_around(site.scope, name.text, Namespace::Value),
            false,
        ),
        None => {
            let resolved = defs.resolve(path, Namespace::Value, site);
            (resolved.found, resolved.segments < path.segments.len())
        }
    };
    let tree: &Tree = defs;
    let is_meant = |&(module, name): &(&str, &str)| {
        let imports_it = |(_, import): (NodeId, &Path)| {
            ends_with(import, &[module, name])
                || (ends_with(import, &[module]) && path.last().is(name))
        };
        match found.outside() {
            Some(outside) => outside == name,
            None if is_member => ends_with(path, &[module, name]),
            None => imports(tree, &found).any(imports_it),
        }
    };
    STREAM_FUNCTIONS
        .into_iter()
        .find(is_meant)
        .map(|(_, name)| name)
}

/// The imports that lead to `found`, with their paths. The path of a glob has no `*`.
fn imports<'t, 'a>(
    tree: &'t Tree<'a>,
    found: &'t Found,
) -> impl Iterator<Item = (NodeId, &'t Path<'a>)> {
    found.via.iter().filter_map(|&id| match &tree[id].role {
        Role::Import(leaf) => Some((id, &leaf.path)),
        _ => None,
    })
}

fn ends_with(path: &Path, words: &[&str]) -> bool {
    let last_segments = path.segments.iter().rev().take(words.len());
    last_segments
        .map(|segment| segment.text)
        .eq(words.iter().rev().copied())
}

/// A macro may have put the path together. And the proof replays the output of a procedural macro,
/// so an edit cannot reach it.
fn is_in_one_piece(tree: &Tree, path: &Path, span: Range<Pos>) -> bool {
    let written = tree.sources.text(span.clone()).unwrap_or_default();
    let words = written
        .split("::")
        .map(str::trim)
        .filter(|word| !word.is_empty());
    words.eq(path.segments.iter().map(|segment| segment.text))
        && tree.sources.file(span.start).generated.is_none()
}

/// Finds `#[fastout]`, `File::from_raw_fd(1)`, `printf` and the like.
fn through_system<'a>(tree: &Tree<'a>, item: NodeId) -> Vec<Bypass<'a>> {
    let node = &tree[item];
    let mut found = Vec::new();
    if !node.is(ItemKind::Fn) {
        return found;
    }
    let mut add = |way, name| found.push(Bypass::new(tree, way, name, tree.site_of(item)));
    any_suffix(node.item.attrs(), &mut |rest| {
        if rest[0].is(WRITER_ATTRIBUTE) {
            add(Way::Writer, &rest[0]);
        }
        false
    });
    any_suffix(node.item.contents(), &mut |rest| {
        for (way, stream) in [(Way::Reader, &SYSTEM_INPUT), (Way::Writer, &SYSTEM_OUTPUT)] {
            if opens(tree, node.scope, stream, rest) {
                add(way, &rest[0]);
            }
        }
        false
    });
    found
}

fn opens(tree: &Tree, scope: NodeId, stream: &SystemStream, code: Tokens) -> bool {
    let [name, arguments, ..] = code else {
        return code[0].text == stream.file;
    };
    let is_from_c = || {
        let mut functions = tree[tree[scope].krate].nodes.iter().map(|&id| &tree[id]);
        functions.any(|node| {
            node.is(ItemKind::Fn) && node.name() == name.text && node.item.body().is_none()
        })
    };
    name.text == stream.file
        || (name.is("from_raw_fd")
            && arguments
                .inner
                .first()
                .is_some_and(|fd| fd.text == stream.descriptor))
        || (name.is_any(stream.functions) && arguments.is("(") && is_from_c())
}

/// If `item` is in a published crate: the call, or else the item, of the user's that leads to it.
fn users_way_to(tree: &Tree, liveness: &Liveness, item: NodeId) -> Option<Range<Pos>> {
    let is_local = |id: NodeId| tree[tree[id].krate].is_local();
    let users = reachable([item], |&id| liveness.kept_by(id));
    let caller = users.iter().position(|&id| is_local(id))?;
    let (caller, entered) = (users[caller], tree[users[caller.checked_sub(1)?]].krate);
    let scans = liveness.scans().filter(|scan| scan.item == caller);
    let mut references = scans.flat_map(|scan: &Scan| &scan.references);
    let call = references.find_map(|reference| match reference {
        Reference::Macro(MacroCall {
            callee: Callee::Rules(macros),
            path,
            ..
        }) if macros.iter().any(|&id| tree[id].krate == entered) => Some(path.last().span()),
        _ => None,
    });
    call.or(Some(tree[caller].message_span()))
}
