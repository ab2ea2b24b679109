//! The writer, and the types that it writes.

use super::*;
use std::{borrow::Cow, cell::RefCell, fmt, io, io::Write, rc::Rc, thread};

/// A fast buffered writer. It flushes when it is dropped, so a panic loses no output.
///
/// ```
/// let text = kit::Output::capture(|out| {
///     out.line(-1);
///     out.row(("case", 2));
///     writeln!(out, "{:03}", 7);
/// });
/// assert_eq!(text, "-1\ncase 2\n007\n");
/// ```
pub struct Output(pub(crate) Rc<RefCell<Buffer>>);

impl Output {
    /// Writes to any sink, such as a file.
    pub fn new(sink: impl Write + 'static) -> Self {
        Self(Rc::new(Buffer::with_capacity(CHUNK, Box::new(sink)).into()))
    }

    /// Writes a value and nothing after it.
    #[inline(always)]
    pub fn put(
        &mut self,
        value: impl Writable, // help: use `write!(out, "{x}")` for a Display type, `row(&a)` for a list, `bytes(&s)` for bytes as text
    ) {
        value.write(self);
    }

    /// Writes a value and ends the line.
    #[inline(always)]
    pub fn line(
        &mut self,
        value: impl Writable, // help: use `row(&a)` for a list, `show(x)` for a Display type, `bytes(&s)` for bytes as text
    ) {
        value.write(self);
        self.extend(b"\n");
    }

    /// Ends the line. After a whole line, this writes an empty one.
    #[inline]
    pub fn newline(&mut self) {
        self.line("");
    }

    /// Writes `Yes` or `No`, and ends the line.
    pub fn yes_no(&mut self, yes: bool) {
        self.line(if yes { "Yes" } else { "No" });
    }

    /// Writes bytes as they are, and nothing after them.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.extend(bytes);
    }

    /// Sends what was written so far. That also happens before a read waits.
    pub fn flush(&mut self) {
        self.send_all();
    }

    /// Whether another `Output` has the same buffer, and so will flush it when it is dropped.
    pub(crate) fn has_twin(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}

pub fn check(result: io::Result<()>) {
    // A second panic would abort the program and hide the first one.
    if !thread::panicking() {
        result.expect("cannot write the output");
    }
}

/// These never return an error. If the sink fails, they panic as the other methods do.
impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.send_all();
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.send_all();
    }
}

/// A type that [`Output::line`] and [`Output::put`] can write.
///
/// ```
/// use kit::{Output, Writable};
///
/// struct Point(i64, i64);
///
/// impl Writable for Point {
///     fn write(&self, out: &mut Output) {
///         write!(out, "{} {}", self.0, self.1);
///     }
/// }
///
/// let text = Output::capture(|out| out.join([Point(1, 2), Point(3, 4)], "\n"));
/// assert_eq!(text, "1 2\n3 4\n");
/// ```
pub trait Writable {
    /// Writes the value and nothing after it.
    fn write(&self, out: &mut Output);
}

macro_rules! impl_writable {
    ($($type:ty),* => |$value:tt, $out:tt| $write:expr) => {$(
        impl Writable for $type {
            #[inline(always)]
            fn write(&$value, $out: &mut Output) {
                $write
            }
        }
    )*};
}
impl_writable!(u8, u16, u32, u64, usize => |self, out| write_integer(out, false, *self as _));
impl_writable!(i8, i16, i32, i64, isize => |self, out| write_integer(out, *self < 0, self.unsigned_abs() as _));
impl_writable!(f32, f64, bool, fmt::Arguments<'_> => |self, out| self.to_string().write(out));
impl_writable!(str, String, Cow<'_, str> => |self, out| out.extend(self.as_bytes()));
impl_writable!(char => |self, out| self.encode_utf8(&mut [0; 4]).write(out));
impl_writable!([char], Vec<char> => |self, out| self.iter().for_each(|c| c.write(out)));

impl<T: Writable + ?Sized> Writable for &T {
    fn write(&self, out: &mut Output) {
        T::write(self, out);
    }
}
