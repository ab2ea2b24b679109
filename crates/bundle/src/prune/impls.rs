//! When an impl is kept, and which of its members. No path names an impl, so each has a rule.

use std::slice;

use rustc_hash::FxHashSet;

use super::inferred::{Argument, InferredImpls, arguments_of};
use super::inferred_std::{Hole, InferredStdImpls, holes};
use super::marker::{Clause, Fact, Marker, any_kept};
use super::members::keep_inherent_members_when_named;
use super::traits::Traits;
use super::types::{Header, ImplementedTrait, OuterType};
use crate::defs::{Defs, Extern, PathStart, Role, Supply, Tree};
use crate::ids::NodeId;
use crate::source::Pos;
use crate::std_facts;
use crate::std_facts::rare::Rare;
use crate::syntax::item::ItemKind;
use crate::syntax::token::{contains, unwrapped};

/// What the loaded impls show about the types that rustc can infer.
#[derive(Default)]
pub struct Impls<'a> {
    of_bundled: InferredImpls<'a>,
    of_std: InferredStdImpls<'a>,
}

/// An impl that is read, but has no rule yet.
pub struct NewImpl<'a> {
    id: NodeId,
    header: Header<'a>,
    arguments: Vec<Argument<'a>>,
    holes: Vec<Hole<'a>>,
}

impl<'a> Impls<'a> {
    /// The rule of one impl depends on the others, so all new ones are read first.
    pub fn read(&mut self, defs: &mut Defs<'a>, id: NodeId) -> NewImpl<'a> {
        let header = Header::read(defs, id);
        let holes = match header.of_trait.as_ref().and_then(|found| found.outside) {
            Some(name) => holes(&header, name, &header.outer_type(defs)),
            None => Vec::new(),
        };
        let arguments = arguments_of(defs, &header);
        self.of_std.note(&header, &holes);
        self.of_bundled.note(&arguments);
        NewImpl {
            id,
            header,
            arguments,
            holes,
        }
    }

    /// Sets up the rule that keeps a newly loaded impl.
    pub fn survey(&self, marker: &mut Marker<'_, 'a>, new: NewImpl<'a>) {
        let (defs, header) = (&mut *marker.defs, &new.header);
        let outer = header.outer_type(defs);
        let Some(of_trait) = &header.of_trait else {
            return keep_inherent_members_when_named(marker, new.id, &outer);
        };
        let mut clauses = match of_trait.outside {
            None => {
                let named = self.of_bundled.types_that_must_be_named(new.arguments);
                of_bundled_trait(defs, &of_trait.bundled, &outer, named)
            }
            Some(name) => {
                let inferred = self.of_std.types_in(header, &new.holes);
                let types = types_of_outside_impl(defs, header, of_trait, &outer, &inferred);
                of_outside_trait(defs, new.id, name, types)
            }
        };
        let rare = rare_subject(defs, new.id, header, of_trait);
        clauses.extend(rare.map(|kind| vec![Fact::Rare(kind)]));
        marker.keep_when(new.id, clauses);
    }
}

/// An impl of a bundled trait needs the trait to be used, and its own type to be live:
///
/// ```text
/// impl Monoid for Sum { .. }   // kept if `Sum` is live, and some code uses `Monoid`
/// impl Monoid for u64 { .. }   // kept if some code uses `Monoid`
/// ```
fn of_bundled_trait<'a>(
    tree: &Tree,
    traits: &[NodeId],
    outer: &OuterType,
    inner_types: Vec<Clause<'a>>,
) -> Vec<Clause<'a>> {
    let mut clauses = vec![is_used(tree, traits)];
    if !matches!(outer, OuterType::Unknown) {
        clauses.extend(inner_types.into_iter().chain(outer.is_live()));
    }
    clauses
}

/// In a compact library, an impl for something rare needs code that may use it. The last two are
/// only for the stream library:
///
/// ```text
/// impl Readable for f64 { .. }      // kept if some code has `f64`, `0.5` or `as_secs_f64`
/// impl Readable for [T; N] { .. }   // kept if another crate has `[a, b]` or `array`
/// impl Write for Output { .. }      // kept if another crate has `io`
/// ```
fn rare_subject(
    tree: &Tree,
    id: NodeId,
    header: &Header,
    of_trait: &ImplementedTrait,
) -> Option<Rare> {
    let krate = tree[id].krate;
    let [subject] = unwrapped(header.self_type.tokens) else {
        return None;
    };
    let streams = tree
        .stream_library()
        .filter(|&(library, _)| library == krate);
    let rare = match (of_trait.outside, streams) {
        (Some("Write"), Some((_, names))) if subject.is(names.writer) => Some(Rare::Io),
        (Some(_), _) => None,
        (None, Some(_)) if subject.is("[") && contains(subject.inner, ";") => Some(Rare::Array),
        (None, _) => Rare::of_number_type(subject.text),
    };
    rare.filter(|_| tree[krate].package.is_compact)
}

/// Anything may come out of a crate that the judge provides, because its code is not read.
pub fn note_crate(marker: &mut Marker, start: PathStart) {
    if matches!(start, PathStart::Prelude(Extern::Crate(krate)) if marker.defs[krate].supply == Supply::Provided)
    {
        expect_all_rare(marker);
    }
}

pub fn expect_all_rare(marker: &mut Marker) {
    for kind in Rare::ALL {
        marker.learn(Fact::Rare(kind));
    }
}

/// A trait that is only imported, or only implemented, does not need its impls.
fn is_used<'a>(tree: &Tree, traits: &[NodeId]) -> Clause<'a> {
    let members = traits.iter().flat_map(|&owner| tree.members(owner));
    let callable = members.filter(|&member| !tree[member].is(ItemKind::Alias));
    let as_bound = traits.iter().copied().map(Fact::Bound);
    as_bound.chain(callable.map(Fact::Kept)).collect()
}

/// A clause for each bundled type in the header, except for those that rustc may infer.
fn types_of_outside_impl<'a>(
    defs: &mut Defs<'a>,
    header: &Header<'a>,
    of_trait: &ImplementedTrait<'a>,
    outer: &OuterType,
    inferred: &FxHashSet<Pos>,
) -> Vec<Clause<'a>> {
    let both = [
        &of_trait.written.parts[..],
        slice::from_ref(&header.self_type),
    ];
    let mut except =
        |skipped: &FxHashSet<Pos>| both.map(|types| header.scope.bundled_in(defs, types, skipped));
    let mut clauses = except(inferred).concat();
    // rustc never chooses the outermost type of `Self` from the impls.
    clauses.extend(outer.is_live());
    // Without any bundled type, as in `From<u8> for Box<Big>`, std's own impls fit too.
    match clauses.is_empty() {
        true => except(&FxHashSet::default()).concat(),
        false => clauses,
    }
}

/// std can call its own traits unseen, so their impls are kept with the types in their header that
/// rustc cannot infer. An operator's impl also needs some code to use that operator:
///
/// ```text
/// impl Drop for Guard { .. }      // kept if `Guard` is live
/// impl Mul<Vector> for f64 { .. }   // kept if `Vector` is live, and some code has `*` or `mul`
/// ```
fn of_outside_trait<'a>(
    tree: &Tree,
    id: NodeId,
    name: &'a str,
    mut clauses: Vec<Clause<'a>>,
) -> Vec<Clause<'a>> {
    if clauses.is_empty() {
        clauses.extend(tree[tree[id].krate].root.map(|root| any_kept(&[root])));
    }
    // A crate that the judge provides may use any operator unseen.
    let sees_all_code = tree
        .crate_ids()
        .all(|id| tree[id].supply != Supply::Provided);
    if let Some([method, operator]) = std_facts::triggers(name).filter(|_| sees_all_code) {
        clauses.insert(0, [name, method, operator].map(Fact::Word).into());
    }
    clauses
}

/// A kept impl of a bundled trait has only the members that the trait still has:
///
/// ```text
/// trait Num { fn zero() -> Self; fn one() -> Self; }   // nothing calls `one`
/// impl Num for u8 { fn zero() -> u8 { 0 } }            // so it is removed here too
/// ```
pub fn keep_members<'a>(marker: &mut Marker<'_, 'a>, traits: &mut Traits<'a>, id: NodeId) {
    let implemented = ImplementedTrait::of(marker.defs, id);
    for member in marker.defs.members(id) {
        let node = &marker.defs[member];
        let (name, is_unexpanded_call) = (node.name(), matches!(node.role, Role::Call(_)));
        let Some(ImplementedTrait {
            bundled, outside, ..
        }) = &implemented
        else {
            marker.keep_all(is_unexpanded_call.then_some(member));
            continue;
        };
        let in_trait = |&owner| traits.members_named(marker.defs, owner, name);
        let declared: Vec<_> = bundled.iter().flat_map(in_trait).collect();
        if declared.is_empty() || outside.is_some() {
            marker.keep(member);
        } else {
            marker.keep_when(member, vec![any_kept(&declared)]);
        }
        // The call may make any member, so the trait must declare them all.
        for &owner in bundled.iter().filter(|_| is_unexpanded_call) {
            marker.keep_all(marker.defs.members(owner));
        }
    }
}

/// A member that is kept in an impl must be kept in the trait, or the impl would not compile.
pub fn keep_declaration_in_trait<'a>(
    marker: &mut Marker<'_, 'a>,
    traits: &mut Traits<'a>,
    member: NodeId,
) {
    let Some(implementation) = marker.defs.owner(member) else {
        return;
    };
    for owner in traits.implemented_by(marker.defs, implementation) {
        let declared = traits.members_named(marker.defs, owner, marker.defs[member].name());
        marker.keep_all(declared);
    }
}
