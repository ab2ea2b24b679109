//! `input!` and `debug!`.

/// Declares variables and reads them, in proconio's syntax.
///
/// `[T; n]` is a `Vec` of `n` values, and `[T]` one whose length comes first in the input.
///
/// ```
/// use kit::marker::{Bytes, Usize1};
///
/// let input = kit::Input::from("2  5 7  .# #.  1  1 2");
/// kit::input! {
///     from input,
///     n: usize,
///     mut a: [i64; n],
///     rows: [Bytes; n],
///     edges: [(Usize1, Usize1)],
/// }
/// a.reverse();
/// assert_eq!((a[0], rows[1][0], edges[0]), (7, b'#', (0, 1)));
/// ```
///
/// There is no global reader, so `from` is required:
///
/// ```compile_fail
/// kit::input! { n: usize }
/// ```
#[macro_export]
macro_rules! input {
    (@let $input:ident []) => {};
    (@let $input:ident [$($name:tt)+] : $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)+ = $crate::input!(@read $input $kind);
        $crate::input!(@let $input [] $($($rest)*)?);
    };
    (@let $input:ident [$($name:tt)+] : $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@let $input [$($name)+] : $kind, $($($rest)*)?);
    };
    (@let $input:ident [$($name:tt)*] $next:tt $($rest:tt)*) => {
        $crate::input!(@let $input [$($name)* $next] $($rest)*);
    };
    (@let $($rest:tt)*) => {
        compile_error!("expected `name: Type`, with a comma between one and the next")
    };
    (@read $input:ident [$kind:tt; $len:expr]) => {{
        let len = $len;
        let mut values = $crate::room_for(len);
        for _ in 0..len {
            values.push($crate::input!(@read $input $kind));
        }
        values
    }};
    (@read $input:ident [$kind:ty; $len:expr]) => { $crate::input!(@read $input [$kind; $len]) };
    (@read $input:ident [$($kind:tt)+]) => {
        $crate::input!(@read $input [$($kind)+; $input.read::<usize>()])
    };
    (@read $input:ident ($($kind:tt),+ $(,)?)) => { ($($crate::input!(@read $input $kind),)+) };
    (@read $input:ident ($($kind:ty),+ $(,)?)) => { $crate::input!(@read $input ($($kind),+)) };
    (@read $input:ident $kind:ty) => { <$kind as $crate::marker::Marker>::read_marked($input) };
    (from $source:expr, $($rest:tt)*) => {
        let input: &$crate::Input = &$source;
        $crate::input!(@let input [] $($rest)*);
    };
    ($($rest:tt)*) => {
        compile_error!("name the reader first, as in `input! { from input, n: usize }`")
    };
}

/// Prints expressions and their values to stderr under `solder test` and `solder run`.
///
/// Anywhere else, a judge included, the expressions are type-checked and never evaluated.
///
/// ```
/// let (n, a) = (2, [5, 7]);
/// kit::debug!(n, a[1]); // n = 2, a[1] = 7
/// ```
#[macro_export]
macro_rules! debug {
    ($($value:expr),+ $(,)?) => {
        if $crate::DEBUG {
            eprintln!("{}", [$(format!("{} = {:?}", stringify!($value), &$value)),+].join(", "));
        }
    };
}

/// Whether [`debug!`] prints: true under `--cfg solder_debug`. Slow self-checks can hang on it too.
pub const DEBUG: bool = cfg!(solder_debug);
