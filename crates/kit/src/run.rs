//! Running a solver on a judge.

use super::*;
use std::{panic, thread};

/// Runs `solve` on standard input and output, with a stack that is large enough for deep recursion.
///
/// The output is sent before a read waits, and when `solve` returns or panics. A panic then ends
/// the program.
pub fn run(solve: fn(&mut Input, &mut Output)) {
    let task = move || solve(&mut Input::stdin(), &mut Output::stdout());
    #[cfg(solder_threads)]
    let task = move || super::threads::while_solving(task);
    #[cfg(feature = "unread-note")]
    let task = move || super::unread::note_after(task);
    let stack_size = 512 << 20;
    #[cfg(not(feature = "plain"))]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let Some(stack_size) = glibc::prepare_thread(stack_size) else {
        return task();
    };
    // With this name, a panic or a stack overflow reads the same as it does without the thread.
    match thread::Builder::new().name("main".into()).stack_size(stack_size).spawn(task) {
        Ok(thread) => thread.join().unwrap_or_else(|error| panic::resume_unwind(error)),
        Err(_) => task(),
    }
}
