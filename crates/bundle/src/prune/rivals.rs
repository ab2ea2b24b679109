//! When the inner types of an impl of a bundled trait must be live for the impl to be.
//!
//! rustc infers a type from the only impl that fits, so `impl Kind<Marker> for u8` may be used with
//! no word of `Marker`. It cannot if a rival such as `impl Kind<u32> for u8` would fit as well.

use rustc_hash::FxHashSet;

use super::Pruner;
use super::facts::Clause;
use super::types::Written;
use crate::ids::NodeId;
use crate::syntax::item::ItemKind;
use crate::syntax::token::{unwrapped, walk};
use crate::syntax::{Kind, Tokens};

/// The traits, and the rest of the header, of each impl whose one argument has no bundled type.
#[derive(Default)]
pub struct Rivals<'a>(FxHashSet<Shape<'a>>);

type Shape<'a> = (Vec<NodeId>, Vec<&'a str>);

impl<'a> Pruner<'_, 'a> {
    pub(super) fn note_rivals(&mut self, id: NodeId) {
        if self.program.nodes[id].is(ItemKind::Impl) {
            let plain = self
                .arguments_of(id)
                .into_iter()
                .filter(|(_, clauses)| clauses.is_empty());
            self.rivals.0.extend(plain.map(|(shape, _)| shape));
        }
    }

    /// A clause for each inner type that no code can use without naming it.
    pub(super) fn named_parts(&mut self, id: NodeId) -> Vec<Clause<'a>> {
        let arguments = self
            .arguments_of(id)
            .into_iter()
            .filter(|(shape, _)| self.rivals.0.contains(shape));
        arguments.flat_map(|(_, clauses)| clauses).collect()
    }

    /// The one argument of the trait, and that of `Self`: each with the header around it, and its types.
    fn arguments_of(&mut self, id: NodeId) -> Vec<(Shape<'a>, Vec<Clause<'a>>)> {
        let written = self.self_type(id);
        let Some(implemented) = self
            .implemented(id)
            .filter(|implemented| !implemented.bundled.is_empty())
        else {
            return Vec::new();
        };
        let (of_trait, self_type) = (implemented.arguments, unwrapped(written.tokens));
        let (outer, of_self) = self_type.split_at(
            self_type
                .iter()
                .position(|token| token.is("<"))
                .unwrap_or(self_type.len()),
        );
        let mut arguments = Vec::new();
        for (argument, around) in [
            (of_trait, [&[], outer, of_self]),
            (of_self, [of_trait, outer, &[]]),
        ] {
            if !argument.is_empty() && !argument.iter().any(|token| token.is(",")) {
                let shape = (
                    implemented.bundled.clone(),
                    around.into_iter().flat_map(words).collect(),
                );
                arguments.push((
                    shape,
                    self.parts(Written {
                        tokens: argument,
                        ..written
                    }),
                ));
            }
        }
        arguments
    }
}

/// Without lifetimes, and with a mark at the end.
fn words<'a>(tokens: Tokens<'a>) -> Vec<&'a str> {
    let mut words = Vec::new();
    walk(tokens, &mut |token| {
        words.extend(
            (!matches!(token.kind, Kind::Lifetime | Kind::Fragment(_))).then_some(token.text),
        )
    });
    words.push(";");
    words
}
