//! Removes the whitespace between tokens, and then checks that the tokens are still the same.

use std::ops::Range;

use bumpalo::Bump;

use crate::emit::{Draft, Edit};
use crate::source::{Cause, Diagnostic, Error};
use crate::syntax::lex::{glues, lex};
use crate::syntax::trivia::{self, Trivia};
use crate::syntax::{Kind, Tokens};

/// A token, or one bracket of a group.
struct Leaf<'t> {
    kind: Kind,
    text: &'t str,
    range: Range<usize>,
}

/// Minifies `draft`. Its only comments are headings, licences and credits, and they stay.
pub fn minify(draft: &mut Draft) -> Result<(), Error> {
    let readable = draft.text.clone();
    let before = leaves(&readable)?;
    let mut edits = Vec::new();
    for index in 0..=before.len() {
        let (left, right) = (before[..index].last(), before.get(index));
        let range = left.map_or(0, |left| left.range.end)
            ..right.map_or(readable.len(), |right| right.range.start);
        let mut text = comments(&readable[range.clone()]);
        match (left, right) {
            (Some(left), _)
                if left.text.starts_with("//") || (right.is_none() && text.is_empty()) =>
            {
                text.insert(0, '\n')
            }
            (Some(_), _) if !text.is_empty() => text.insert(0, '\n'),
            (Some(left), Some(right)) if !range.is_empty() => {
                let is_spaced = draft
                    .before_kept_space
                    .binary_search(&left.range.start)
                    .is_ok();
                text.extend((is_spaced || would_join(left, right)).then_some(' '));
            }
            _ => {}
        }
        if text != readable[range.clone()] {
            edits.push(Edit { range, text });
        }
    }
    draft.apply(&edits);
    let after = leaves(&draft.text)?;
    if before
        .iter()
        .map(|leaf| leaf.text)
        .eq(after.iter().map(|leaf| leaf.text))
    {
        return Ok(());
    }
    Err(failure("it would change a token"))
}

fn failure(why: &str) -> Error {
    Diagnostic::new(
        format!("cannot minify this bundle: {why}"),
        "bundle it without minifying",
    )
    .blame(Cause::Refused)
}

fn comments(mut gap: &str) -> String {
    let mut kept = String::new();
    while let Some(piece) = trivia::take(&mut gap) {
        if let Trivia::Comment(comment) = piece {
            kept.extend([comment, "\n"]);
        }
    }
    kept
}

fn would_join(left: &Leaf, right: &Leaf) -> bool {
    let Some(next) = right.text.chars().next() else {
        return false;
    };
    let is_word = matches!(
        right.kind,
        Kind::Ident | Kind::RawIdent | Kind::Literal | Kind::Lifetime
    );
    match left.kind {
        // Without its space, `1 .0` would become the float `1.0`.
        Kind::Literal if next == '.' => left.text.starts_with(|c: char| c.is_ascii_digit()),
        // Two words would join. A word right before a quote or a `#` would become a prefix, as in
        // `b"a"` and `r#a`.
        Kind::Ident | Kind::RawIdent | Kind::Literal | Kind::Lifetime => is_word || next == '#',
        Kind::Punct => {
            glues(left.text, next)
                || matches!((left.text, next), ("/", '/' | '*') | ("#", '#' | '"'))
        }
        _ => false,
    }
}

fn leaves(text: &str) -> Result<Vec<Leaf<'_>>, Error> {
    fn collect<'t>(tokens: Tokens, text: &'t str, leaves: &mut Vec<Leaf<'t>>) {
        for token in tokens.iter().filter(|token| token.lo < token.hi) {
            let leaf = |range: Range<usize>| Leaf {
                kind: token.kind,
                text: &text[range.clone()],
                range,
            };
            let (lo, hi) = (token.lo as usize, token.hi as usize);
            if token.is_group() {
                leaves.push(leaf(lo..lo + 1));
                collect(token.inner, text, leaves);
                leaves.push(leaf(hi - 1..hi));
            } else {
                leaves.push(leaf(lo..hi));
            }
        }
    }
    let arena = Bump::new();
    let tokens = lex(&arena, text, 0).map_err(|error| failure(&error.diagnostic.message))?;
    let mut leaves = Vec::new();
    collect(tokens, text, &mut leaves);
    Ok(leaves)
}

#[cfg(test)]
mod tests {
    use super::{Draft, minify};

    fn minified(text: &str) -> String {
        let mut draft = Draft {
            text: text.into(),
            ..Draft::default()
        };
        minify(&mut draft).unwrap();
        draft.text
    }

    #[test]
    fn a_space_stays_only_where_two_tokens_would_join() {
        assert_eq!(
            minified("let a = b & &c / *d + 1 .0;"),
            "let a=b& &c/ *d+1 .0;\n"
        );
    }

    #[test]
    fn a_licence_comment_keeps_its_own_line() {
        assert_eq!(minified("a ;\n  // MIT\n  b ;"), "a;\n// MIT\nb;\n");
    }
}
