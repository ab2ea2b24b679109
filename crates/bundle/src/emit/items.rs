//! Writes the kept items of a module, an impl or a trait, each with its own comments.

use super::Printer;
use super::page::INDENT;
use super::tokens::Context;
use crate::ids::{CrateId, NodeId};
use crate::program::{Body, Call, Extern, ModuleForm, Node, Printed, Printing, Role, Treatment};
use crate::sources::Pos;
use crate::syntax::attr::{Attr, AttrStyle};
use crate::syntax::item::ItemKind;
use crate::syntax::token::unwrapped;
use crate::syntax::{Token, trivia};

/// An item with the text around it: what leads up to it, and the rest of its last line.
struct Entry<'a> {
    node: NodeId,
    before: &'a str,
    after: &'a str,
}

impl<'a> Printer<'_, 'a> {
    /// Writes a file's items in braces, one level in from the current line.
    pub(super) fn file_module(&mut self, id: NodeId) {
        let (outer, cursor, indent) = (self.module, self.cursor, self.page.indentation());
        self.page.space();
        self.page.put("{", None);
        let margin = std::mem::replace(&mut self.page.margin, format!("{indent}{INDENT}"));
        self.page.new_line(&self.page.margin.clone());
        self.enter(id);
        self.cursor = self.module_head(id);
        self.module_items(id);
        self.exported_macros(id, &self.page.margin.clone());
        self.page.margin = margin;
        self.page.new_line(&indent);
        self.page.put("}", None);
        self.enter(outer);
        self.cursor = cursor;
    }

    /// Writes what must come before a module's items, and returns where those start.
    pub(super) fn module_head(&mut self, id: NodeId) -> Pos {
        let Some(module) = self.program.nodes[id].module() else {
            return self.cursor;
        };
        if module.fault.is_some() {
            self.page.put(
                "compile_error!(\"this module could not be bundled\");",
                None,
            );
            return module.body.hi;
        }
        self.cursor = module.body.lo;
        let indent = match module.form {
            ModuleForm::File(_) => self.page.margin.clone(),
            _ => self.page.indentation() + INDENT,
        };
        self.licence_comments(module.body, &indent);
        self.inner_attributes(id, Attr::split(module.body.tokens, AttrStyle::Inner).0);
        self.added_imports(&[id], &indent);
        self.cursor
    }

    pub(super) fn module_items(&mut self, id: NodeId) {
        let node = &self.program.nodes[id];
        let Some(module) = node.module().filter(|module| module.fault.is_none()) else {
            return;
        };
        let is_in_body = |&child: &NodeId| {
            let child = &self.program.nodes[child];
            child.printing == Printing::WithParent
                || (module.body.lo..module.body.hi).contains(&child.item.tokens[0].lo)
        };
        let children: Vec<_> = node.children.iter().copied().filter(is_in_body).collect();
        self.items(&children, module.body, &[]);
    }

    pub(super) fn entry_point(&mut self, root: NodeId) {
        let Some(body) = self.program.entry else {
            return;
        };
        let mut items = self.program.nodes[root].children.clone();
        items.retain(|&item| {
            (body.lo..body.hi).contains(&self.program.nodes[item].item.tokens[0].lo)
        });
        (self.cursor, self.treatment) = (body.lo, Treatment::Solver);
        self.page.empty_line("");
        self.items(&items, body, &[]);
    }

    /// Each item gets a `cfg` for each of `conditions`, which were on the call that made it.
    fn items(&mut self, nodes: &[NodeId], body: Body<'a>, conditions: &[String]) {
        let (mut entries, rest) = self.entries(nodes, body);
        if let Some(solver) = self
            .program
            .loading
            .solver
            .filter(|_| self.may_reorder(nodes))
        {
            entries.sort_by_key(|entry| {
                !self
                    .program
                    .ancestors(solver)
                    .any(|module| module == entry.node)
            });
        }
        let is_file = self.program.sources.file(body.lo).start == body.lo;
        let is_made = nodes
            .first()
            .is_some_and(|&first| self.program.nodes[first].printing == Printing::WithParent);
        let indent = if is_file && !is_made {
            self.page.margin.clone()
        } else {
            self.page.indentation()
        };
        for Entry {
            node,
            before,
            after,
        } in entries
        {
            if is_file || is_made {
                self.page.new_line(&indent);
            }
            if !self.is_printed(node) {
                self.leave_out(before);
                continue;
            }
            let is_inlined = self.program.nodes[node]
                .module()
                .is_some_and(|module| module.form != ModuleForm::Inline);
            if is_inlined {
                self.page.empty_line(&indent);
            }
            self.trivia(before);
            if is_inlined {
                self.trivia(after);
            }
            self.item(node, conditions);
            if is_inlined {
                self.page.empty_line(&indent);
            } else {
                self.trivia(after);
            }
        }
        self.trivia(rest);
        self.cursor = body.hi;
    }

    /// The solver goes before its siblings, unless it may use their macros.
    fn may_reorder(&self, siblings: &[NodeId]) -> bool {
        siblings
            .iter()
            .map(|&id| &self.program.nodes[id])
            .filter(|node| node.is_kept)
            .all(|node| {
                !matches!(node.item.kind, ItemKind::MacroRules | ItemKind::MacroCall)
                    && node.attr("macro_use").is_none()
            })
    }

    /// Also returns the text after the last item's line.
    fn entries(&self, nodes: &[NodeId], body: Body<'a>) -> (Vec<Entry<'a>>, &'a str) {
        let mut entries: Vec<Entry> = Vec::new();
        let mut end = self.cursor;
        let mut gap_to = |start: Pos, next_end: Pos, entries: &mut Vec<Entry<'a>>| {
            let gap = self
                .gap(std::mem::replace(&mut end, next_end), start)
                .unwrap_or("\n");
            let Some(last) = entries.last_mut() else {
                return gap;
            };
            let (after, rest) = trivia::split_after_line(gap);
            last.after = after;
            rest
        };
        for &node in nodes {
            let tokens = self.program.nodes[node].item.tokens;
            let before = gap_to(tokens[0].lo, tokens[tokens.len() - 1].hi, &mut entries);
            entries.push(Entry {
                node,
                before,
                after: "",
            });
        }
        let rest = gap_to(body.hi, body.hi, &mut entries);
        (entries, rest)
    }

    /// In the solver, comments that an empty line sets apart from a deleted item are not about it.
    fn leave_out(&mut self, before: &'a str) {
        let mut rest = before;
        let mut apart = 0;
        while let Some(piece) = trivia::take(&mut rest) {
            if matches!(piece, trivia::Trivia::Blank(blank) if blank.matches('\n').count() > 1) {
                apart = before.len() - rest.len();
            }
        }
        let treatment = self.treatment;
        if treatment == Treatment::Neighbour {
            self.treatment = Treatment::Library;
        }
        self.trivia(&before[..apart]);
        self.treatment = treatment;
    }

    pub(super) fn is_printed(&self, id: NodeId) -> bool {
        let node = &self.program.nodes[id];
        let has_content = match (&node.role, node.item.kind) {
            (Role::Plain, ItemKind::Use) => {
                node.children.iter().any(|&import| self.is_printed(import))
            }
            (Role::Plain, ItemKind::ExternCrate) => !self.is_replaced_by_module(id),
            _ => true,
        };
        node.is_kept && has_content && !self.program.rewrites.omitted.contains(&id)
    }

    fn is_replaced_by_module(&self, declaration: NodeId) -> bool {
        let node = &self.program.nodes[declaration];
        let Extern::Crate(krate) = self.program.extern_crate(declaration) else {
            return false;
        };
        node.parent == self.program.crates[CrateId::OWN].root
            && self.names.module(krate) == Some(node.name())
    }

    fn item(&mut self, id: NodeId, conditions: &[String]) {
        let node = &self.program.nodes[id];
        let item = node.item;
        if let Role::Call(call @ (Call::Include(_) | Call::Expanded(Printed::Expansion))) =
            &node.role
        {
            return self.made_items(node, call, &[conditions, &node.conditions].concat());
        }
        self.cursor = item.tokens[0].lo;
        self.added_attributes(id, conditions);
        self.outer_attributes(id, item.attrs());
        if self.program.rewrites.made_public.contains(&id)
            && unwrapped(item.visibility()).len() != 1
        {
            self.replace(
                item.after_visibility()[0].lo,
                item.after_visibility()[0].lo,
                "pub ",
            );
        } else {
            self.walk(item.visibility(), Context::Code);
        }
        let rest = item.after_visibility();
        match (&node.role, item.kind, rest.split_last()) {
            (Role::Module(module), _, Some((last, header))) => {
                self.walk(header, Context::Code);
                match module.form {
                    ModuleForm::Inline if last.is("{") => self.inline_module(id, last),
                    _ => self.file_module(id),
                }
            }
            (Role::Call(Call::Expanded(Printed::Rows(rows))), ..) => {
                self.call_with_rows(item, rows)
            }
            (_, _, Some((body, header))) if self.program.rewrites.bodiless.contains(&id) => {
                self.walk(
                    &header[..header.len() - usize::from(header[header.len() - 1].is(","))],
                    Context::Code,
                );
                self.page.put(";", Some(body.lo));
            }
            (_, ItemKind::Use, _) => self.use_declaration(id),
            (_, ItemKind::MacroRules, _) => self.macro_definition(id),
            (_, ItemKind::Impl | ItemKind::Trait | ItemKind::ExternBlock, Some((body, header)))
                if body.is("{") =>
            {
                self.walk(header, Context::Code);
                self.open(body);
                self.walk(Attr::split(body.inner, AttrStyle::Inner).0, Context::Code);
                self.items(&node.children, Body::of(body), &[]);
                self.close(body);
            }
            _ => self.walk(rest, Context::Code),
        }
    }

    fn inline_module(&mut self, id: NodeId, braces: &Token<'a>) {
        let (outer, indent) = (self.module, self.page.indentation());
        self.open(braces);
        self.enter(id);
        self.cursor = self.module_head(id);
        self.module_items(id);
        self.exported_macros(id, &(indent.clone() + INDENT));
        if self.page.is_at_line_start() {
            self.page.new_line(&indent);
        }
        self.close(braces);
        self.enter(outer);
    }

    fn made_items(&mut self, node: &Node<'a>, call: &Call<'a>, conditions: &[String]) {
        let Call::Include(body) = *call else {
            self.refuse_if_unhygienic(node);
            return self.items(&node.children, Body::default(), conditions);
        };
        let indent = self.page.indentation();
        let margin = std::mem::replace(&mut self.page.margin, indent.clone());
        self.cursor = body.lo;
        self.licence_comments(body, &indent);
        self.items(&node.children, body, conditions);
        self.page.margin = margin;
    }
}
