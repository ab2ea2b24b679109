//! Keeps a macro's variables apart from its caller's once they are printed.
//!
//! ```text
//! let t = 5;
//! plus_hundred!(t)   // makes `{ let t = 100; t + t }`, where only the last `t` is the caller's
//! ```
//!
//! So the macro's `t` becomes `t_1`. Only variables and labels have hygiene; other names do not.

use std::collections::BTreeSet;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::leaf::{Leaf, LeafKind, spellings};
use crate::source::Pos;
use crate::std_facts;
use crate::syntax::bindings::{bindings, is_label};
use crate::syntax::lex::lex;
use crate::syntax::token::any_suffix;
use crate::syntax::{Kind, Token, Tokens};

/// Renames each variable of the macro whose name the caller uses too, in `leaves` or in
/// `code_around`.
pub fn restore_hygiene(leaves: &mut [Leaf], code_around: &str) {
    if !leaves.iter().any(|leaf| leaf.is_hygienic) {
        return;
    }
    let (mut text, mut leaf_at) = (String::new(), FxHashMap::default());
    for (index, spelling) in spellings(leaves).into_iter().enumerate() {
        if leaves[index].is_hygienic && leaves[index].kind == LeafKind::Word {
            leaf_at.insert(text.len() as Pos, index);
        }
        text.extend([spelling, "\n"]);
    }
    let arena = Bump::new();
    let tokens = lex(&arena, &text, 0).unwrap_or_default();
    let (mut bindings, mut uses) = (bindings(tokens), Vec::new());
    find_uses(tokens, Brackets::Other, &mut uses);
    let is_passed = |name: &str| (leaves.iter()).any(|leaf| !leaf.is_hygienic && leaf.text == name);
    any_suffix(tokens, &mut |rest| {
        let name = bound_by_macro(rest).filter(|name| is_passed(name.text));
        bindings.extend(name.filter(|name| !code_around.contains(&format!("fn {}", name.text))));
        false
    });
    bindings.retain(|token| leaf_at.contains_key(&token.lo));
    uses.retain(|(token, _)| leaf_at.contains_key(&token.lo));
    let bound: BTreeSet<&str> = bindings.iter().map(|token| token.text).collect();

    let of_caller = leaves.iter().filter(|leaf| !leaf.is_hygienic);
    let of_caller: FxHashSet<String> = of_caller
        .map(|leaf| &*leaf.text)
        .chain([code_around])
        .flat_map(words)
        .map(String::from)
        .collect();
    let taken: FxHashSet<&str> = words(&text).chain(words(code_around)).collect();
    for &name in bound
        .iter()
        .filter(|name| of_caller.contains(name.trim_start_matches('\'')))
    {
        let mut candidates = (1..).map(|number| format!("{name}_{number}"));
        let new = candidates
            .find(|new| !taken.contains(new.trim_start_matches('\'')))
            .unwrap_or_default();
        for (token, usage) in &uses {
            let leaf = &mut leaves[leaf_at[&token.lo]];
            let renamed = match usage {
                Use::Format => rename_in_format(&leaf.text, name, &new),
                _ if token.text != name => continue,
                Use::Variable => new.clone(),
                Use::Shorthand => format!("{name}: {new}"),
            };
            if renamed != leaf.text {
                let old = std::mem::replace(&mut leaf.text, renamed);
                leaf.former.get_or_insert(old);
            }
        }
    }
}

/// The name that a call such as `rep!(i, ..)` or `input! { n: usize }` probably declares. If that
/// guess is wrong, the bundle does not compile.
fn bound_by_macro<'a>(tokens: Tokens<'a>) -> Option<&'a Token<'a>> {
    let [called, bang, arguments, ..] = tokens else {
        return None;
    };
    let [name, next, ..] = arguments.inner else {
        return None;
    };
    let is_call = bang.is("!") && called.is_ident() && !called.is_keyword();
    let is_variable =
        name.is_ident() && !name.is_keyword() && name.text.starts_with(char::is_lowercase);
    (is_call && !std_facts::is_macro(called.text) && is_variable && next.is_any(&[",", ":", "in"]))
        .then_some(name)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn rename_in_format(literal: &str, old: &str, new: &str) -> String {
    // In `{:0w$}`, the zero is a flag and `w` is the width.
    let in_count = |count: &str| {
        let before = count
            .strip_suffix('$')
            .and_then(|count| count.strip_suffix(old));
        let is_whole = |before: &&str| {
            !(before.trim_end_matches('0')).ends_with(|c: char| c.is_alphanumeric() || c == '_')
        };
        (before.filter(is_whole)).map_or(count.into(), |before| format!("{before}{new}$"))
    };
    let after_brace = |text: &str| {
        let (inside, rest) = text.split_at(text.find('}').unwrap_or(0));
        let (name, spec) = inside.split_at(inside.find(':').unwrap_or(inside.len()));
        let spec: String = spec.split_inclusive('$').map(in_count).collect();
        format!("{{{}{spec}{rest}", if name == old { new } else { name })
    };
    let rename = |part: &str| {
        let mut pieces = part.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        start + &pieces.map(after_brace).collect::<String>()
    };
    Vec::from_iter(literal.split("{{").map(rename)).join("{{")
}

enum Use {
    Variable,
    /// The `x` of `Point { x }`, which is also a field's name.
    Shorthand,
    /// A format string, which may name variables.
    Format,
}

#[derive(Clone, Copy, PartialEq)]
enum Brackets {
    Struct,
    FormatMacro,
    Other,
}

/// Collects the words that stand where a variable or a label can.
fn find_uses<'a>(tokens: Tokens<'a>, around: Brackets, uses: &mut Vec<(&'a Token<'a>, Use)>) {
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], tokens.get(index + 1));
        let follows = |texts| before.last().is_some_and(|last| last.is_any(texts));
        let precedes = |texts| after.is_some_and(|next| next.is_any(texts));
        let starts_field =
            around == Brackets::Struct && (index == 0 || follows(&[",", "ref", "mut"]));
        match token.kind {
            Kind::Group => find_uses(token.inner, brackets_after(before, token), uses),
            Kind::Literal if around == Brackets::FormatMacro => uses.push((token, Use::Format)),
            Kind::Lifetime if follows(&["break", "continue"]) || is_label(&tokens[index..]) => {
                uses.push((token, Use::Variable))
            }
            _ if !token.is_ident() || token.is_keyword() => {}
            _ if follows(&[".", "::", "fn", "mod"]) || precedes(&["::", "!"]) => {}
            _ if starts_field && precedes(&[":"]) => {}
            _ if starts_field
                && !follows(&["ref", "mut"])
                && (after.is_none() || precedes(&[","])) =>
            {
                uses.push((token, Use::Shorthand))
            }
            _ => uses.push((token, Use::Variable)),
        }
    }
}

fn brackets_after(before: Tokens, group: &Token) -> Brackets {
    let formats = [
        "format",
        "format_args",
        "print",
        "println",
        "eprint",
        "eprintln",
        "write",
        "writeln",
        "panic",
        "assert",
        "assert_eq",
        "assert_ne",
        "unreachable",
    ];
    // In `-> Point { x }` and in `if a < N { x }`, the braces are a block.
    let mut expression = before
        .iter()
        .rev()
        .take_while(|token| !token.is_any(&[";", ",", "{", "=>", "let"]));
    let starts_block = expression
        .any(|token| token.is_any(&["->", "if", "while", "in", "match", "where", "impl"]));
    match before {
        [.., name, bang] if bang.is("!") && name.is_any(&formats) => Brackets::FormatMacro,
        [.., name]
            if group.is("{") && name.text.starts_with(char::is_uppercase) && !starts_block =>
        {
            Brackets::Struct
        }
        _ => Brackets::Other,
    }
}
