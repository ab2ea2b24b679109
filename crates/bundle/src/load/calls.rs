//! Macro calls among items.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Folder, Slot};
use crate::ids::{CrateId, GateId, MacroScopeId, NodeId};
use crate::macros::outline::Outline;
use crate::macros::{Match, Rules};
use crate::program::{Call, MacroScope, Printed, Printing, Program, Role};
use crate::resolve::Callee;
use crate::syntax::item::Item;
use crate::syntax::path::Path;
use crate::syntax::token::any_suffix;
use crate::syntax::{Kind, Token, Tokens};
use crate::{Error, Pruning};

pub struct Pending {
    call: NodeId,
    slot: Slot,
    /// The link to redirect once the macros that the call defines are known.
    after: MacroScopeId,
}

impl<'a> Program<'a> {
    /// Runs `load`, then expands the calls that it had to put off.
    pub fn settle<T>(
        &mut self,
        krate: CrateId,
        load: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outer = std::mem::take(&mut self.loading.pending);
        let underway = std::mem::take(&mut self.memo.underway);
        self.memo.unsettled.push(krate);
        let loaded = load(self).and_then(|loaded| self.expand_pending().map(|()| loaded));
        self.memo.unsettled.pop();
        (self.loading.pending, self.memo.underway) = (outer, underway);
        loaded
    }

    fn expand_pending(&mut self) -> Result<(), Error> {
        // One expansion may define the macro of another, so std's are assumed only when stuck.
        let mut is_stuck = false;
        while !self.loading.pending.is_empty() && !self.has_failed() {
            let mut has_advanced = false;
            for mut pending in std::mem::take(&mut self.loading.pending) {
                let callee = self.callee_of(pending.call);
                if matches!(callee, Callee::Outside(_)) && !is_stuck {
                    self.loading.pending.push(pending);
                    continue;
                }
                self.apply_call(pending.call, callee, &mut pending.slot)?;
                self.macro_scopes[pending.after] = MacroScope::After(pending.slot.macros);
                self.memo.forget_provisional();
                has_advanced = true;
            }
            is_stuck = !has_advanced;
        }
        Ok(())
    }

    pub(super) fn add_call(&mut self, call: NodeId, slot: &mut Slot) -> Result<(), Error> {
        let name = self
            .call_path(call)
            .as_name()
            .filter(|name| self.local_inner_crate(name).is_none());
        let textual = name
            .map(|name| self.textual_macros(name.text, self.site_of(call)))
            .unwrap_or_default();
        if !textual.is_empty() {
            return self.apply_call(call, Callee::Rules(textual), slot);
        }
        let after = self.macro_scopes.push(MacroScope::After(slot.macros));
        self.loading.pending.push(Pending {
            call,
            slot: slot.clone(),
            after,
        });
        slot.macros = after;
        Ok(())
    }

    pub fn call_path(&self, call: NodeId) -> Path<'a> {
        Path::parse(self.nodes[call].item.after_visibility()).unwrap_or_default()
    }

    fn callee_of(&mut self, call: NodeId) -> Callee<'a> {
        let path = self.call_path(call);
        self.resolve_macro(&path, self.site_of(call)).callee
    }

    fn apply_call(
        &mut self,
        call: NodeId,
        callee: Callee<'a>,
        slot: &mut Slot,
    ) -> Result<(), Error> {
        let Some(arguments) = self.nodes[call].item.body() else {
            return Ok(());
        };
        let mut inner = Slot {
            parent: call,
            printing: Printing::WithParent,
            ..slot.clone()
        };
        match callee {
            Callee::Rules(macros) => self.expand_items(call, macros, arguments, &mut inner)?,
            Callee::Outside("include") => self.include_items(call, arguments, &mut inner)?,
            Callee::Outside("thread_local") => {
                self.nodes[call].role = Role::Call(Call::Statics);
                let semicolon = Token::new(Kind::Punct, ";", arguments.hi..arguments.hi);
                let is_ended = arguments.inner.last().is_none_or(|last| last.is(";"));
                let statics: Vec<_> = arguments
                    .inner
                    .iter()
                    .copied()
                    .chain((!is_ended).then_some(semicolon))
                    .collect();
                self.add_items(self.arena.alloc_slice_copy(&statics), &mut inner)?;
            }
            Callee::Outside(_) => self.guess_names(call, Call::Opaque, arguments),
            Callee::Procedural(krate) => self.guess_names(call, Call::Procedural(krate), arguments),
        }
        slot.macros = inner.macros;
        Ok(())
    }

    /// For a call that cannot be expanded, the arguments are the only hint at what it defines.
    fn guess_names(&mut self, call: NodeId, outcome: Call<'a>, arguments: &Token<'a>) {
        let mut names = BTreeSet::new();
        any_suffix(arguments.inner, &mut |tokens| {
            let is_head = tokens.get(1).is_some_and(|next| next.is("::"));
            names.extend((tokens[0].is_ident() && !is_head).then_some(tokens[0].text));
            false
        });
        let node = &mut self.nodes[call];
        (node.role, node.is_conditional) = (Role::Call(outcome), true);
        let (scope, krate) = (node.scope, node.krate);
        names.retain(|name| !self.crates[krate].prelude.contains_key(name));
        if self.owner(call).is_none() {
            names
                .into_iter()
                .for_each(|name| self.bind_as(call, name, scope));
        }
    }

    fn include_items(
        &mut self,
        call: NodeId,
        arguments: &Token<'a>,
        slot: &mut Slot,
    ) -> Result<(), Error> {
        let path = self.included_path(arguments, self.site_of(call))?;
        self.with_open_file(&path, arguments.span(), |program| {
            let body =
                program.read_file(&path, program.nodes[call].krate, Some(arguments.span()))?;
            program.nodes[call].role = Role::Call(Call::Include(body));
            program.print_as_expansion(call);
            (slot.printing, slot.folder) = (Printing::Alone, Rc::new(Folder::around(&path)));
            program.add_items(body.tokens, slot)?;
            // Its calls are expanded while it is open, so that a cycle through them is seen.
            program.expand_pending_of(call)
        })
    }

    fn expand_pending_of(&mut self, include: NodeId) -> Result<(), Error> {
        let all = std::mem::take(&mut self.loading.pending);
        let (own, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|pending| {
            pending.slot.parent == include && self.call_path(pending.call).last().is("include")
        });
        self.loading.pending = own;
        let expanded = self.expand_pending();
        self.loading.pending.extend(others);
        expanded
    }

    fn expand_items(
        &mut self,
        call: NodeId,
        macros: Vec<NodeId>,
        arguments: &Token<'a>,
        slot: &mut Slot,
    ) -> Result<(), Error> {
        let site = self.site_of(call);
        let may_drop_rows = macros.len() == 1
            && self.nodes[call].printing == Printing::Alone
            && !self.is_solver_code(call);
        let mut printed = Printed::Call;
        let mut expansions = Vec::new();
        for &definition in &macros {
            let Some(matched) = self.match_call(definition, arguments, site) else {
                continue;
            };
            let outline = self.outline(definition, &matched);
            let rows = outline
                .rows(&matched.0, &matched.1, arguments.inner)
                .filter(|_| may_drop_rows);
            let (variables, ranges) = rows
                .map(|rows| (rows.variables, rows.ranges))
                .unwrap_or_default();
            let gates: Vec<GateId> = ranges
                .iter()
                .map(|_| self.gates.push(Default::default()))
                .collect();
            let made = self.transcribe(definition, arguments, &matched, (&variables, &gates));
            expansions.extend(made.filter(|made| are_items(self.without_item_brackets(made))));
            if !ranges.is_empty() {
                printed = Printed::Rows(ranges.into_iter().zip(gates).collect());
            }
        }
        if expansions.is_empty() {
            self.nodes[call].role = Role::Call(Call::Unmatched);
            return Ok(());
        }
        self.nodes[call].is_conditional |= macros.len() > 1;
        self.nodes[call].role = Role::Call(Call::Expanded(printed));
        slot.depth += 1;
        for made in expansions {
            if self.is_tied_to_its_files(made, site.within(arguments.span())) {
                self.print_as_expansion(call);
            }
            self.add_items(made, slot)?;
        }
        Ok(())
    }

    fn outline(
        &mut self,
        definition: NodeId,
        (rules, found): &(Rc<Rules<'a>>, Match<'a>),
    ) -> Rc<Outline> {
        if let Some(known) = self.loading.outlines.get(&(definition, found.rule)) {
            return Rc::clone(known);
        }
        let outline = Rc::new(Outline::of(&rules.rules[found.rule]));
        let may_cut = self.request.pruning == Pruning::Pruned
            && self.nodes[definition].printing == Printing::Alone
            && !self.is_solver_code(definition);
        for cut in outline.cuts.iter().filter(|_| may_cut) {
            let gate = self.gates.push(Default::default());
            self.rewrites
                .cuts
                .insert(cut.span.start, (cut.span.end, gate));
            self.loading
                .gates_in_macro
                .entry(definition)
                .or_default()
                .push(gate);
            for &keyword in &cut.keywords {
                self.loading
                    .template_gates
                    .entry(keyword)
                    .or_default()
                    .push(gate);
            }
        }
        self.loading.newly_gated.push(definition);
        self.loading
            .outlines
            .insert((definition, found.rule), Rc::clone(&outline));
        outline
    }

    /// Whether the template names a file or a feature that differs from call to call, so that no
    /// edit to it could serve: `mod $name;` or `cfg(feature = $name)`.
    fn is_tied_to_its_files(&self, made: Tokens<'a>, site: super::Site) -> bool {
        any_suffix(made, &mut |tokens| match tokens {
            [word, name, end, ..] if word.is("mod") && end.is(";") => ![word, name, end]
                .into_iter()
                .all(|token| site.has_written(token)),
            [key, equals, value, ..] if key.is("feature") && equals.is("=") => {
                value.string_value().is_some()
                    && (value.kind != Kind::Literal || !self.are_adjacent(equals, value))
            }
            [word, guarded, ..] if word.is("cfg_attr") => {
                guarded.inner.iter().any(|token| token.is("path"))
            }
            _ => false,
        })
    }

    /// Has `call`, and each call that made it, printed as what it expands to.
    fn print_as_expansion(&mut self, call: NodeId) {
        for id in self.ancestors(call).collect::<Vec<_>>() {
            if let Role::Call(Call::Expanded(printed)) = &mut self.nodes[id].role {
                *printed = Printed::Expansion;
            }
            if self.nodes[id].printing == Printing::Alone {
                break;
            }
        }
    }
}

fn are_items(mut tokens: Tokens) -> bool {
    while let Some(item) = Item::parse(tokens) {
        tokens = &tokens[item.tokens.len()..];
    }
    tokens.is_empty()
}
