// The reader, and the types that it reads.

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
pub struct Input(RefCell<Scanner>);

impl Input {
    /// Reads from any source, such as a file.
    pub fn new(source: impl io::Read + 'static) -> Self {
        // The buffer is larger than it need be for the same reason as `Output`'s.
        let (source, buffer, start, end) = (Box::new(source), vec![0; 4 * CHUNK], BLOCK, BLOCK);
        Self(Scanner { source, buffer, start, end, block: 0, blanks: 0, fresh: true }.into())
    }

    /// Reads standard input. Make only one, since it reads ahead.
    pub fn stdin() -> Self {
        Self::new(io::stdin())
    }

    /// Reads from a string. As an impl of `From` this would be in every bundle.
    pub fn from(text: &str) -> Self {
        Self::new(io::Cursor::new(text.to_owned()))
    }

    /// Reads a number, a `char`, a `String`, a tuple or any other [`Readable`].
    #[inline(always)]
    #[track_caller]
    pub fn read<T: Readable>(&self) -> T {
        T::read(self)
    }

    /// Reads one token as any [`FromStr`] type.
    #[cold]
    #[track_caller]
    pub fn parse<T: FromStr>(&self) -> T {
        let mut scanner = self.0.borrow_mut();
        let token = scanner.token();
        assert!(!token.is_empty(), "the input ended; expected {}", type_name::<T>());
        let Ok(Ok(value)) = str::from_utf8(token).map(str::parse) else {
            let shown = String::from_utf8_lossy(&token[..token.len().min(200)]);
            panic!("cannot read {shown:?} as {}", type_name::<T>());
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

    /// Reads as many values as the array holds: `let [a, b, c] = input.array()`.
    #[track_caller]
    pub fn array<T: Readable, const N: usize>(&self) -> [T; N] {
        // A closure, as in `array::from_fn`, would hide the solver's line from a panic.
        let mut values = [(); N].map(|_| None);
        for value in &mut values {
            *value = Some(self.read());
        }
        values.map(Option::unwrap)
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
        assert!(!token.is_empty(), "the input ended; expected Bytes");
        token
    }

    /// Reads the characters of one token.
    #[track_caller]
    pub fn chars(&self) -> Vec<char> {
        self.parse::<String>().chars().collect()
    }
}

/// An empty vector with room for `len` values. An absurd `len`, read from the wrong token, gets
/// no room, so that the reads go on to report the end of the input.
#[doc(hidden)]
pub fn room_for<T>(len: usize) -> Vec<T> {
    let mut values = Vec::new();
    let _ = values.try_reserve_exact(len);
    arch::use_huge_pages(values.spare_capacity_mut());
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
    /// Reads one value. Every implementation inherits `#[track_caller]`.
    #[track_caller]
    fn read(input: &Input) -> Self;
}

macro_rules! read_scalars {
    ($($type:ty),* => $convert:expr) => {$(
        impl Readable for $type {
            #[inline(always)]
            fn read(input: &Input) -> Self {
                if let Some(value) = input.0.borrow_mut().quick($convert) {
                    return value;
                }
                input.parse()
            }
        }
    )*};
}
read_scalars!(u8, u16, u32, u64, u128, usize => unsigned);
read_scalars!(i8, i16, i32, i64, i128, isize => signed);
read_scalars!(f64 => float);
read_scalars!(f32, char, String => |_, _| None);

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
