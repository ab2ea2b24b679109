//! The buffer of an `Output`. Numbers are written straight into it.

use super::{output::check, *};
use std::{cell::RefCell, io::Write};

/// The longest number fits in this, after a buffer that is almost full.
const SPARE: usize = 64;

/// Text on its way to a sink. A flush does not move it, so later writes still end where a page of
/// the file does, which is much faster.
pub struct Buffer {
    sink: Box<dyn Write>,
    /// The unsent text is `start..end`.
    start: usize,
    end: usize,
    bytes: [u8; CHUNK + SPARE],
    capacity: usize,
}

impl Buffer {
    /// The capacity is `CHUNK`, or 0 for an output that threads share. `plain` calls the function of
    /// `BufWriter` that has this name.
    pub fn with_capacity(capacity: usize, sink: Box<dyn Write>) -> Self {
        Self { sink, start: 0, end: 0, bytes: [0; CHUNK + SPARE], capacity }
    }
}

impl Output {
    /// `write` gets `SPARE` free bytes, and returns how many of them it has used.
    #[inline(always)]
    pub(crate) fn fill(&self, write: impl FnOnce(&mut [u8]) -> usize) {
        let mut buffer = self.0.borrow_mut();
        let end = buffer.end;
        // `%` does not change the index, but it removes the bounds check.
        buffer.end = end + write(&mut buffer.bytes[end % CHUNK..][..SPARE]);
        let must_send = buffer.end >= buffer.capacity;
        // With no call during the borrow, the compiler does not store the cell's flag.
        drop(buffer);
        if must_send {
            send(&self.0);
        }
    }

    #[inline(always)]
    pub(crate) fn extend(&self, bytes: &[u8]) {
        for piece in bytes.chunks(SPARE) {
            self.fill(|room| {
                room[..piece.len()].copy_from_slice(piece);
                piece.len()
            });
        }
    }

    pub(crate) fn send_all(&self) {
        send(&self.0);
        check(Write::flush(&mut self.0.borrow_mut().sink));
    }
}

/// Sends the text, except for what is in the spare bytes. That moves to the front.
#[cold]
fn send(buffer: &RefCell<Buffer>) {
    let Buffer { sink, start, end, bytes, capacity } = &mut *buffer.borrow_mut();
    let result = sink.write_all(&bytes[*start..CHUNK.min(*end)]);
    *start = *end;
    if *end >= *capacity {
        bytes.copy_within(CHUNK.., 0);
        (*start, *end) = (0, end.saturating_sub(CHUNK));
    }
    check(result);
}
