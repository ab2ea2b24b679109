//! Makes a source file of what a macro made. The file knows where each of its tokens came from, so it
//! is resolved, pruned and patched like written code.

use std::ops::Range;

use super::files::lex_source;
use crate::defs::tree::{Body, Replaced, Site, Tree};
use crate::limits;
use crate::procedural::{self, Leaf, LeafKind, Position, Printed};
use crate::source::{Error, Pos};
use crate::syntax::{Kind, Token, Tokens};

/// Makes a source file of `leaves`. Messages about tokens that have no origin point at `call`.
pub fn add_generated<'a>(
    tree: &mut Tree<'a>,
    leaves: Vec<Leaf>,
    call: &Token,
    position: Position,
    site: Site,
) -> Option<Body<'a>> {
    try_add_generated(tree, leaves, call, position, site)
        .map_err(|error| tree.fail(error))
        .ok()
}

fn try_add_generated<'a>(
    tree: &mut Tree<'a>,
    mut leaves: Vec<Leaf>,
    call: &Token,
    position: Position,
    site: Site,
) -> Result<Body<'a>, Error> {
    if !tree.budget.spend_generated(leaves.len())
        || tree.sources.stable_place(call.lo).1.len() > limits::GENERATED_DEPTH
    {
        let message = format!(
            "this call of a procedural macro expands without end: the limits are {} nested calls and {} tokens",
            limits::GENERATED_DEPTH,
            limits::MACRO_TOKENS
        );
        return Err(tree.refusal(call.span(), message, "give the macro a case that stops"));
    }
    let file = tree.sources.file(call.lo);
    let is_in_function = matches!(position, Position::Statements | Position::Operand);
    recall_former_names(tree, &mut leaves);
    procedural::restore_hygiene(&mut leaves, if is_in_function { file.text } else { "" });

    let path = file.path.clone();
    let printed = procedural::print(&leaves, position, &tree.sources);
    let origins = leaves
        .iter()
        .zip(&printed.ranges)
        .filter(|(_, range)| !range.is_empty());
    let origins = origins.map(|(leaf, range)| {
        (
            range.start as u32,
            leaf.origin.clone().unwrap_or(call.span()),
        )
    });
    tree.sources.next_is_generated(call.lo, origins.collect());
    let (body, _) = lex_source(tree, path, &printed.text, tree.crate_at(site))?;
    let renamed = leaves.iter().zip(&printed.ranges);
    let renamed = renamed
        .filter_map(|(leaf, range)| Some((body.lo + range.start as Pos, leaf.former.clone()?)));
    tree.observed.former_names.extend(renamed);
    let hidden = hidden_parts(&leaves, &printed, body.lo);
    let body = Body {
        tokens: restore(tree.arena, body.tokens, &hidden),
        ..body
    };
    tree.generated.insert(body.lo, body);
    Ok(body)
}

/// Sets [`Leaf::former`] for each copy of a token that was renamed in other generated code.
pub fn recall_former_names(tree: &Tree, leaves: &mut [Leaf]) {
    for leaf in leaves {
        let origin = leaf.copied_from(&tree.sources);
        let former = origin.and_then(|origin| tree.observed.former_names.get(&origin.start));
        leaf.former = former.cloned();
    }
}

/// What text cannot show: each `$crate`, and each invisible group. Outer groups come first.
fn hidden_parts(leaves: &[Leaf], printed: &Printed, start: Pos) -> Vec<(Range<Pos>, Kind)> {
    let mut parts: Vec<(Range<Pos>, Kind)> = Vec::new();
    // The groups that are open, and those of them that have no token yet.
    let (mut open, mut empty) = (Vec::new(), Vec::new());
    for (leaf, range) in leaves.iter().zip(&printed.ranges) {
        let span = start + range.start as Pos..start + range.end as Pos;
        match leaf.kind {
            LeafKind::Open(fragment) => {
                open.push(parts.len());
                empty.push(parts.len());
                parts.push((span, Kind::Fragment(fragment)));
            }
            LeafKind::Close => open
                .pop()
                .into_iter()
                .for_each(|group| parts[group].0.end = span.end),
            kind => {
                empty
                    .drain(..)
                    .for_each(|group| parts[group].0.start = span.start);
                if let LeafKind::Crate(krate) = kind {
                    parts.push((span, Kind::Crate(krate)));
                }
            }
        }
    }
    parts.retain(|(span, _)| !span.is_empty());
    parts
}

/// Puts the [`hidden_parts`] back into the tokens that were lexed from the text.
fn restore<'a>(
    arena: &'a bumpalo::Bump,
    mut tokens: Tokens<'a>,
    hidden: &[(Range<Pos>, Kind)],
) -> Tokens<'a> {
    if hidden.is_empty() {
        return tokens;
    }
    let mut restored = Vec::new();
    while let Some(first) = tokens.first() {
        let later = &hidden[hidden.partition_point(|(span, _)| span.start < first.lo)..];
        let (token, length) = match later
            .split_first()
            .filter(|((span, _), _)| span.start == first.lo)
        {
            Some(((span, kind @ Kind::Crate(_)), _)) => {
                (Token::new(*kind, "$crate", span.clone()), 1)
            }
            Some(((span, kind), within)) => {
                let length = tokens
                    .iter()
                    .take_while(|token| token.lo < span.end || token.hi == span.end)
                    .count();
                let inner = restore(arena, &tokens[..length], within);
                (
                    Token {
                        inner,
                        ..Token::new(*kind, "", span.start..tokens[length - 1].hi)
                    },
                    length,
                )
            }
            None => (
                Token {
                    inner: restore(arena, first.inner, later),
                    ..*first
                },
                1,
            ),
        };
        restored.push(token);
        tokens = &tokens[length..];
    }
    arena.alloc_slice_copy(&restored)
}

/// Notes that `body` stands in place of `tokens`, which are printed as part of a function.
pub fn replace_in_code(tree: &mut Tree, tokens: Tokens, body: Body, position: Position) {
    let [first, .., last] = tokens else { return };
    let mut end = last.hi;
    // `name!(..);` keeps its semicolon only if the output does not end its last statement itself.
    if position == Position::Statements
        && last.is(";")
        && body.tokens.last().is_some_and(|made| !made.is(";"))
    {
        end = tokens[tokens.len() - 2].hi;
    }
    let needs_brackets = position == Position::Operand && body.tokens.len() > 1;
    tree.observed.replaced.push(Replaced {
        span: first.lo..end,
        file: body.lo,
        needs_brackets,
    });
}
