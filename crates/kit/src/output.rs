//! The writer, and the types that it writes.

use std::fmt;
use std::io::{self, Write};

const SIZE: usize = 1 << 16;

/// A fast buffered writer. It flushes when it is dropped, which a panic also does.
///
/// ```
/// let mut out = kit::Output::memory();
/// out.line(("case", 1));
/// out.line([2, 3, 5]);
/// writeln!(out, "{:03}", 7);
/// assert_eq!(out.into_string(), "case 1\n2 3 5\n007\n");
/// ```
pub struct Output {
    /// With no sink, flushed bytes gather in `kept`.
    sink: Option<Box<dyn Write>>,
    kept: Vec<u8>,
    /// Past `SIZE` there is room for one more number.
    buffer: Box<[u8; SIZE + 32]>,
    len: usize,
}

impl Output {
    /// Writes to any sink, such as a file.
    pub fn new(sink: impl Write + 'static) -> Self {
        let mut out = Self::memory();
        out.sink = Some(Box::new(sink));
        out
    }

    /// Writes to standard output.
    pub fn stdout() -> Self {
        Self::new(io::stdout())
    }

    /// Keeps what is written, for [`Output::into_string`].
    pub fn memory() -> Self {
        Self {
            sink: None,
            kept: Vec::new(),
            buffer: vec![0; SIZE + 32].try_into().unwrap(),
            len: 0,
        }
    }

    /// All that was written to an [`Output::memory`].
    ///
    /// # Panics
    /// If this is another kind of `Output`, or the text is not UTF-8.
    #[track_caller]
    pub fn into_string(mut self) -> String {
        assert!(self.sink.is_none(), "only Output::memory() keeps its text");
        self.flush();
        String::from_utf8(std::mem::take(&mut self.kept)).expect("the output is not UTF-8")
    }

    /// Writes a value and nothing after it.
    #[inline(always)]
    pub fn put(&mut self, value: impl Writable) {
        value.write(self);
    }

    /// Writes a value and ends the line.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        value.write(self);
        self.byte(b'\n');
    }

    /// Writes the values with `separator` between them, and ends the line.
    pub fn join(&mut self, values: impl IntoIterator<Item = impl Writable>, separator: &str) {
        for (i, value) in values.into_iter().enumerate() {
            match separator.as_bytes() {
                _ if i == 0 => {}
                &[byte] => self.byte(byte),
                bytes => self.bytes(bytes),
            }
            value.write(self);
        }
        self.byte(b'\n');
    }

    /// Writes bytes as they are, where `put` would write them as numbers.
    #[inline]
    pub fn bytes(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let count = self.room().write(bytes).unwrap();
            self.len += count;
            bytes = &bytes[count..];
        }
    }

    /// What `write!` and `writeln!` call. There is no `Result` to unwrap.
    pub fn write_fmt(&mut self, text: fmt::Arguments) {
        fmt::write(self, text).unwrap();
    }

    /// Sends what was written so far. An interactive solver calls it before each read.
    #[cold]
    pub fn flush(&mut self) {
        let bytes = &self.buffer[..std::mem::take(&mut self.len)];
        let sink = self.sink.as_deref_mut().unwrap_or(&mut self.kept);
        let sent = sink.write_all(bytes).and_then(|()| sink.flush());
        // A second panic would abort, and hide the first.
        if !std::thread::panicking() {
            sent.expect("cannot write the output");
        }
    }

    /// The free part of the buffer, which is more than 32 bytes.
    #[inline(always)]
    fn room(&mut self) -> &mut [u8] {
        if self.len >= SIZE {
            self.flush();
        }
        &mut self.buffer[self.len % SIZE..]
    }

    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        self.room()[0] = byte;
        self.len += 1;
    }

    #[inline(always)]
    fn decimal(&mut self, minus: bool, n: u64) {
        const E8: u64 = 100_000_000;
        let room = self.room();
        room[0] = b'-';
        let mut len = minus as usize;
        let mut push = |n, leading: bool| {
            let digits = eight_digits(n);
            // The bit in the last digit keeps a lone zero.
            let zeros = if leading {
                (digits | 1 << 56).trailing_zeros() / 8
            } else {
                0
            };
            let text = (digits | 0x3030_3030_3030_3030) >> (8 * zeros);
            room[len..len + 8].copy_from_slice(&text.to_le_bytes());
            len += 8 - zeros as usize;
        };
        if n >= E8 * E8 {
            push(n / E8 / E8, true);
            push(n / E8 % E8, false);
            push(n % E8, false);
        } else if n >= E8 {
            push(n / E8, true);
            push(n % E8, false);
        } else {
            push(n, true);
        }
        self.len += len;
    }
}

/// The digits of `n`, which is below 10⁸, one to a byte and the first in the lowest.
#[inline(always)]
fn eight_digits(n: u64) -> u64 {
    static FOURS: [u32; 10_000] = {
        let (mut table, mut n) = ([0; 10_000], 1);
        while n < 10_000 {
            table[n] = table[n / 10] >> 8 | (n as u32 % 10) << 24;
            n += 1;
        }
        table
    };
    FOURS[n as usize / 10_000] as u64 | (FOURS[n as usize % 10_000] as u64) << 32
}

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes());
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.flush();
    }
}

/// A type that [`Output::line`] and [`Output::put`] can write.
///
/// A tuple or a sequence has spaces between its values, and a sequence of those has one to a line.
pub trait Writable {
    /// What stands between values of this type in a sequence.
    const SEPARATOR: u8 = b' ';

    /// Writes the value and nothing after it.
    fn write(&self, out: &mut Output);
}

/// A float with a fixed number of decimals: `Fixed(0.5, 3)` is written as `0.500`.
#[derive(Clone, Copy, Debug)]
pub struct Fixed(pub f64, pub usize);

impl Writable for Fixed {
    fn write(&self, out: &mut Output) {
        out.write_fmt(format_args!("{:.*}", self.1, self.0));
    }
}

macro_rules! write_as {
    ($($type:ty),* => |$value:ident, $out:ident| $write:expr) => {$(
        impl Writable for $type {
            #[inline(always)]
            fn write(&self, $out: &mut Output) {
                let $value = self;
                $write
            }
        }
    )*};
}
write_as!(u8, u16, u32, u64, usize => |n, out| out.decimal(false, *n as _));
write_as!(i8, i16, i32, i64, isize => |n, out| out.decimal(*n < 0, n.unsigned_abs() as _));
write_as!(u128, i128, f32, f64, bool => |x, out| out.write_fmt(format_args!("{x}")));
write_as!(str, String => |text, out| out.bytes(text.as_bytes()));
write_as!(char => |c, out| out.len += c.encode_utf8(out.room()).len());

impl<T: Writable + ?Sized> Writable for &T {
    const SEPARATOR: u8 = T::SEPARATOR;

    #[inline(always)]
    fn write(&self, out: &mut Output) {
        T::write(self, out);
    }
}

macro_rules! write_sequences {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<T: Writable, $($generics)*> Writable for $type {
            const SEPARATOR: u8 = b'\n';

            fn write(&self, out: &mut Output) {
                for (i, value) in self.iter().enumerate() {
                    if i > 0 {
                        out.byte(T::SEPARATOR);
                    }
                    value.write(out);
                }
            }
        }
    )*};
}
write_sequences!([] [T], [] Vec<T>, [const N: usize] [T; N]);

macro_rules! write_tuples {
    ($(($($T:ident $i:tt)*))*) => {$(
        impl<A: Writable, $($T: Writable),*> Writable for (A, $($T),*) {
            const SEPARATOR: u8 = b'\n';

            fn write(&self, out: &mut Output) {
                self.0.write(out);
                $(out.byte(b' '); self.$i.write(out);)*
            }
        }
    )*};
}
write_tuples!((B 1) (B 1 C 2) (B 1 C 2 D 3) (B 1 C 2 D 3 E 4) (B 1 C 2 D 3 E 4 F 5));
