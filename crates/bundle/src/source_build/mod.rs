//! Compiles the user's own files as cargo would: each library as its own crate, and then the solver.
//!
//! A quick test runs it. It is also what a bundle is compared with, so it takes as little as it can from the other stages.
//! rustc finds the modules, decides each `cfg`, expands the macros and resolves the names. The text
//! is changed only where the bundle differs on purpose, and where unused code does not compile.

mod arguments;
mod changes;
mod dependencies;
mod editions;
mod program;
mod recording;
mod routes;
mod unused;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use solder_toolchain::diagnostic::Diagnostic as RustcError;
use solder_toolchain::{
    BuiltCrate, Cache, CrateBuild, CrateInputs, Links, NotCompiled, PROGRAM_NAME, StartedBuild,
    Toolchain,
};

pub use self::arguments::judges_arguments;
use self::changes::Changes;
pub use self::dependencies::{needed, provided_packages};
pub use self::program::{BuildSettings, HeadStart, Source};
pub use self::recording::record_macros;
use crate::defs::{Supply, Tree, cargo_variables};
use crate::ids::CrateId;
use crate::options::{Edition, Options};
use crate::passes;
use crate::procedural;
use crate::prune::Liveness;
use crate::source::Error;
use crate::start::Solver;

/// Leaving out one broken item may break the unused items that need it.
const MAX_ROUNDS: usize = 12;

/// The flag that asks for an unoptimised program.
pub const UNOPTIMISED: &str = "-Copt-level=0";

/// What to build, and with which tools.
#[derive(Clone, Copy)]
pub struct SourceBuild<'b, 'a> {
    pub tree: &'b Tree<'a>,
    pub solver: &'b Solver<'a>,
    pub liveness: &'b Liveness<'a>,
    pub options: &'b Options,
    pub toolchain: &'b Toolchain,
    /// The judge's crates, built for [`provided_packages`].
    pub provided: &'b Links,
    pub product: Product<'b>,
    /// The edition in which the bundle is compiled for the comparison.
    pub edition: Edition,
    /// The crates that follow the bundle across edition 2021. The others keep their edition.
    pub migrated: &'b [CrateId],
    /// The crates that lose all their unused items. A proof has none.
    pub trimmed: &'b [CrateId],
    pub cache: &'b Cache,
}

/// What rustc makes of the crates.
#[derive(Clone, Copy)]
pub enum Product<'b> {
    Ir(Lines),
    /// An executable, compiled with these flags.
    Program(&'b [String]),
}

/// Whether the IR of the user's own crates tells the line of each instruction.
#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    Without,
    With,
}

/// Why there is no source build.
#[derive(Clone)]
pub enum Failure {
    /// rustc's errors, at the user's files.
    Rejected(Vec<RustcError>),
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// The crates that are built so far.
#[derive(Default)]
pub struct Crates {
    /// Each comes after its dependencies, so the solver's is the last.
    pub built: Vec<BuiltCrate>,
    /// What all of them were made from.
    pub inputs: CrateInputs,
    libraries: FxHashMap<CrateId, Result<Library, Failure>>,
    /// The first run of rustc on the solver's crate.
    started: Option<StartedBuild>,
}

/// What every run of rustc on one crate has in common.
struct Unit {
    name: String,
    env: BTreeMap<String, String>,
    flags: Vec<String>,
    links: Links,
    /// It is left out, since only unused code may need it.
    failed_dependency: Option<Failure>,
}

/// What another crate needs in order to use this one.
#[derive(Clone)]
struct Library {
    file: PathBuf,
    folders: BTreeSet<PathBuf>,
}

impl<'b, 'a> SourceBuild<'b, 'a> {
    pub fn run(self) -> Result<Crates, Failure> {
        self.finish(Crates::default())
    }

    /// Builds the libraries of a program, and leaves rustc at work on the solver.
    fn start(self) -> Crates {
        let (mut crates, krate) = (Crates::default(), CrateId::OWN);
        if let Ok((unit, changes)) = self.prepare(krate, &mut crates) {
            let (edition, emit) = (
                self.tree[krate].edition,
                arguments::emit(krate, self.product),
            );
            let start =
                |build: &CrateBuild| StartedBuild::new(build, &self.options.file, self.cache);
            crates.started = Some(self.with_crate_build(&unit, &changes, edition, &emit, start));
        }
        crates
    }

    fn finish(self, mut crates: Crates) -> Result<Crates, Failure> {
        self.compile(CrateId::OWN, &mut crates)?;
        Ok(crates)
    }

    fn library(self, krate: CrateId, crates: &mut Crates) -> Result<Library, Failure> {
        if let Some(known) = crates.libraries.get(&krate) {
            return known.clone();
        }
        let (of, project) = (&self.tree[krate], self.tree.project);
        let library = match of.supply {
            Supply::Bundled => match self.compile(krate, crates) {
                // A fix cannot reach a file that a build script wrote. Other crates may still move.
                Err(Failure::Rejected(_)) if self.migrated.contains(&krate) => {
                    let unmoved = Self {
                        migrated: &[],
                        ..self
                    };
                    unmoved.compile(krate, crates)
                }
                built => built,
            },
            Supply::Provided => Ok(Library::among(self.provided, &of.name())),
            // Only the copy can replay a recording. Without one, only unused code has a call.
            Supply::ProcMacro => (procedural::Library::of(project, of.package, self.cache))
                .map(|copy| copy.file)
                .or_else(|_| Ok(project.build_macros(of.package, self.cache)?.file))
                .map(|file| Library::at(file, BTreeSet::new())),
        };
        crates.libraries.insert(krate, library.clone());
        library
    }

    /// Also returns the failure of a dependency that is left out.
    fn links(self, krate: CrateId, crates: &mut Crates) -> (Links, Option<Failure>) {
        let (mut links, mut failure) = (Links::default(), None);
        for (name, dependency) in dependencies::named_by(self.tree, krate) {
            match self.library(dependency, crates) {
                Ok(library) => {
                    links.named.insert(name, library.file);
                    links.folders.extend(library.folders);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        (links, failure)
    }

    /// Builds the crate's dependencies, and makes the first changes to its text.
    fn prepare(
        self,
        krate: CrateId,
        crates: &mut Crates,
    ) -> Result<(Unit, Changes<'b, 'a>), Failure> {
        let (tree, of) = (self.tree, &self.tree[krate]);
        let (links, failed_dependency) = self.links(krate, crates);
        let script = &dependencies::script_of(tree, krate, self.cache)?;
        let name = match (self.product, krate) {
            (Product::Program(_), CrateId::OWN) => PROGRAM_NAME.into(),
            _ => of.name(),
        };
        let mut env = cargo_variables(tree, krate, script);
        let recording =
            (tree.observed.recordings.get(&krate)).and_then(|wanted| wanted.found.as_ref());
        env.extend(
            recording
                .map(|found| found.replay_variable(self.cache))
                .transpose()?,
        );
        let flags = arguments::of_crate(tree, krate, script, self.product);

        let mut changes = Changes::new(tree, krate);
        changes
            .data_files
            .extend(self.liveness.data_files().cloned());
        arguments::hide_variables(self.liveness, &mut changes);
        routes::apply(tree, self.liveness, &mut changes);
        for (span, text) in passes::changes_for_2018(tree, krate) {
            changes.replace(span, text);
        }
        if krate == CrateId::OWN {
            changes.start_solver(self.solver, &self.options.named_files)?;
        }
        if self.trimmed.contains(&krate) {
            unused::leave_all_out(tree, &|id| self.liveness.is_kept(id), &mut changes);
        }
        let unit = Unit {
            name,
            env,
            flags,
            links,
            failed_dependency,
        };
        Ok((unit, changes))
    }

    fn with_crate_build<T>(
        self,
        unit: &Unit,
        changes: &Changes,
        edition: Edition,
        more_arguments: &[String],
        then: impl FnOnce(&CrateBuild) -> T,
    ) -> T {
        let package = self.tree[changes.krate].package;
        then(&CrateBuild {
            toolchain: self.toolchain,
            name: &unit.name,
            root: changes.root(),
            overlay: &changes.overlay(),
            dir: self.tree.project.compiler_dir(package),
            env: &unit.env,
            links: &unit.links,
            arguments: &[
                &unit.flags,
                more_arguments,
                &[format!("--edition={edition}")],
            ]
            .concat(),
        })
    }

    fn compile(self, krate: CrateId, crates: &mut Crates) -> Result<Library, Failure> {
        let (tree, of) = (self.tree, &self.tree[krate]);
        let (unit, mut changes) = self.prepare(krate, crates)?;
        let is_used = |id| self.liveness.is_kept(id);
        let what = format!("rustc to compile {}", of.package.name);
        let mut rustc = |changes: &mut Changes, edition: Edition, more: &[String]| {
            let mut rounds = 0..MAX_ROUNDS;
            loop {
                let finish_or_run = |build: &CrateBuild| {
                    let early = crates
                        .started
                        .as_mut()
                        .and_then(|started| started.finish(build));
                    early.unwrap_or_else(|| self.run_rustc(krate, build))
                };
                let run = || self.with_crate_build(&unit, changes, edition, more, finish_or_run);
                let errors = match tree.project.progress.waiting_for(&what, run) {
                    Ok(built) => return Ok(built),
                    Err(NotCompiled::Failed(error)) => return Err(Failure::from(error)),
                    Err(NotCompiled::Rejected(errors)) => errors,
                };
                if rounds.next().is_none() || !unused::leave_out(&errors, tree, &is_used, changes) {
                    return Err(
                        (unit.failed_dependency.clone()).unwrap_or(Failure::Rejected(errors))
                    );
                }
            }
        };
        let edition = match self.migrated.contains(&krate) {
            true => editions::follow_bundle(of.edition, self.edition, &mut changes, &mut rustc)?,
            false => of.edition,
        };
        let mut built = rustc(&mut changes, edition, &arguments::emit(krate, self.product))?;
        (built.warnings)
            .retain(|warning| unused::is_about_used_code(warning, tree, &is_used, &changes));

        crates.inputs.extend(&dependencies::inputs_of(of, &built));
        let library = Library::at(built.library(), unit.links.folders);
        crates.built.push(built);
        Ok(library)
    }

    /// Only the user's own crates get edited. And rustc inlines less from an incremental library.
    fn run_rustc(self, krate: CrateId, build: &CrateBuild) -> Result<BuiltCrate, NotCompiled> {
        match self.product {
            Product::Program(_) if krate == CrateId::OWN => {
                build.run_incrementally(&self.options.file, self.cache)
            }
            Product::Program(flags)
                if self.tree[krate].is_local() && flags.iter().any(|flag| flag == UNOPTIMISED) =>
            {
                build.run_incrementally(build.root, self.cache)
            }
            _ => build.run(self.cache),
        }
    }
}

impl Library {
    fn among(links: &Links, name: &str) -> Self {
        Self {
            file: links.named.get(name).cloned().unwrap_or_default(),
            folders: links.folders.clone(),
        }
    }

    fn at(file: PathBuf, mut folders: BTreeSet<PathBuf>) -> Self {
        folders.insert(file.with_file_name(""));
        Self { file, folders }
    }
}
