//! Macro calls in live code.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Pruner;
use super::scan::{Reading, Spot};
use crate::ids::{CrateId, NodeId};
use crate::load::Site;
use crate::program::{Call, Printed, Role};
use crate::resolve::{Callee, MacroRoute, ResolvedMacro};
use crate::sources::Pos;
use crate::std_names;
use crate::syntax::Tokens;
use crate::syntax::path::Path;

#[derive(Default)]
pub struct Macros {
    /// Those whose templates must stay whole, since not every call is known item by item.
    uncut: FxHashSet<NodeId>,
    /// Those whose templates were read loosely, with the scope.
    unexpanded: FxHashSet<(NodeId, NodeId)>,
    whole_crates: FxHashSet<CrateId>,
}

impl<'a> Pruner<'_, 'a> {
    /// A call among items, whose children are what it makes.
    pub(super) fn visit_call(&mut self, id: NodeId, spot: Spot) {
        let (path, item) = (self.program.call_path(id), self.program.nodes[id].item);
        let tokens = &item.after_visibility()[..path.length + 2];
        match &self.program.nodes[id].role {
            Role::Call(Call::Include(body)) => {
                if let Err(error) = self.program.check_syntax(body.lo) {
                    self.program.fail(error);
                }
            }
            Role::Call(Call::Expanded(Printed::Expansion)) => {}
            Role::Call(Call::Expanded(_) | Call::Statics) => {
                let resolved = self.program.resolve_macro(&path, spot.site);
                self.follow_macro_path(&path, tokens, &resolved, spot.site);
            }
            Role::Call(Call::Unmatched) => {
                self.keep_whole_crate(self.program.nodes[id].krate);
                self.scan_call(&path, tokens, spot.at_least(Reading::Loose));
            }
            _ => self.scan_call(&path, tokens, spot),
        }
    }

    pub(super) fn open_rows(&mut self, id: NodeId) {
        if let Role::Call(Call::Expanded(Printed::Rows(rows))) = &self.program.nodes[id].role {
            rows.clone()
                .into_iter()
                .for_each(|(_, gate)| self.open(gate, Some(id)));
        }
    }

    /// `call` runs from the macro's path to its arguments.
    pub(super) fn scan_call(&mut self, path: &Path<'a>, call: Tokens<'a>, spot: Spot) {
        let resolved = self.program.resolve_macro(path, spot.site);
        match resolved.callee {
            Callee::Rules(_) => {
                for (made, within) in self.expand_call(path, call, &resolved, spot) {
                    self.scan(made, within);
                }
            }
            Callee::Procedural(source) => self.refuse_procedural(path.last().span(), source),
            Callee::Outside(name) => {
                if !self.replace_builtin(name, call, spot) {
                    self.follow_macro_path(path, call, &resolved, spot.site);
                    self.scan_outside_call(name, call, spot);
                }
            }
        }
    }

    /// What a call in a function makes, by each macro that it may mean.
    pub(super) fn expand_call(
        &mut self,
        path: &Path<'a>,
        call: Tokens<'a>,
        resolved: &ResolvedMacro<'a>,
        spot: Spot,
    ) -> Vec<(Tokens<'a>, Spot)> {
        let (Callee::Rules(macros), Some(arguments)) = (&resolved.callee, call.last()) else {
            return Vec::new();
        };
        self.follow_macro_path(path, call, resolved, spot.site);
        let within = Spot {
            site: spot.site.within(call[0].lo..arguments.hi),
            ..spot
        };
        let mut expansions = Vec::new();
        for &definition in macros.iter().filter(|_| spot.reading != Reading::Loose) {
            self.keep_uncut(definition);
            expansions.extend(
                self.program
                    .expand(definition, arguments, spot.site)
                    .map(|made| (made, within)),
            );
        }
        // Where a `cfg` chooses between a macro and std's, the arguments may go to either.
        let is_conditional = macros
            .iter()
            .all(|&definition| self.program.nodes[definition].is_conditional);
        let shadowed =
            Some(path.last().text).filter(|name| is_conditional && std_names::is_macro(name));
        let outside = resolved.resolved.found.outside().or(shadowed);
        if expansions.is_empty() && !self.program.has_failed() {
            self.keep_unexpanded(macros, spot);
            self.scan(arguments.inner, within.at_least(Reading::Loose));
        } else if let Some(name) = outside {
            self.scan_outside_call(name, call, spot);
        }
        expansions
    }

    /// Keeps the macro that `path` names, and the way to it.
    pub(super) fn follow_macro_path(
        &mut self,
        path: &Path<'a>,
        tokens: Tokens<'a>,
        found: &ResolvedMacro<'a>,
        site: Site,
    ) {
        self.need_found(&found.resolved.found);
        if let Callee::Rules(macros) = &found.callee {
            self.program.rewrites.called.extend(macros);
            for &definition in macros {
                if self.program.nodes[definition].krate != self.program.crate_at(site) {
                    self.program.rewrites.called_from_outside.insert(definition);
                }
                self.program.note_macro_call(definition, site);
            }
        }
        match path.as_name() {
            Some(name) => self.relocate_macro_name(name, tokens.get(1), found, site),
            None if found.route == MacroRoute::Path => {
                self.relocate_path(path, found.resolved.start, site);
                self.note_crate_keyword(tokens, site);
            }
            None => {}
        }
    }

    /// Keeps all that macros could need, whichever rule a call takes.
    pub(super) fn keep_unexpanded(&mut self, macros: &[NodeId], spot: Spot) {
        for &definition in macros {
            if !self.macros.unexpanded.insert((definition, spot.site.scope)) {
                continue;
            }
            self.keep_uncut(definition);
            self.program.rewrites.called.insert(definition);
            let node = &self.program.nodes[definition];
            let (krate, landmark) = (node.krate, node.landmark());
            match &node.role {
                Role::Macro(Some(rules)) => {
                    let within = Spot {
                        site: spot.site.within(landmark),
                        reading: Reading::Loose,
                    };
                    for (index, rule) in rules.clone().rules.iter().enumerate() {
                        self.program.rewrites.used_rules.insert((definition, index));
                        self.scan(rule.template, within);
                    }
                }
                _ => self.keep_whole_crate(krate),
            }
        }
    }

    fn keep_whole_crate(&mut self, krate: CrateId) {
        if self.macros.whole_crates.insert(krate) {
            for node in self.program.crates[krate].nodes.clone() {
                let scope = self.program.nodes[node].scope;
                let is_other_solver = self.program.is_beside_solver(node)
                    && (self.program.nodes[node].module().is_some()
                        || !self.program.nodes[scope].is_kept);
                if !is_other_solver {
                    self.need(node);
                }
            }
        }
    }

    fn keep_uncut(&mut self, definition: NodeId) {
        if self.macros.uncut.insert(definition) {
            self.open_gates_in(definition);
        }
    }

    /// A crate that was loaded late may have called an uncut macro among its items.
    pub(super) fn open_new_gates(&mut self) {
        for definition in std::mem::take(&mut self.program.loading.newly_gated) {
            if self.macros.uncut.contains(&definition) {
                self.open_gates_in(definition);
            }
        }
    }

    fn open_gates_in(&mut self, definition: NodeId) {
        for gate in self
            .program
            .loading
            .gates_in_macro
            .get(&definition)
            .cloned()
            .unwrap_or_default()
        {
            self.open(gate, Some(definition));
        }
    }

    pub(super) fn refuse_procedural(&mut self, span: Range<Pos>, source: CrateId) {
        let name = &self.program.crates[source].package.name;
        let message =
            format!("this is a procedural macro from `{name}`, which one file cannot carry");
        let remedy =
            "remove it and write out what it does, or name a judge that provides the crate";
        self.program.refuse(span, message, remedy);
    }
}
