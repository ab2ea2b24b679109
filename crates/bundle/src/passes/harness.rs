//! Takes out of the text what the judge's own code defines.

use std::ops::Range;

use bumpalo::Bump;

use crate::defs::{Role, Tree};
use crate::emit::{Analysis, Draft, Edit};
use crate::ids::NodeId;
use crate::source::Pos;
use crate::start::Harness;
use crate::syntax::attr::{Attr, AttrStyle};
use crate::syntax::lex::lex;

pub fn fit_to_harness(analysis: Analysis, draft: &mut Draft) {
    let (tree, root) = (analysis.tree, analysis.solver.crate_root);
    let Some(harness) = &analysis.solver.harness else {
        return;
    };
    let mut edits = inner_attributes(&draft.text);
    for &id in harness.copies.iter().chain(&harness.duplicates) {
        let Some(range) = extent(tree, draft, id) else {
            continue;
        };
        // An alias can be exported again, even if the judge's type is private. An import cannot.
        edits.push(match tree[id].name() {
            name if harness.copies.contains(&id) && tree[id].scope != root => Edit {
                range,
                text: format!("#[allow(warnings)] pub type {name} = crate::{name};"),
            },
            _ => removal(&draft.text, range),
        });
    }
    let imports = harness.imports.iter();
    edits.extend(imports.filter_map(|&id| without_name(tree, draft, id)));
    if harness.module != root {
        edits.extend(import_of_undefined(tree, draft, harness));
    }
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    // Two removals may both want the whitespace between them.
    let mut free_from = 0;
    for edit in &mut edits {
        edit.range.start = edit.range.start.max(free_from);
        free_from = edit.range.end;
    }
    draft.apply(&edits);
}

/// The judge puts code before the bundle, and `#![..]` or `//!` cannot follow an item.
fn inner_attributes(text: &str) -> Vec<Edit> {
    let arena = Bump::new();
    let tokens = lex(&arena, text, 0).unwrap_or_default();
    let edit = |attr: Attr| {
        let start = attr.tokens[0].lo as usize;
        if attr.is_doc_comment() {
            let (range, text) = (start + 2..start + 3, String::new());
            return Some(Edit { range, text });
        }
        let end = attr.tokens.last()?.hi as usize;
        matches!(attr.meta.name(), "allow" | "doc" | "expect").then(|| removal(text, start..end))
    };
    let attributes = Attr::all(Attr::split(tokens, AttrStyle::Inner).0);
    attributes.filter_map(edit).collect()
}

/// Turns `use lib::ListNode` into `use lib::ListNode as _`.
fn without_name(tree: &Tree, draft: &Draft, import: NodeId) -> Option<Edit> {
    let Role::Import(leaf) = &tree[import].role else {
        return None;
    };
    let last = leaf.rename.unwrap_or(leaf.end);
    let start = offsets(draft, last.span()).next_back()?;
    let kept = if leaf.rename.is_some() {
        String::new()
    } else {
        format!("{} as ", last.text)
    };
    Some(Edit {
        range: start..start + last.text.len(),
        text: kept + "_",
    })
}

fn import_of_undefined(tree: &Tree, draft: &Draft, harness: &Harness) -> Option<Edit> {
    let mut items = tree[harness.module].children.iter();
    let start = items.find_map(|&id| extent(tree, draft, id))?.start;
    let line = draft.text[..start].rsplit('\n').next()?;
    let indent = &line[..line.len() - line.trim_start().len()];
    let import = |name| format!("#[allow(unused_imports)] use crate::{name};\n{indent}");
    Some(Edit {
        range: start..start,
        text: harness.undefined.iter().map(import).collect(),
    })
}

/// Where an item is in the text, with its attributes. Each item ends with `}` or `;`.
fn extent(tree: &Tree, draft: &Draft, id: NodeId) -> Option<Range<usize>> {
    let tokens = tree[id].item.tokens;
    let mut offsets = offsets(draft, tokens.first()?.lo..tokens.last()?.hi);
    Some(offsets.next()?..offsets.next_back()? + 1)
}

/// Where the tokens of this part of the source are in the text.
fn offsets(draft: &Draft, source: Range<Pos>) -> impl DoubleEndedIterator<Item = usize> {
    let tokens = draft.tokens.iter();
    let within = tokens.filter(move |token| token.origin.is_some_and(|at| source.contains(&at)));
    within.map(|token| token.offset)
}

/// Removes the whitespace on one side too, so that no empty line is left.
fn removal(text: &str, range: Range<usize>) -> Edit {
    let after = text[range.end..].trim_start();
    let range = match after.chars().next() {
        None | Some('}') if !text[..range.start].trim_end().is_empty() => {
            text[..range.start].trim_end().len()..range.end
        }
        _ => range.start..text.len() - after.len(),
    };
    let text = String::new();
    Edit { range, text }
}
