// Splits a stream into tokens.

/// How many bytes are searched for white space at a time.
const BLOCK: usize = 64;
const BOM: &[u8] = "\u{feff}".as_bytes();

struct Scanner {
    source: Box<dyn io::Read>,
    /// The unread bytes are `start..end`. A block's worth of room on both sides keeps wide loads
    /// in bounds. It grows only for a token or a line that does not fit.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Where the last search began, and a bit for each blank that it found and that is unread.
    block: usize,
    blanks: u64,
    /// A byte order mark may still come.
    fresh: bool,
}

impl Scanner {
    /// Consumes the next blank, if the buffer has one, and tells what lay before it.
    #[inline(always)]
    fn piece(&mut self) -> Option<Range<usize>> {
        while self.blanks == 0 {
            if self.block + BLOCK >= self.end {
                return None;
            }
            self.block += BLOCK;
            self.blanks = arch::blanks(&self.buffer[self.block..self.block + BLOCK]);
        }
        let end = self.block + self.blanks.trailing_zeros() as usize;
        self.blanks &= self.blanks - 1;
        Some(mem::replace(&mut self.start, end + 1)..end)
    }

    /// What `convert` makes of the next token. A token that it declines, or that is not all in
    /// the buffer, is left for `token`. With no call in here, a solver's loop keeps its registers.
    #[inline(always)]
    fn quick<T>(&mut self, convert: impl Fn(&[u8], usize) -> Option<T>) -> Option<T> {
        let mut piece = self.piece()?;
        while piece.start == piece.end {
            piece = self.piece()?;
        }
        let value = convert(&self.buffer[..piece.end], piece.end - piece.start);
        if value.is_none() {
            self.seek(piece.start);
        }
        value
    }

    /// The next token, which is empty only at the end of the input.
    fn token(&mut self) -> &[u8] {
        loop {
            match self.piece() {
                Some(piece) if piece.is_empty() => {}
                Some(piece) => return &self.buffer[piece],
                None if self.refill() => {}
                None => return &self.buffer[mem::replace(&mut self.start, self.end)..self.end],
            }
        }
    }

    /// Makes `position` the first unread byte.
    fn seek(&mut self, position: usize) {
        (self.start, self.block, self.blanks) = (position, position - BLOCK, 0);
    }

    /// Moves the unread bytes to the front and adds more, or returns false at the end of the input.
    /// It reads only once, since an interactive judge sends nothing further until it has an answer.
    ///
    /// The search goes on with the new bytes. A caller that leaves blanks unread must `seek`.
    fn refill(&mut self) -> bool {
        let kept = BLOCK + self.end - self.start;
        self.buffer.copy_within(self.start - BLOCK..self.end, 0);
        self.buffer.resize(kept + CHUNK + BLOCK, 0);
        (self.start, self.end, self.block) = (BLOCK, kept, kept - BLOCK);
        let count = match self.source.read(&mut self.buffer[kept..][..CHUNK]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return self.refill(),
            result => result.expect("cannot read the input"),
        };
        self.end += count;
        // Stale white space past the end would cut a token short.
        self.buffer[self.end..][..BLOCK].fill(0);
        let unread = &self.buffer[BLOCK..self.end];
        if self.fresh && count > 0 && BOM.starts_with(unread) {
            return self.refill();
        }
        if mem::take(&mut self.fresh) && unread.starts_with(BOM) {
            self.start += BOM.len();
        }
        count > 0
    }
}
