//! Expands one call of a `macro_rules!`, within the limits.

use std::ops::Range;
use std::rc::Rc;

use crate::ids::{CrateId, GateId, MacroScopeId, NodeId};
use crate::macros::{Event, Match, Rules, Transcriber};
use crate::program::{Patch, Program, Role};
use crate::sources::Pos;
use crate::syntax::token::walk;
use crate::syntax::{Fragment, Kind, Token, Tokens};
use crate::{Cause, limits};

/// rustc's own default.
const RECURSION_LIMIT: usize = 128;

/// Where code takes effect, which for a macro's tokens is not where they are written.
#[derive(Clone, Copy)]
pub struct Site {
    pub scope: NodeId,
    pub macros: MacroScopeId,
    /// How many macro calls deep this is.
    pub depth: usize,
    /// The outermost of those calls.
    pub call: Option<(Pos, Pos)>,
}

impl Site {
    /// The site of what the call at `span` makes.
    pub fn within(self, span: Range<Pos>) -> Self {
        Self {
            depth: self.depth + 1,
            call: self.call.or(Some((span.start, span.end))),
            ..self
        }
    }

    /// Whether `token` was typed here, rather than in a macro's definition.
    pub fn has_written(&self, token: &Token) -> bool {
        self.call
            .is_none_or(|(lo, hi)| (lo..=hi).contains(&token.lo))
    }
}

impl<'a> Program<'a> {
    pub fn site_of(&self, id: NodeId) -> Site {
        let node = &self.nodes[id];
        let makers = self
            .ancestors(id)
            .take_while(|&id| self.nodes[id].printing != crate::program::Printing::Alone);
        let written = makers
            .last()
            .and_then(|made| self.nodes[made].parent)
            .filter(|_| node.depth > 0);
        let call = written.and_then(|written| {
            let tokens = self.nodes[written].item.tokens;
            Some((tokens.first()?.lo, tokens.last()?.hi))
        });
        Site {
            scope: node.scope,
            macros: node.macros,
            depth: node.depth,
            call,
        }
    }

    pub fn crate_at(&self, site: Site) -> CrateId {
        self.nodes[site.scope].krate
    }

    /// The rule of `definition` that `arguments` match.
    pub fn match_call(
        &mut self,
        definition: NodeId,
        arguments: &Token<'a>,
        site: Site,
    ) -> Option<(Rc<Rules<'a>>, Match<'a>)> {
        let Role::Macro(Some(rules)) = &self.nodes[definition].role else {
            return None;
        };
        let rules = Rc::clone(rules);
        let limit = self.crates[self.crate_at(site)]
            .recursion_limit
            .unwrap_or(RECURSION_LIMIT);
        if site.depth > limit.min(limits::MACRO_DEPTH) {
            let extent = format!("it is {} calls deep", limit.min(limits::MACRO_DEPTH));
            self.report_endless(definition, arguments, &extent);
        }
        if self.has_failed() {
            return None;
        }
        let found = rules.find(self.arena, arguments.inner)?;
        self.rewrites.used_rules.insert((definition, found.rule));
        self.rewrites.used_docs.extend(&found.required_docs);
        self.forbid_lone_crates(&rules, &found);
        // Going up, `expr` and `pat` are pinned to their old meaning. There is no pin for going down.
        if let Some((token, since)) = found.edition_dependent
            && rules.edition >= since
            && self.edition < since
        {
            let message = format!(
                "the macro matches this in edition {since}, but not in the bundle's edition {}",
                self.edition
            );
            self.warn(token.span(), message, "put the argument in parentheses");
        }
        Some((rules, found))
    }

    /// A library's `$crate` becomes three tokens, which a rule that takes it as one would not match.
    fn forbid_lone_crates(&mut self, rules: &Rules<'a>, found: &Match<'a>) {
        for (variable, events) in rules.rules[found.rule]
            .variables
            .iter()
            .zip(&found.captures)
        {
            for event in events {
                let Event::Capture([token]) = event else {
                    continue;
                };
                let is_of_library =
                    matches!(token.kind, Kind::Crate(krate) if krate != CrateId::OWN);
                let is_lone = || match variable.fragment {
                    Fragment::Tt => {
                        variable.depth == 0 && !self.sources.after(token.hi).starts_with("::")
                    }
                    fragment => fragment == Fragment::Ident,
                };
                if is_of_library && is_lone() {
                    self.rewrites.patch(token.lo, Patch::Conflict);
                }
            }
        }
    }

    /// What a matched call makes. `rows` are the variables of its rows, and a gate for each row.
    pub fn transcribe(
        &mut self,
        definition: NodeId,
        arguments: &Token<'a>,
        (rules, found): &(Rc<Rules<'a>>, Match<'a>),
        rows: (&[usize], &[GateId]),
    ) -> Option<Tokens<'a>> {
        let transcriber = Transcriber::new(
            self.arena,
            &rules.rules[found.rule],
            found,
            &mut self.token_budget,
        );
        let made = transcriber.with_rows(rows.0, rows.1).run();
        if self.token_budget == 0 {
            self.report_endless(definition, arguments, "it has made millions of tokens");
        }
        made
    }

    pub fn expand(
        &mut self,
        definition: NodeId,
        arguments: &Token<'a>,
        site: Site,
    ) -> Option<Tokens<'a>> {
        let matched = self.match_call(definition, arguments, site)?;
        self.transcribe(definition, arguments, &matched, (&[], &[]))
    }

    fn report_endless(&mut self, definition: NodeId, arguments: &Token, extent: &str) {
        let message = format!(
            "macro `{}!` expands without end: {extent}",
            self.nodes[definition].name()
        );
        let remedy = format!(
            "give it a rule that stops; if it does end, raise `#![recursion_limit]`, up to the limit of {}",
            limits::MACRO_DEPTH
        );
        self.fail(
            self.diagnostic(arguments.span(), message, remedy)
                .blame(Cause::Source),
        );
    }

    /// Whether `#[macro_export(local_inner_macros)]` makes `name!` mean `$crate::name!` here.
    pub fn local_inner_crate(&self, name: &Token) -> Option<CrateId> {
        self.loading.local_inner_calls.get(&name.lo).copied()
    }

    pub(super) fn note_local_inner_calls(&mut self, definition: NodeId) {
        let node = &self.nodes[definition];
        let Role::Macro(Some(rules)) = &node.role else {
            return;
        };
        if node
            .attr("macro_export")
            .is_none_or(|export| export.list().is_empty())
        {
            return;
        }
        for rule in &rules.rules {
            walk(rule.template, &mut |token| {
                if token.kind == Kind::Ident {
                    self.loading.local_inner_calls.insert(token.lo, node.krate);
                }
            });
        }
    }
}
