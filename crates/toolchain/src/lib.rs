//! Finds and runs rustc and cargo, reads their JSON, and owns solder's cache.
//!
//! - A [`Toolchain`] is one installed compiler.
//! - [`Rustc`] puts one run of it together. The next five are built on that.
//! - A [`Compilation`] turns one source file into an executable.
//! - A [`CrateChecker`] type-checks crates without building them.
//! - A [`CrateBuild`] compiles one crate from the user's own files.
//! - An [`IrBuild`] gives the LLVM IR of a program.
//! - A [`MacroRun`] expands a crate, so that its procedural macros run.
//! - [`cargo`] asks cargo about a project.
//! - [`foreign`] builds helpers that are written in C or C++, and finds Python.
//! - [`variables`] finds the environment variables that a program can read.
//! - The [`Cache`] keeps the results between runs.
//!
//! This crate prints nothing, and knows nothing about bundles or judges.

mod cache;
pub mod cargo;
mod check;
mod compile;
mod crates;
mod error;
pub mod foreign;
mod incremental;
mod ir;
mod macros;
mod paths;
mod rustc;
mod shared_std;
mod stamp;
mod tool;
mod toolchain;
pub mod variables;

pub use cache::{Cache, Entry, Key, TargetDir};
pub use check::CrateChecker;
pub use compile::{Compilation, Compiled, DEBUG_INFO_FILES, Executable, PROGRAM_NAME, SOURCE_NAME};
pub use crates::{BuiltCrate, CrateBuild, CrateInputs, Links, NotCompiled, Overlay, StartedBuild};
pub use error::Error;
pub use ir::IrBuild;
pub use macros::{MacroRun, compile_macros, macros_file};
pub use paths::canonical;
pub use rustc::{Messages, Rustc, is_in_template, path_argument, safe_fix};
pub use shared_std::SharedStd;
pub use stamp::{Reading, Stamp};
pub use toolchain::Toolchain;

/// The types of rustc's errors and warnings.
pub use cargo_metadata::diagnostic;
