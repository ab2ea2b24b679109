//! Bundles a Rust program, and the library code that it uses, into one file.
//!
//! ```no_run
//! use solder_bundle::{Layout, Options};
//!
//! let mut options = Options::new("src/main.rs", "target/solder");
//! options.layout = Layout::Minified;
//! print!("{}", solder_bundle::make(&options)?.source);
//! # Ok::<(), solder_bundle::Error>(())
//! ```

mod check;
mod defs;
mod emit;
mod expand;
mod graph;
mod ids;
mod limits;
mod options;
mod passes;
mod procedural;
mod progress;
mod project;
mod prove;
mod prune;
mod refs;
mod relocate;
mod report;
mod shrink;
mod source;
mod source_build;
mod start;
mod std_facts;
mod streams;
mod syntax;
#[cfg(test)]
mod testing;

use std::cell::RefCell;
use std::path::Path;
use std::{panic, thread};

use defs::MissingInputs;
pub use options::{
    Destination, Edition, EntryPoint, Features, FindSiblings, JudgeCompiler, JudgeCrate, Layout,
    NamedFiles, Notices, OnWait, Options, Pruning, Shrinking, Sibling, StreamLibrary,
};
pub use passes::main_bodies;
use progress::Progress;
pub use project::{ProvidedCrates, is_private_variable};
pub use prove::{OlderRust, Proof};
pub use report::{Bundle, ItemSize, ModuleSize, PublicItem, SourceMap, Step};
use solder_toolchain::Cache;
pub use source::{Cause, Diagnostic, Error, Place};
pub use source_build::{BuildSettings, Source, UNOPTIMISED};

/// Reads the source, and finds what the solver uses.
fn analyse<'a>(
    inputs: defs::Inputs<'a>,
    file: &Path,
) -> Result<(defs::Defs<'a>, start::Solver<'a>, prune::Liveness<'a>), Error> {
    let attempt = || {
        let (mut defs, solver) = start::load(inputs, file);
        let (mut scans, pruning) = (refs::Scans::default(), inputs.options.pruning);
        let found = solver.map(|solver| {
            let liveness = prune::prune(&mut defs, &mut scans, &solver.roots, pruning);
            (solver, liveness, scans)
        });
        (defs, found)
    };
    let (mut defs, found) = until_complete(inputs, attempt);
    let (solver, liveness, mut scans) = found?;
    let routes = streams::plan(&mut defs, &mut scans, &solver, &liveness)?;
    if routes.crates.is_empty() && !routes.crosses_threads {
        return Ok((defs, solver, liveness));
    }
    inputs.missing.borrow_mut().routes = routes;
    let (defs, found) = until_complete(inputs, attempt);
    found.map(|(solver, liveness, _)| (defs, solver, liveness))
}

/// An attempt may meet a sibling of the solver that it skipped, or a procedural macro that has not
/// run yet. Then the next attempt has it.
fn until_complete<'a, T>(
    inputs: defs::Inputs<'a>,
    mut attempt: impl FnMut() -> (defs::Defs<'a>, T),
) -> (defs::Defs<'a>, T) {
    loop {
        let (defs, outcome) = attempt();
        let mut missing = inputs.missing.borrow_mut();
        let has_recorded = source_build::record_macros(&defs, &mut missing.expander, inputs.cache);
        if !(missing.end_attempt() || has_recorded) {
            return (defs, outcome);
        }
    }
}

/// The whole pipeline. The tree may grow until `relocate` is done, and the stages after `emit` edit
/// its draft.
fn run<T>(
    inputs: defs::Inputs,
    file: &Path,
    first: impl FnOnce(&Source),
    then: impl FnOnce(Bundle, &Source) -> T,
) -> Result<T, Error> {
    let (options, cache) = (inputs.options, inputs.cache);
    let (mut defs, solver, liveness) = analyse(inputs, file)?;
    check::check(&mut defs, &liveness, solver.function)?;
    let head_start = &source_build::HeadStart::default();
    first(&Source {
        tree: &defs,
        solver: &solver,
        liveness: &liveness,
        cache,
        head_start,
    });
    let new_syntax = check::NewSyntax::find(&mut defs, &liveness);
    let relocation = relocate::relocate(&mut defs, &liveness)?;

    let analysis = emit::Analysis {
        tree: &defs,
        solver: &solver,
        liveness: &liveness,
        relocation: &relocation,
    };
    let mut draft = emit::emit(analysis, options)?;
    new_syntax.refuse(&defs, draft.tokens.iter().filter_map(|token| token.origin))?;
    passes::fit_to_2018(analysis, &mut draft);
    let provided = report::provided_crates(analysis, options, cache);
    let doubts = passes::reconcile_editions(analysis, &mut draft, &provided, cache)?;
    passes::fit_to_harness(analysis, &mut draft);
    passes::use_named_files(&mut draft, &options.named_files, defs.edition)?;
    let mut contents = report::Contents::of(&defs, &draft);
    contents.explain(&defs, &liveness, options, &|span| defs.sources.place(span))?;
    let warnings = match options.shrinking {
        Shrinking::On => shrink::shrink(&defs, &mut draft, &mut contents, &provided, options),
        Shrinking::Off => Vec::new(),
    };
    match options.layout {
        Layout::Minified => passes::minify(&mut draft)?,
        Layout::Readable => passes::indent_with_tabs(&defs, &mut draft),
    }
    let source = Source {
        tree: &defs,
        solver: &solver,
        liveness: &liveness,
        cache,
        head_start,
    };
    let bundle = report::bundle(
        analysis, options, draft, contents, provided, warnings, doubts,
    );
    Ok(then(bundle, &source))
}

fn list_public(inputs: defs::Inputs, file: &Path) -> Result<Vec<PublicItem>, Error> {
    let (defs, items) = until_complete(inputs, || {
        let mut defs = start::load_library(inputs, file);
        let items = report::public_items(&mut defs);
        (defs, items)
    });
    defs.outcome().map(|()| items)
}

/// Makes the one file that behaves like the program at [`Options::file`].
pub fn make(options: &Options) -> Result<Bundle, Error> {
    in_project(options, |inputs, file| {
        run(inputs, file, |_| (), |bundle, _| bundle)
    })
}

/// As [`make`], and `compile` can then build the source, which does not have to be read again.
/// `start` gets the source before the bundle is made.
pub fn make_and_compile<T: Send>(
    options: &Options,
    start: impl FnOnce(&Source) + Send,
    compile: impl FnOnce(Bundle, &Source) -> T + Send,
) -> Result<T, Error> {
    in_project(options, |inputs, file| {
        let progress = &inputs.project.progress;
        run(inputs, file, start, |bundle, source| {
            progress.waiting_for("rustc", || compile(bundle, source))
        })
    })
}

/// The public items of the library whose root is [`Options::file`], and of every local crate that
/// it depends on. [`Bundle::kept`] says which of them a bundle has.
pub fn public_items(options: &Options) -> Result<Vec<PublicItem>, Error> {
    in_project(options, list_public)
}

/// Asks rustc whether `bundle` compiles, and is the same program as the source that `options` name.
/// If nothing has changed since a proof that held, no compiler starts.
pub fn prove(bundle: &Bundle, options: &Options) -> Result<Proof, Error> {
    let claim = prove::Claim::new(bundle, options)?;
    if let Some(known) = claim.known_proof() {
        return Ok(known);
    }
    in_project(options, |inputs, file| {
        // A random macro would make other code if it ran again.
        (inputs.missing.borrow_mut().expander).reuse(&bundle.recordings);
        let (defs, solver, liveness) = analyse(inputs, file)?;
        claim.prove(&defs, &solver, &liveness)
    })
}

/// As [`prove`], for a bundle that was stored: it only has to compile for the judge.
pub fn check_stored(source: &str, options: &Options) -> Result<(Proof, Edition), Error> {
    in_project(options, |inputs, _| {
        prove::check_stored(source, inputs.project, options, inputs.cache)
    })
}

/// Asks cargo about the project, and gives `job` all that it needs to load the file.
fn in_project<T: Send>(
    options: &Options,
    job: impl FnOnce(defs::Inputs, &Path) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    // A solver that needs a template for its `main` almost always uses the stream library.
    if let (Some(library), Some(_)) = (options.stream_library, &options.entry) {
        syntax::shipped::lex_ahead(library);
    }
    on_own_thread(options, |options, progress| {
        let (arena, cache) = (&bumpalo::Bump::new(), &Cache::new(&options.cache_dir));
        let file = start::real_path(&options.file)?;
        let project = &project::Project::around(&file, options, progress)?;
        let missing = &RefCell::new(MissingInputs::new(project, cache));
        job(
            defs::Inputs {
                arena,
                options,
                project,
                cache,
                missing,
            },
            &file,
        )
    })
}

fn on_own_thread<T: Send>(
    options: &Options,
    run: impl FnOnce(&Options, &Progress) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let progress = Progress::new(options.on_wait);
    let job = || progress.waiting_for("the bundler", || run(options, &progress));
    // The parsers need a large stack, and proc-macro2 frees its text only when its thread ends.
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(limits::STACK_BYTES)
            .spawn_scoped(scope, job);
        let worker = worker.map_err(|error| {
            let message = format!("cannot start the bundler's thread: {error}");
            Diagnostic::new(message, "raise the limit on virtual memory").blame(Cause::Environment)
        })?;
        worker
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
