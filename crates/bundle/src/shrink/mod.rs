//! Removes the code that rustc shows to be dead, and proves that the result is the same program.
//!
//! The finished bundle is loaded again as one crate, and pruned a second time. Now the pruner also
//! knows which functions rustc instantiates. Every guess here is safe: a wrong one makes the bundle
//! fail to compile or fail the proof, and then less is removed.

mod builds;
mod compiler;
mod headers;
mod instances;
mod needs;
mod other_platforms;
mod other_std;
mod platform;
mod repair;
mod search;
mod selection;
mod types;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use builds::{Builds, cfg_options};
use compiler::{Baseline, Compiler, Rejection};
use search::{FailedSearch, Proven, Reason, Search};
use selection::{Removal, Selection};
use solder_toolchain::SOURCE_NAME;

use crate::defs::{Defs, FinishedBundle, Inputs, KeptCalls, MissingInputs, Treatment, Tree};
use crate::emit::Draft;
use crate::options::{Options, Shrinking};
use crate::project::{Origin, Project, ProvidedCrates, Target, TargetKind};
use crate::report::Contents;
use crate::source::{Cause, Diagnostic, Error, Lines, Pos};
use crate::std_facts::platform::Platform;
use crate::syntax::Tokens;
use crate::syntax::lex::lex;

/// How often more macro calls may be kept as calls, before all of them are.
const MAX_RELOADS: usize = 3;

/// The bundle before it is shrunk, and the tree that it was written from.
#[derive(Clone, Copy)]
struct Unshrunk<'u, 'a> {
    tree: &'u Tree<'a>,
    draft: &'u Draft,
    options: &'u Options,
    /// The text of the crates from crates.io.
    published: &'u [Range<usize>],
}

enum Outcome {
    Shrunk(Box<Draft>, Contents),
    DoesNotCompile(Diagnostic),
    Unchanged,
}

/// Makes `draft` and its `contents` smaller, if that can be proven safe. Returns warnings that say
/// why less was removed, or nothing.
pub fn shrink(
    tree: &Tree,
    draft: &mut Draft,
    contents: &mut Contents,
    provided: &ProvidedCrates,
    options: &Options,
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let libraries = draft
        .libraries
        .iter()
        .filter(|&&(krate, _)| tree[krate].package.origin == Origin::CratesIo);
    let published = &Vec::from_iter(libraries.map(|(_, range)| range.clone()));
    let unshrunk = Unshrunk {
        tree,
        draft,
        options,
        published,
    };
    let step = || unshrunk.shrink(provided, &mut warnings);
    match tree
        .project
        .progress
        .waiting_for("rustc to shrink the bundle", step)
    {
        Ok(Outcome::Shrunk(smaller, fewer)) => (*draft, *contents) = (*smaller, fewer),
        Ok(Outcome::DoesNotCompile(error)) => draft.compile_errors.push(error),
        Ok(Outcome::Unchanged) => {}
        Err(error) => warnings.push(not_shrunk(
            &error.diagnostic.message,
            &error.diagnostic.remedy,
        )),
    }
    warnings
}

fn not_shrunk(why: &str, remedy: &str) -> Diagnostic {
    Diagnostic::new(format!("the bundle is not shrunk: {why}"), remedy)
}

impl Unshrunk<'_, '_> {
    fn shrink(
        self,
        provided: &ProvidedCrates,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Outcome, Error> {
        if self.options.harness.is_some() {
            let why = "the judge has the `main`, so rustc cannot tell what runs";
            return Err(Diagnostic::new(why, "use less library code").blame(Cause::Refused));
        }
        let text = &self.draft.text;
        let arena = bumpalo::Bump::new();
        let asked = cfg_options(lex(&arena, text, 0).unwrap_or_default());
        // A flag in a published crate is for that crate's own tools.
        let is_local = |option: &Tokens| {
            option.first().is_some_and(|name| {
                !self
                    .published
                    .iter()
                    .any(|range| range.contains(&(name.lo as usize)))
            })
        };
        let builds = Builds::of(
            asked.iter().copied().filter(is_local),
            &self.options.judge_flags,
        );
        let mut compiler = Compiler::new(self.options, self.tree.edition, provided, builds)?;
        let Some(platform) =
            &Platform::for_host(&compiler.toolchain.host, self.unused_features(&asked))
        else {
            let why = "this machine is too different from a judge";
            let remedy = "shrink it on an x86-64 or a 64-bit ARM machine";
            return Err(Diagnostic::new(why, remedy).blame(Cause::Refused));
        };
        let mut baseline = compiler.baseline(text)?;
        // Code under a flag may compile only on the judge. It then counts as another platform's.
        if baseline
            .as_ref()
            .is_err_and(|rejection| !rejection.is_in_first_build)
            && compiler.builds.has_flags()
        {
            compiler.builds = Builds::default();
            baseline = compiler.baseline(text)?;
        }
        match baseline {
            Ok(baseline) => self.search(&compiler, &baseline, platform, warnings),
            Err(rejection) if rejection.is_in_first_build => {
                let why = "it does not compile";
                Ok(Outcome::DoesNotCompile(self.compile_error(why, &rejection)))
            }
            Err(rejection) => {
                let why = "it does not compile with debug assertions";
                warnings.push(self.compile_error(why, &rejection));
                Ok(Outcome::Unchanged)
            }
        }
    }

    /// The processor features that the bundle asks about. With a flag such as `-C target-cpu=native`,
    /// the judge may have any of them.
    fn unused_features(self, asked: &[Tokens]) -> BTreeSet<String> {
        let chooses_features =
            |flag: &String| flag.contains("target-cpu") || flag.contains("target-feature");
        if self.options.judge_flags.iter().any(chooses_features) {
            return BTreeSet::new();
        }
        let features = asked.iter().filter_map(|option| match option {
            [key, _, value] if key.is("target_feature") => value.string_value(),
            _ => None,
        });
        features.collect()
    }

    fn compile_error(self, why: &str, rejection: &Rejection) -> Diagnostic {
        let error = rejection.errors.first();
        let message = error.map_or("", |error| &error.message);
        let why = format!("{why}, and rustc says: {message}");
        let origin = error.and_then(|error| self.draft.origin(error.offset));
        not_shrunk(&why, "fix the error").at(origin.map(|at| self.tree.sources.place(at..at + 1)))
    }

    /// Printing the items of a macro call can change them, because it loses their hygiene. Such a
    /// call is kept as a call in the next attempt.
    fn search(
        self,
        compiler: &Compiler,
        baseline: &Baseline,
        platform: &Platform,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Outcome, Error> {
        let mut at_fault = BTreeSet::new();
        let mut kept_calls = KeptCalls::At(BTreeSet::new());
        for reloads in 0.. {
            let bundle = FinishedBundle {
                text: &self.draft.text,
                treatments: self.treatments(),
                published: self.published,
                platform,
                kept_calls: kept_calls.clone(),
            };
            let failure = match self.attempt(bundle, compiler, baseline, warnings)? {
                Ok(outcome) => return Ok(outcome),
                Err(failure) => failure,
            };
            let has_new_call = !failure.calls.is_subset(&at_fault);
            at_fault.extend(failure.calls);
            kept_calls = match kept_calls {
                KeptCalls::At(_) if has_new_call && reloads < MAX_RELOADS => {
                    KeptCalls::At(at_fault.clone())
                }
                KeptCalls::At(_) => KeptCalls::All,
                KeptCalls::All if failure.reason == Reason::NotSmaller => break,
                KeptCalls::All => {
                    warnings.push(not_shrunk(&failure.reason.to_string(), SAFE_TO_SUBMIT));
                    break;
                }
            };
        }
        Ok(Outcome::Unchanged)
    }

    fn attempt(
        self,
        bundle: FinishedBundle,
        compiler: &Compiler,
        baseline: &Baseline,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Result<Outcome, FailedSearch>, Error> {
        let file = Path::new(SOURCE_NAME);
        let (arena, cache) = (
            &bumpalo::Bump::new(),
            &solder_toolchain::Cache::new(&self.options.cache_dir),
        );
        let options = &Options::new(file, &self.options.cache_dir);
        let project = &Project::loose(file, &self.tree.project.progress).for_judge(self.options);
        let missing = &RefCell::new(MissingInputs::new(project, cache));
        let target = Target {
            name: "main".into(),
            root: file.into(),
            edition: self.tree.edition,
            kind: TargetKind::Binary,
        };
        let inputs = Inputs {
            arena,
            options,
            project,
            cache,
            missing,
        };
        let mut defs = Defs::of_bundle(inputs, &target, bundle.clone());
        let (solver, lines) = (search::solver(&mut defs), Lines::of(bundle.text));
        let builds = &compiler.builds;
        let selection = Selection::new(&mut defs, &solver.roots, &baseline.code, &lines, builds);
        defs.outcome()?;
        let mut search = Search {
            defs,
            selection,
            solver,
            unshrunk: &bundle,
            options,
            compiler,
            baseline,
        };
        let proven = match search.run(Removal::Items)? {
            Err(first) if first.may_be_from_guess() => search.run(Removal::Bodies)?.inspect(|_| {
                let message = format!(
                    "shrinking removed only the bodies of unused functions: {}",
                    first.reason
                );
                warnings.push(Diagnostic::new(message, SAFE_TO_SUBMIT));
            }),
            result => result,
        };
        if let Some(item) = search.selection.cfg_that_keeps_unused_code() {
            let warning = self.tree.diagnostic(
                self.original(search.defs[item].message_span()),
                "shrinking keeps unused code, because this item makes the solver depend on the platform",
                "do without the item, or move its `cfg` into a small function that is not generic",
            );
            // An earlier attempt has found the same.
            warnings.retain(|earlier| earlier.remedy != warning.remedy);
            warnings.push(warning);
        }
        Ok(proven.map(|proven| self.outcome(&search.defs, proven)))
    }

    fn outcome(self, tree: &Tree, proven: Proven) -> Outcome {
        let mut draft = proven.draft;
        let place = |span| self.tree.sources.place(self.original(span));
        let mut contents = Contents::of(tree, &draft);
        // The item may have been pruned already, and then this tree does not know it.
        let _ = contents.explain(tree, &proven.liveness, self.options, &place);
        contents.shrinking = Shrinking::On;
        let tokens = &self.draft.tokens;
        for token in &mut draft.tokens {
            let before =
                |at| tokens.partition_point(|old| old.offset <= FinishedBundle::offset_of(at));
            token.origin = token
                .origin
                .and_then(|at| tokens[..before(at)].last()?.origin);
        }
        draft.root_file = self.draft.root_file;
        draft.compile_errors.clone_from(&self.draft.compile_errors);
        Outcome::Shrunk(Box::new(draft), contents)
    }

    /// Where a token of the unshrunk bundle was written.
    fn original(self, span: Range<Pos>) -> Range<Pos> {
        let origin = self.draft.origin(FinishedBundle::offset_of(span.start));
        let start = origin.unwrap_or(self.draft.root_file);
        start..start + u32::from(origin.is_some())
    }

    fn treatments(self) -> Vec<(usize, Treatment)> {
        let treatment = |&(offset, module): &(usize, _)| match self.tree.treatment(module) {
            Treatment::Library => (offset, Treatment::Bundled),
            treatment => (offset, treatment),
        };
        self.draft.modules.iter().map(treatment).collect()
    }
}

const SAFE_TO_SUBMIT: &str =
    "this bundle is right, but larger than it could be; please report this";
