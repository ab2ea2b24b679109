//! Splits a stream into tokens.

use super::*;
use std::{any::type_name, convert::TryFrom, io, str};

/// The buffer has this many bytes before and after the text, so that wide loads stay in bounds.
pub const MARGIN: usize = 64;

/// A byte order mark. The zero before it is the end of the margin, and shows that nothing has been consumed yet.
const BOM: &[u8] = b"\0\xef\xbb\xbf";

/// A reader's `read`. With a `dyn Read`, rustc would compile all its other methods too.
pub type Source = Box<dyn FnMut(&mut [u8]) -> io::Result<usize>>;

pub struct Scanner {
    pub source: Source,
    /// The unread text is `start..end`, and zeros follow it. The buffer grows only for a token or a
    /// line that does not fit.
    pub buffer: Vec<u8>,
    pub start: usize,
    pub end: usize,
    #[cfg(not(feature = "plain"))]
    pub ahead: lookahead::Lookahead,
}

impl Scanner {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            // At this size the zeros come from the system, so a small input touches few of them.
            buffer: vec![0; 2 * CHUNK],
            start: MARGIN,
            end: MARGIN,
            #[cfg(not(feature = "plain"))]
            ahead: lookahead::EMPTY,
        }
    }

    /// `quick` gives the value at the start of a text and its length. If that is not a whole token,
    /// `parse_token` gives the value or reports the error.
    #[inline(always)]
    #[track_caller]
    pub fn number<T: str::FromStr>(&mut self, quick: impl Fn(&[u8]) -> Option<(T, usize)>) -> T {
        self.skip_blanks();
        let text = &self.buffer[self.start..];
        let Some((value, len)) = quick(text).filter(|(_, len)| is_blank(&text[*len])) else {
            return self.parse_token();
        };
        self.start += len + 1;
        value
    }

    #[track_caller]
    pub fn parse_token<T: str::FromStr>(&mut self) -> T {
        let token = self.token();
        assert!(!token.is_empty(), "the input ended; expected {}", type_name::<T>());
        let Ok(Ok(value)) = str::from_utf8(token).map(str::parse) else {
            let shown = String::from_utf8_lossy(&token[..token.len().min(200)]);
            panic!("cannot read {:?} as {}", shown, type_name::<T>());
        };
        value
    }

    /// Goes to the next token, or to the end of the input.
    #[inline]
    pub fn skip_blanks(&mut self) {
        while (self.start < self.end || self.refill()) && is_blank(&self.buffer[self.start]) {
            self.start += 1;
        }
    }

    /// Reads the next token, and the one blank after it. It is empty only at the end of the input.
    pub fn token(&mut self) -> &[u8] {
        self.skip_blanks();
        let (len, start) = (self.distance_to(is_blank), self.start);
        self.start = self.end.min(start + len + 1);
        &self.buffer[start..][..len]
    }

    /// How many unread bytes come before the first that is `wanted`, or else before the end of the
    /// input. All of them stay unread.
    pub fn distance_to(&mut self, wanted: impl Fn(&u8) -> bool) -> usize {
        let mut distance = 0;
        loop {
            // A block has no early exit, so the compiler tests all its bytes at once.
            #[cfg(not(feature = "plain"))]
            for block in self.buffer[self.start + distance..self.end].chunks_exact(16) {
                if block.iter().fold(false, |found, byte| found | wanted(byte)) {
                    break;
                }
                distance += block.len();
            }
            let rest = &self.buffer[self.start + distance..self.end];
            distance += rest.iter().position(&wanted).unwrap_or(rest.len());
            if self.start + distance < self.end || !self.refill() {
                return distance;
            }
        }
    }

    /// Moves the unread bytes to the front and adds more. Returns false at the end of the input.
    /// It reads only once, because an interactive judge sends no more until it has an answer.
    #[cold]
    pub fn refill(&mut self) -> bool {
        // The text moves, so the listed positions become wrong.
        #[cfg(not(feature = "plain"))]
        self.ahead.blanks.fill(0);
        self.buffer.copy_within(self.start - MARGIN..self.end, 0);
        (self.start, self.end) = (MARGIN, MARGIN + self.end - self.start);
        self.buffer.resize(self.end + CHUNK + MARGIN, 0);
        let count = match (self.source)(&mut self.buffer[self.end..][..CHUNK]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return self.refill(),
            result => result.expect("cannot read the input"),
        };
        self.end += count;
        self.buffer[self.end..][..MARGIN].fill(0);
        let text = &self.buffer[MARGIN - 1..self.end];
        if text.starts_with(BOM) {
            self.start += BOM.len() - 1;
        }
        // A read may end inside the mark, or right after it.
        count > 0 && (!BOM.starts_with(text) || self.refill())
    }
}

/// The integer at the start of `text`, and its length.
pub fn parse_integer<T: TryFrom<i64>>(text: &[u8]) -> Option<(T, usize)> {
    let sign_len = usize::from(text[0] == b'-');
    let (mut value, mut len) = (0i64, sign_len);
    while text[len].is_ascii_digit() {
        value = value.checked_mul(10)?.checked_add((text[len] - b'0').into())?;
        len += 1;
    }
    // `str::parse` knows what to do with `-` and `-0`.
    (value >= sign_len as i64).then_some((T::try_from(value * [1, -1][sign_len]).ok()?, len))
}

#[inline]
pub fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
