//! The reader, and the types that it reads.

use crate::scanner::Scanner;
use std::any::type_name;
use std::cell::RefCell;
use std::io::{self, Read};
use std::str::{self, FromStr};

/// A fast, checked reader of tokens and lines.
///
/// A token is a run of bytes between ASCII white space. Every method panics, at the caller's line,
/// if the input has ended or does not hold what was asked for. They take `&self` so that reads nest:
///
/// ```
/// let input = kit::Input::from("3  10 20 30  x 1.5");
/// let a: Vec<i64> = input.vec(input.read());
/// let (name, weight): (char, f64) = input.read();
/// assert_eq!((a[2], name, weight), (30, 'x', 1.5));
/// ```
pub struct Input(pub(crate) RefCell<Scanner>);

impl Input {
    /// Reads from any source, such as a file.
    pub fn new(source: impl Read + 'static) -> Self {
        Self(RefCell::new(Scanner::new(Box::new(source))))
    }

    /// Reads standard input. Make only one, since it reads ahead.
    pub fn stdin() -> Self {
        Self::new(io::stdin())
    }

    /// Reads a number, a `char`, a `String`, a tuple, an array or any other [`Readable`].
    #[inline(always)]
    #[track_caller]
    pub fn read<T: Readable>(&self) -> T {
        T::read(self)
    }

    /// Reads one token as any [`FromStr`] type.
    #[inline(never)]
    #[track_caller]
    pub fn parse<T: FromStr>(&self) -> T {
        let mut scanner = self.0.borrow_mut();
        let token = scanner.token();
        if token.is_empty() {
            panic!("the input ended where {} was expected", type_name::<T>());
        }
        let Some(value) = str::from_utf8(token)
            .ok()
            .and_then(|text| text.parse().ok())
        else {
            let shown = String::from_utf8_lossy(&token[..token.len().min(100)]);
            let cut = if token.len() > 100 { "..." } else { "" };
            panic!("cannot read {shown:?}{cut} as {}", type_name::<T>());
        };
        value
    }

    /// Reads `len` values.
    #[inline]
    #[track_caller]
    pub fn vec<T: Readable>(&self, len: usize) -> Vec<T> {
        let mut values = room_for(len);
        for _ in 0..len {
            values.push(self.read());
        }
        values
    }

    /// Reads `height` rows of `width` values.
    #[track_caller]
    pub fn grid<T: Readable>(&self, height: usize, width: usize) -> Vec<Vec<T>> {
        let mut rows = room_for(height);
        for _ in 0..height {
            rows.push(self.vec(width));
        }
        rows
    }

    /// Reads a one-based index and returns it zero-based.
    #[inline]
    #[track_caller]
    pub fn index(&self) -> usize {
        match self.read::<usize>().checked_sub(1) {
            Some(index) => index,
            None => panic!("cannot read \"0\" as Usize1, a one-based index"),
        }
    }

    /// Reads the bytes of one token, which need not be UTF-8.
    #[track_caller]
    pub fn bytes(&self) -> Vec<u8> {
        let token = self.0.borrow_mut().token().to_vec();
        assert!(
            !token.is_empty(),
            "the input ended where Bytes was expected"
        );
        token
    }

    /// Reads the characters of one token.
    #[track_caller]
    pub fn chars(&self) -> Vec<char> {
        self.parse::<String>().chars().collect()
    }

    /// Reads a line, without its `\n` or `\r\n`.
    ///
    /// After a token this is the rest of the token's line, less the one blank that ended the token.
    /// If that rest is all white space, it is the next line instead.
    ///
    /// ```
    /// let input = kit::Input::from("2\r\n a b\r\nsay c d\r\n");
    /// assert_eq!(input.read::<u8>(), 2);
    /// assert_eq!(input.line(), " a b");
    /// assert_eq!(input.read::<String>(), "say");
    /// assert_eq!(input.line(), "c d");
    /// ```
    #[track_caller]
    pub fn line(&self) -> String {
        let Some(line) = self.0.borrow_mut().next_line() else {
            panic!("the input ended where a line was expected");
        };
        text_of(line)
    }

    /// Reads all the lines that are left, blank ones too.
    #[track_caller]
    pub fn lines(&self) -> Vec<String> {
        let mut scanner = self.0.borrow_mut();
        let mut lines = Vec::new();
        while let Some(line) = scanner.next_line() {
            lines.push(text_of(line));
        }
        lines
    }

    /// Whether nothing but white space is left. It consumes nothing.
    pub fn at_end(&self) -> bool {
        self.0.borrow_mut().at_end()
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self::new(io::Cursor::new(text.to_owned()))
    }
}

/// An empty vector with room for `len` values. An absurd `len`, read from the wrong token, gets
/// no room, so that the reads go on to report the end of the input.
pub fn room_for<T>(len: usize) -> Vec<T> {
    let mut values = Vec::new();
    let _ = values.try_reserve_exact(len);
    crate::arch::use_huge_pages(values.spare_capacity_mut());
    values
}

#[track_caller]
fn text_of(line: Vec<u8>) -> String {
    match String::from_utf8(line) {
        Ok(text) => text,
        Err(error) => {
            let shown = String::from_utf8_lossy(error.as_bytes());
            panic!("cannot read the line \"{shown:.100}\" as String: it is not UTF-8")
        }
    }
}

/// A type that [`Input::read`] can read.
///
/// ```
/// use kit::{Input, Readable};
///
/// struct Point(i64, i64);
///
/// impl Readable for Point {
///     fn read(input: &Input) -> Self {
///         Point(input.read(), input.read())
///     }
/// }
///
/// let points: Vec<Point> = Input::from("1 2  3 4").vec(2);
/// assert_eq!(points[1].0, 3);
/// ```
pub trait Readable: Sized {
    /// Reads one value. Every implementation inherits `#[track_caller]`.
    #[track_caller]
    fn read(input: &Input) -> Self;
}

macro_rules! read_numbers {
    ($convert:ident, $signed:literal: $($type:ty)*) => {$(
        impl Readable for $type {
            #[inline(always)]
            fn read(input: &Input) -> Self {
                let number = input.0.borrow_mut().number($signed, Scanner::$convert);
                match number {
                    Some(number) => number,
                    None => input.parse(),
                }
            }
        }
    )*};
}
read_numbers!(integer, false: u8 u16 u32 u64 u128 usize);
read_numbers!(integer, true: i8 i16 i32 i64 i128 isize);
read_numbers!(float, true: f64);

macro_rules! read_parsed {
    ($($type:ty)*) => {$(
        impl Readable for $type {
            fn read(input: &Input) -> Self {
                input.parse()
            }
        }
    )*};
}
read_parsed!(f32 char String);

macro_rules! read_tuples {
    ($(($($T:ident)*))*) => {$(
        impl<$($T: Readable),*> Readable for ($($T,)*) {
            #[inline(always)]
            fn read(input: &Input) -> Self {
                ($($T::read(input),)*)
            }
        }
    )*};
}
read_tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

impl<T: Readable, const N: usize> Readable for [T; N] {
    fn read(input: &Input) -> Self {
        // A closure, as in `array::from_fn`, would hide the solver's line from a panic.
        let mut values = [(); N].map(|_| None);
        for value in &mut values {
            *value = Some(input.read());
        }
        values.map(Option::unwrap)
    }
}
