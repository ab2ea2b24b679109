//! Plans a bundle for a judge that has the `main`, and calls the solver from there.
//!
//! Such a judge also defines some types at the root of the crate, such as LeetCode's `Solution` and
//! `ListNode`. The user needs copies of them to compile the solver. The bundle must use the judge's.

use super::copies::{check_fields, check_method};
use super::interface::interface_types;
use super::outline::{
    has_fields, is_inherent_impl, items_in, members_of, name_of, self_type, subject_of,
};
use crate::defs::{Defs, Namespace, Tree};
use crate::ids::NodeId;
use crate::source::{Cause, Diagnostic, Error};
use crate::syntax::item::{Item, ItemKind};
use crate::syntax::lex::lex;
use crate::syntax::token::contains;

/// What must change in the finished text.
pub struct Harness<'a> {
    /// The solver's module. It may be the root.
    pub module: NodeId,
    /// The user's copies of the judge's types.
    pub copies: Vec<NodeId>,
    /// The judge's types that the solver names, and that nothing defines.
    pub undefined: Vec<&'a str>,
    /// Other items that the judge has too: `main`, and the copies' methods.
    pub duplicates: Vec<NodeId>,
    /// The imports that would bring a copy's name into the root.
    pub imports: Vec<NodeId>,
    /// The names of the judge's types that the judge does not expect from this solver.
    reserved: Vec<&'a str>,
    /// The part of [`Options::harness`](crate::Options::harness) that this solver gets.
    pub code: String,
}

impl<'a> Harness<'a> {
    pub fn plan(
        defs: &mut Defs<'a>,
        root: NodeId,
        module: NodeId,
        code: &str,
    ) -> Result<Self, Error> {
        let code = defs.arena.alloc_str(code);
        let judges = parse(defs, code)?;
        let mut harness = Self {
            module,
            copies: Vec::new(),
            undefined: Vec::new(),
            duplicates: defs[root].declared("main").to_vec(),
            imports: Vec::new(),
            reserved: Vec::new(),
            code: String::new(),
        };
        let interface = interface_types(defs, module, &judges);
        let mut left_out = Vec::new();
        for &item in judges.iter().filter(|item| item.kind == ItemKind::Struct) {
            let name = name_of(item);
            let mut copies = Vec::from_iter(interface.iter().copied());
            copies.retain(|&id| defs[id].name() == name && !defs[id].is(ItemKind::Alias));
            // In some design problems the solver defines `Solution`, and gives it fields.
            let is_plain =
                |&id: &NodeId| defs[id].is(ItemKind::Struct) && !has_fields(defs[id].item);
            if !has_fields(item) && !copies.iter().all(is_plain) {
                left_out.push(name);
                continue;
            }
            harness.reserved.push(name);
            if !copies.is_empty() {
                for &copy in &copies {
                    check_fields(defs, copy, item)?;
                }
                harness.replace(defs, root, copies, &judges)?;
            } else if is_undefined(defs, module, name) {
                harness.undefined.push(name);
            } else {
                left_out.push(name);
            }
        }
        let is_supplied = |item: &Item| !left_out.contains(&subject_of(*item));
        for Item { tokens, .. } in judges.into_iter().filter(is_supplied) {
            let (start, end) = (tokens[0].lo, tokens[tokens.len() - 1].hi);
            harness.code += &format!("{}\n", &code[start as usize..end as usize]);
        }
        Ok(harness)
    }

    /// Puts one of the judge's types in the place of its `copies`.
    fn replace(
        &mut self,
        defs: &mut Defs,
        root: NodeId,
        copies: Vec<NodeId>,
        judges: &[Item],
    ) -> Result<(), Error> {
        let name = defs[copies[0]].name();
        let impls = judges.iter().filter(|item| is_inherent_impl(**item, name));
        let methods: Vec<_> = impls.flat_map(|item| members_of(*item)).collect();
        for &copy in &copies {
            let duplicates = duplicated_methods(defs, copy, &methods)?;
            self.duplicates.extend(duplicates);
        }
        let imports = defs[root].declared(name).iter();
        self.imports
            .extend(imports.filter(|id| !copies.contains(id)));
        self.copies.extend(copies);
        Ok(())
    }

    /// The solver's own types and functions, which the judge looks for in the root.
    pub fn exports(&self, tree: &Tree, root: NodeId) -> Vec<NodeId> {
        use ItemKind::{Enum, Fn, Struct};
        let mut items = tree.members(self.module);
        items.retain(|&id| {
            [Enum, Fn, Struct].into_iter().any(|kind| tree[id].is(kind))
                && !tree[id].is_conditional
                && !self.reserved.contains(&tree[id].name())
                && tree[id].name() != "main"
                && tree[root].declared(tree[id].name()).is_empty()
        });
        items
    }

    /// The judge may call a private method, because it expects the solver's code in the root.
    pub fn methods(&self, tree: &Tree) -> Vec<NodeId> {
        let is_inherent = |&id: &NodeId| {
            tree[id].is(ItemKind::Impl) && tree[id].item.impl_header().implemented.is_none()
        };
        let impls = tree.members(self.module).into_iter().filter(is_inherent);
        let members = impls.flat_map(|id| tree.members(id));
        members.filter(|&id| tree[id].is(ItemKind::Fn)).collect()
    }
}

fn parse<'a>(tree: &Tree<'a>, code: &'a str) -> Result<Vec<Item<'a>>, Error> {
    let tokens = lex(tree.arena, code, 0).ok();
    let valid = tokens.filter(|_| syn::parse_str::<syn::File>(code).is_ok());
    valid.map(items_in).ok_or_else(|| {
        let remedy = "write the judge's types and an empty `fn main() {}` there, as in a .rs file";
        Diagnostic::new("the judge's `harness` is not valid Rust", remedy).blame(Cause::Environment)
    })
}

/// The methods of `copy` that the judge has too. An `impl` that has no others counts as a whole.
fn duplicated_methods(
    defs: &mut Defs,
    copy: NodeId,
    judges: &[Item],
) -> Result<Vec<NodeId>, Error> {
    let mut duplicates = Vec::new();
    for id in defs[defs[copy].krate].nodes.clone() {
        let item = defs[id].item;
        if !defs[id].is(ItemKind::Impl) || !is_inherent_impl(item, defs[copy].name()) {
            continue;
        }
        let site = defs.site_of(id);
        let resolved = self_type(item).map(|path| defs.resolve(&path, Namespace::Type, site));
        if resolved.is_some_and(|resolved| resolved.found.nodes().any(|found| found == copy)) {
            let (members, mut same) = (defs.members(id), Vec::new());
            for &member in &members {
                let mut originals = judges.iter().copied();
                if let Some(original) = originals.find(|&it| name_of(it) == defs[member].name()) {
                    check_method(defs, copy, member, original)?;
                    same.push(member);
                }
            }
            duplicates.extend(if same == members { vec![id] } else { same });
        }
    }
    Ok(duplicates)
}

/// Whether the module uses a type of this name that nothing defines.
fn is_undefined<'a>(defs: &mut Defs<'a>, module: NodeId, name: &'a str) -> bool {
    let is_used = contains(defs[module].module_body().tokens, name);
    is_used && defs.lookup(module, name, Namespace::Type).defs.is_empty()
}
