//! Splits a stream into tokens and lines, and reads plain numbers straight from the buffer.

use crate::arch;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

const SIZE: usize = 1 << 16;
/// Room on both sides of the data, so that a wide load near either end stays in the buffer.
const PAD: usize = 64;

pub struct Scanner {
    source: Box<dyn Read>,
    /// What `at_end` took from the source to look at.
    peeked: VecDeque<u8>,
    buffer: Box<[u8; PAD + SIZE + PAD]>,
    /// `start..end` is unread. Positions leave out the padding.
    start: usize,
    end: usize,
    /// The unread white space among the 64 bytes before `scanned`, a bit for each byte.
    blanks: u64,
    scanned: usize,
    /// A token that the end of the buffer cut in two.
    spill: Vec<u8>,
    fresh: bool,
}

impl Scanner {
    pub fn new(source: Box<dyn Read>) -> Self {
        Self {
            source,
            peeked: VecDeque::new(),
            buffer: vec![0; PAD + SIZE + PAD].try_into().unwrap(),
            start: 0,
            end: 0,
            blanks: 0,
            scanned: 0,
            spill: Vec::new(),
            fresh: true,
        }
    }

    /// Replaces the buffer's contents. It waits for no more than one byte, since an interactive
    /// judge sends nothing further until it has an answer. False at the end of the input.
    fn refill(&mut self) -> bool {
        const BOM: &[u8] = "\u{feff}".as_bytes();
        let data = &mut self.buffer[PAD..];
        self.end = 0;
        while self.end == 0 || self.fresh && BOM.starts_with(&data[..self.end]) {
            let mut source = (&mut self.peeked).chain(&mut self.source);
            match source.read(&mut data[self.end..SIZE]) {
                Ok(0) => break,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => panic!("cannot read the input: {error}"),
            }
        }
        // Stale white space past the end would cut a token short.
        data[self.end..][..PAD].fill(0);
        let marked = std::mem::take(&mut self.fresh) && data.starts_with(BOM);
        self.seek(if marked { BOM.len() } else { 0 });
        self.start < self.end
    }

    #[inline(always)]
    fn seek(&mut self, position: usize) {
        (self.start, self.scanned, self.blanks) = (position, position, 0);
    }

    #[inline(always)]
    fn data(&self, span: Range<usize>) -> &[u8] {
        &self.buffer[PAD..][span]
    }

    /// Takes the bytes up to the next white space, and that one blank, if the buffer has one.
    #[inline(always)]
    fn piece(&mut self) -> Option<Range<usize>> {
        while self.blanks == 0 {
            if self.scanned >= self.end {
                return None;
            }
            // Here and below, `% SIZE` changes nothing but spares a bounds check.
            let block = &self.buffer[PAD + self.scanned % SIZE..][..64];
            self.blanks = arch::blanks(block.try_into().unwrap());
            self.scanned += 64;
        }
        let end = self.scanned + self.blanks.trailing_zeros() as usize - 64;
        self.blanks &= self.blanks - 1;
        Some(std::mem::replace(&mut self.start, end + 1)..end)
    }

    /// The next token, which is empty at the end of the input.
    pub fn token(&mut self) -> &[u8] {
        self.spill.clear();
        loop {
            let piece = self.piece();
            let span = piece.clone().unwrap_or(self.start..self.end);
            if piece.is_some() && self.spill.is_empty() {
                if span.is_empty() {
                    continue;
                }
                return self.data(span);
            }
            self.spill.extend(&self.buffer[PAD..][span]);
            if piece.is_some() || !self.refill() {
                return &self.spill;
            }
        }
    }

    /// Hands `convert` the digits of the next token and whether a minus sign came before them.
    /// A token that it declines, or that is not all in the buffer, is left for [`Self::token`].
    #[inline(always)]
    pub fn number<T>(
        &mut self,
        signed: bool,
        convert: impl Fn(&Self, Range<usize>, bool) -> Option<T>,
    ) -> Option<T> {
        let mut span = self.piece()?;
        while span.is_empty() {
            span = self.piece()?;
        }
        let minus = signed && self.buffer[PAD + span.start % SIZE] == b'-';
        let number = convert(self, span.start + minus as usize..span.end, minus);
        if number.is_none() {
            self.seek(span.start);
        }
        number
    }

    /// The value of `span`, if it is digits alone and fits.
    #[inline(always)]
    fn natural(&self, span: Range<usize>) -> Option<u64> {
        let window = &self.buffer[PAD + span.end % SIZE - 32..][..32];
        let digits = |at: usize, len| arch::digits(window[at..at + 16].try_into().unwrap(), len);
        match span.end - span.start {
            len @ 1..=16 => digits(16, len),
            len @ 17..=20 => digits(0, len - 16)?
                .checked_mul(10u64.pow(16))?
                .checked_add(digits(16, 16)?),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn integer<T: TryFrom<u64> + TryFrom<i64>>(
        &self,
        span: Range<usize>,
        minus: bool,
    ) -> Option<T> {
        let n = self.natural(span)?;
        if T::try_from(-1i64).is_err() {
            return T::try_from(n).ok();
        }
        let n = i64::try_from(n).ok()?;
        T::try_from(if minus { -n } else { n }).ok()
    }

    /// Up to 15 digits and their power of ten are both exact, so one division rounds correctly.
    #[inline(always)]
    pub fn float(&self, span: Range<usize>, minus: bool) -> Option<f64> {
        let text = self.data(span.clone());
        let places = text.iter().rev().position(|&byte| byte == b'.');
        let places = places.filter(|_| text.len() <= 16)?;
        let (point, scale) = (span.end - places - 1, 10u64.pow(places as u32));
        let n = self.natural(span.start..point)? * scale + self.natural(point + 1..span.end)?;
        Some(n as f64 / scale as f64 * [1.0, -1.0][minus as usize])
    }

    /// The next line without its ending. See [`crate::Input::line`].
    pub fn next_line(&mut self) -> Option<Vec<u8>> {
        let previous = self.buffer[PAD + self.start - 1];
        let after_token = is_blank(&previous) && previous != b'\n';
        let mut line = self.rest_of_line()?;
        if after_token && line.iter().all(is_blank) {
            line = self.rest_of_line()?;
        }
        while line.last() == Some(&b'\r') {
            line.pop();
        }
        Some(line)
    }

    fn rest_of_line(&mut self) -> Option<Vec<u8>> {
        use std::io::BufRead;
        let mut line = Vec::new();
        loop {
            let mut unread = self.data(self.start..self.end);
            let count = unread.read_until(b'\n', &mut line).unwrap();
            self.seek(self.start + count);
            if line.last() == Some(&b'\n') {
                line.pop();
                return Some(line);
            }
            if !self.refill() {
                return (!line.is_empty()).then_some(line);
            }
        }
    }

    /// Whether only white space is left. It consumes none, as a line may begin with some.
    pub fn at_end(&mut self) -> bool {
        if self.fresh {
            self.refill();
        }
        let unread = self.data(self.start..self.end);
        let mut blank = unread.iter().chain(&self.peeked).all(is_blank);
        while blank {
            let mut chunk = [0; 256];
            match self.source.read(&mut chunk) {
                Ok(0) => break,
                Ok(count) => {
                    self.peeked.extend(&chunk[..count]);
                    blank = chunk[..count].iter().all(is_blank);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => panic!("cannot read the input: {error}"),
            }
        }
        blank
    }
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, 9..=13 | 32)
}
