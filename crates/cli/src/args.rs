//! The commands. Each one's flags and example stand beside its code.

use clap::{Parser, Subcommand};

use crate::commands::{add_module, bundle, completions, init, judges, listen, new, park, snapshot};
use crate::harness::{add_case, run, stress, test};

/// Turns a Rust solver and its libraries into the one file that an online judge takes
#[derive(Parser)]
#[command(
    name = "solder",
    version,
    after_help = "Example:
  solder init contests && cd contests
  solder new https://acmicpc.net/problem/1697
  solder test 1697 --watch
  solder bundle 1697 --copy"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Bundle(bundle::Args),
    Test(test::Args),
    Run(run::Args),
    Stress(stress::Args),
    AddCase(add_case::Args),
    AddModule(add_module::Args),
    New(new::Args),
    Listen(listen::Args),
    Init(init::Args),
    /// Take an abandoned problem out of the build, keeping its files
    #[command(after_help = "Example:\n  solder park 1697")]
    Park(park::Args),
    /// Bring a parked problem back
    #[command(after_help = "Example:\n  solder unpark 1697")]
    Unpark(park::Args),
    Snapshot(snapshot::Args),
    /// List the problems and their solvers
    #[command(after_help = "Example:\n  solder list")]
    List,
    Judges(judges::Args),
    Completions(completions::Args),
}
