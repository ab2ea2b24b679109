//! Input that arrives in pieces, as through a pipe.

use crate::Input;
use kit::random::Random;
use std::io::{self, Cursor, Read};
use std::panic::{self, AssertUnwindSafe};
use std::{cell::Cell, sync::Once};

struct Chunks {
    text: Cursor<Vec<u8>>,
    random: Random,
    most: usize,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.random.chance(0.05) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let count = self.random.int(1..=self.most).min(buffer.len());
        self.text.read(&mut buffer[..count])
    }
}

/// Readers of `text` whose source gives a byte at a time, or a few, or a full buffer.
pub fn chunked(text: impl AsRef<[u8]>, seed: u64) -> impl Iterator<Item = Input> {
    [1, 5, 150, 1 << 20].into_iter().map(move |most| {
        let text = Cursor::new(text.as_ref().to_vec());
        Input::new(Chunks { text, random: Random::new(seed), most })
    })
}

/// What `read` returns, or the message that it panics with.
pub fn attempt<T>(read: impl FnOnce() -> T) -> Result<T, String> {
    // Thousands of expected panics would bury a real one, and their backtraces are slow.
    thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !EXPECTED.with(Cell::get) {
                report(panic);
            }
        }));
    });
    EXPECTED.with(|expected| expected.set(true));
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    EXPECTED.with(|expected| expected.set(false));
    result.map_err(|payload| match payload.downcast() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().unwrap().to_string(),
    })
}
