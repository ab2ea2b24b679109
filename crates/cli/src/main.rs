//! The `solder` command: arguments, the problem store, judge profiles and all printing.

mod address;
mod args;
mod cache;
mod clipboard;
mod commands;
mod contest;
mod files;
mod harness;
mod limits;
mod modules;
mod problem;
mod profile;
mod report;
mod settings;
mod size;
mod start;
mod target;
mod text;
mod toml_file;
mod workspace;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use solder_bundle::Cause;

use crate::args::{Cli, Command};

/// How a command ended when solder itself could do the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Done, or all accepted: exit 0.
    Success,
    /// Exit 1. The command has already said why.
    SolverAtFault,
}

fn main() -> ExitCode {
    if harness::is_warden() {
        return ExitCode::from(u8::from(solder_judge::serve_as_warden().is_err()));
    }
    let command = Cli::parse().command;
    // A judgement that was cut short must not look like a pass.
    let cut_short = match command {
        Command::Test(_) | Command::Stress(_) => 2,
        _ => 0,
    };
    match run(command) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::SolverAtFault) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::from(cut_short),
        Err(error) => {
            report::error(&error);
            let cause = error
                .downcast_ref::<solder_bundle::Error>()
                .map(|e| e.cause);
            ExitCode::from(if cause == Some(Cause::Source) { 1 } else { 2 })
        }
    }
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Bundle(args) => commands::bundle::run(&args),
        Command::Test(args) => harness::test::run(&args),
        Command::Run(args) => harness::run::run(&args),
        Command::Stress(args) => harness::stress::run(&args),
        Command::AddCase(args) => harness::add_case::run(&args),
        Command::AddModule(args) => commands::add_module::run(&args),
        Command::New(args) => commands::new::run(&args),
        Command::Listen(args) => commands::listen::run(&args),
        Command::Init(args) => commands::init::run(&args),
        Command::Park(args) => commands::park::park(&args),
        Command::Unpark(args) => commands::park::unpark(&args),
        Command::Snapshot(args) => commands::snapshot::run(&args),
        Command::List => commands::list::run(),
        Command::Judges(args) => commands::judges::run(&args),
        Command::Completions(args) => commands::completions::run(&args),
    }
}

/// The reader of stdout has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    kind == Some(io::ErrorKind::BrokenPipe)
}
