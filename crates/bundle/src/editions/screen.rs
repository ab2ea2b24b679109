//! rustc's lints pass over macros from other crates. Where the whole bundle cannot be linted in
//! their place, what those macros make is screened by its tokens.

use crate::Edition;
use crate::ids::NodeId;
use crate::load::Site;
use crate::program::Program;
use crate::syntax::token::{arguments, is_at};
use crate::syntax::{Kind, Tokens};

impl<'a> Program<'a> {
    pub fn note_macro_call(&mut self, definition: NodeId, site: Site) {
        let home = self.nodes[definition].krate;
        if home != self.crate_at(site) && self.crates[home].edition != self.edition {
            self.screened.entry(home).or_default();
        }
    }

    /// `tokens` start at the name of a method or a macro, or at an `if`.
    pub fn screen_edition(&mut self, tokens: Tokens<'a>, site: Site) {
        let Some(first) = tokens.first().filter(|_| site.depth > 0) else {
            return;
        };
        let home = self.sources.file(first.lo).krate;
        let (own, bundle) = (self.crates[home].edition, self.edition);
        if home == self.crate_at(site) || own == bundle {
            return;
        }
        let crosses = |edition| (own < edition) != (bundle < edition);
        let what = match first.text {
            "into_iter" if crosses(Edition::E2021) => "`into_iter` on an array",
            "into_iter" if crosses(Edition::E2024) && self.crates[home].is_local() => {
                "`into_iter` on a boxed slice"
            }
            "if" if crosses(Edition::E2024)
                && self.crates[home].is_local()
                && is_if_let_else(tokens) =>
            {
                "a temporary in `if let .. else`"
            }
            "panic" | "unreachable" if crosses(Edition::E2021) && has_lone_odd_message(tokens) => {
                "a panic with one argument"
            }
            _ => return,
        };
        let message = format!(
            "this macro is from edition {own}, and {what} behaves differently in the bundle's edition {bundle}"
        );
        let warning = self.diagnostic(
            first.span(),
            message,
            "check that it does not matter here, or give both crates one edition",
        );
        let warnings = self.screened.entry(home).or_default();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

/// Only a call in the scrutinee can make a temporary that is dropped.
fn is_if_let_else(tokens: Tokens) -> bool {
    let Some(block) = tokens.iter().position(|token| token.is("{")) else {
        return false;
    };
    let mut scrutinee = tokens[..block].iter().skip_while(|token| !token.is("="));
    is_at(tokens, 1, "let")
        && is_at(tokens, block + 1, "else")
        && scrutinee.any(|token| !token.inner.is_empty() || token.is("("))
}

fn has_lone_odd_message(call: Tokens) -> bool {
    let mut all = arguments(call.last().map_or(&[], |group| group.inner));
    match (all.next(), all.next()) {
        (Some([only]), None) if only.kind == Kind::Literal => only.text.contains(['{', '}']),
        (Some(lone), None) => !lone.iter().any(|token| token.is("concat")),
        _ => false,
    }
}
