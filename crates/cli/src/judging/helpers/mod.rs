//! The programs that help to judge a solver, such as a checker or a generator.

pub mod choice;
mod code;
mod command;
pub mod inputs;
mod names;
mod native;
mod python;
mod source;

use std::path::Path;
use std::thread;

use anyhow::Result;
use solder_bundle::NamedFiles;
use solder_judge::{Program, Role};
use solder_toolchain::Executable;

pub use self::source::HelperSource;
use crate::build::builder::{Build, Builder};
use crate::build::recipe::{Code, Purpose, Recipe};
use crate::config::profile::Profile;
use crate::threads::join;
use crate::ui::{self, report};
use crate::workspace::target::Target;

/// Helpers that are ready to run.
pub struct Helpers(Vec<(Role, BuiltHelper)>);

/// Its program can be run for as long as this value exists.
pub struct BuiltHelper {
    pub program: Program,
    /// For a helper that is written in Rust.
    build: Option<Build>,
    _executable: Option<Executable>,
}

impl Helpers {
    /// Builds the helpers in parallel.
    pub fn build(
        sources: Vec<(Role, HelperSource)>,
        solver: &Target,
        builder: &Builder,
    ) -> Result<Self> {
        thread::scope(|scope| {
            let start = |(role, source)| {
                scope.spawn(move || Ok((role, BuiltHelper::new(role, source, solver, builder)?)))
            };
            let threads: Vec<_> = sources.into_iter().map(start).collect();
            threads
                .into_iter()
                .map(join)
                .collect::<Result<_>>()
                .map(Self)
        })
    }

    pub fn program(&self, role: Role) -> Option<Program> {
        self.programs(role).next()
    }

    pub fn programs(&self, role: Role) -> impl Iterator<Item = Program> {
        self.all(role).map(|helper| helper.program.clone())
    }

    pub fn build_of(&self, role: Role) -> Option<&Build> {
        self.all(role).next()?.build.as_ref()
    }

    fn all(&self, role: Role) -> impl Iterator<Item = &BuiltHelper> {
        self.0
            .iter()
            .filter(move |(its_role, _)| *its_role == role)
            .map(|(_, helper)| helper)
    }
}

impl BuiltHelper {
    pub fn new(
        role: Role,
        source: HelperSource,
        solver: &Target,
        builder: &Builder,
    ) -> Result<Self> {
        Self::with_code(role, source, Code::Release, solver, builder)
    }

    /// `code` matters only for a helper that is written in Rust.
    pub fn with_code(
        role: Role,
        source: HelperSource,
        code: Code,
        solver: &Target,
        builder: &Builder,
    ) -> Result<Self> {
        builder.depend_on(source.files()?);
        let (program, build, _executable) = match source {
            HelperSource::Command { words, dir } => {
                // A file that is missing now may be created later.
                builder.depend_on(words.iter().map(|word| dir.join(word)));
                (command::program(&words, &dir)?, None, None)
            }
            HelperSource::Foreign {
                code,
                arguments,
                dir,
            } => {
                let (program, executable) = code.build(role)?;
                (program.args(arguments).in_dir(dir), None, executable)
            }
            HelperSource::Rust(file) => {
                let named_files = (role == Role::Reference).then(|| solver.named_files.clone());
                let target = Target {
                    named_files: named_files.unwrap_or_default(),
                    ..target_of(&file, solver)?
                };
                // An error in a helper's source must exit with 2, because the solver is not at fault.
                let broken = || {
                    ui::failure(
                        format!("the {role} does not compile"),
                        format!("fix {}", ui::shown(&file)),
                    )
                };
                let recipe = Recipe {
                    code,
                    ..Recipe::release(Purpose::Helper)
                };
                let build = builder.build(&target, recipe).map_err(|error| {
                    report::error(&error);
                    broken()
                })?;
                (build.announce().ok_or_else(broken)?, Some(build), None)
            }
        };
        Ok(Self {
            program,
            build,
            _executable,
        })
    }
}

/// What to bundle for a helper of `solver` that is written in Rust.
pub fn target_of(file: &Path, solver: &Target) -> Result<Target> {
    Ok(Target {
        profile: solver.profile.as_ref().map(Profile::for_helpers),
        named_files: NamedFiles::default(),
        features: solver.features_for(file),
        ..Target::of_file(file, None)?
    })
}
