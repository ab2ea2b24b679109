//! Writes macros and their calls, less the rules and rows that make nothing live.

use std::collections::HashSet;
use std::ops::Range;

use super::Printer;
use super::tokens::Context;
use crate::ids::{GateId, NodeId};
use crate::program::{Node, Printing, Role};
use crate::syntax::Tokens;
use crate::syntax::item::Item;
use crate::syntax::token::{any_suffix, walk};
use crate::{Cause, Pruning};

/// Stands for the template of a rule that no call takes. The rule itself must stay: if rustc did
/// take it after all, it would otherwise go on to another in silence.
const UNUSED_TEMPLATE: &str = "{ compile_error!(\"pruned\") }";

impl<'a> Printer<'_, 'a> {
    /// A printed expansion has lost the marks that keep a macro's variables apart from its caller's.
    pub(super) fn refuse_if_unhygienic(&mut self, call: &Node<'a>) {
        let Some(arguments) = call.item.body() else {
            return;
        };
        let mut passed = HashSet::new();
        walk(arguments.inner, &mut |token| {
            passed.extend(token.is_ident().then_some(token.text))
        });
        let clashes = |rest: Tokens<'a>| match rest {
            [word, name, ..] if word.is_any(&["let", "mut", "for", "|", "ref"]) => {
                !name.is_keyword()
                    && passed.contains(name.text)
                    && !arguments.span().contains(&name.lo)
            }
            _ => false,
        };
        let mut made = call
            .children
            .iter()
            .map(|&child| self.program.nodes[child].item.tokens);
        if call.depth == 0 && made.any(|tokens| any_suffix(tokens, &mut |rest| clashes(rest))) {
            let message = "this call must be written out, and then a variable in the macro would capture an argument";
            let remedy =
                "rename the variable, or move the `mod` line or the `cfg` out of the macro";
            self.error.get_or_insert(
                self.program
                    .diagnostic(call.landmark(), message.into(), remedy)
                    .blame(Cause::Refused),
            );
        }
    }

    pub(super) fn macro_definition(&mut self, id: NodeId) {
        let context = if self.program.rewrites.called.contains(&id) {
            Context::Rules
        } else {
            Context::IdleRules
        };
        let (node, program) = (&self.program.nodes[id], self.program);
        let tokens = node.item.after_visibility();
        let may_trim = context == Context::Rules
            && program.request.pruning == Pruning::Pruned
            && node.printing == Printing::Alone
            && !program.is_solver_code(id);
        let ([header @ .., _], Some(body), Role::Macro(Some(rules)), true) =
            (&tokens[..4], node.item.body(), &node.role, may_trim)
        else {
            return self.walk(tokens, context);
        };
        let written: Vec<_> = body.inner.split_inclusive(|token| token.is(";")).collect();
        // Rules that were analysed in another form are all in use.
        let is_used = |index| {
            written.len() != rules.rules.len() || program.rewrites.used_rules.contains(&(id, index))
        };
        let last_used = (0..written.len())
            .rfind(|&index| is_used(index))
            .unwrap_or(0);
        self.walk(header, context);
        self.open(body);
        for (index, rule) in written.iter().copied().enumerate() {
            match rule {
                _ if index > last_used => {
                    self.delete(rule);
                }
                [_, _, template, ..]
                    if !is_used(index) && template.span().len() > 2 * UNUSED_TEMPLATE.len() =>
                {
                    self.walk(&rule[..2], context);
                    self.replace(template.lo, template.hi, UNUSED_TEMPLATE);
                    self.walk(&rule[3..], context);
                }
                _ => self.walk(rule, context),
            }
        }
        self.close(body);
        self.walk(&tokens[4..], context);
    }

    pub(super) fn call_with_rows(&mut self, call: Item<'a>, rows: &[(Range<usize>, GateId)]) {
        let Some(group) = call.body() else { return };
        let tokens = call.after_visibility();
        let group_at = tokens
            .iter()
            .position(|token| std::ptr::eq(token, group))
            .unwrap_or_default();
        self.walk(&tokens[..group_at], Context::Code);
        self.open(group);
        self.walk(&group.inner[..rows[0].0.start], Context::Arguments);
        let mut separator: Tokens = &[];
        for (index, (range, gate)) in rows.iter().enumerate() {
            let row = &group.inner[range.clone()];
            if self.program.gates[*gate].is_open {
                let cursor = separator
                    .first()
                    .map_or(self.cursor, |separator| separator.lo);
                let resume = std::mem::replace(&mut self.cursor, cursor);
                self.walk(separator, Context::Arguments);
                self.cursor = resume.max(self.cursor);
                self.walk(row, Context::Arguments);
                separator = &group.inner[range.end
                    ..rows
                        .get(index + 1)
                        .map_or(range.end, |(next, _)| next.start)];
            } else {
                self.cursor = row.last().map_or(self.cursor, |last| last.hi);
            }
        }
        self.walk(
            &group.inner[rows[rows.len() - 1].0.end..],
            Context::Arguments,
        );
        self.close(group);
        self.walk(&tokens[group_at + 1..], Context::Code);
    }
}
