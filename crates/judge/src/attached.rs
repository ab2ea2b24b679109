//! Runs a program for a person at the terminal.

use std::io::{self, PipeReader};
use std::thread;
use std::time::Duration;

use crate::os::{self, HeldInterrupt, Process, Terminal};
use crate::warden::{TICK, Watch};
use crate::{Ending, Error, Limits, Program};

/// Runs `program` on this process's own standard input and output, limited in memory alone.
///
/// `read_stderr` gets its standard error, on another thread. Any other child of this process is
/// killed at the end or on Ctrl-C, as one of the program's strays.
pub fn run_attached(
    program: &Program,
    memory: u64,
    read_stderr: impl FnOnce(PipeReader) + Send,
) -> Result<Ending, Error> {
    let (stderr, stderr_end) = io::pipe()?;
    let mut command = program.command();
    command.stderr(stderr_end);
    let limits = Limits {
        time: Duration::MAX,
        memory,
        output: u64::MAX,
    };
    let interrupt = HeldInterrupt::new();
    let process = Process::spawn(command, &limits, Terminal::Attached)
        .map_err(|error| Error::start(program.path(), error))?;
    let mut watch = Watch::new(process, limits);
    thread::scope(|scope| {
        scope.spawn(|| read_stderr(stderr));
        while !watch.has_ended(TICK) && !watch.is_over(0) && !interrupt.has_come() {
            watch.look();
        }
        let outcome = watch.finish(0);
        os::kill_strays(&[]);
        Ok(outcome?.ending)
    })
}
