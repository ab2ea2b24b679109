//! The reader, and the types that it reads.

use super::scanner::*;
use std::{cell::*, io, rc::Rc, str};

/// A fast reader of tokens and lines, which checks what it reads.
///
/// A token is the text between ASCII whitespace. Every method panics, at the caller's line, if the
/// input has ended or does not have what you asked for. The methods take `&self`, so one read can be
/// an argument of another:
///
/// ```
/// let input = kit::Input::from("3  10 20 30  x 1.5");
/// let a: Vec<i64> = input.vec(input.read());
/// let (name, weight): (char, f64) = input.read();
/// assert_eq!((a[2], name, weight), (30, 'x', 1.5));
/// ```
pub struct Input(pub(crate) Rc<RefCell<Scanner>>);

impl Input {
    /// Reads from any source, such as a file.
    pub fn new(mut source: impl io::Read + 'static) -> Self {
        Self::with_source(Box::new(move |bytes| source.read(bytes)))
    }

    pub(crate) fn with_source(source: Source) -> Self {
        Self(Rc::new(Scanner::new(source).into()))
    }

    /// The scanner, at the position of the next read.
    #[inline]
    pub(crate) fn scanner(&self) -> RefMut<'_, Scanner> {
        #[cfg(not(feature = "plain"))]
        super::lookahead::pause(&mut self.0.borrow_mut());
        self.0.borrow_mut()
    }

    /// Reads from a string. This is not an impl of `From`, because that would be in every bundle.
    pub fn from(text: &str) -> Self {
        Self::new(io::Cursor::new(text.to_owned()))
    }

    /// Reads a number, a `char`, a `String`, a tuple, an array or any other [`Readable`].
    #[inline(always)]
    #[track_caller]
    pub fn read<T>(&self) -> T
    where
        T: Readable, // help: use `parse()` for FromStr, `index()` for Usize1, `vec(n)`, `chars()` or `bytes()` for a Vec
    {
        T::read(self)
    }

    /// Reads one token as any [`FromStr`](str::FromStr) type, such as a `ModInt`.
    #[track_caller]
    pub fn parse<T: str::FromStr>(&self) -> T {
        self.scanner().parse_token()
    }

    /// Reads `len` values.
    #[inline]
    #[track_caller]
    pub fn vec<T>(&self, len: usize) -> Vec<T>
    where
        T: Readable, // help: use `parse_vec(n)` for FromStr, `edges(m)` for edges, or `input!` with `[Chars; h]` and the like
    {
        let mut values = room_for(len);
        for _ in 0..len {
            values.push(self.read());
        }
        values
    }

    /// Reads `len` tokens as any [`FromStr`](str::FromStr) type.
    #[track_caller]
    pub fn parse_vec<T: str::FromStr>(&self, len: usize) -> Vec<T> {
        let mut values = room_for(len);
        for _ in 0..len {
            values.push(self.parse());
        }
        values
    }

    /// Reads as many values as the array holds: `let [a, b, c] = input.array()`.
    #[track_caller]
    pub fn array<T, const N: usize>(&self) -> [T; N]
    where
        T: Readable, // help: use `parse_vec(n)` for a FromStr type, `indices(n)` for Usize1
    {
        self.read()
    }

    /// Reads `height` rows of `width` values.
    #[track_caller]
    pub fn grid<T>(&self, height: usize, width: usize) -> Vec<Vec<T>>
    where
        T: Readable, // help: use `read_value!([[T; w]; h])` for a FromStr type or Usize1
    {
        let mut rows = room_for(height);
        for _ in 0..height {
            rows.push(self.vec(width));
        }
        rows
    }

    /// Reads the bytes of one token. They do not have to be UTF-8.
    #[track_caller]
    pub fn bytes(&self) -> Vec<u8> {
        let token = self.scanner().token().to_vec();
        assert!(!token.is_empty(), "the input ended; expected Bytes");
        token
    }

    /// Reads the characters of one token.
    #[track_caller]
    pub fn chars(&self) -> Vec<char> {
        self.parse::<String>().chars().collect()
    }
}

/// An empty vector with room for `len` values. A huge `len`, which was read from the wrong token,
/// gets no room. The reads then go on, and report the end of the input.
pub fn room_for<T>(len: usize) -> Vec<T> {
    let mut values = Vec::new();
    let _ = values.try_reserve_exact(len);
    values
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
    /// Reads one value. Every impl gets `#[track_caller]` from here.
    #[track_caller]
    fn read(input: &Input) -> Self;
}

macro_rules! impl_readable {
    ($($type:ty),* => |$input:tt| $read:expr) => {$(
        impl Readable for $type {
            #[inline(always)]
            fn read($input: &Input) -> Self {
                $read
            }
        }
    )*};
}
impl_readable!(f32, char, String => |input| input.scanner().parse_token());

impl<T: Readable, const N: usize> Readable for [T; N] {
    fn read(input: &Input) -> Self {
        // With a closure, as in `array::from_fn`, a panic would not show the solver's line.
        let mut values = [(); N].map(|_| None);
        for value in &mut values {
            *value = Some(input.read());
        }
        values.map(Option::unwrap)
    }
}
