//! One output for all threads. solder sets `--cfg solder_threads` for a program that needs it.
//!
//! `out` then holds nothing back itself. It passes each value to one buffer, under a lock.

use super::{output::check, turn::lock, Buffer, Output};
use std::io::{self, BufWriter, Write};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

static IS_SOLVING: AtomicBool = AtomicBool::new(false);

fn shared_buffer() -> MutexGuard<'static, BufWriter<io::Stdout>> {
    static BUFFER: OnceLock<Mutex<BufWriter<io::Stdout>>> = OnceLock::new();
    lock(BUFFER.get_or_init(|| Mutex::new(BufWriter::with_capacity(super::CHUNK, io::stdout()))))
}

struct SharedStdout;

impl Write for SharedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        shared_buffer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        shared_buffer().flush()
    }
}

pub fn open_stdout() -> Output {
    Output(Rc::new(Buffer::with_capacity(0, Box::new(SharedStdout)).into()))
}

/// Keeps the text in one piece, as std does.
pub fn print(text: &str) {
    check(SharedStdout.write_all(text.as_bytes()));
    if !IS_SOLVING.load(Relaxed) {
        check(SharedStdout.flush());
    }
}

/// Until `task` returns, `print` holds its text back. The solver's `out` flushes it.
pub fn while_solving(task: impl FnOnce()) {
    IS_SOLVING.store(true, Relaxed);
    task();
    IS_SOLVING.store(false, Relaxed);
    check(SharedStdout.flush());
}
