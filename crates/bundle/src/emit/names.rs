//! What each crate and each exported macro is called in the bundle.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cfg::combine;
use crate::ids::{CrateId, NodeId};
use crate::program::{Extern, Program, Supply};
use crate::resolve::{Namespace, Viewer};
use crate::syntax::item::ItemKind;

pub struct Names {
    modules: FxHashMap<CrateId, String>,
    /// The kept macros that each library exports.
    exported: FxHashMap<CrateId, Vec<NodeId>>,
    /// The new name of each exported macro, by its crate and its old name.
    macros: FxHashMap<(CrateId, String), String>,
    /// The `cfg` of each crate that only some platforms depend on.
    platforms: FxHashMap<CrateId, String>,
}

impl Names {
    pub fn choose(program: &mut Program) -> Self {
        let root = program.root_of(CrateId::OWN);
        let mut direct: Vec<_> = program.crates[CrateId::OWN]
            .prelude
            .iter()
            .map(|(&name, &target)| (name, target))
            .collect();
        direct.sort();
        let mut used: Vec<String> = ["alloc", "core", "std"].map(String::from).into();
        let provided = program
            .crates
            .ids()
            .filter(|&krate| program.crates[krate].supply == Supply::Provided);
        used.extend(provided.map(|krate| program.crates[krate].name()));
        let name_in_solver = |krate| {
            direct
                .iter()
                .find(|(_, target)| *target == Extern::Crate(krate))
                .map(|&(name, _)| name)
        };
        let mut libraries = program.kept_crates().split_off(1);
        libraries.sort_by_key(|&krate| name_in_solver(krate).is_none());
        let mut modules = FxHashMap::default();
        for krate in libraries {
            let (mut name, mut is_taken) = match name_in_solver(krate) {
                Some(name) => (
                    name.to_owned(),
                    means_something_else(program, root, name, krate),
                ),
                None => {
                    let name = &*program.arena.alloc_str(&program.crates[krate].name());
                    (
                        name.to_owned(),
                        is_in_solver(program, name)
                            || means_something_else(program, root, name, krate),
                    )
                }
            };
            while is_taken || used.contains(&name) || !is_identifier(&name) {
                name += "_crate";
                is_taken = is_in_solver(program, &name);
            }
            used.push(name.clone());
            modules.insert(krate, name);
        }
        let platforms = modules
            .keys()
            .filter_map(|&krate| Some((krate, platform(program, krate)?)))
            .collect();
        let exported_by = |krate: CrateId| {
            let nodes = program.crates[krate].nodes.iter().copied();
            nodes
                .filter(|&id| program.nodes[id].is_kept && program.is_renamed(id))
                .collect()
        };
        let exported = modules
            .keys()
            .map(|&krate| (krate, exported_by(krate)))
            .collect();
        let mut names = Self {
            modules,
            exported,
            macros: FxHashMap::default(),
            platforms,
        };
        names.macros = macro_names(program, &names);
        names
    }

    /// The name of a library's module.
    pub fn module(&self, krate: CrateId) -> Option<&str> {
        self.modules.get(&krate).map(String::as_str)
    }

    pub fn exported(&self, krate: CrateId) -> &[NodeId] {
        self.exported.get(&krate).map_or(&[], Vec::as_slice)
    }

    pub fn platform(&self, krate: CrateId) -> Option<&String> {
        self.platforms.get(&krate)
    }

    /// A path that leads to a crate's root from anywhere.
    pub fn root(&self, program: &Program, target: Extern) -> String {
        match target {
            Extern::Sysroot(name) => format!("::{name}"),
            Extern::Crate(CrateId::OWN) => "crate".into(),
            Extern::Crate(krate) => match self.module(krate) {
                Some(module) => format!("crate::{module}"),
                None => format!("::{}", program.crates[krate].name()),
            },
        }
    }

    pub fn exported_macro(&self, program: &Program, definition: NodeId) -> String {
        let node = &program.nodes[definition];
        self.macros
            .get(&(node.krate, node.name().to_owned()))
            .cloned()
            .unwrap_or_default()
    }
}

/// Each is `module_macro`, made longer until no source has that word.
fn macro_names(program: &Program, known: &Names) -> FxHashMap<(CrateId, String), String> {
    let mut names = FxHashMap::default();
    let mut taken = FxHashSet::default();
    for krate in program.kept_crates() {
        let exported = known.exported(krate);
        let Some(module) = known.module(krate).filter(|_| !exported.is_empty()) else {
            continue;
        };
        let prefix = format!("{module}_");
        for file in program.sources.files() {
            let starts = file
                .text
                .match_indices(&prefix)
                .map(|(start, _)| &file.text[start..]);
            taken.extend(starts.filter_map(|rest| words(rest).next().map(String::from)));
        }
        for old in exported.iter().map(|&id| program.nodes[id].name()) {
            names.entry((krate, old.to_owned())).or_insert_with(|| {
                let mut name = format!("{prefix}{old}");
                while !taken.insert(name.clone()) {
                    name += "_macro";
                }
                name
            });
        }
    }
    names
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn is_identifier(name: &str) -> bool {
    name != "gen" && syn::parse_str::<syn::Ident>(name).is_ok()
}

/// `name` as source must spell it.
pub fn spelled(name: &str) -> String {
    if is_identifier(name) || name == "_" {
        name.to_owned()
    } else {
        format!("r#{name}")
    }
}

/// An `extern crate` of the same crate does not count, since the module takes its place.
fn means_something_else<'a>(
    program: &mut Program<'a>,
    root: NodeId,
    name: &'a str,
    krate: CrateId,
) -> bool {
    // `use crate::gcd;` would import the solver's `fn gcd` along with the module.
    let is_shared = [Namespace::Value, Namespace::Macro]
        .map(|namespace| program.lookup(root, name, namespace, Viewer::Inside))
        .iter()
        .any(|found| !found.defs.is_empty());
    if is_shared || program.is_contested(root, name) {
        return true;
    }
    let found = program.lookup(root, name, Namespace::Type, Viewer::Inside);
    let is_declaration = |&node: &NodeId| {
        program.nodes[node].is(ItemKind::ExternCrate)
            && program.nodes[node].parent == Some(root)
            && program.extern_crate(node) == Extern::Crate(krate)
    };
    !found.defs.is_empty() && (found.via.is_empty() || !found.via.iter().all(is_declaration))
}

/// A module in the root could hide, or clash with, whatever the solver means by this word.
fn is_in_solver(program: &Program, name: &str) -> bool {
    let own = program
        .sources
        .files()
        .iter()
        .filter(|file| file.krate == CrateId::OWN);
    own.flat_map(|file| words(file.text))
        .any(|word| word == name)
}

/// `None` if some chain of dependencies leads to `krate` on every platform.
fn platform(program: &Program, krate: CrateId) -> Option<String> {
    let mut ways = Vec::new();
    for user in program
        .kept_crates()
        .into_iter()
        .filter(|_| krate != CrateId::OWN)
    {
        let edges = program.crates[user].package.dependencies.iter();
        for edge in edges.filter(|edge| edge.krate() == krate) {
            let predicate = edge
                .platform
                .as_ref()
                .and_then(|table| table.strip_prefix("cfg(")?.strip_suffix(')'));
            let parts: Vec<_> = predicate
                .map(String::from)
                .into_iter()
                .chain(platform(program, user))
                .collect();
            ways.push((!parts.is_empty()).then(|| combine("all", parts))?);
        }
    }
    (!ways.is_empty()).then(|| combine("any", ways))
}
