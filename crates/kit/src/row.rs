//! Writing tuples, sequences and grids.

use crate::{Output, Writable};

impl Output {
    /// Writes a tuple or a sequence on one line, with spaces between its values.
    #[inline]
    pub fn row(&mut self, row: impl Row) {
        row.write_row(self);
    }

    /// Writes each as [`Output::row`] does: a grid, or a list of pairs.
    pub fn rows(&mut self, rows: impl IntoIterator<Item = impl Row>) {
        for row in rows {
            row.write_row(self);
        }
    }

    /// Writes the values with `separator` between them, and ends the line.
    #[inline]
    pub fn join(&mut self, values: impl IntoIterator<Item = impl Writable>, separator: &str) {
        for (i, value) in values.into_iter().enumerate() {
            match separator.as_bytes() {
                _ if i == 0 => {}
                &[byte] => self.bytes(&[byte]),
                _ => self.put(separator),
            }
            self.put(value);
        }
        self.line("");
    }
}

/// What [`Output::row`] takes: a tuple, array, slice or `Vec` of [`Writable`] values.
pub trait Row {
    /// Writes the values with spaces between them, and ends the line.
    fn write_row(&self, out: &mut Output);
}

impl<R: Row + ?Sized> Row for &R {
    fn write_row(&self, out: &mut Output) {
        R::write_row(self, out);
    }
}

impl<T: Writable> Row for [T] {
    fn write_row(&self, out: &mut Output) {
        out.join(self, " ");
    }
}

impl<T: Writable, const N: usize> Row for [T; N] {
    fn write_row(&self, out: &mut Output) {
        out.join(self, " ");
    }
}

impl<T: Writable> Row for Vec<T> {
    fn write_row(&self, out: &mut Output) {
        out.join(self, " ");
    }
}

macro_rules! tuple_rows {
    ($(($($T:ident $i:tt)*))*) => {$(
        impl<A: Writable, $($T: Writable),*> Row for (A, $($T),*) {
            fn write_row(&self, out: &mut Output) {
                self.0.write(out);
                $(out.put(" "); self.$i.write(out);)*
                out.line("");
            }
        }
    )*};
}
tuple_rows!((B 1) (B 1 C 2) (B 1 C 2 D 3) (B 1 C 2 D 3 E 4) (B 1 C 2 D 3 E 4 F 5));
