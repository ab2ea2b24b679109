//! Adds the `unsafe` that edition 2024 requires, in code that rustc does not compile here.
//!
//! rustc's lints see only this machine's side of a `cfg`, and the judge may take the other.

use bumpalo::Bump;

use crate::defs::Tree;
use crate::emit::{Draft, Edit};
use crate::options::Edition;
use crate::syntax::Tokens;
use crate::syntax::lex::lex;

const UNSAFE_ATTRIBUTES: [&str; 3] = ["export_name", "link_section", "no_mangle"];

pub fn add_missing_unsafe(tree: &Tree, draft: &mut Draft) {
    let has_words = UNSAFE_ATTRIBUTES
        .iter()
        .chain(&["extern"])
        .any(|word| draft.text.contains(word));
    if tree.edition < Edition::E2024 || !has_words {
        return;
    }
    let is_older = |offset: u32| {
        let file = draft
            .origin(offset as usize)
            .map(|at| tree.sources.file(at));
        file.is_some_and(|file| tree[file.krate].edition < Edition::E2024)
    };
    let (arena, mut edits) = (Bump::new(), Vec::new());
    if let Ok(tokens) = lex(&arena, &draft.text, 0) {
        find(tokens, &is_older, &mut edits);
    }
    draft.apply(&edits);
}

fn find(tokens: Tokens, is_older: &dyn Fn(u32) -> bool, edits: &mut Vec<Edit>) {
    let insertion = |at: u32, text: &str| Edit {
        range: at as usize..at as usize,
        text: text.into(),
    };
    for (index, token) in tokens.iter().enumerate() {
        let follows = |word| tokens[..index].last().is_some_and(|last| last.is(word));
        let mut after_abi = tokens[index + 1..]
            .iter()
            .skip_while(|abi| abi.string_value().is_some());
        let is_block = token.is("extern") && after_abi.next().is_some_and(|body| body.is("{"));
        let is_attribute = token.is("[")
            && token
                .inner
                .first()
                .is_some_and(|name| name.is_any(&UNSAFE_ATTRIBUTES));
        if is_block && !follows("unsafe") && is_older(token.lo) {
            edits.push(insertion(token.lo, "unsafe "));
        } else if is_attribute && follows("#") && is_older(token.lo) {
            edits.extend([
                insertion(token.lo + 1, "unsafe("),
                insertion(token.hi - 1, ")"),
            ]);
        } else {
            find(token.inner, is_older, edits);
        }
    }
}
