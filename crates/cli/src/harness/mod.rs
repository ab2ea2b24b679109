//! The commands that compile a bundle and run it, on top of `solder_judge`.

pub mod add_case;
mod autopsy;
mod build;
mod diagnostics;
mod helpers;
mod json;
mod judging;
mod locate;
pub mod run;
mod show;
pub mod stress;
mod suite;
pub mod test;
mod toolchain;
mod watch;

use std::io::{self, Write};
use std::thread::ScopedJoinHandle;
use std::{env, panic};

use anyhow::{Context, Result};
use solder_judge::{Error, Program};

use crate::report;
pub use build::check;
pub use judging::{Compare, ToleranceKey};

/// The only argument of a `solder` that is to be a warden. It is not a command for users.
const WARDEN_ARGUMENT: &str = "--serve-as-warden";

/// Whether this process was started to watch programs for another `solder`.
pub fn is_warden() -> bool {
    env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == WARDEN_ARGUMENT)
}

fn warden() -> Result<Program> {
    let solder = env::current_exe().context("cannot find solder's own executable")?;
    Ok(Program::new(solder).args([WARDEN_ARGUMENT]))
}

/// Adds the remedy to an error of the judge's.
fn advise(error: Error) -> anyhow::Error {
    let remedy = match &error {
        Error::Start { .. } => {
            "check the path, and that the file is executable; \
             a script needs a `#!` line or its interpreter, as in \"python3 check.py\""
        }
        Error::Toolchain { .. } => {
            "check that rustc works here, and the judge's `flags` and `rustc` in solder.toml"
        }
        Error::Utf16(_) => "save it again with the encoding UTF-8",
        Error::Io(_) | Error::Helper(_) => "",
    };
    report::failure(error.to_string(), remedy)
}

/// Writes styled text to stdout, with the styles only where they are wanted.
fn print(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread
        .join()
        .unwrap_or_else(|error| panic::resume_unwind(error))
}
