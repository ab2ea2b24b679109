//! From a target to an executable: bundle it, and compile the bundle or its source.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;
use solder_bundle::{BuildSettings, Edition, Pruning, Source};
use solder_judge::diagnostic::{Diagnostic, DiagnosticLevel};
use solder_judge::{Built, JudgeError, Program, Start};
use solder_toolchain::{Cache, Compilation, Compiled, SharedStd, Toolchain};

use super::Bundle;
use super::advice::advise;
use super::bundling::{self, BundleOptions};
use super::diagnostics;
use super::proving::{self, Refusal};
use super::recipe::{self, Code, Purpose, Recipe, Symbols};
use super::toolchain::{self, say_once};
use crate::cache;
use crate::config::profile::{Profile, RustVersion};
use crate::threads::join;
use crate::ui::{Failure, SourceLine, report};
use crate::workspace::target::Target;

/// Makes builds. Several threads can share it.
pub struct Builder {
    cache: Cache,
    /// By the path of rustc. `None` is the default one.
    toolchains: Mutex<HashMap<Option<PathBuf>, Toolchain>>,
    inputs: Mutex<BTreeSet<PathBuf>>,
}

/// A bundle, and the result of compiling it.
pub struct Build {
    pub bundle: Bundle,
    pub recipe: Recipe,
    /// The pruned bundle did not compile, so `bundle` is the whole one.
    pub is_broken_by_pruning: bool,
    /// `None` after a compile error.
    built: Option<Built>,
    /// The result is from the source, and says nothing about pruning.
    is_from_source: bool,
    shared_std: Option<SharedStd>,
    /// The bytes of stack that the judge gives the main thread.
    stack: Option<u64>,
    /// Errors and warnings, ready for stderr.
    messages: String,
}

/// What is learned about a bundle without building it.
struct BundleChecks {
    /// clippy's answer, if it was asked.
    too_new: Option<Result<Option<Vec<Diagnostic>>, solder_toolchain::Error>>,
    /// It does not compile, even if its source does.
    is_rejected: bool,
}

impl Build {
    /// Prints the errors and warnings. There is no program after an error.
    pub fn announce(&self) -> Option<Program> {
        report::styled(&self.messages);
        self.program()
    }

    /// It prints no backtrace, because that takes time and memory.
    pub fn program(&self) -> Option<Program> {
        let mut program = self.built.as_ref()?.program().env("RUST_BACKTRACE", "0");
        if let Some(SharedStd { variable, value }) = &self.shared_std {
            program = program.env(variable, value);
        }
        let files = &self.bundle.named_files;
        let program = program.with_stack(self.stack);
        Some(program.with_files(files.example_input(), files.output.clone()))
    }
}

impl Builder {
    pub fn new() -> Result<Self> {
        Ok(Self {
            cache: cache::open()?,
            toolchains: Mutex::default(),
            inputs: Mutex::default(),
        })
    }

    pub fn build(&self, target: &Target, recipe: Recipe) -> Result<Build> {
        self.build_and_share(target, recipe, |_| ())
    }

    /// `share` gets the first bundle, before it is compiled.
    fn build_and_share(
        &self,
        target: &Target,
        recipe: Recipe,
        share: impl FnOnce(&Bundle) + Send,
    ) -> Result<Build> {
        let target = &target.runnable()?;
        let options = bundle_options(recipe);
        let first = thread::scope(|scope| {
            // Finding rustc takes about as long as bundling. An error here comes up again later.
            scope.spawn(|| {
                let offered = target.profile.as_ref().map(Profile::editions);
                let oldest = offered.and_then(|editions| editions.first().copied());
                self.nearest_toolchain(target, oldest.unwrap_or(Edition::E2021))
            });
            let compile = |bundle: Bundle, source: Option<&Source>| {
                self.depend_on(bundle.inputs.iter().cloned());
                share(&bundle);
                self.compile_either(bundle, source, target, recipe)
            };
            // The bundle seldom changes the recipe. An error here comes up again later too.
            let start = |source: &Source| {
                if recipe.suits(source)
                    && let Ok((settings, _)) = self.settings(target, recipe, source.edition())
                {
                    source.start(&settings);
                }
            };
            match recipe.code {
                Code::Release => compile(bundling::bundle(target, &options)?, None),
                _ => bundling::bundle_and_compile(target, &options, start, |bundle, source| {
                    compile(bundle, Some(source))
                }),
            }
        });
        let first = first.inspect_err(|error| self.depend_on(files_that_could_fix(error)))?;
        let mut build = self.unprune_if_rejected(first, target, recipe)?;
        // The bundle has its own paths, and cargo may reject an import of one.
        if build.built.is_none()
            && !build.is_from_source
            && build.messages.contains("crate::")
            && let Some(errors) = proving::errors_of_source(&build.bundle, &options, target)
        {
            build.messages = errors;
        }
        build
            .messages
            .insert_str(0, &bundling::warnings(&build.bundle));
        Ok(build)
    }

    /// As [`build`](Self::build), for a bundle that may be submitted later. It is also proved.
    pub fn build_proved(&self, target: &Target, recipe: Recipe) -> Result<Build> {
        let (options, runnable) = (&bundle_options(recipe), &target.runnable()?);
        let (build, proved) = thread::scope(|scope| {
            let mut proof = None;
            let build = self.build_and_share(target, recipe, |bundle| {
                let bundle = bundle.clone();
                proof = Some(scope.spawn(move || proving::proved(bundle, options, runnable)));
            });
            (build, proof.map(join))
        });
        let build = build?;
        let Some(proved) = proved.filter(|_| build.built.is_some()) else {
            return Ok(build);
        };
        Ok(match proved? {
            Ok(bundle) if bundle.source == build.bundle.source => build,
            Ok(bundle) => self.compile(bundle, runnable, recipe)?.0,
            Err(Refusal(messages)) => Build {
                built: None,
                messages,
                ..build
            },
        })
    }

    /// Records files that the result depends on, for `--watch`.
    pub fn depend_on(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.inputs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(files);
    }

    pub fn into_inputs(self) -> BTreeSet<PathBuf> {
        self.inputs
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// The judge's build of a bundle that has had another build.
    pub fn judges_build(&self, other: &Build, target: &Target) -> Result<Build> {
        let recipe = Recipe {
            shrinking: other.recipe.shrinking,
            ..Recipe::release(Purpose::Rerun)
        };
        let first = self.compile(other.bundle.clone(), target, recipe)?;
        self.unprune_if_rejected(first, target, recipe)
    }

    fn unprune_if_rejected(
        &self,
        (pruned, rustc_accepts): (Build, bool),
        target: &Target,
        recipe: Recipe,
    ) -> Result<Build> {
        if rustc_accepts || pruned.is_from_source {
            return Ok(pruned);
        }
        let whole = bundling::bundle(
            target,
            &BundleOptions {
                pruning: Pruning::Whole,
                ..bundle_options(recipe)
            },
        );
        let Some(whole) = whole
            .ok()
            .filter(|whole| whole.source != pruned.bundle.source)
        else {
            return Ok(pruned);
        };
        let (mut whole, rustc_accepts) = self.compile(whole, target, recipe)?;
        if !rustc_accepts {
            // Show the unpruned bundle's errors, because pruning removes names that rustc would suggest.
            return Ok(Build {
                messages: whole.messages,
                ..pruned
            });
        }
        say_once(bundling::KEPT_WHOLE.into());
        whole.is_broken_by_pruning = true;
        Ok(whole)
    }

    /// Also returns whether the local rustc accepted it, even if the judge's older rustc would not.
    pub fn compile(
        &self,
        bundle: Bundle,
        target: &Target,
        recipe: Recipe,
    ) -> Result<(Build, bool)> {
        self.compile_either(bundle, None, target, recipe)
    }

    /// Compiles `source` in the bundle's place, if the recipe allows it.
    fn compile_either(
        &self,
        bundle: Bundle,
        source: Option<&Source>,
        target: &Target,
        recipe: Recipe,
    ) -> Result<(Build, bool)> {
        let recipe = recipe.adjusted_for(&bundle, target);
        let source = source.filter(|source| recipe.suits(source));
        let editions = source.map(Source::editions).unwrap_or_default();
        let moves_up = editions.iter().any(|&edition| edition < bundle.edition);
        let (settings, shared_std) = self.settings(target, recipe, bundle.edition)?;
        let toolchain = &settings.toolchain;
        let arguments = recipe::arguments(&bundle, &settings.flags, toolchain)?;
        let text = bundle.source.clone() + bundle.harness.as_deref().unwrap_or_default();
        let compilation = Compilation::new(toolchain, &text, &arguments);
        let older =
            toolchain::older_judge_version(toolchain, target.profile.as_ref(), bundle.edition)
                .filter(|_| matches!(recipe.purpose, Purpose::Solver | Purpose::Stress));
        let (is_from_source, compiled, checks) = thread::scope(|scope| {
            let checks = scope.spawn(|| self.check_bundle(compilation, older, moves_up));
            let of_bundle = || self.compile_bundle(compilation, target, recipe);
            match source.and_then(|source| source.compile(&settings)) {
                None => (false, of_bundle(), join(checks)),
                Some(of_source) => match join(checks) {
                    checks if checks.is_rejected && of_source.executable.is_some() => {
                        (false, of_bundle(), checks)
                    }
                    checks => (true, Ok(started_plainly(of_source)), checks),
                },
            }
        });
        let (mut found, mut built) = compiled.map_err(advise)?;
        // With overflow checks, a `const fn` that wraps on the judge does not compile.
        if recipe.code == Code::Quick && found.iter().any(is_failed_constant) {
            let code = Code::Optimised;
            return self.compile_either(bundle, source, target, Recipe { code, ..recipe });
        }
        let rustc_accepts = built.is_some();
        match (checks.too_new.filter(|_| rustc_accepts), &target.profile) {
            (Some(Ok(Some(too_new))), Some(profile)) if !too_new.is_empty() => {
                built = None;
                found.extend(
                    too_new
                        .into_iter()
                        .map(|use_| diagnostics::too_new(use_, profile, bundle.edition)),
                );
            }
            (Some(Err(_)), _) => toolchain::note_missing_clippy(),
            _ => {}
        }
        if built.is_none() {
            found.retain(|found| found.level == DiagnosticLevel::Error);
        }
        let mut messages = diagnostics::render(&found, &bundle, target);
        // If the bundle failed too, rustc's own messages already show these errors.
        if rustc_accepts {
            messages += &bundling::as_warnings(&bundle.compile_errors);
        }
        Ok((
            Build {
                bundle,
                recipe,
                is_broken_by_pruning: false,
                built,
                is_from_source,
                shared_std,
                stack: (target.profile.as_ref()).and_then(|judge| Some(judge.stack_limit?.0)),
                messages,
            },
            rustc_accepts,
        ))
    }

    fn settings(
        &self,
        target: &Target,
        recipe: Recipe,
        edition: Edition,
    ) -> Result<(BuildSettings, Option<SharedStd>)> {
        let toolchain = self.toolchain(target, edition)?;
        let mut flags = recipe.flags(target.profile.as_ref(), &toolchain);
        let shared_std = (recipe.code == Code::Quick)
            .then(|| SharedStd::find(&toolchain, &flags, &self.cache))
            .flatten();
        flags.extend(
            shared_std
                .iter()
                .flat_map(|_| SharedStd::FLAGS.map(String::from)),
        );
        // A debugger needs the source, and the whole of it is surer to compile.
        let pruning = match recipe.symbols {
            Symbols::Debugger => Pruning::Whole,
            Symbols::None | Symbols::Lines => Pruning::Pruned,
        };
        let settings = BuildSettings {
            toolchain,
            flags,
            pruning,
        };
        Ok((settings, shared_std))
    }

    /// `older` is the judge's Rust, if the compiler is newer. If code `moves_up` to a newer edition,
    /// some of its temporary values are dropped sooner, so a borrow may fail only in the bundle.
    fn check_bundle(
        &self,
        bundle: Compilation<'_>,
        older: Option<RustVersion>,
        moves_up: bool,
    ) -> BundleChecks {
        let too_new = older.map(|version| bundle.too_new_for(&version.to_string(), &self.cache));
        let has_errors = || (bundle.errors(&self.cache)).is_ok_and(|errors| !errors.is_empty());
        let is_rejected = match &too_new {
            Some(Ok(found)) => found.is_none(),
            _ => moves_up && has_errors(),
        };
        BundleChecks {
            too_new,
            is_rejected,
        }
    }

    fn compile_bundle(
        &self,
        compilation: Compilation<'_>,
        target: &Target,
        recipe: Recipe,
    ) -> Result<(Vec<Diagnostic>, Option<Built>), JudgeError> {
        // Some of a judge's flags may not suit an incremental build.
        if recipe.code != Code::Release
            && let Ok(compiled) = compilation.run_incrementally(&target.file, &self.cache)
        {
            return Ok(started_plainly(compiled));
        }
        let start = match recipe.purpose {
            Purpose::Stress | Purpose::Helper => Start::Forked,
            Purpose::Solver | Purpose::Rerun => Start::Plain,
        };
        let compiled = solder_judge::compile(compilation, start, &self.cache)?;
        Ok((compiled.diagnostics, compiled.built))
    }

    /// The compiler for a bundle of this edition. It says so if that is not the judge's version.
    pub fn toolchain(&self, target: &Target, edition: Edition) -> Result<Toolchain> {
        let found = self.nearest_toolchain(target, edition)?;
        toolchain::check(&found, target.profile.as_ref(), edition)?;
        Ok(found)
    }

    fn nearest_toolchain(&self, target: &Target, edition: Edition) -> Result<Toolchain> {
        let profile = target.profile.as_ref();
        let rustc = profile.and_then(|judge| toolchain::judges_rustc(judge, edition, &self.cache));
        let mut known = self
            .toolchains
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&rustc) {
            let found = toolchain::find(rustc.as_deref(), &self.cache)?;
            known.insert(rustc.clone(), found);
        }
        Ok(known[&rustc].clone())
    }
}

fn bundle_options(recipe: Recipe) -> BundleOptions {
    match (recipe.purpose, recipe.symbols) {
        (Purpose::Helper, _) => BundleOptions::for_helpers(),
        // A debugger needs the lines as they were written.
        (_, Symbols::Debugger) => BundleOptions::default().unshrunk(),
        _ => BundleOptions {
            shrinking: recipe.shrinking,
            ..BundleOptions::default()
        },
    }
}

fn is_failed_constant(found: &Diagnostic) -> bool {
    (found.code.as_ref()).is_some_and(|code| code.code == "E0080")
}

fn started_plainly(compiled: Compiled) -> (Vec<Diagnostic>, Option<Built>) {
    (compiled.diagnostics, compiled.executable.map(Built::from))
}

/// The file that an error points at, and the two folders in which a missing module could appear.
fn files_that_could_fix(error: &anyhow::Error) -> Vec<PathBuf> {
    let failure = error.downcast_ref::<Failure>();
    match failure.and_then(|failure| failure.message.line.as_ref()) {
        Some(SourceLine { path, .. }) => vec![
            path.clone(),
            path.with_file_name(""),
            path.with_extension(""),
        ],
        None => Vec::new(),
    }
}
