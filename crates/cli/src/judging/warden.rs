//! The warden: a second `solder` process that starts a program, enforces its limits and kills
//! what it leaves running.

use std::env;

use anyhow::{Context, Result};
use solder_judge::{Case, Program, Warden};

use crate::build::advise;

/// The argument that starts `solder` as a warden. It is not a command for users.
const WARDEN_ARGUMENT: &str = "--serve-as-warden";

/// Whether this process was started to watch programs for another `solder`.
pub fn is_warden() -> bool {
    env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == WARDEN_ARGUMENT)
}

pub fn program() -> Result<Program> {
    let mut solder = env::current_exe().context("cannot find solder's own executable")?;
    // solder may have been installed again while it runs. Linux still has the old file here.
    if cfg!(target_os = "linux") && !solder.exists() {
        solder = "/proc/self/exe".into();
    }
    Ok(Program::new(solder).args([WARDEN_ARGUMENT]))
}

/// The wardens that run `jobs` of these cases at a time.
pub fn start(cases: &[Case], jobs: usize) -> Result<Vec<Warden>> {
    let program = program()?;
    let wardens = cases.iter().take(jobs).map(|_| Warden::start(&program));
    wardens.collect::<Result<_, _>>().map_err(advise)
}
