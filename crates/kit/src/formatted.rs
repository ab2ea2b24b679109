//! `write!`, `writeln!` and floats to a fixed precision.

use crate::{Output, Writable};
use std::fmt;

impl Output {
    /// What `write!` and `writeln!` call. There is no `Result` to unwrap.
    pub fn write_fmt(&mut self, text: fmt::Arguments) {
        fmt::write(&mut Text(self), text).unwrap();
    }
}

/// An impl for `Output` itself would be in every bundle.
struct Text<'a>(&'a mut Output);

impl fmt::Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.put(text);
        Ok(())
    }
}

/// A float with so many decimals: `Fixed(0.5, 3)` is written as `0.500`, as `{:.3}` would be.
#[derive(Clone, Copy, Debug)]
pub struct Fixed(pub f64, pub usize);

impl Fixed {
    /// The magnitude in units of the last decimal, by exact integer arithmetic. Ties and extremes
    /// are declined.
    fn units(self) -> Option<u64> {
        let bits = self.0.abs().to_bits();
        // The magnitude is `mantissa / 2^shift`.
        let mantissa = bits & ((1 << 52) - 1) | 1 << 52;
        let (shift @ 1..=127, 1..=18) = (1075 - (bits >> 52) as i32, self.1) else {
            return None;
        };
        let scaled = mantissa as u128 * 10u64.pow(self.1 as u32) as u128;
        let tie = scaled.trailing_zeros() as i32 == shift - 1;
        let rounded = ((scaled >> (shift - 1)) + 1) >> 1;
        rounded.try_into().ok().filter(|_| !tie)
    }
}

impl Writable for Fixed {
    fn write(&self, out: &mut Output) {
        let Fixed(value, places) = *self;
        let Some(units) = self.units() else {
            return out.write_fmt(format_args!("{value:.places$}"));
        };
        let scale = 10u64.pow(places as u32);
        out.put(if value < 0.0 { "-" } else { "" });
        out.put(units / scale);
        let part = units % scale;
        let zeros = places - 1 - part.max(1).ilog10() as usize;
        out.put(&".00000000000000000"[..=zeros]);
        out.put(part);
    }
}
