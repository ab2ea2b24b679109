//! Finds where code can be added to `main`.

use std::ops::Range;

use bumpalo::Bump;

use crate::start::items_in;
use crate::syntax::attr::{Attr, AttrStyle};
use crate::syntax::item::ItemKind;
use crate::syntax::lex::lex;

/// For each plain `fn main` in the text of a crate's root, the bytes from where its first statement
/// can go to after its closing brace. With `#[cfg]` there may be several.
pub fn main_bodies(text: &str) -> Vec<Range<usize>> {
    let arena = Bump::new();
    let tokens = lex(&arena, text, 0).unwrap_or_default();
    let mains = items_in(tokens).into_iter().filter(|item| {
        item.kind == ItemKind::Fn && item.name().is_some_and(|name| name.is("main"))
    });
    let bodies = mains.filter_map(|main| main.body()).map(|body| {
        let attributes = Attr::split(body.inner, AttrStyle::Inner).0;
        let start = attributes.iter().map(|token| token.hi).max();
        start.unwrap_or(body.lo + 1) as usize..body.hi as usize
    });
    bodies.collect()
}
