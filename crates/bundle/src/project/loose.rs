//! Gives a file outside any package an edition, and the judge's crates that it names.

use std::fmt::Write;
use std::path::Path;

use solder_toolchain::Cache;

use super::package::Package;
use super::workspace::Selection;
use crate::options::{Edition, JudgeCrate};
use crate::source::Error;
use crate::syntax::Tokens;
use crate::syntax::file::read_source;
use crate::syntax::let_chain::has_let_chain;
use crate::syntax::lex::lex;
use crate::syntax::token::{any_suffix, is_at};

/// Only 2024 has let chains. Any other file counts as 2021, where `gen` is still a name.
pub fn edition(file: &Path) -> Edition {
    let (text, arena) = (read_source(file).unwrap_or_default(), bumpalo::Bump::new());
    match lex(&arena, &text, 0).is_ok_and(has_let_chain) {
        true => Edition::E2024,
        false => Edition::E2021,
    }
}

/// A package in the cache that depends on those crates. `None` if the file names none.
pub fn stand_in(
    file: &Path,
    provided: &[JudgeCrate],
    cache: &Cache,
) -> Result<Option<Selection>, Error> {
    let mut dependencies = String::new();
    for release in named_in(file, provided) {
        let JudgeCrate { name, version, .. } = release;
        let features = release.features.as_deref().unwrap_or_default();
        let _ = writeln!(
            dependencies,
            "{name} = {{ version = '={version}', features = {features:?} }}"
        );
    }
    if dependencies.is_empty() {
        return Ok(None);
    }
    let manifest = format!(
        "[package]\nname = 'main'\nversion = '0.0.0'\nedition = '2021'\n\
         [[bin]]\nname = 'main'\npath = 'main.rs'\n[workspace]\n[dependencies]\n{dependencies}"
    );
    let folder = cache.target_dir(&("loose file", &manifest));
    let write = |name, text: &str| {
        let path = folder.join(name);
        if fs_err::read_to_string(&path).is_ok_and(|old| old == text) {
            return Ok(());
        }
        fs_err::create_dir_all(&*folder).and_then(|()| fs_err::write(path, text))
    };
    let written = write("main.rs", "fn main() {}").and_then(|()| write("Cargo.toml", &manifest));
    written.map_err(solder_toolchain::Error::from)?;
    Ok(Selection::of(&folder.join("main.rs"), None, cache)?)
}

/// The package of `file`, with the dependencies of its stand-in.
pub fn package(file: &Path, stand_in: &Package) -> Package {
    let mut package = Package::loose(file);
    package.id.clone_from(&stand_in.id);
    package.platform.clone_from(&stand_in.platform);
    package.dependencies.clone_from(&stand_in.dependencies);
    package
}

fn named_in<'p>(file: &Path, provided: &'p [JudgeCrate]) -> Vec<&'p JudgeCrate> {
    if provided.is_empty() {
        return Vec::new();
    }
    let (text, arena) = (read_source(file).unwrap_or_default(), bumpalo::Bump::new());
    let tokens = lex(&arena, &text, 0).unwrap_or_default();
    let is_named = |release: &&JudgeCrate| {
        // The library of the package ac-library-rs is `ac_library`.
        let name = release.name.trim_end_matches("-rs").replace('-', "_");
        text.contains(&name) && names_crate(tokens, &name)
    };
    provided.iter().filter(is_named).collect()
}

/// `num::` is no crate after `mod num`, after `use std::num`, or in `std::num::Wrapping`.
fn names_crate(tokens: Tokens, name: &str) -> bool {
    let is_module = any_suffix(tokens, &mut |rest| match rest {
        [first, second, ..] if first.is("mod") => second.is(name),
        [first, colons, tree, after @ ..] if colons.is("::") && first.is_segment() => {
            let is_listed = tree.is("{") && tree.inner.iter().any(|it| it.is(name));
            (is_listed || (tree.is(name) && !is_at(after, 0, "::"))) && !first.is(name)
        }
        _ => false,
    });
    !is_module && starts_path(tokens, name)
}

fn starts_path(tokens: Tokens, name: &str) -> bool {
    tokens.iter().enumerate().any(|(index, token)| {
        let before = &tokens[..index];
        let is_continued = matches!(before, [.., it, last] if last.is("::") && it.is_segment());
        let is_imported = before.last().is_some_and(|it| it.is_any(&["use", "crate"]));
        let is_head = token.is(name) && (is_imported || is_at(tokens, index + 1, "::"));
        !is_continued && (is_head || starts_path(token.inner, name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_not_taken_for_a_crate() {
        let names_num = |text| {
            let arena = bumpalo::Bump::new();
            names_crate(lex(&arena, text, 0).ok().unwrap(), "num")
        };
        assert!(names_num("use {num::Zero, std::num::Wrapping};"));
        assert!(names_num("fn f() { ::num::pow(2, 3); }"));
        assert!(names_num("#[macro_use] extern crate num;"));
        assert!(!names_num("use std::{num::Wrapping}; fn f(num: u8) {}"));
        assert!(!names_num("use std::num; type A = num::Wrapping<u8>;"));
        assert!(!names_num("mod num; use num::A;"));
    }
}
