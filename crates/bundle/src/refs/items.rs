//! Finds the code of each kind of item.

use super::attrs::scan_attributes;
use super::calls::scan_item_call;
use super::code::{scan, scan_turbofish};
use super::scanner::Scanner;
use super::{Part, Reference, ScanContext};
use crate::defs::{Def, Namespace, PathStart, Printing, Role, Tree};
use crate::ids::NodeId;
use crate::syntax::Tokens;
use crate::syntax::item::ItemKind;
use crate::syntax::path::Path;
use crate::syntax::token::unwrapped;

/// The braces of `id`, if it is a trait's method and has a body.
pub fn default_body<'a>(tree: &Tree<'a>, id: NodeId) -> Option<Tokens<'a>> {
    let body = tree[id].item.body().filter(|_| tree[id].is(ItemKind::Fn))?;
    let is_in_trait = tree[tree.owner(id)?].is(ItemKind::Trait);
    is_in_trait.then_some(std::slice::from_ref(body))
}

pub fn scan_default_body(scanner: &mut Scanner) {
    let context = ScanContext::new(scanner.defs.site_of(scanner.item));
    let body = default_body(scanner.defs, scanner.item).unwrap_or_default();
    scan(scanner, body, context);
}

pub fn scan_item(scanner: &mut Scanner, part: Part) {
    let id = scanner.item;
    let node = &scanner.defs[id];
    if let Role::Import(leaf) = &node.role {
        scanner.add_rare(leaf.path.segments.clone());
        return scan_import(scanner);
    }
    let (item, attrs) = (node.item, node.attrs.clone());
    let context = ScanContext::new(scanner.defs.site_of(id));
    scan_attributes(scanner, &attrs, context);
    scan(scanner, item.visibility(), context);
    let after_name = item.after_keyword().get(1..).unwrap_or_default();
    let header = item.header_after_name();
    match item.kind {
        ItemKind::Module | ItemKind::Use | ItemKind::ExternBlock | ItemKind::MacroRules => {}
        ItemKind::ExternCrate => scan_extern_crate(scanner),
        ItemKind::Impl => scan_impl_header(scanner, context),
        ItemKind::MacroCall => scan_item_call(scanner, context),
        ItemKind::Trait => scan(scanner, header, context),
        ItemKind::Fn if part == Part::Signature || default_body(scanner.defs, id).is_some() => {
            scan(scanner, header, context)
        }
        ItemKind::Fn | ItemKind::Value | ItemKind::Alias | ItemKind::Struct | ItemKind::Enum => {
            scan(scanner, after_name, context);
        }
    }
}

fn scan_impl_header(scanner: &mut Scanner, context: ScanContext) {
    let header = scanner.defs[scanner.item].item.impl_header();
    for part in [header.generics, header.self_type, header.where_clause] {
        scan(scanner, part, context);
    }
    let Some(implemented) = header.implemented.map(unwrapped) else {
        return;
    };
    let Some(path) = Path::parse(implemented) else {
        return scan(scanner, implemented, context);
    };
    // Implementing a trait is not using it. So this adds no `Trait` reference, and no operator.
    let resolved = scanner.defs.resolve(&path, Namespace::Type, context.site);
    scanner.add_found(&resolved.found);
    scanner.add_start(&path, implemented, resolved.start, context.site);
    scan_turbofish(scanner, &implemented[..path.length], context);
    scan(scanner, &implemented[path.length..], context);
}

fn scan_extern_crate(scanner: &mut Scanner) {
    let target = scanner.defs.extern_crate(scanner.item);
    match scanner.defs.def_of(target) {
        Def::Node(root) => scanner.add(Reference::Item(root)),
        Def::Procedural(..) => scanner.add(Reference::ProceduralImport),
        Def::Outside(_) | Def::Variant(_) => {}
    }
    scanner.add(Reference::ExternCrate(target));
}

fn scan_import(scanner: &mut Scanner) {
    let id = scanner.item;
    let namespaces = [Namespace::Type, Namespace::Value, Namespace::Macro];
    let all = namespaces.map(|namespace| scanner.defs.resolve_import(id, namespace));
    let mut meanings = all.iter().flat_map(|resolved| &resolved.found.defs);
    if let Some(&Def::Procedural(source, _)) = meanings.next()
        && meanings.all(|def| matches!(def, Def::Procedural(..)))
    {
        // An import that can be left out is harmless. Only a use of the macro matters then.
        let (node, site) = (&scanner.defs[id], scanner.defs.site_of(id));
        let is_only_name = node
            .parent
            .is_some_and(|parent| scanner.defs[parent].children.len() == 1);
        return scanner.add(match node.printing {
            Printing::Alone => Reference::ProceduralImport,
            Printing::WithParent if is_only_name && site.depth == 0 => {
                Reference::TurnedOff(node.item.tokens, ScanContext::new(site))
            }
            Printing::WithParent => Reference::Procedural(scanner.defs[id].message_span(), source),
        });
    }
    for resolved in &all {
        scanner.add_found(&resolved.found);
    }
    let first_found = all.iter().find(|resolved| !resolved.found.defs.is_empty());
    let start = first_found.unwrap_or(&all[0]).start;
    scanner.add(Reference::Import(start));
    let [.., as_macro] = &all;
    if let PathStart::Textual(definition) = as_macro.start
        && as_macro.start != start
        && scanner.defs.is_renamed_macro(definition)
    {
        scan_import_of_macro_too(scanner, definition);
    }
}

/// The import names a function or a type, and also a macro that the bundle renames:
///
/// ```text
/// #[macro_export] macro_rules! gcd { .. }   fn gcd() { .. }
/// pub use gcd as hcf;
/// ```
///
/// So its text must stay, and the macro must be found by its old name in some other way.
fn scan_import_of_macro_too(scanner: &mut Scanner, definition: NodeId) {
    let node = &scanner.defs[scanner.item];
    let Role::Import(leaf) = &node.role else {
        return;
    };
    let (name, scope) = (leaf.end.text, node.scope);
    let gives_new_name = leaf.rename.is_some() && node.item.attrs().is_empty();
    let by_path = scanner.defs.lookup_around(scope, name, Namespace::Macro);
    let can_add_old_name = gives_new_name
        && (by_path.defs.is_empty() || !scanner.defs.is_declared_around(scope, name));
    let is_root = scanner.defs[scope].parent.is_none();
    if by_path.defs == [Def::Node(definition)] && (is_root || !can_add_old_name) {
        scanner.add_found(&by_path);
    } else {
        scanner.add(Reference::ImportOfMacroToo {
            definition,
            can_add_old_name,
        });
    }
}
