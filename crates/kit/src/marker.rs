//! The names in [`input!`](crate::input!) that stand for a way of reading.

use crate::{Input, Readable};

/// What may follow the colon in [`input!`](crate::input!): a [`Readable`] type or a marker.
pub trait Marker {
    /// The variable's type.
    type Value;

    /// Reads one value.
    #[track_caller]
    fn read_marked(input: &Input) -> Self::Value;
}

impl<T: Readable> Marker for T {
    type Value = T;

    #[inline(always)]
    fn read_marked(input: &Input) -> T {
        input.read()
    }
}

/// A one-based index, as a zero-based `usize`.
pub enum Usize1 {}

impl Marker for Usize1 {
    type Value = usize;

    #[inline]
    fn read_marked(input: &Input) -> usize {
        input.index()
    }
}

/// An `isize`, less one.
pub enum Isize1 {}

impl Marker for Isize1 {
    type Value = isize;

    #[inline]
    fn read_marked(input: &Input) -> isize {
        let n: isize = input.read();
        assert!(n > isize::MIN, "cannot read \"{n}\" as Isize1");
        n - 1
    }
}

/// A token, as a `Vec<u8>`.
pub enum Bytes {}

impl Marker for Bytes {
    type Value = Vec<u8>;

    fn read_marked(input: &Input) -> Vec<u8> {
        input.bytes()
    }
}

/// A token, as a `Vec<char>`.
pub enum Chars {}

impl Marker for Chars {
    type Value = Vec<char>;

    fn read_marked(input: &Input) -> Vec<char> {
        input.chars()
    }
}
