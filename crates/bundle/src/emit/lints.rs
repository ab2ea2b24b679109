//! The lints that a bundle allows. cargo silences all of them in a dependency from elsewhere, and
//! rustc most of them in another crate's macros. In one file, some would be errors.

use std::collections::BTreeSet;

use crate::Edition;
use crate::ids::CrateId;
use crate::program::{Program, Role};
use crate::syntax::token::walk;

/// Lints that became errors after crates were published against them, which `warnings` does not
/// cover. To save bytes, each is allowed only in a crate that holds its usual trigger.
const LATE_ERRORS: [(&str, &str); 13] = [
    ("bindings_with_variant_name", "enum"),
    ("dangerous_implicit_autorefs", "unsafe"),
    ("dependency_on_unit_never_type_fallback", "?;"),
    ("deref_nullptr", "null"),
    ("enum_intrinsics_non_enums", "discriminant("),
    ("future_incompatible", ""),
    ("invalid_from_utf8_unchecked", "from_utf8_unchecked"),
    ("invalid_null_arguments", "null"),
    ("invalid_reference_casting", "*mut"),
    ("let_underscore_lock", ".lock("),
    ("overflowing_literals", "0x"),
    ("undropped_manually_drops", "ManuallyDrop"),
    ("useless_deprecated", "#[deprecated"),
];

pub fn allowed_everywhere(program: &Program) -> BTreeSet<&'static str> {
    let mut lints = BTreeSet::new();
    let crates = program.kept_crates();
    let mut nodes = crates
        .iter()
        .flat_map(|&krate| &program.crates[krate].nodes);
    if nodes.any(|&id| {
        program.nodes[id].is_kept && program.nodes[id].depth > 0 && program.is_renamed(id)
    }) {
        lints.insert("macro_expanded_macro_exports_accessed_by_absolute_paths");
    }
    if moves_to_2024(program, CrateId::OWN) {
        lints.insert("static_mut_refs");
    }
    for &(definition, index) in &program.rewrites.used_rules {
        let node = &program.nodes[definition];
        if let Role::Macro(Some(rules)) = &node.role
            && program.rewrites.called_from_outside.contains(&definition)
        {
            let template = rules.rules[index].template;
            if template.last().is_some_and(|last| last.is(";")) {
                lints.insert("semicolon_in_expressions_from_macros");
            }
            if moves_to_2024(program, node.krate) {
                walk(template, &mut |token| {
                    lints.extend(token.is("unsafe").then_some("static_mut_refs"))
                });
            }
        }
    }
    lints
}

pub fn allowed_in(program: &Program, library: CrateId) -> Vec<&'static str> {
    let mut lints = match (
        program.crates[library].is_local(),
        moves_to_2024(program, library),
    ) {
        (true, false) => vec!["unused"],
        (false, false) => vec!["warnings"],
        (_, true) => vec!["warnings", "static_mut_refs"],
    };
    if !program.crates[library].is_local() {
        let files = program
            .sources
            .files()
            .iter()
            .filter(|file| file.krate == library);
        let may_trip =
            |(_, text): &(&str, &str)| files.clone().any(|file| file.text.contains(text));
        lints.extend(
            LATE_ERRORS
                .into_iter()
                .filter(may_trip)
                .map(|(lint, _)| lint),
        );
    }
    lints
}

fn moves_to_2024(program: &Program, krate: CrateId) -> bool {
    program.crates[krate].edition < Edition::E2024 && program.edition >= Edition::E2024
}
