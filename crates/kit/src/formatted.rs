//! `write!`, `writeln!`, `Display` values, and floats with a fixed number of decimals.

use super::{write_decimals, write_integer, Output, Writable};
use std::{convert::TryInto, fmt};

impl Output {
    /// `write!` and `writeln!` call this. There is no `Result` to unwrap.
    #[inline]
    pub fn write_fmt(&mut self, text: fmt::Arguments) {
        format_into(self, text);
    }

    /// Writes any [`Display`](fmt::Display) value, such as a `ModInt`, and ends the line.
    pub fn show(
        &mut self,
        value: impl fmt::Display, // help: use `show_row(&a)` for a list, `line((x, y))` for a tuple
    ) {
        self.write_fmt(format_args!("{value}"));
        self.newline();
    }

    /// Writes any [`Display`](fmt::Display) values with spaces between them, and ends the line.
    pub fn show_row(&mut self, values: impl IntoIterator<Item = impl fmt::Display>) {
        let mut gap = "";
        for value in values {
            self.put(std::mem::replace(&mut gap, " "));
            self.write_fmt(format_args!("{value}"));
        }
        self.newline();
    }
}

#[inline]
pub fn format_into(out: &Output, text: fmt::Arguments) {
    fmt::write(&mut Text(out), text).expect("a `Display` impl returned an error");
}

/// An impl of `fmt::Write` for `Output` itself would be in every bundle.
struct Text<'a>(&'a Output);

impl fmt::Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend(text.as_bytes());
        Ok(())
    }
}

/// A float and its number of decimals. `Fixed(0.5, 3)` is written as `0.500`, the same as `{:.3}`.
#[derive(Clone, Copy, Debug)]
pub struct Fixed(pub f64, pub usize);

impl Fixed {
    /// The decimals as an integer, computed exactly. Rounding can make it as large as `scale`.
    /// Returns `None` for a tie, and for a very large or very small value.
    #[inline]
    fn rounded_decimals(self, scale: u64) -> Option<u64> {
        const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
        const EXPONENT_OF_INTEGERS: u32 = f64::MAX_EXP as u32 - 1 + MANTISSA_BITS;
        let bits = self.0.abs().to_bits();
        // The absolute value is `mantissa / 2^shift`.
        let mantissa = u128::from(bits & ((1 << MANTISSA_BITS) - 1) | 1 << MANTISSA_BITS);
        let shift = EXPONENT_OF_INTEGERS.wrapping_sub((bits >> MANTISSA_BITS) as u32);
        if !(1..u128::BITS).contains(&shift) {
            return (bits == 0).then_some(0);
        }
        let scaled = (mantissa & ((1 << shift) - 1)) * u128::from(scale);
        let is_tie = scaled.trailing_zeros() == shift - 1;
        (((scaled >> (shift - 1)) + 1) >> 1).try_into().ok().filter(|_| !is_tie)
    }
}

impl Writable for Fixed {
    #[inline]
    fn write(&self, out: &mut Output) {
        let Fixed(value, places) = *self;
        let scale = (1..=18).contains(&places).then(|| 10u64.pow(places as u32));
        let Some((scale, decimals)) = scale.and_then(|scale| Some((scale, self.rounded_decimals(scale)?)))
        else {
            return out.write_fmt(format_args!("{value:.places$}"));
        };
        let (carry, decimals) = if decimals == scale { (1, 0) } else { (0, decimals) };
        write_integer(out, value.is_sign_negative(), value.abs() as i64 as u64 + carry);
        write_decimals(out, decimals, scale);
    }
}
