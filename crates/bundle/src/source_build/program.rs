//! The source build as a program to run.

use std::cell::RefCell;

use solder_toolchain::diagnostic::Diagnostic as RustcError;
use solder_toolchain::{Cache, Compiled, Key, Toolchain};

use super::unused::{is_in_solver, outermost_span};
use super::{Crates, Failure, Product, SourceBuild, needed, provided_packages};
use crate::defs::{Crate, Supply, Tree};
use crate::ids::CrateId;
use crate::options::{Edition, Pruning};
use crate::project::ProvidedCrates;
use crate::prune::Liveness;
use crate::start::Solver;

/// After an edit of a crate with more bytes than this, most of rustc's time goes to unused code.
const LARGE_CRATE: usize = 64 << 10;

/// The files that a bundle is made from.
pub struct Source<'s, 'a> {
    pub(crate) tree: &'s Tree<'a>,
    pub(crate) solver: &'s Solver<'a>,
    pub(crate) liveness: &'s Liveness<'a>,
    pub(crate) cache: &'s Cache,
    pub(crate) head_start: &'s HeadStart,
}

/// How to compile the source.
#[derive(Clone, Debug)]
pub struct BuildSettings {
    pub toolchain: Toolchain,
    pub flags: Vec<String>,
    /// It applies only to large crates.
    pub pruning: Pruning,
}

/// The build that [`Source::start`] has begun, with the key of its settings.
#[derive(Default)]
pub struct HeadStart(RefCell<Option<(Key, Crates)>>);

impl Source<'_, '_> {
    /// The edition of the bundle.
    pub fn edition(&self) -> Edition {
        self.tree.edition
    }

    /// The editions of the crates in the bundle, except for `kit`, which is the same in all of them.
    pub fn editions(&self) -> Vec<Edition> {
        let streams = self.tree.stream_library().map(|(id, _)| id);
        let crates = self.liveness.crates(self.tree).into_iter();
        let others = crates.filter(|&id| Some(id) != streams);
        others.map(|id| self.tree[id].edition).collect()
    }

    /// The large ones among the crates that the user edits.
    fn large_crates(&self) -> Vec<CrateId> {
        let tree = self.tree;
        let streams = tree.stream_library().map(|(id, _)| id);
        let size = |krate: CrateId| -> usize {
            let files = tree.sources.files().iter();
            let files = files.filter(|file| file.krate == krate);
            files.map(|file| file.text.len()).sum()
        };
        let crates = tree.crate_ids();
        let edited = crates.filter(|&id| tree[id].is_local() && Some(id) != streams);
        edited.filter(|&id| size(id) > LARGE_CRATE).collect()
    }

    /// Lets rustc work while the bundle is made. [`compile`](Self::compile) then takes its result, if
    /// it has the same settings.
    pub fn start(&self, settings: &BuildSettings) {
        let crates = self.with_build(settings, |build| build.start());
        *self.head_start.0.borrow_mut() = crates.map(|crates| (Cache::key(settings), crates));
    }

    fn with_build<T>(
        &self,
        settings: &BuildSettings,
        then: impl FnOnce(SourceBuild) -> T,
    ) -> Option<T> {
        let (tree, toolchain) = (self.tree, &settings.toolchain);
        if self.solver.harness.is_some() || !self.suits(toolchain) {
            return None;
        }
        let provided = ProvidedCrates {
            project: tree.project.clone(),
            used: provided_packages(tree),
            on_judge: tree.options.provided.clone(),
            cache: self.cache.clone(),
        };
        Some(then(SourceBuild {
            tree,
            solver: self.solver,
            liveness: self.liveness,
            options: tree.options,
            toolchain,
            provided: &provided.links(toolchain).ok()?,
            product: Product::Program(&settings.flags),
            edition: tree.edition,
            migrated: &[],
            trimmed: &match settings.pruning {
                Pruning::Pruned => self.large_crates(),
                Pruning::Whole => Vec::new(),
            },
            cache: self.cache,
        }))
    }

    /// Compiles each crate, and reuses the work of the last build.
    ///
    /// The result has errors only if they are in the solver's own file. After any other failure it
    /// is `None`, because the bundle may still compile.
    pub fn compile(&self, settings: &BuildSettings) -> Option<Compiled> {
        let (tree, key) = (self.tree, Cache::key(settings));
        let started = (self.head_start.0.borrow_mut()).take_if(|(started, _)| *started == key);
        let crates = started.map(|(_, crates)| crates).unwrap_or_default();
        let finish = |build: SourceBuild| (build.finish(crates), !build.trimmed.is_empty());
        let (result, is_trimmed) = self.with_build(settings, finish)?;
        match result {
            Ok(mut crates) => {
                let mut solver = crates.built.pop()?;
                Some(Compiled {
                    diagnostics: std::mem::take(&mut solver.warnings),
                    executable: Some(solver.into()),
                })
            }
            Err(Failure::Rejected(errors)) => {
                // The bundle has no `#![deny(..)]`, so only it can tell whether a lint is an error.
                let certain = errors.iter().filter(|error| !is_lint(error));
                let spans = Vec::from_iter(certain.filter_map(outermost_span));
                let is_solvers =
                    !spans.is_empty() && spans.iter().all(|span| is_in_solver(span, tree));
                // Trimming removes names that rustc would suggest, and it may be the cause.
                (is_solvers && !is_trimmed).then_some(Compiled {
                    diagnostics: errors,
                    executable: None,
                })
            }
            Err(Failure::Failed(_)) => None,
        }
    }

    /// Only the compiler that built a procedural macro can load it.
    fn suits(&self, toolchain: &Toolchain) -> bool {
        let is_projects = || {
            Toolchain::of(&self.tree.project.own().dir, self.cache)
                .is_ok_and(|projects| projects.description() == toolchain.description())
        };
        needed(self.tree).all(|krate: &Crate| match krate.supply {
            Supply::Bundled => Some(krate.edition.since()) <= toolchain.minor_version(),
            Supply::ProcMacro => is_projects(),
            Supply::Provided => true,
        })
    }
}

/// The code of a lint is its name. Other codes look like `E0308`.
fn is_lint(error: &RustcError) -> bool {
    (error.code.as_ref()).is_some_and(|code| !code.code.starts_with('E'))
}
